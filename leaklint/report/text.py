"""The formats that people read."""

from collections import Counter
from collections.abc import Iterable

from leaklint.core.codes import NOT_READ, NOT_TRACED, PAST_BOUND
from leaklint.core.diagnostic import Diagnostic
from leaklint.engine.result import Report
from leaklint.report.frame import frame
from leaklint.report.terminal import (
    IMPACT_COLOURS,
    LEVEL_COLOURS,
    location,
    paint,
    printable,
    with_impact,
)

NO_FILES = "No Python scripts or notebooks to lint."


def full(report: Report) -> str:
    return "".join(frame(diagnostic, report.sources) + "\n" for diagnostic in report.diagnostics)


def concise(report: Report) -> str:
    return "".join(
        f"{location(d.span)}: {paint(d.code, LEVEL_COLOURS[d.level])} {printable(with_impact(d))}\n"
        for d in report.diagnostics
    )


def story(found: Diagnostic) -> str:
    """With no code frame. It starts with the place, because a job's log shows nothing else."""
    lines = [f"{location(found.span)}: {found.code} {with_impact(found)}"]
    lines += [f"{location(step.span)}: {step.message}" for step in found.related]
    return "\n".join([*lines, f"help: {found.help}"])


def statistics(report: Report) -> str:
    width = len(str(len(report.diagnostics)))
    return "".join(
        f"{count:>{width}}  {paint(d.code, LEVEL_COLOURS[d.level])}  {d.name}\n"
        for d, count in report.counts()
    )


def summary(report: Report) -> str:
    if not report.file_count:
        return f"{NO_FILES}\n"
    checked = _count(report.file_count, "file")
    accepted = about_minor(report) + _about_baseline(report)
    if not report.diagnostics:
        verdict = "No new leaks found" if report.accepted else "No leaks found"
        if report.minor:
            verdict = verdict.replace(" found", " of the chosen impact found")
        colour = "yellow" if report.untraced else "green"
        but = ", as far as the data could be followed" * bool(report.untraced)
        return f"{paint(verdict, colour)} in {checked}{but}.\n{_about_losses(report)}{accepted}"
    levels = Counter(diagnostic.level for diagnostic in report.diagnostics)
    found = " and ".join(
        paint(_count(levels[level], level), colour)
        for level, colour in LEVEL_COLOURS.items()
        if levels[level]
    )
    first = report.by_impact()[0]
    text = (
        f"Found {found} ({checked} checked). Impact: {_by_impact(report.diagnostics)}.\n"
        f"Start at {location(first.span)}. Learn more with `leaklint --explain {first.code}`.\n"
    )
    if fixable := sum(diagnostic.fix is not None for diagnostic in report.diagnostics):
        text += (
            f"{paint(_count(fixable, 'finding'), 'green')} can be repaired with `--fix`. "
            "See the changes first with `--diff`.\n"
        )
    return text + _about_losses(report) + accepted


def about_minor(report: Report) -> str:
    if not report.minor:
        return ""
    count = _count(len(report.minor), "finding")
    return f"`min-impact` leaves out {count}: {_by_impact(report.minor)}.\n"


def _by_impact(found: Iterable[Diagnostic]) -> str:
    counts = Counter(each.impact for each in found)
    return ", ".join(
        paint(f"{counts[impact]} {impact}", colour)
        for impact, colour in IMPACT_COLOURS.items()
        if counts[impact]
    )


def _about_losses(report: Report) -> str:
    if not report.untraced:
        return ""
    bounds = sum(found.label == PAST_BOUND for found in report.untraced)
    unread = sum(found.label == NOT_READ for found in report.untraced)
    calls = len(report.untraced) - bounds - unread
    parts = [f"{_count(calls, 'training call')} could not be traced"] * bool(calls)
    parts += [f"the data was lost at a bound in {_count(bounds, 'place')}"] * bool(bounds)
    parts += [f"an import or settings file was not read in {_count(unread, 'place')}"] * bool(
        unread
    )
    text = ", and ".join(parts)
    is_shown = any(found.code == NOT_TRACED for found in report.findings())
    advice = "" if is_shown else f" See where with `--extend-select {NOT_TRACED}`."
    return f"{text[0].upper()}{text[1:]}.{advice}\n"


def _about_baseline(report: Report) -> str:
    text = ""
    if report.accepted:
        text += f"The baseline accepts {_count(len(report.accepted), 'finding')}.\n"
    if loose := sum(each.is_open for each in report.accepted):
        text += (
            f"Its version 1 entries ({_count(loose, 'finding')}) also accept any new column, "
            "boundary or entry point. To end that, run `--prune-baseline` and review the diff.\n"
        )
    if report.stale:
        text += f"The baseline has {stale(report.stale)}. Prune it with `--prune-baseline`.\n"
    return text


def stale(count: int) -> str:
    return f"{count} stale {'entry' if count == 1 else 'entries'}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
