"""What the trace knows of the findings that may have a repair, tied to the text of the program."""

import ast
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.domain.conditions import Interval, OnPosition
from leaklint.domain.facts import Fact
from leaklint.domain.site import Site
from leaklint.domain.trace import Predicted
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.evidence.crossings import Crossing, most_specific
from leaklint.fix.reading.program import Program


@dataclass(frozen=True, eq=False)
class Leak:
    """One finding. A call that is not in this file is None."""

    span: Span
    fit: ast.Call
    boundaries: frozenset[ast.Call | None]  # all the splits and CVs that it crosses
    by_use: bool  # it crosses a boundary that no call drew
    trains_on_head: bool  # at each of those, the training rows are the start of a table
    has_cv: bool
    held_only: bool
    on_training: tuple[ast.Call | None, ...]  # where its state meets the training rows alone
    earlier_fit: ast.Call | None  # the same object's last fit, if that was on the training rows
    meets_earlier_fit: bool  # a model that was trained on that result is run on this one


def leaks(program: Program, evidence: Evidence, findings: Sequence[Diagnostic]) -> list[Leak]:
    """In the order in which they happen."""
    wanted = {finding.span for finding in findings}
    sites = {c.fact.site for c in evidence.all_crossings if c.fact.learner}
    found: dict[Site, list[Crossing]] = {site: [] for site in sites if site.span in wanted}
    for crossings in evidence.crossings_by_boundary.values():
        for crossing in most_specific(c for c in crossings if c.fact.site in found):
            found[crossing.fact.site].append(crossing)
    by_call: dict[ast.Call | None, list[Crossing]] = defaultdict(list)
    for site, crossings in found.items():
        by_call[program.call_at(site.span)] += crossings
    ordered = sorted(by_call.items(), key=lambda item: item[1][0].fact.serial)
    return [
        _leak(program, evidence, call, crossings)
        for call, crossings in ordered
        if call and len({crossing.held_only for crossing in crossings}) == 1
    ]


def _leak(program: Program, evidence: Evidence, call: ast.Call, found: list[Crossing]) -> Leak:
    fact, boundaries = found[0].fact, [crossing.boundary for crossing in found]
    by_use = [boundary for boundary in boundaries if boundary.form is Form.BY_USE]
    drawn = {boundary.site for boundary in boundaries if boundary not in by_use}
    training = (
        event.site
        for event in evidence.applications.get(fact, ())
        if all(event.rows.within(b.train) and not event.rows.overlaps(b.held) for b in boundaries)
    )
    earlier = _earlier_fit(evidence, fact, boundaries) if found[0].held_only else None
    return Leak(
        span=fact.site.span,
        fit=call,
        boundaries=frozenset(program.call_at(site.span) for site in drawn),
        by_use=bool(by_use),
        trains_on_head=all(map(_trains_on_head, by_use)),
        has_cv=any(boundary.is_cv for boundary in boundaries),
        held_only=found[0].held_only,
        on_training=tuple(program.call_at(site.span) for site in training),
        earlier_fit=program.call_at(earlier.site.span) if earlier else None,
        meets_earlier_fit=earlier is not None and _meet(evidence, earlier, fact),
    )


def _trains_on_head(boundary: Boundary) -> bool:
    sides = (c.side for c in boundary.train.conditions if isinstance(c.cut, OnPosition))
    return any(isinstance(side, Interval) and not side.low for side in sides)


def _earlier_fit(evidence: Evidence, fact: Fact, boundaries: list[Boundary]) -> Fact | None:
    own = (f for f in evidence.trace.facts if f.owner == fact.owner and f.serial < fact.serial)
    last = max(own, key=lambda earlier: earlier.serial, default=None)
    is_training = last and any(last.rows.overlaps(boundary.train) for boundary in boundaries)
    return last if last and is_training and not last.rows.overlaps(fact.rows) else None


def _meet(evidence: Evidence, training: Fact, held: Fact) -> bool:
    def carries(use: object, fact: Fact) -> bool:
        features = getattr(use, "features", None)
        return features is not None and any(mark.fact is fact for mark in features.marks)

    return any(
        carries(evidence.uses.trainings.get(model), training)
        for use in evidence.trace.of(Predicted)
        if carries(use, held)
        for model in use.models
    )
