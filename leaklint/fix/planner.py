"""Picks the repair that fits each finding's boundaries, and keeps its edits or its reason."""

import ast

from leaklint.core.diagnostic import Fix, Span
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Form
from leaklint.evidence.crossings import Crossing
from leaklint.fix.chains import Leak, Movable, chain_to
from leaklint.fix.draft import Draft
from leaklint.fix.program import Program
from leaklint.fix.repairs import folds, held_out, narrowing, overwrites, pipeline, split
from leaklint.fix.source import Unproven, method, require
from leaklint.fix.steps import step_of

_MOST_ATTEMPTS = 25  # for one file, since each goes through all that the program reads
_SPLIT_FIRST = "Split first, and fit on the training side"
_NARROW = "Fit on the training rows alone"

_Done = tuple[str, list[Leak]]  # a repair's title, and the findings that it ends


def plan(
    program: Program, evidence: Evidence, crossings: dict[Span, list[Crossing]]
) -> dict[Span, Fix | str]:
    """For each finding, its repair or why it has none."""
    plans: dict[Span, Fix | str] = {}
    waiting: dict[ast.Call, Leak] = {}
    for span, found in sorted(crossings.items(), key=lambda item: item[1][0].fact.serial):
        if len(waiting) == _MOST_ATTEMPTS:
            plans[span] = f"Only {_MOST_ATTEMPTS} repairs of a file are tried at a time."
        elif (fit := program.call_at(span)) and method(fit):
            facts = frozenset(f for f in evidence.trace.facts if f.site == found[0].fact.site)
            waiting[fit] = Leak(span, fit, facts, frozenset(c.boundary for c in found), evidence)
    for leak in (leak for leak in waiting.values() if leak.span not in plans):
        draft, sights = Draft(program), {crossing.held_only for crossing in crossings[leak.span]}
        movable = {fit: each for fit, each in waiting.items() if each.span not in plans}
        try:
            program.require_closed()
            require(len(sights) == 1, "The step leaks in more than one way.")
            title, ended = (
                _of_held_out(draft, leak) if sights.pop() else _of_all(draft, leak, movable)
            )
            fix = Fix(title, draft.edits(), tuple(dict.fromkeys(each.span for each in ended)))
            plans |= dict.fromkeys(fix.repairs, fix)
        except Unproven as refusal:
            plans[leak.span] = refusal.reason.format(*map(program.quote, refusal.nodes))
    return plans


def _of_held_out(draft: Draft, leak: Leak) -> _Done:
    if step_of(draft.program, leak.fit).resamples:
        held_out.skip_sampler(draft, leak)
        return "Score on the held-out rows as they are", [leak]
    held_out.reuse_fit(draft, leak)
    return "Only transform the held-out rows", [leak]


def _of_all(draft: Draft, leak: Leak, movable: Movable) -> _Done:
    program, forms = draft.program, {boundary.form for boundary in leak.boundaries}
    step_of(program, leak.fit)
    if Form.CV not in forms and (applied := narrowing.applications_to_training(program, leak)):
        narrowing.fit_on_side(draft, leak, applied[0])
        return _NARROW, [leak]
    if forms == {Form.BY_USE}:
        narrowing.fit_on_head(draft, leak)
        return _NARROW, [leak]
    spans = {b.site.span for b in leak.boundaries if b.form is not Form.BY_USE}
    found = (require(program.call_at(span), "The rows are split in other code.") for span in spans)
    calls, (form, *others) = sorted(found, key=program.start), forms - {Form.BY_USE}
    is_one = not others and (form is not Form.FOLDS or len(calls) == 1)
    require(is_one, "The step's result is held out in more than one way.")
    if form is Form.FOLDS:
        chain = folds.refit_in_loop(draft, calls[0], leak.fit, movable)
        return "Fit inside the loop, on each fold's training rows", chain.leaks
    if form is Form.CV:
        chains = pipeline.into_pipelines(draft, calls, leak.fit, movable)
        ended = [each for chain in chains for each in chain.leaks]
        return "Cross-validate a pipeline of the steps and the model", ended
    if statement := overwrites.overwrite_by(program, leak.fit):
        overwrites.move_overwrite(draft, leak, statement, calls)
        return _SPLIT_FIRST, [leak]
    tables = (given for given in calls[0].args if _carries(program, given, leak))
    reaching = next(filter(None, (chain_to(program, t, leak.fit, movable) for t in tables)), None)
    chain = require(reaching, "Other code stands between the step and the split.")
    split.split_first(draft, chain, calls)
    return _SPLIT_FIRST, chain.leaks


def _carries(program: Program, given: ast.expr, leak: Leak) -> bool:
    marks = (mark for access in program.seen(given) if access.data for mark in access.data.marks)
    return not isinstance(given, ast.Name) or any(mark.fact in leak.facts for mark in marks)
