"""Draws a diagnostic as a compiler would: the user's lines, underlined and captioned."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from leaklint.diagnostic import Diagnostic, Span
from leaklint.lines import split_lines
from leaklint.report.terminal import LEVEL_COLOURS, location, paint, printable
from leaklint.result import Sources

_TEXT_WIDTH = 100
_CODE_WIDTH = 160
_LEAD_IN = 40  # Columns kept before the first mark of a line that is too long to show.
_ROWS_PER_MARK = 4
_TAB = "    "
_CUT = "..."


@dataclass(frozen=True)
class _Mark:
    span: Span
    caption: str
    symbol: str
    colour: str

    def rows(self, line_count: int) -> list[int]:
        """Of a long span, only the first rows and the last are shown."""
        rows = range(self.span.start.row, min(self.span.end.row, line_count) + 1)
        return [*rows] if len(rows) <= _ROWS_PER_MARK else [*rows[:2], rows[-1]]

    def columns(self, row: int, line: str) -> tuple[int, int]:
        start, end = self.span.start, self.span.end
        first = start.column - 1 if row == start.row else len(line) - len(line.lstrip())
        last = end.column - 1 if row == end.row else len(line.rstrip())
        return min(first, len(line)), min(last, len(line))


def frame(diagnostic: Diagnostic, sources: Sources) -> str:
    colour = LEVEL_COLOURS[diagnostic.level]
    marks = [_Mark(diagnostic.span, diagnostic.label, "^", colour)]
    marks += [_Mark(step.span, step.message, "-", "blue") for step in diagnostic.related]
    margin = len(str(max(mark.span.end.row for mark in marks)))
    by_cell: dict[tuple[Path, int | None], list[_Mark]] = {}
    for mark in marks:
        by_cell.setdefault((mark.span.path, mark.span.cell), []).append(mark)

    heading = paint(f"{diagnostic.level}[{diagnostic.code}]", colour)
    lines = [f"{heading}: {paint(printable(diagnostic.message))}"]
    for index, (place, group) in enumerate(by_cell.items()):
        arrow = paint(":::" if index else "-->", "blue")
        lines.append(f"{' ' * margin}{arrow} {location(group[0].span)}")
        if source := sources.get(place):
            lines += [_gutter(margin), *_excerpt(source, group, margin), _gutter(margin)]
    lines += _help(diagnostic.help, margin)
    return "\n".join(lines) + "\n"


def _excerpt(source: str, marks: list[_Mark], margin: int) -> Iterator[str]:
    lines = split_lines(source)
    rows = {mark: mark.rows(len(lines)) for mark in marks}
    shown = {row for of_mark in rows.values() for row in of_mark}
    shown |= {row + 1 for row in shown if row + 2 in shown}  # One line is no longer than its gap.
    for row in sorted(shown):
        if row - 1 not in shown and row != min(shown):
            yield paint(_CUT, "blue")
        line = lines[row - 1]
        here = sorted((m for m in marks if row in rows[m]), key=lambda m: m.columns(row, line))
        left = _left_edge(line, here[0].columns(row, line)[0] if here else 0)
        right = left + _CODE_WIDTH
        lead = _CUT if left else ""
        code = lead + _visible(line[left:right]) + (_CUT if line[right:] else "")
        yield f"{_gutter(margin, row)} {code}".rstrip()
        for mark in here:
            first, last = (min(column, right) for column in mark.columns(row, line))
            indent = " " * (len(lead) + _width(line[left:first]))
            underline = mark.symbol * max(_width(line[first:last]), 1)
            caption = printable(mark.caption) if row == rows[mark][-1] else ""
            drawn = paint(f"{underline} {caption}".rstrip(), mark.colour)
            yield f"{_gutter(margin)} {indent}{drawn}"


def _left_edge(line: str, first_marked: int) -> int:
    return max(first_marked - _LEAD_IN, 0) if len(line) > _CODE_WIDTH else 0


def _help(text: str, margin: int) -> list[str]:
    """Prose is wrapped. An indented line is code, and stays as it is."""
    indent = " " * (margin + len(" = help: "))
    lines: list[str] = []
    for line in map(printable, text.split("\n") if text else ()):
        width = _TEXT_WIDTH - len(indent)
        prose = textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
        lines += prose if line[:1].strip() else [line]
    lead = f"{' ' * margin} {paint('=', 'blue')} {paint('help', 'cyan')}: "
    return [((indent if index else lead) + line).rstrip() for index, line in enumerate(lines)]


def _gutter(margin: int, row: int | None = None) -> str:
    return paint(f"{row or '':>{margin}} |", "blue")


def _visible(code: str) -> str:
    return printable(code.replace("\t", _TAB))


def _width(code: str) -> int:
    from wcwidth import wcswidth  # Its tables are slow to load, and a clean run needs none.

    return wcswidth(_visible(code))
