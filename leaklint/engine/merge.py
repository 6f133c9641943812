"""Puts the results of single files together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.codes import NOT_TRACED, UNREADABLE
from leaklint.core.diagnostic import Diagnostic, Position, Span
from leaklint.engine import notices
from leaklint.engine.baseline import without_accepted
from leaklint.engine.result import ONLY_WHEN, FileResult, Report

# A finding, and the file whose trace led to it.
_Sighting = tuple[Diagnostic, Path]


def merge(results: Iterable[FileResult], chosen: frozenset[Path], config: Config) -> Report:
    ordered = sorted(results, key=lambda result: result.path)
    alike: dict[tuple[str, Span], list[_Sighting]] = defaultdict(list)
    for found, path in _sightings(ordered, chosen):
        home = found.span.path
        if home in chosen or not config.settings_for(home).excludes(home):
            alike[found.code, found.span].append((found, path))
    every = sorted(map(_as_one, alike.values()), key=_reading_order)
    own = [result for result in ordered if result.path in chosen]
    said = (*notices.of_settings(config, chosen), *(n for result in own for n in result.notices))
    on = [found for found in every if found.code != NOT_TRACED or _is_on(found, config)]
    graded = [(config.settings_for(found.span.path), found) for found in on]
    report = Report(
        tuple(settings.with_level(found) for settings, found in graded if settings.shows(found)),
        {place: text for result in ordered for place, text in result.sources.items()},
        len(chosen),
        attachments=tuple(
            each for result in ordered if _shows(result, chosen) for each in result.attachments
        ),
        untraced=tuple(found for found in every if found.code == NOT_TRACED),
        minor=tuple(found for settings, found in graded if not settings.shows(found)),
        notices=tuple(dict.fromkeys(said)),
    )
    return without_accepted(report, chosen, config)


def _sightings(results: Sequence[FileResult], chosen: frozenset[Path]) -> Iterator[_Sighting]:
    used = {comment for result in results for comment in result.used_comments}
    followed = {call for result in results for call in result.followed}
    for result in results:
        is_own = result.path in chosen
        for found in result.diagnostics:
            takes_part = is_own or not chosen.isdisjoint(span.path for span in found.spans)
            if found.code == NOT_TRACED:
                takes_part &= found.span not in followed
            elif found.code != UNREADABLE:
                takes_part |= _shows(result, chosen)
            if takes_part:
                yield found, result.path
        for comment in result.idle_comments if is_own else ():
            if comment.span not in used:
                yield comment, result.path


def _shows(result: FileResult, chosen: frozenset[Path]) -> bool:
    return result.path in chosen or not chosen.isdisjoint(result.hands)


def _as_one(sightings: list[_Sighting]) -> Diagnostic:
    """Of the files that reach the same finding, the first by name tells its story."""
    every = [found for found, _ in sightings]
    # That one trace never reached a call says less than where another lost its rows.
    first = next((found for found in every if found.related or found.fix), every[0])
    related = {step.span: step for step in first.related}
    for found, path in sightings:
        if path != first.span.path and all(span.path != path for span in related):
            story = (step for step in found.related if not step.message.startswith(ONLY_WHEN))
            step = next((step for step in story if step.span.path == path), None)
            related |= {step.span: step} if step else {}
    return replace(
        first,
        related=tuple(dict.fromkeys((*first.related, *related.values()))),
        columns=tuple(sorted({name for found in every for name in found.columns})),
        reaches=tuple({span: None for found in every for span in found.reaches}),
        repeats=tuple({span: None for found in every for span in found.repeats}),
        entry_points=tuple(sorted({path for _, path in sightings} - {first.span.path})),
        is_time_ordered=any(found.is_time_ordered for found in every),
    )


def _is_on(found: Diagnostic, config: Config) -> bool:
    return found.code in config.settings_for(found.span.path).codes_for(found.span.path)


def _reading_order(diagnostic: Diagnostic) -> tuple[Path, int, Position, str, Position]:
    span = diagnostic.span
    return span.path, span.cell or 0, span.start, diagnostic.code, span.end
