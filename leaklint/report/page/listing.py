"""The lines that a section refers to, which its links lead to. The rest of the code stays out."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from leaklint.core.diagnostic import Span
from leaklint.core.lines import split_lines
from leaklint.report.audit.model import Experiment
from leaklint.report.terminal import filename

_CONTEXT = 1
_ROWS_PER_SPAN = 6
_LINE_WIDTH = 240


class Line(NamedTuple):
    """`anchor` is empty for a line that is only context."""

    row: int
    text: str
    anchor: str
    follows_gap: bool


class Listing:
    def __init__(self, audit: Experiment, prefix: str) -> None:
        self._audit, self._prefix = audit, prefix
        spans: dict[tuple[Path, int | None], list[Span]] = defaultdict(list)
        for span in audit.spans():
            spans[span.path, span.cell].append(span)
        order = sorted(spans, key=lambda at: (at[0] != audit.path, at[0], at[1] or 0))
        self._spans = {place: spans[place] for place in order}
        self._numbers = {place: number for number, place in enumerate(order)}
        self._lines = {place: split_lines(audit.sources.get(place, "")) for place in order}

    def anchor(self, span: Span) -> str:
        return f"{self._prefix}-{self._numbers[span.path, span.cell]}-{span.start.row}"

    def label(self, span: Span) -> str:
        """As short as it can be, for a reader who knows which file this is."""
        row = span.start.row
        place = f"line {row}" if span.cell is None else f"cell {span.cell}:{row}"
        return place if span.path == self._audit.path else f"{span.path.name} {place}"

    def marked(self, span: Span) -> tuple[str, str, str]:
        """The lines of a span: what comes before it, itself, and what comes after."""
        lines = self._lines[span.path, span.cell][span.start.row - 1 : span.end.row] or [""]
        after, lines[-1] = lines[-1][span.end.column - 1 :], lines[-1][: span.end.column - 1]
        before, lines[0] = lines[0][: span.start.column - 1], lines[0][span.start.column - 1 :]
        if len(lines) > _ROWS_PER_SPAN:
            lines[_ROWS_PER_SPAN - 2 : -1] = ["\N{HORIZONTAL ELLIPSIS}"]
        return _cut(before.lstrip()[::-1])[::-1], "\n".join(map(_cut, lines)), _cut(after)

    def excerpts(self) -> Iterator[tuple[str, list[Line]]]:
        for (path, cell), spans in self._spans.items():
            lines = self._lines[path, cell]
            anchors = {span.start.row: self.anchor(span) for span in spans}
            rows = {row for span in spans for row in _around(span) if 1 <= row <= len(lines)}
            rows = {row for row in rows if lines[row - 1].strip() or {row - 1, row + 1} <= rows}
            rows |= set(anchors)
            shown = [
                Line(
                    row,
                    _cut("".join(lines[row - 1 : row])),
                    anchors.get(row, ""),
                    follows_gap=index > 0 and row - 1 not in rows,
                )
                for index, row in enumerate(sorted(rows))
            ]
            yield filename(path) + ("" if cell is None else f", cell {cell}"), shown


def _around(span: Span) -> range:
    last = min(span.end.row, span.start.row + _ROWS_PER_SPAN)
    return range(span.start.row - _CONTEXT, last + _CONTEXT + 1)


def _cut(line: str) -> str:
    return line if len(line) <= _LINE_WIDTH else line[:_LINE_WIDTH] + "\N{HORIZONTAL ELLIPSIS}"
