"""A file of accepted findings, so that only new ones fail a run."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.diagnostic import Diagnostic, Related
from leaklint.engine.baseline import storage
from leaklint.engine.baseline.entries import Extent, Item, real
from leaklint.engine.baseline.matching import Sighting, has_old_entry, pair, sightings
from leaklint.engine.fingerprint import statement
from leaklint.engine.result import Accepted, Report, Sources

# The baseline that applies to a file.
BaselineOf = Callable[[Path], Path | None]


def without_accepted(report: Report, linted: Iterable[Path], config: Config) -> Report:
    """Raises ConfigError for a damaged baseline of a linted file, also if nothing was found."""
    report = replace(report, linted=frozenset(linted))
    return apply(report, lambda path: config.settings_for(path).baseline)


def apply(report: Report, baseline_of: BaselineOf) -> Report:
    if not (files := baselines(report, baseline_of)):
        return report
    seen = [sightings(found, report.sources) for found in report.diagnostics]
    for file in files:
        own = [place for places in seen for place in places if baseline_of(place.span.path) == file]
        pair(own, storage.read(file))
    new, accepted = [], []
    for found, places in zip(report.diagnostics, seen, strict=True):
        stored = [place.stored for place in places if place.stored]
        is_open = has_old_entry(places)
        if not stored:
            new.append(found)
        elif not is_open and (grown := _grown(found, places, report.sources, baseline_of)):
            new.append(grown)
        else:
            reason = next((entry.reason for entry in stored if entry.reason), "")
            accepted.append(Accepted(found, reason, is_open))
    return replace(report, diagnostics=tuple(new), accepted=tuple(accepted))


def baselines(report: Report, baseline_of: BaselineOf, also: Iterable[Path] = ()) -> list[Path]:
    spans = (span for found in report.findings() for span in (found.span, *found.repeats))
    paths = (*also, *report.linted, *(span.path for span in spans))
    return sorted({file for path in paths if (file := baseline_of(path))})


def _grown(
    found: Diagnostic, places: list[Sighting], sources: Sources, baseline_of: BaselineOf
) -> Diagnostic | None:
    """The finding, with what its entries do not accept, if there is any such thing."""
    known = Extent()
    for place in places:
        known |= (place.stored and place.stored.extent) or Extent()
    more = (places[0].seen.extent or Extent()) - known
    marks = [Related("new since the baseline", p.span) for p in places if not p.stored]
    news = [f"the place `{p.seen.statement}`" for p in places if not p.stored]
    home = found.span.path
    news += (_described(item, real(home), real(baseline_of(home) or home).parent) for item in more)
    for span in reversed(found.reaches):  # Of two that are alike, the later one is new.
        if more[item := Item.boundary(real(span.path), statement(span, sources))]:
            more[item] -= 1
            marks.append(Related("new since the baseline", span))
    if not news:
        return None
    shown = {found.span, *(step.span for step in found.related)}
    return replace(
        found,
        message=f"{found.message} (new since the baseline: {', '.join(news)})",
        related=(*found.related, *(mark for mark in marks if mark.span not in shown)),
    )


def _described(item: Item, home: Path, folder: Path) -> str:
    """Another file than `home` is named as in the baseline, from its `folder`."""
    name = storage.name_from(folder, item.file) if item.file and item.file != home else ""
    if item.kind == "entry point":
        return f"the entry point {name}"
    return f"the {item.kind} `{item.text}`{name and f' in {name}'}"
