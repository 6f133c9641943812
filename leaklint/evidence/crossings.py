"""Facts that were learned from held-out rows and reach a side of the boundary."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from leaklint.domain.facts import Fact, Influence, Kind, Mark, values_of
from leaklint.domain.trace import Predicted, Scored, Trained, Use, Validated
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.evidence.leaks import Case, Leak, leak_of
from leaklint.evidence.sight import can_reach, sight_of
from leaklint.evidence.uses import Uses


@dataclass(frozen=True, eq=False)
class Crossing:
    leak: Leak
    mark: Mark
    boundary: Boundary
    use: Use
    held_only: bool

    @property
    def fact(self) -> Fact:
        return self.mark.fact


def most_specific(crossings: Iterable[Crossing]) -> list[Crossing]:
    """For each call and the rows it learned from, the most specific way in which it leaks."""
    found: dict[object, list[Crossing]] = defaultdict(list)
    for crossing in crossings:
        fact = crossing.fact
        place = fact.site.statement if fact.kind is Kind.STATISTIC else fact.site
        # A branch that trains and one that only serves each have their own leak and repair.
        found[place, fact.rows, crossing.boundary.is_served].append(crossing)
    best = (min(_consistent(ways), key=_rank) for ways in found.values())
    return sorted(best, key=lambda crossing: crossing.fact.serial)


def _consistent(crossings: list[Crossing]) -> list[Crossing]:
    """What has seen one training table is not "held out alone" for missing a second one."""
    by_use = [c for c in crossings if c.boundary.form is Form.BY_USE]
    seen = [c.boundary.held for c in by_use if not c.held_only]
    is_mixed = any(not c.held_only for c in crossings)
    wrong = [
        c
        for c in by_use
        if c.held_only
        and (c.boundary.held in seen or (is_mixed and not c.fact.rows.within(c.boundary.held)))
    ]
    return [c for c in crossings if c not in wrong]


def _rank(crossing: Crossing) -> tuple[object, ...]:
    boundary, mark = crossing.boundary, crossing.mark
    order = (
        crossing.use.serial,
        mark.fact.serial,
        mark.influence,
        sorted(map(str, mark.about or ())),
    )
    return crossing.leak, boundary.is_cv, boundary.form is Form.BY_USE, *order


def find_crossings(boundary: Boundary, uses: Uses, placing: frozenset[Fact]) -> Iterator[Crossing]:
    sight: dict[Fact, bool | None] = {}
    for use in _distinct(boundary.uses, uses):
        # With no model to train, what is scored is made straight from the features.
        features = use.features
        if isinstance(use, Scored) and not uses.fits:
            are_errors = values_of(use.predictions.marks, Kind.SCORE)  # which are being weighted
            features = None if are_errors else use.predictions
        for on_labels, data in ((False, features), (True, use.labels)):
            for mark in data.learned if data else ():
                fact = mark.fact
                if mark.influence is Influence.FILTER and fact in placing:
                    continue
                if fact not in sight:
                    sight[fact] = sight_of(fact, boundary, uses)
                held_only = sight[fact]
                if held_only is None or not can_reach(fact, use) or uses.is_explored(use, fact):
                    continue
                if leak := leak_of(Case(mark, boundary, use, uses, on_labels, held_only)):
                    yield Crossing(leak, mark, boundary, use, held_only)


def _distinct(many: Iterable[Use], uses: Uses) -> Iterable[Use]:
    """Ten models that are given the same tables show no more than the first."""
    first: dict[object, Use] = {}
    for use in many:
        if isinstance(use, (Trained, Validated, Predicted)):
            first.setdefault((use.features, use.labels, uses.labels_of(use), use.path), use)
        else:
            first[use] = use
    return first.values()
