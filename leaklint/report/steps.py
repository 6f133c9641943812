"""What `--trace` prints: the sources, splits, fits, training, scores and losses, by line."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from leaklint.core.diagnostic import Span
from leaklint.domain.facts import Influence, Kind, with_influence
from leaklint.domain.rows import Certainty, Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import (
    Chose,
    Escape,
    Escaped,
    Predicted,
    Reported,
    Scored,
    Split,
    Trained,
    Validated,
)
from leaklint.engine.analysis import Analysis
from leaklint.engine.result import Report
from leaklint.evidence import Evidence
from leaklint.evidence.coverage import is_traced
from leaklint.evidence.siblings import siblings_in
from leaklint.report.terminal import filename, location, printable

_VERBS = {
    Trained: "trained",
    Validated: "cross-validated",
    Predicted: "predicted",
    Scored: "scored",
}
_NOT_LEARNED = (Kind.EMBEDDING, Kind.MODEL, Kind.SCORE)


class Step(NamedTuple):
    """`text` starts with one word for what happened, as in "scored held-out rows"."""

    program: Path
    span: Span
    text: str


def steps_of(analysis: Analysis) -> list[Step]:
    found: dict[tuple[Site, str], str] = {}
    for evidence in (analysis.evidence, *analysis.variations):
        needs = "".join(f", when {text}" for _, text in evidence.trace.changed)
        for _, site, text in sorted(_steps(evidence), key=lambda step: step[0]):
            found.setdefault((site, text), needs)
    program = analysis.document.path
    return [Step(program, site.span, text + needs) for (site, text), needs in found.items()]


def listing(report: Report) -> str:
    steps = dict.fromkeys(each for each in report.attachments if isinstance(each, Step))
    lines = []
    for program, own in groupby(steps, key=lambda step: step.program):
        lines.append(f"{printable(filename(program))}\n")
        lines += (f"  {location(step.span)}: {printable(step.text)}\n" for step in own)
    lines += (f"{location(d.span)}: {printable(d.message)}\n" for d in report.untraced)
    return "".join(lines) or "No load, split, fit or score was seen.\n"


def _steps(evidence: Evidence) -> Iterator[tuple[float, Site, str]]:
    trace = evidence.trace
    used = {source for use in evidence.uses.all for source in use.rows.sources}
    used.update(source for split in trace.of(Split) for source in split.tables[0].rows.sources)
    for source in used.union(trace.sources):
        if source.site and source.certainty is Certainty.LOADED:
            yield source.serial, source.site, f"loaded `{source.name}`"
        elif source.loss and source in used:
            yield source.serial, source.loss.site, f"lost the rows: {source.loss.detail}"
    fed = {m.fact for use in trace.of(Predicted) if use.features for m in use.features.marks}
    for fact in trace.facts:
        is_only_text = fact.kind is Kind.EXAMPLES and not (fact.subject or fact in fed)
        if fact.kind not in _NOT_LEARNED and not is_only_text:
            what = fact.kind.name.lower().replace("_", " ")
            yield fact.serial, fact.site, f"learned from {_rows(evidence, fact.rows)}: {what}"
    divided = (table for split in trace.of(Split) for table in split.tables)
    for fact in siblings_in([*divided, *(use.features for use in evidence.uses.all)]):
        if fact.making:
            yield (
                fact.serial,
                fact.site,
                f"made {fact.making.piece.value} of {_rows(evidence, fact.rows)}",
            )
    for event in trace.events:
        if isinstance(event, Split):
            yield event.serial, event.site, f"split {_rows(evidence, event.tables[0].rows)}"
        elif isinstance(event, Trained | Validated | Predicted | Scored):
            verb = _VERBS[type(event)]
            yield event.serial, event.site, f"{verb} {_rows(evidence, event.rows)}"
        elif isinstance(event, Chose):
            rows = Rows.union(fact.rows for fact in sorted(event.scores, key=lambda f: f.serial))
            yield (
                event.serial,
                event.site,
                f"chose by {_rows(evidence, rows)}: {event.what.name.lower()}",
            )
        elif isinstance(event, Reported) and with_influence(event.marks, Influence.BEST):
            yield event.serial, event.site, "reported a best score"
        elif isinstance(event, Escaped) and event.how is Escape.WRITTEN:
            yield event.serial, event.site, f"saved {_rows(evidence, event.rows)}"
    yield from ((float("inf"), loss.site, f"lost track: {loss.detail}") for loss in trace.losses)


def _rows(evidence: Evidence, rows: Rows) -> str:
    sides = [b for b in evidence.boundaries if b.train != b.held]
    if any(rows.within(boundary.held) for boundary in sides):
        side = "held-out"
    elif any(rows.overlaps(b.held) and not rows.within(b.train) for b in sides):
        side = "mixed"
    elif any(rows.within(boundary.train) for boundary in sides):
        side = "training"
    else:
        side = "all" if is_traced(rows) else "unknown"
    name = evidence.name_of(rows)
    sources = ", ".join(f"`{source.name}`" for source in rows.sources if source.name)
    return f"{side} rows{f' (`{name}`)' if name else ''}{sources and f' of {sources}'}"
