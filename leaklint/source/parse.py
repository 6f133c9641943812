"""Parses one cell. The result depends on the text alone, so it can be shared and cached."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import libcst as cst

from leaklint.diagnostic import Position
from leaklint.lines import split_lines
from leaklint.source import faults
from leaklint.source.limits import PastLimit, depth_of, with_room
from leaklint.source.magics import Masked, is_foreign, mask
from leaklint.source.positions import Rendering

TopLevel = cst.SimpleStatementLine | cst.BaseCompoundStatement

# JSON can hold half of a surrogate pair. The parser cannot.
_SURROGATE = re.compile("[\ud800-\udfff]")
# Databricks switches the language of a whole cell with a single `%`.
_DATABRICKS_CELL = re.compile(r"\s*%(?:sql|md|md-sandbox|sh|fs|scala|r)\s")


@dataclass(eq=False)
class Parsed:
    """The tree of one cell. Positions are costly, so they are found on demand."""

    masked: Masked = field(default_factory=lambda: Masked(""))
    module: cst.Module = field(default_factory=lambda: cst.Module(body=()))
    fault: faults.Fault | None = None
    depth: int = 0
    _rows_before: dict[int, int] = field(default_factory=dict, repr=False)
    _renderings: dict[int, Rendering] = field(default_factory=dict, repr=False)

    @property
    def body(self) -> Sequence[TopLevel]:
        return self.module.body

    def locate(self, index: int, node: cst.CSTNode) -> tuple[Position, Position]:
        """Where `node`, a part of `body[index]`, starts and ends in the user's text."""
        start, end = self._rendering(index).locate(node)
        rows = self._count_rows_before(index)
        return self._in_source(start, rows), self._in_source(end, rows)

    def _rendering(self, index: int) -> Rendering:
        if index not in self._renderings:
            statement = self.body[index]
            self._renderings[index] = with_room(
                self.depth, lambda: Rendering(self.module, statement)
            )
        return self._renderings[index]

    def _count_rows_before(self, index: int) -> int:
        """Count on from the nearest statement whose code stands only once in the text."""
        text, known = self.masked.text, self._rows_before
        known[0] = len(self.module.header)
        anchor = index
        while anchor not in known:
            code = "\n" + self._rendering(anchor).code
            offset = text.find(code)
            if offset >= 0 and text.find(code, offset + 1) < 0:
                known[anchor] = text.count("\n", 0, offset + 1)
            else:
                anchor -= 1
        for earlier in range(anchor, index):
            known[earlier + 1] = known[earlier] + self._rendering(earlier).code.count("\n")
        return known[index]

    def _in_source(self, within: Position, rows_before: int) -> Position:
        row = rows_before + within.row
        return Position(row, within.column + self.masked.shifts.get(row, 0))


def parse_cell(source: str) -> Parsed:
    text = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", "\n".join(split_lines(source))) + "\n"
    if is_foreign(text):
        return Parsed()
    # Valid Python is never masked, so that no guess about magics can change its meaning.
    parsed = _parse(Masked(text))
    if isinstance(parsed, Parsed):
        return parsed
    masked = mask(text)
    if masked.text != text:
        parsed = _parse(masked)
    if isinstance(parsed, Parsed):
        return parsed
    if _DATABRICKS_CELL.match(text):
        return Parsed()
    if isinstance(parsed, PastLimit):
        return Parsed(masked, fault=parsed.fault)
    return Parsed(masked, fault=faults.left_by_git(text) or _syntax_fault(masked, parsed))


def _parse(masked: Masked) -> Parsed | Exception:
    try:
        depth = depth_of(masked.text)
        return Parsed(masked, with_room(depth, lambda: cst.parse_module(masked.text)), depth=depth)
    except Exception as error:  # Besides ParserSyntaxError, libcst's nodes raise their own errors.
        return error


def _syntax_fault(masked: Masked, error: Exception) -> faults.Fault:
    fault = faults.syntax_error(masked.text, error)
    row, column = fault.start.row, fault.start.column
    return replace(fault, start=Position(row, column + masked.shifts.get(row, 0)))
