"""What a complete trace shows. Rules share these queries, and each is worked out once."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import chain

from leaklint.config.contract import Contract
from leaklint.domain.facts import Fact
from leaklint.domain.handovers import Handover
from leaklint.domain.roles import role_of
from leaklint.domain.rows import Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Applied, Trace
from leaklint.evidence.boundaries import Boundary, find_boundaries, placing_facts
from leaklint.evidence.choices import Choices, Tuning
from leaklint.evidence.crossings import Crossing, find_crossings, most_specific
from leaklint.evidence.features import is_time_ordered
from leaklint.evidence.language import Exam, find_exams
from leaklint.evidence.leaks import Leak
from leaklint.evidence.scores import Score, find_scores
from leaklint.evidence.uses import Uses


class Evidence:
    def __init__(self, trace: Trace, contract: Contract) -> None:
        self.trace = trace
        self.contract = contract
        self.uses = Uses(trace, contract)

    @cached_property
    def boundaries(self) -> list[Boundary]:
        return find_boundaries(self.trace, self.uses)

    @cached_property
    def crossings_by_boundary(self) -> dict[Boundary, list[Crossing]]:
        placing = placing_facts(self.trace, self.boundaries)
        return {each: list(find_crossings(each, self.uses, placing)) for each in self.boundaries}

    @cached_property
    def all_crossings(self) -> list[Crossing]:
        return most_specific(chain.from_iterable(self.crossings_by_boundary.values()))

    @cached_property
    def reach(self) -> dict[Site, tuple[Site, ...]]:
        """For each call that leaks, the boundaries that it crosses."""
        found: dict[Site, dict[Site, None]] = defaultdict(dict)
        for boundary, crossings in self.crossings_by_boundary.items():
            for crossing in crossings:
                found[crossing.fact.site][boundary.site] = None
        return {site: tuple(boundaries) for site, boundaries in found.items()}

    @cached_property
    def handovers(self) -> dict[Site, list[Handover]]:
        """For each call that learned, where that went from one stage to the next."""
        found: dict[Site, list[Handover]] = {}
        for handover in self.trace.handovers:
            for site in {mark.fact.site for mark in handover.marks}:
                found.setdefault(site, []).append(handover)
        return found

    @cached_property
    def scores(self) -> list[Score]:
        return find_scores(self.trace, self.boundaries)

    @cached_property
    def tunings(self) -> list[Tuning]:
        return list(Choices(self.trace, self.scores).tunings())

    @cached_property
    def exams(self) -> list[Exam]:
        return list(find_exams(self.trace))

    @cached_property
    def applications(self) -> dict[Fact, list[Applied]]:
        found: dict[Fact, list[Applied]] = {}
        for event in self.trace.of(Applied):
            for fact in event.facts:
                found.setdefault(fact, []).append(event)
        return found

    def crossings(self, leak: Leak) -> list[Crossing]:
        return [crossing for crossing in self.all_crossings if crossing.leak is leak]

    def crosses_time_order(self, site: Site) -> bool:
        """Whether the call that leaks here crosses a boundary of time-ordered data."""
        crossed = (each for each in self.boundaries if each.site in self.reach[site])
        uses = (use for boundary in crossed for use in boundary.uses)
        return bool(self.contract.time) or any(is_time_ordered(use, self.contract) for use in uses)

    def name_of(self, rows: Rows) -> str | None:
        """The first variable that held these rows, or some of them. Tables go before columns, and
        a name that gives their role before one that does not."""
        claim = self.trace.roles.of(rows)
        said = claim.word if claim and claim.is_variable else None
        for names in (self.trace.table_names, self.trace.names):
            if name := names.get(rows) or next((names[r] for r in names if r.within(rows)), None):
                return said if claim and said and role_of(name) is not claim.role else name
        return said
