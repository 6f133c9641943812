"""Tells the experiments of one run apart: they share no data."""

from collections.abc import Iterator, Sequence

from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.domain.rows import Certainty, Rows, Source
from leaklint.domain.trace import Use
from leaklint.evidence import Evidence
from leaklint.report.audit.study import Study, whole


def studies(evidence: Evidence, findings: Sequence[Diagnostic]) -> list[Study]:
    """Each has its own findings, and those that cannot be placed in any."""
    groups = _groups(evidence)
    if len(groups) < 2:
        return [Study(evidence, group, findings) for group in groups]
    places = [_places(evidence, group) for group in groups]
    owners = [_owners(finding, places) for finding in findings]
    return [
        Study(evidence, group, [d for d, own in zip(findings, owners, strict=True) if index in own])
        for index, group in enumerate(groups)
    ]


def _groups(evidence: Evidence) -> list[set[Source]]:
    """Rows of unknown origin cannot be told apart, so they make one group."""
    groups: list[set[Source]] = []
    for rows in dict.fromkeys(_joined(evidence)):
        met = [group for group in groups if not group.isdisjoint(rows.sources)]
        groups = [g for g in groups if g not in met] + [set(rows.sources).union(*met)]
    loaded = [g for g in groups if any(source.certainty is Certainty.LOADED for source in g)]
    unknown = set[Source]().union(*(group for group in groups if group not in loaded))
    return sorted(filter(None, [*loaded, unknown]), key=lambda g: min(s.serial for s in g))


def _joined(evidence: Evidence) -> Iterator[Rows]:
    yield from map(whole, evidence.boundaries)
    yield from (fit.rows for fit in evidence.uses.fits)
    for score in evidence.scores:
        if score.trainings or score.is_reported:
            yield Rows.union([score.rows, *(training.rows for training in score.trainings)])


def _places(evidence: Evidence, sources: set[Source]) -> set[Span]:
    sites = [(each.site, each.rows) for each in evidence.trace.facts]
    sites += [(each.site, each.rows) for each in evidence.trace.of(Use)]
    sites += [(boundary.site, whole(boundary)) for boundary in evidence.boundaries]
    return {site.span for site in {s for s, rows in sites if not sources.isdisjoint(rows.sources)}}


def _owners(finding: Diagnostic, places: list[set[Span]]) -> list[int]:
    """A helper may serve several, so each further place of the finding narrows the choice."""
    owners = list(range(len(places)))
    for spans in ([finding.span], finding.reaches or [step.span for step in finding.related]):
        owners = [index for index in owners if not places[index].isdisjoint(spans)] or owners
    return owners
