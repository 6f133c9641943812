"""Where the code of a notebook stands in the raw JSON of its file, which `json` does not tell.

Offsets count code points in the text that was given. Decode the file as "utf-8", and a byte order
mark and CRLF stay in that text, so that encoding it again gives the same bytes.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

from leaklint.core.diagnostic import Position
from leaklint.core.lines import LINE_END

_DECODER = json.JSONDecoder()
_BETWEEN_VALUES = re.compile(r"[\s,:\ufeff]*")
# What one character of a JSON string is written as. A surrogate pair is one character.
_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.IGNORECASE | re.DOTALL)
_SOURCE_KEY = {1: "code", 2: "input", 3: "input"}
_KEPT = {"nbformat", "worksheets", "cells", "cell_type", "source", *_SOURCE_KEY.values()}


@dataclass(frozen=True)
class Piece:
    """One JSON string: `raw` stands at `start`, quotes included, and decodes to `text`."""

    start: int
    raw: str
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    def offset(self, index: int) -> int:
        """Where `text[index]` is written. Past the last character comes the closing quote."""
        return self.start + 1 + sum(map(len, _CHARACTER.findall(self.raw[1:-1])[:index]))


@dataclass(frozen=True)
class CellLayout:
    """The source of a code cell: the JSON value from `start` to `end`, a list or one string.

    Jupyter writes a piece for each line, but the format does not ask for it. `joiner` is a line
    feed in old notebooks whose pieces leave theirs out, and else empty.
    """

    start: int
    end: int
    is_list: bool
    pieces: tuple[Piece, ...]
    joiner: str

    @property
    def source(self) -> str:
        return self.joiner.join(piece.text for piece in self.pieces)

    def offset(self, position: Position) -> int:
        """Where a position in the cell is written. One past the end gives the end of the source."""
        source = self.source
        line_starts = [0, *(found.end() for found in LINE_END.finditer(source))]
        row_start = next(iter(line_starts[position.row - 1 :]), len(source))
        index = row_start + position.column - 1
        for piece in self.pieces:
            if index < len(piece.text) + len(self.joiner):
                return piece.offset(index)
            index -= len(piece.text) + len(self.joiner)
        return self.pieces[-1].end - 1 if self.pieces else self.start


@dataclass(frozen=True)
class _Value:
    """The `content` of an array or object holds values in turn."""

    start: int
    end: int
    content: Any


def cell_layouts(text: str) -> dict[int, CellLayout]:
    """The code cells that have a source, by number. Raises ValueError if this is no notebook."""
    try:
        notebook = _walk(text, _next_value(text, 0))
        version = notebook.content["nbformat"].content
        sheets = notebook.content["worksheets"].content if version in (2, 3) else [notebook]
        cells = [cell.content for sheet in sheets for cell in sheet.content["cells"].content]
        key = _SOURCE_KEY.get(version, "source")
        return {
            number: _layout(text, cell[key], version)
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"].content == "code" and key in cell and cell[key].content is not None
        }
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("the text is not a notebook") from error


def position_at(text: str, offset: int, known: tuple[int, Position] | None = None) -> Position:
    """As an editor shows it. Counting starts at the `known` offset and position, if any."""
    start, first = known or (int(text.startswith("\N{BYTE ORDER MARK}")), Position(1, 1))
    rows = text.count("\n", start, offset)
    if (last_return := text.rfind("\r", start, offset)) >= 0:
        rows += text.count("\r", start, offset) - text.count("\r\n", start, offset)
    if not rows:
        return Position(first.row, first.column + offset - start)
    return Position(first.row + rows, offset - max(last_return, text.rfind("\n", start, offset)))


def _layout(text: str, source: _Value, version: int) -> CellLayout:
    is_list = isinstance(source.content, list)
    strings = source.content if is_list else [source]
    if not all(isinstance(string.content, str) for string in strings):
        raise ValueError("the source of a cell is not text")
    pieces = tuple(Piece(s.start, text[s.start : s.end], s.content) for s in strings)
    has_line_ends = bool(pieces) and pieces[0].text.endswith(("\n", "\r"))
    needs_line_ends = is_list and (version == 2 or (version == 3 and not has_line_ends))
    return CellLayout(source.start, source.end, is_list, pieces, "\n" if needs_line_ends else "")


def _walk(text: str, start: int) -> _Value:
    """Only the members that lead to a source are kept. The outputs may be most of the text."""
    if text[start] not in "[{":
        content, end = _DECODER.raw_decode(text, start)
        return _Value(start, end, content)
    items, members, end = [], {}, start + 1
    while text[at := _next_value(text, end)] not in "]}":
        item = _walk(text, at)
        if text[start] == "[":
            items.append(item)
        elif (key := item.content) in _KEPT:
            item = members[key] = _walk(text, _next_value(text, item.end))
        else:
            end = _DECODER.raw_decode(text, _next_value(text, item.end))[1]
            continue
        end = item.end
    return _Value(start, at + 1, items if text[start] == "[" else members)


def _next_value(text: str, start: int) -> int:
    gap = _BETWEEN_VALUES.match(text, start)
    return gap.end() if gap else start
