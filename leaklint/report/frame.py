"""Draws a diagnostic as a compiler would: the user's lines, underlined and captioned."""

import textwrap
from pathlib import Path

from leaklint.core.diagnostic import Diagnostic
from leaklint.core.impact import IMPACT_OF
from leaklint.engine.result import Sources
from leaklint.report.excerpt import Mark, excerpt, gutter
from leaklint.report.terminal import IMPACT_COLOURS, LEVEL_COLOURS, location, paint, printable

_TEXT_WIDTH = 100


def frame(diagnostic: Diagnostic, sources: Sources) -> str:
    colour = LEVEL_COLOURS[diagnostic.level]
    marks = [Mark(diagnostic.span, diagnostic.label, "^", colour)]
    marks += [Mark(step.span, step.message, "-", "blue") for step in diagnostic.related]
    margin = len(str(max(mark.span.end.row for mark in marks)))
    by_cell: dict[tuple[Path, int | None], list[Mark]] = {}
    for mark in marks:
        by_cell.setdefault((mark.span.path, mark.span.cell), []).append(mark)

    heading = paint(f"{diagnostic.level}[{diagnostic.code}]", colour)
    lines = [f"{heading}: {paint(printable(diagnostic.message))}"]
    for index, (place, group) in enumerate(by_cell.items()):
        arrow = paint(":::" if index else "-->", "blue")
        lines.append(f"{' ' * margin}{arrow} {location(group[0].span)}")
        if source := sources.get(place):
            lines += [gutter(margin), *excerpt(source, group, margin), gutter(margin)]
    lines += _footnote("impact", IMPACT_COLOURS[diagnostic.impact], _impact(diagnostic), margin)
    lines += _footnote("help", "cyan", diagnostic.help, margin)
    if diagnostic.fix:
        lines += _footnote("fix", "green", diagnostic.fix.title, margin)
    lines += _footnote("no fix", "yellow", diagnostic.no_fix, margin)
    return "\n".join(lines) + "\n"


def _impact(diagnostic: Diagnostic) -> str:
    is_raised = diagnostic.impact != IMPACT_OF[diagnostic.code]
    return diagnostic.impact + ", since the data is time-ordered" * is_raised


def _footnote(kind: str, colour: str, text: str, margin: int) -> list[str]:
    """Prose is wrapped. An indented line is code, and stays as it is."""
    indent = " " * (margin + len(f" = {kind}: "))
    lines: list[str] = []
    for line in map(printable, text.split("\n") if text else ()):
        width = _TEXT_WIDTH - len(indent)
        if len(line) > width and line[:1].strip():
            lines += textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
        else:
            lines.append(line)
    lead = f"{' ' * margin} {paint('=', 'blue')} {paint(kind, colour)}: "
    return [((indent if index else lead) + line).rstrip() for index, line in enumerate(lines)]
