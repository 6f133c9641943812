"""Writes a program: steps on columns, then steps on the matrix, with a boundary somewhere."""

import ast
import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hypothesis import strategies

from . import boundaries, steps
from .draft import Draft
from .imports import with_imports
from .placing import place, resample
from .wrapping import block, names, wrap


@dataclass(frozen=True, repr=False)
class Program:
    cells: tuple[str, ...]
    is_notebook: bool = False

    def __repr__(self):
        return self.script

    @property
    def script(self):
        return "\n".join(self.cells) + "\n"

    @property
    def notebook(self):
        cells = [{"cell_type": "code", "source": cell} for cell in self.cells]
        return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})

    @property
    def source(self):
        return self.notebook if self.is_notebook else self.script

    @property
    def filename(self):
        """In a folder that is not there, so that no file is taken for a writer of the data."""
        return Path("/generated", "program.ipynb" if self.is_notebook else "program.py").absolute()


def write_program(rng):
    draft = Draft(rng)
    _Plot(draft).write()
    statements = _arranged(draft, wrapped=draft.chance(50))
    cells = with_imports(draft, draft.helpers + statements)
    return Program(tuple(cells), is_notebook=draft.chance(25))


programs = strategies.randoms(use_true_random=False).map(write_program)


class _Plot:
    def __init__(self, draft):
        self.draft = draft
        self.features = ["income", "debt", "height"]
        self.spare = ["age", "city", "port", "year"]
        self.exposed = []  # the steps that were shown more than the training side
        self.pipeline = []

    def write(self):
        draft = self.draft
        chosen = [c for c in steps.COLUMNS if draft.chance(35)]
        draft.rng.shuffle(chosen)
        on_columns = [draft.pick(*steps.COLUMNS[column]) for column in chosen]
        stages = [stage for stage in (steps.SCALING, steps.REDUCING) if draft.chance(40)]
        if "age" not in chosen and draft.chance(25):
            chosen.append("age")
            stages.insert(0, steps.IMPUTING)
        self.features += [column for column in chosen if column in self.spare]
        self.spare = [column for column in self.spare if column not in chosen]

        plan = [partial(self.step, step) for step in on_columns]
        needing_label = [i + 1 for i, s in enumerate(on_columns) if s.labelled or s.filters]
        plan.insert(draft.rng.randint(max(needing_label, default=0), len(plan)), self.separate)
        on_matrix = [draft.pick(*stage) for stage in stages]
        sampler = draft.pick(*steps.SAMPLERS) if draft.chance(15) else None
        if draft.chance(30):
            kept = draft.rng.randint(0, len(on_matrix))
            on_matrix, self.pipeline = on_matrix[:kept], on_matrix[kept:]
        plan += [partial(self.step, step) for step in on_matrix]
        if sampler and not self.pipeline:
            plan.append(partial(resample, draft, sampler))

        way = draft.pick("split", "split", "split", "split", "folds", "cv", "cv", "apart")
        if way in ("split", "folds"):
            cut = boundaries.split if way == "split" else boundaries.fold_loop
            place_ = 0 if draft.chance(30) else draft.rng.randint(0, len(plan))
            plan.insert(place_, partial(cut, draft))
        (boundaries.load_apart if way == "apart" else boundaries.load)(draft)
        for write in plan:
            write()
        validates = way == "cv" or (way != "folds" and draft.chance(12))
        if validates:  # its folds are held out of the training side
            self.exposed += [step for step in (*on_columns, *on_matrix) if step.state]
        piped = [step.state for step in self.pipeline if not self.hides(step)]
        piped += [sampler] if sampler and self.pipeline else []
        if validates:
            boundaries.cross_validate(draft, piped)
        if way != "cv":
            boundaries.fit_and_score(draft, piped)

    def hides(self, step):
        """Would `step` wipe out an earlier leak? leaklint reports it, but no run could show it."""
        return any(step.selects or (step.linear and each.linear) for each in self.exposed)

    def step(self, step):
        on_matrix = "$o" in step.apply
        if on_matrix and self.hides(step):
            return
        if place(self.draft, step):
            self.exposed.append(step)
        self.draft.whole = None
        self.draft.is_frame &= not on_matrix
        if step.adds is None or self.features is None:
            self.features = None
        else:
            self.features = [c for c in [*self.features, *step.adds] if c not in step.removes]

    def separate(self):
        draft = self.draft
        form = draft.pick(
            "$t.drop(columns=$unused)", "$t.drop($unused, axis=1)", "$t[$used].copy()"
        )
        ends = [""] if len(draft.sides) == 1 else ["_train", "_test"]
        for side, end in zip(draft.sides, ends, strict=True):
            lists = {"unused": repr(["label", *self.spare]), "used": repr(self.features)}
            draft.write(f"X{end} = {form}", f"y{end} = $t['label']", t=side.table, **lists)
            side.table, side.labels = f"X{end}", f"y{end}"
        draft.whole = None


def _arranged(draft, wrapped):
    statements = draft.statements
    if draft.loop is not None:
        before, (header, *body) = statements[: draft.loop], statements[draft.loop :]
        bound = names([*before, block(header, "pass")], ast.Store)
        statements = [*before, block(header, *(wrap(draft, body, bound) if wrapped else body))]
    if not wrapped:
        return statements
    statements = wrap(draft, statements)
    if draft.chance(25):
        return [block("def main():", *statements), block("if __name__ == '__main__':", "main()")]
    return statements
