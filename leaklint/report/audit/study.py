"""The queries over the trace that the pictures, the checklist and the assertions share."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from typing import cast

import libcst as cst

from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.domain.data import Data, Grain, Shape
from leaklint.domain.facts import Fact, Kind, of_kind
from leaklint.domain.rows import Certainty, Rows, Source
from leaklint.domain.site import Site
from leaklint.domain.trace import Act, Note, Split, Trained, Validated
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.evidence.crossings import most_specific
from leaklint.interp.site import NodeSite
from leaklint.report.audit.model import Remark

Fit = Trained | Validated

_NOT_LEARNING = (
    Kind.EMBEDDING,
    Kind.EXAMPLES,
    Kind.INDEX,
    Kind.LAG,
    Kind.LOOK_AHEAD,
    Kind.BACKFILL,
    Kind.TWO_SIDED,
    Kind.SAMPLE,
    Kind.MADE,
)


class Study:
    """The part of a trace that works on the rows of some `sources`."""

    def __init__(
        self, evidence: Evidence, sources: Set[Source], findings: Sequence[Diagnostic]
    ) -> None:
        self._sources = sources
        self.evidence = evidence
        self.trace = evidence.trace
        self.contract = evidence.contract
        self.fits = [fit for fit in evidence.uses.fits if self._owns(fit.rows)]
        self.scores = [score for score in evidence.scores if self._owns(score.rows)]
        self.findings = findings
        self._notes: dict[Act, list[Note]] = defaultdict(list)
        for note in self.trace.notes:
            self._notes[note.act].append(note)

    def _owns(self, rows: Rows) -> bool:
        return not self._sources.isdisjoint(rows.sources)

    def notes(self, act: Act) -> list[Note]:
        return self._notes[act]

    def findings_at(self, *sites: Site) -> list[Diagnostic]:
        return [found for site in dict.fromkeys(sites) for found in self._by_span[site.span]]

    @cached_property
    def _by_span(self) -> dict[Span, list[Diagnostic]]:
        by_span = defaultdict(list)
        for finding in self.findings:
            by_span[finding.span].append(finding)
        return by_span

    @cached_property
    def crossing(self) -> dict[Boundary, list[Fact]]:
        """The facts that cross each boundary. A finding names only one of those that it crosses."""
        return {
            boundary: [found.fact for found in most_specific(crossings)]
            for boundary, crossings in self.evidence.crossings_by_boundary.items()
        }

    @cached_property
    def boundaries(self) -> list[Boundary]:
        """All but the models that are run on a grid or on an example, which is no experiment."""
        scored = {score.boundary for score in self.scores}
        return [
            boundary
            for boundary in self.evidence.boundaries
            if self._owns(whole(boundary))
            if boundary.form is not Form.BY_USE
            or boundary in scored
            or self.crossing[boundary]
            or boundary.held.certainty is Certainty.LOADED
        ]

    @cached_property
    def parts(self) -> dict[Fit, list[Note]]:
        """The steps and the model that each training or cross-validation fits."""
        waiting: dict[Site, list[Note]] = defaultdict(list)
        notes = (*self.notes(Act.FITS_STEP), *self.notes(Act.FITS_MODEL))
        found = {}
        entries: list[Note | Fit] = [*notes, *self.fits]
        for entry in sorted(entries, key=lambda entry: entry.serial):
            if isinstance(entry, Note):
                waiting[entry.site].append(entry)
            else:
                found[entry] = waiting.pop(entry.site, [])
        return found

    def classes(self, fit: Fit, act: Act) -> list[str]:
        return list(dict.fromkeys(n.name for n in self.parts[fit] if n.act is act and n.name))

    def origin(self, source: Source) -> Remark:
        """Where rows are loaded, or else the first frame or variable that holds them."""
        if source.site:
            is_file = "." in source.name
            return Remark(f"`{source.name if is_file else source.site.text}`", source.site.span)
        holders = [(n, n.data) for n in self.notes(Act.BINDS) if n.data]
        holders = [(note, data) for note, data in holders if source in data.rows.sources]
        for note, _ in sorted(holders, key=lambda pair: pair[1].shape is not Shape.FRAME)[:1]:
            return Remark(f"`{note.name}`", note.site.span)
        return Remark(f"`{source.name}`" if source.name else "rows of unknown origin")

    def blind_spots(self, rows: Rows) -> list[Remark]:
        """Code that had these rows and that leaklint cannot look into. It may have learned."""
        checking = {note.site.statement for note in self.notes(Act.ASSERTS)}
        calls = (
            note
            for note in self.notes(Act.CALLS_UNKNOWN)
            if note.name == "exec" or (note.data and _may_teach(note.data, rows))
            if note.site.statement not in checking
        )
        unseen = (s for s in rows.sources if s in self.trace.sources and s.site is None)
        return [
            *(said(note.site, "is not known to leaklint") for note in calls),
            *(Remark(f"`{source.name}` comes from code out of sight") for source in unseen),
        ]

    def variable(self, name: str, serial: int, scope: int | None = None) -> Note | None:
        """The last binding of a name before that moment."""
        found = (
            note
            for note in reversed(self.notes(Act.BINDS))
            if note.name == name and note.serial < serial and scope in (None, note.scope)
        )
        return next(found, None)


def _may_teach(data: Data, rows: Rows) -> bool:
    """One row says nothing of the others, and a score comes when the learning is done."""
    is_score = bool(of_kind(data.marks, Kind.SCORE)) and not data.is_table
    return data.rows.overlaps(rows) and data.grain is not Grain.ONE_ROW and not is_score


def learned_in(tables: Iterable[Data | None]) -> list[Fact]:
    """All the learning that shaped these tables, oldest first."""
    return [fact for fact in facts_in(tables) if fact.kind not in _NOT_LEARNING]


def facts_in(tables: Iterable[Data | None]) -> list[Fact]:
    facts = {mark.fact for table in tables if table for mark in table.learned}
    return sorted(facts, key=lambda fact: fact.serial)


def said(site: Site, words: str = "") -> Remark:
    """The code at a site, and then some words about it."""
    return Remark(f"`{site.text}` {words}".rstrip(), site.span)


def statement_of(site: Site) -> ast.stmt | None:
    """The statement around a site, if it is an `assert` or an expression on its own."""
    node = cast(NodeSite, site).statement
    if not isinstance(node, cst.Assert | cst.Expr):
        return None
    try:
        return ast.parse(cst.Module([]).code_for_node(node)).body[0]
    except (SyntaxError, RecursionError):  # libcst reads newer Python than the one that runs it
        return None


def has_drawn(split: Split, boundary: Boundary) -> bool:
    """Whether all the rows at a boundary are one side of an earlier split."""
    conditions = set(boundary.train.conditions) & set(boundary.held.conditions)
    return any(condition.cut is split.cut for condition in conditions)


def listed(names: Iterable[object], most: int = 12) -> str:
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most} more" if quoted[most:] else "")


def whole(boundary: Boundary) -> Rows:
    return Rows.union([boundary.train, boundary.held])
