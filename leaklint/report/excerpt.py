"""The lines of one cell with marks on them. A mark over several lines runs down the margin."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from leaklint.core.diagnostic import Span
from leaklint.core.lines import split_lines
from leaklint.report.terminal import paint, printable

_CODE_WIDTH = 160
_LEAD_IN = 40  # Columns kept before the first mark of a line that is too long to show.
_ROWS_PER_MARK = 5
_TAB = "    "
_CUT = "..."

_lines_of = lru_cache(maxsize=4)(split_lines)  # One file's findings follow each other.


@dataclass(frozen=True, eq=False)
class Mark:
    span: Span
    caption: str
    symbol: str
    colour: str


def excerpt(source: str, marks: list[Mark], margin: int) -> Iterator[str]:
    """`margin` is the width of the line numbers."""
    lines = _lines_of(source)
    rows = {m: range(m.span.start.row, min(m.span.end.row, len(lines)) + 1) for m in marks}
    lanes = _Lanes({mark: of_mark for mark, of_mark in rows.items() if len(of_mark) > 1})
    shown = {row for of_mark in rows.values() for row in _abridged(of_mark)}
    shown |= {row + 1 for row in shown if row + 2 in shown}  # One line is no longer than its gap.
    on_row: dict[int, list[Mark]] = {}
    for mark in sorted(marks, key=lambda mark: (mark.span.start.column, mark.span.end.column)):
        if len(rows[mark]) == 1:
            on_row.setdefault(rows[mark][0], []).append(mark)
    for index, row in enumerate(sorted(shown)):
        if index and row - 1 not in shown:
            yield (paint(_CUT, "blue") + " " * margin + lanes.draw()).rstrip()
        text, within = lines[row - 1], on_row.get(row, [])
        starting = [mark for mark in lanes.index if rows[mark][0] == row]
        ending = [mark for mark in reversed(lanes.index) if rows[mark][-1] == row]
        columns = [m.span.start.column for m in within + starting]
        line = _Line(text, min(columns or [m.span.end.column for m in ending], default=1))
        whole = [mark for mark in starting if not text[: mark.span.start.column - 1].strip()]
        lanes.open.update(whole)
        yield f"{gutter(margin, row)} {lanes.draw(slashed=whole)}{line.visible}".rstrip()
        for drawn in _below(line, within, [m for m in starting if m not in whole], ending, lanes):
            yield f"{gutter(margin)} {drawn}"


@lru_cache(maxsize=64)
def gutter(margin: int, row: int | None = None) -> str:
    return paint(f"{row or '':>{margin}} |", "blue")


class _Line:
    """A line of code as it is shown. A long one is cut around the column that matters."""

    def __init__(self, text: str, column: int) -> None:
        self._text = text
        self._left = max(column - 1 - _LEAD_IN, 0) if len(text) > _CODE_WIDTH else 0
        self._right = self._left + _CODE_WIDTH
        self.visible = self._up_to(self._right) + (_CUT if text[self._right :] else "")

    def indent(self, column: int) -> int:
        """How many cells of the terminal come before this column."""
        before = self._up_to(min(column - 1, self._right))
        if before.isascii():
            return len(before)
        from wcwidth import wcswidth  # Its tables are slow to load.

        return wcswidth(before)

    def _up_to(self, end: int) -> str:
        code = self._text[self._left : end].replace("\t", _TAB)
        return (_CUT if self._left else "") + printable(code)


class _Lanes:
    """The columns of the margin. Marks that share a row get one each, the outer one first."""

    def __init__(self, rows: dict[Mark, range]) -> None:
        self.index: dict[Mark, int] = {}
        self.open: set[Mark] = set()
        for mark in sorted(rows, key=lambda mark: (mark.span.start, -rows[mark][-1])):
            taken = [lane for other, lane in self.index.items() if rows[mark][0] in rows[other]]
            self.index[mark] = max(taken, default=-1) + 1
        self._count = max(self.index.values(), default=-1) + 1

    def draw(self, slashed: list[Mark] | None = None, turning: Mark | None = None) -> str:
        """The margin of one row. A `turning` mark leaves its lane, towards the code."""
        if not self._count:
            return ""
        cells = [" "] * 2 * self._count
        if turning:
            start = 2 * self.index[turning] + 1
            cells[start:] = [paint("_", turning.colour)] * len(cells[start:])
        for mark in self.open:
            cells[2 * self.index[mark]] = paint(
                "/" if mark in (slashed or ()) else "|", mark.colour
            )
        return "".join(cells)


def _below(
    line: _Line, within: list[Mark], starting: list[Mark], ending: list[Mark], lanes: _Lanes
) -> Iterator[str]:
    for mark in ending:
        reach = max(line.indent(mark.span.end.column) - 1, 0)
        yield lanes.draw(turning=mark) + _captioned("_" * reach + mark.symbol, mark)
        lanes.open.remove(mark)
    for mark in within:
        first, last = (line.indent(end.column) for end in (mark.span.start, mark.span.end))
        yield lanes.draw() + " " * first + _captioned(mark.symbol * max(last - first, 1), mark)
    for mark in starting:
        reach = line.indent(mark.span.start.column)
        yield lanes.draw(turning=mark) + paint("_" * reach + mark.symbol, mark.colour)
        lanes.open.add(mark)


def _captioned(underline: str, mark: Mark) -> str:
    return paint(f"{underline} {printable(mark.caption)}".rstrip(), mark.colour)


def _abridged(rows: range) -> list[int]:
    return [*rows] if len(rows) <= _ROWS_PER_MARK else [*rows[:2], rows[-1]]
