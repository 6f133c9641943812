"""Moves a chain of steps behind every boundary that it crosses, in one repair."""

import ast
from collections import defaultdict
from collections.abc import Mapping

from leaklint.fix.leaks import Leak
from leaklint.fix.reading.lineage import Lineage, lineage, outputs, statements
from leaklint.fix.reading.steps import mentions
from leaklint.fix.reading.syntax import require
from leaklint.fix.reading.tables import is_split
from leaklint.fix.repairs.draft import Draft
from leaklint.fix.repairs.imports import imported
from leaklint.fix.repairs.pipeline import PipelineRepair, side_of
from leaklint.fix.repairs.sides import splits_held_out
from leaklint.fix.repairs.split import SplitRepair
from leaklint.fix.repairs.validations import validations


def move(draft: Draft, leak: Leak, movable: Mapping[ast.Call, Leak]) -> tuple[str, list[Leak]]:
    """Return the title, and the findings of all the steps that had to move together."""
    group = [leak]
    while True:
        splits, pipelines = _plan(Draft(draft.program), group, movable)
        steps = [s for split in splits for s in split.chain.steps]
        steps += (step for pipeline in pipelines for step in pipeline.steps)
        others = {step.fit for step in steps if step.traits.learns} - {each.fit for each in group}
        require(others <= movable.keys(), "steps that are all reported")
        if not others:
            break
        group += (each for fit, each in movable.items() if fit in others)
    _write(draft, *_plan(draft, group, movable))
    titles = ["Split first, and fit on the training side"] if splits else []
    titles += ["cross-validate a pipeline of the steps and the model"] if pipelines else []
    title = "; ".join(titles)
    return title[0].upper() + title[1:], group


def _plan(
    draft: Draft, group: list[Leak], movable: Mapping[ast.Call, Leak]
) -> tuple[list[SplitRepair], list[PipelineRepair]]:
    program, fits = draft.program, {leak.fit for leak in group}
    crossed = {call for leak in group for call in leak.boundaries}
    require(None not in crossed and not any(leak.by_use for leak in group), "known boundaries")
    calls = sorted(filter(None, crossed), key=program.start)
    ended: dict[ast.AST | None, set[ast.Call]] = defaultdict(set)  # the fits, by boundary

    splits = []
    for call in (call for call in calls if is_split(program, call)):
        chains = (lineage(program, rows).since(movable) for rows in call.args)
        for chain in (chain for chain in chains if fits & _fits(chain)):
            split = SplitRepair(draft, chain, crossed)
            splits.append(split)
            for each in calls:
                if each in split.sides.calls or splits_held_out(program, each, split.sides):
                    ended[each] |= _fits(chain)
    require(len({split.call for split in splits}) == len(splits), "one chain for a split")

    pipelines = []
    for call in (call for call in calls if not is_split(program, call)):
        for validation in validations(program, call):
            chain = lineage(program, validation.rows)
            outer = side_of(chain, splits, train=True)
            chain = chain if outer else chain.since(movable)
            if outer or fits & _fits(chain):
                pipelines.append(PipelineRepair(draft, validation, chain, outer))
                ended[call] |= {step.fit for step in pipelines[-1].steps}
    is_complete = all(leak.fit in ended[call] for leak in group for call in leak.boundaries)
    require(is_complete, "a plain chain to each boundary")
    return splits, pipelines


def _fits(chain: Lineage) -> set[ast.Call]:
    return {step.fit for step in chain.steps}


def _write(draft: Draft, splits: list[SplitRepair], pipelines: list[PipelineRepair]) -> None:
    searches = [p.validation.settings for p in pipelines if p.validation.is_search]
    require(len(set(searches)) == len(searches), "one fit for a search")
    for pipeline in pipelines:
        if pipeline.validation.is_search:
            pipeline.adapt_search(splits, searches)
    _drop_unused(draft, [chain for p in pipelines for chain in p.chains], splits)
    for split in splits:
        split.write(is_only=len(splits) == 1)
    places: dict[str, dict[str, list[ast.AST]]] = defaultdict(lambda: defaultdict(list))
    for pipeline in pipelines:
        module, name = pipeline.maker
        places[module][name].append(pipeline.validation.place)
    spelled = {module: imported(draft, module, names) for module, names in places.items()}
    for pipeline in pipelines:
        module, name = pipeline.maker
        pipeline.write(spelled[module][name], splits)


def _drop_unused(draft: Draft, chains: list[Lineage], splits: list[SplitRepair]) -> None:
    """What only the CVs used goes. What the final model or a display uses stays."""
    program = draft.program
    found = {statement for chain in chains for statement in statements(program, chain)}
    found -= {statement for split in splits for statement in split.statements}
    steps = [step for chain in chains for step in chain.steps]
    for statement in sorted(found, key=program.start, reverse=True):
        fitted = [step for step in steps if program.within(step.fit, statement)]
        uses = [mention for step in fitted for mention in mentions(program, step.maker)]
        is_loose = program.loops(statement)
        uses = [u for u in uses if is_loose or not program.is_certain(u, statement)]
        uses += (read for name in outputs(statement) for read in program.readers(name))
        if not any(draft.is_live(use) and not program.within(use, statement) for use in uses):
            draft.drop(statement)
