"""Parses one cell. The result depends on the text alone, so it can be shared and cached."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import libcst as cst
from libcst.metadata import CodePosition, CodeRange, MetadataWrapper, PositionProvider

from leaklint.diagnostic import Position
from leaklint.lines import split_lines
from leaklint.source import faults
from leaklint.source.magics import Masked, is_foreign, mask

TopLevel = cst.SimpleStatementLine | cst.BaseCompoundStatement

# JSON can hold half of a surrogate pair. The parser cannot.
_SURROGATE = re.compile("[\ud800-\udfff]")
# Databricks switches the language of a whole cell with a single `%`.
_DATABRICKS_CELL = re.compile(r"\s*%(?:sql|md|md-sandbox|sh|fs|scala|r)\s")
_RECURSION_LIMIT = 200_000


@dataclass(eq=False)
class Parsed:
    """The tree of one cell. Positions cost more than the parse, so they are found on demand."""

    masked: Masked = field(default_factory=lambda: Masked(""))
    module: cst.Module = field(default_factory=lambda: cst.Module(body=()))
    fault: faults.Fault | None = None
    _rows_before: list[int] = field(default_factory=list, repr=False)
    _ranges: dict[int, Mapping[cst.CSTNode, CodeRange]] = field(default_factory=dict, repr=False)

    @property
    def body(self) -> Sequence[TopLevel]:
        return self.module.body

    def locate(self, index: int, node: cst.CSTNode) -> tuple[Position, Position]:
        """Where `node`, a part of `body[index]`, starts and ends in the user's text."""
        if index not in self._ranges:
            with _room_to_recurse():
                self._measure(index)
        ranges = self._ranges[index]
        found = ranges.get(node) or ranges[self.body[index]]
        return self._position(index, found.start), self._position(index, found.end)

    def _measure(self, index: int) -> None:
        rows = self._rows_before = self._rows_before or [len(self.module.header)]
        for earlier in self.body[len(rows) - 1 : index]:
            rows.append(rows[-1] + self.module.code_for_node(earlier).count("\n"))
        alone = self.module.with_changes(header=(), body=(self.body[index],), footer=())
        wrapper = MetadataWrapper(alone, unsafe_skip_copy=True)
        self._ranges[index] = wrapper.resolve(PositionProvider)

    def _position(self, index: int, within: CodePosition) -> Position:
        row = self._rows_before[index] + within.line
        return Position(row, within.column + 1 + self.masked.shifts.get(row, 0))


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
    return Parsed(masked, fault=faults.left_by_git(text) or _syntax_fault(masked, parsed))


def _parse(masked: Masked) -> Parsed | Exception:
    try:
        return Parsed(masked, cst.parse_module(masked.text))
    except Exception as error:  # Besides ParserSyntaxError, libcst's nodes raise their own errors.
        return error


def _syntax_fault(masked: Masked, error: Exception) -> faults.Fault:
    fault = faults.syntax_error(masked.text, error)
    row, column = fault.start.row, fault.start.column
    return replace(fault, start=Position(row, column + masked.shifts.get(row, 0)))


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """A sum of 500 terms overruns the default. Raising it is safe: Python calls use no C stack."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
