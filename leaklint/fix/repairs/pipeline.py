"""Hand the CV the raw rows, and a pipeline of the steps and the estimator."""

import ast
from collections.abc import Collection, Sequence

from leaklint.fix.reading.catalogue import COMPOSITE, TEXT
from leaklint.fix.reading.lineage import Lineage, Link, is_frame, lineage, raw_labels
from leaklint.fix.reading.order import COMPREHENSIONS
from leaklint.fix.reading.same_columns import are_twins
from leaklint.fix.reading.steps import Step, mentions, rows_of
from leaklint.fix.reading.syntax import method, require
from leaklint.fix.reading.tables import can_be_split
from leaklint.fix.repairs import search
from leaklint.fix.repairs.columns import check_takes_arrays, check_width
from leaklint.fix.repairs.draft import Draft, Splice
from leaklint.fix.repairs.raw import raw
from leaklint.fix.repairs.split import SplitRepair
from leaklint.fix.repairs.validations import Validation, has_own_folds

_LINE_LENGTH = 88
# A pipeline would leave these out.
_CONVERSIONS = ("toarray", "todense", "astype", "ravel", "flatten")
_MAY_NOT_RUN = (ast.Lambda, ast.IfExp, ast.BoolOp, *COMPREHENSIONS)


def side_of(chain: Lineage, splits: Sequence[SplitRepair], train: bool) -> SplitRepair | None:
    """The split that is being repaired, if a chain starts from one of its sides."""
    for split in splits:
        sides = [split.sides.train, *([] if train else split.sides.held)]
        program, root = split.program, chain.root
        if isinstance(root, ast.Name) and program.sole(root) in sides:
            require(not program.changes(root, split.sides.last, root), "an unchanged side")
            return split
    return None


class PipelineRepair:
    """`split` is set if the chain goes on from the training side of a split that is repaired."""

    def __init__(
        self, draft: Draft, validation: Validation, chain: Lineage, split: SplitRepair | None
    ) -> None:
        self.draft, self.program, self.validation = draft, draft.program, validation
        self.chains = [chain]  # that of the rows, then those of the rows that a search is run on
        self.steps = [*(split.chain.steps if split else ()), *chain.steps]
        self.resamples = any(step.traits.resamples for step in self.steps)
        self.labels = raw_labels(self.program, chain, validation.labels)
        self._check([*(split.chain.links if split else ()), *chain.links])
        draft.released.add(chain.result)
        if self.resamples:
            draft.released.add(require(validation.labels, "labels"))
        if split:
            split.wanted_raw.add(split.sides.train)
            is_own = not split.labels or self.program.sole(self.labels) is split.train_labels
            require(is_own, "the labels that the steps saw")

    def _check(self, links: Sequence[Link]) -> None:
        program, validation = self.program, self.validation
        check_width(program, self.steps)
        # A CV cuts both the rows and the columns of such a matrix.
        require("precomputed" not in program.text, "no kernel that is precomputed")
        require(can_be_split(program, links[0].input), "rows that can be split")
        require(all(method(link.node) not in _CONVERSIONS for link in links), "no conversion")
        if any(is_frame(program, link.node) for link in links):
            check_takes_arrays(program, validation.estimator)
        if self.resamples:
            is_aligned = program.library_name(validation.settings, "sklearn") == "cross_val_predict"
            require(has_own_folds(program, validation) and not is_aligned, "any number of rows")
            require(all(step.traits is not COMPOSITE for step in self.steps), "no inner pipeline")

    @property
    def maker(self) -> tuple[str, str]:
        """The module and the name of what builds the pipeline."""
        package = "imblearn" if self.resamples else "sklearn"
        return f"{package}.pipeline", "Pipeline" if self.validation.is_search else "make_pipeline"

    def adapt_search(self, splits: Sequence[SplitRepair], searches: Collection[ast.Call]) -> None:
        search.prefix_grid(self.draft, self.validation.settings, searches)
        transformers = [step for step in self.steps if not step.traits.resamples]
        used = self.steps[: self.steps.index(transformers[-1]) + 1] if transformers else []
        is_repeatable = not any(step.traits.random for step in used)
        for rows in search.adapt_uses(self.draft, self.validation, is_repeatable):
            if transformers:
                self.chains.append(self._undone(rows, transformers, splits))
                self.draft.released.add(rows)

    def _undone(self, rows: ast.expr, wanted: list[Step], splits: Sequence[SplitRepair]) -> Lineage:
        """The chain by which rows went through the same transformers as the training rows."""
        program = self.program
        chain = lineage(program, rows)
        steps = chain.steps
        if len(steps) >= len(wanted):
            steps = steps[-len(wanted) :]
            start = next(i for i, link in enumerate(chain.links) if link.step is steps[0])
            chain = Lineage(rows, chain.links[start:])
        else:
            split = require(side_of(chain, splits, train=False), "rows from the same split")
            side = require(program.sole(chain.root), "a side")
            is_held = side is not split.sides.train
            steps = [s for s in split.chain.steps if not (is_held and s.traits.resamples)] + steps
            split.wanted_raw.add(side)
        require([s.maker for s in steps] == [s.maker for s in wanted], "the same steps")
        first, own = wanted[0], steps[0]
        is_alike = own.fit is first.fit or first.traits is TEXT
        require(is_alike or are_twins(program, rows_of(first.fit), own.input), "the same columns")
        return chain

    def write(self, maker: str, splits: Sequence[SplitRepair]) -> None:
        draft, validation = self.draft, self.validation
        sides = {side: name for split in splits for side, name in split.raw_sides.items()}

        def restore(result: ast.expr, root: ast.expr, stem: str) -> None:
            side = sides.get(self.program.sole(root) or root)
            draft.replace(result, side or raw(draft, root, result, stem))

        for chain in self.chains:
            restore(chain.result, chain.root, "X")
        if self.resamples and validation.labels and self.labels:
            restore(validation.labels, self.labels, "y")
        self._wrap(*self._brackets(maker))

    def _brackets(self, maker: str) -> tuple[str, str]:
        """The code before and after the estimator."""
        draft = self.draft
        spelled = [self._spelled(step) for step in self.steps]
        if not self.validation.is_search:
            return f"{maker}({', '.join(spelled)}, ", ")"
        nouns = [step.traits.noun for step in self.steps]
        names = [f"{n}_{i}" if nouns.count(n) > 1 else n for i, n in enumerate(nouns, 1)]
        pairs = "".join(f"({draft.quoted(n)}, {s}), " for n, s in zip(names, spelled, strict=True))
        return f"{maker}([{pairs}({draft.quoted(search.MODEL)}, ", ")])"

    def _spelled(self, step: Step) -> str:
        """The step by its name or, failing that, as it was made. The CV only fits copies."""
        program, draft, place = self.program, self.draft, self.validation.place
        statement = program.statement(step.maker)
        made: ast.AST = step.maker
        while method(program.called(made)) in ("fit", "set_output"):
            made = require(program.called(made), "a call")
        name = program.target(made)
        is_there = name and statement not in draft.lifted and program.is_after(statement, place)
        if name and is_there and program.reaching(name.id, place, draft.gone) == {name}:
            return name.id
        is_configured = any(
            program.attribute(m) == "set_output" for m in mentions(program, step.maker)
        )
        require(program.is_visible(step.maker, place) and not is_configured, "a step at hand")
        return program.code(step.maker)

    def _wrap(self, opening: str, closing: str) -> None:
        """A search's pipeline, and one that would make its line too long, gets its own line."""
        draft, program, estimator = self.draft, self.program, self.validation.estimator
        statement, code = program.statement(estimator), program.code(estimator)
        start, end = program.start(estimator), program.end(estimator)
        is_long = len(program.lines[program.row(start)]) + len(opening) > _LINE_LENGTH
        is_direct = not hasattr(statement, "body") and not any(
            isinstance(outer, _MAY_NOT_RUN)
            for outer in program.ancestors(program.parent[estimator])
        )
        # The estimator may be an earlier search's best, which has an edit of its own.
        is_free = statement not in draft.with_pipeline and "best_" not in code
        if (is_long or self.validation.is_search) and is_direct and is_free:
            draft.with_pipeline.add(statement)
            name = draft.fresh("pipeline", "pipeline")
            draft.just_before(statement, [f"{name} = {opening}{code}{closing}"])
            draft.replace(estimator, name)
        else:
            draft.add(Splice(start, start, opening), Splice(end, end, closing))
