"""Parses one cell. The result depends on the text alone, so it can be shared and cached."""

import re
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import accumulate, pairwise

import libcst as cst

from leaklint.core.diagnostic import Position
from leaklint.core.lines import split_lines
from leaklint.syntax import faults
from leaklint.syntax.glances import Glance
from leaklint.syntax.limits import PastLimit, depth_of, with_room
from leaklint.syntax.logical import top_level_rows
from leaklint.syntax.magics import Masked, is_foreign, mask
from leaklint.syntax.nesting import Nested, nested
from leaklint.syntax.positions import Rendering
from leaklint.syntax.sieve import Sieved, whole
from leaklint.syntax.walk import called_name, descendants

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
    sieved: Sieved = field(default_factory=lambda: whole(""))  # the text that `module` is of
    _opened: dict[Glance, "Parsed"] = field(default_factory=dict, repr=False)
    _renderings: dict[cst.CSTNode, Rendering] = field(default_factory=dict, repr=False)

    @property
    def body(self) -> Sequence[TopLevel]:
        return self.module.body

    def locate(
        self, index: int, node: cst.CSTNode, around: cst.CSTNode | None = None
    ) -> tuple[Position, Position]:
        """Where `node`, a part of `body[index]`, starts and ends in the user's text.

        If it lies in the statement `around`, no more than that is rendered.
        """
        top = self.body[index]
        inner = (
            self._nested.get(around)
            if around and type(top) is not cst.SimpleStatementLine
            else None
        )
        if not (inner and node in self._rendering(inner)):
            inner = Nested(top, self._first_rows[index], "")
        start, end = self._rendering(inner).locate(node)
        return self._in_source(start, inner.row - 1), self._in_source(end, inner.row - 1)

    def calls(self, names: Collection[str]) -> Iterator[tuple[int, cst.Call]]:
        """Each call of one of these names, with the index of its statement in `body`."""
        lines, starts = self.sieved.text.split("\n"), self._first_rows
        for index, (start, end) in enumerate(pairwise([*starts, len(lines) + 1])):
            text = "".join(lines[start - 1 : end - 1])
            for node in descendants(self.body[index]) if any(n in text for n in names) else ():
                if type(node) is cst.Call and called_name(node) in names:
                    yield index, node

    def opened(self, glance: Glance) -> "Parsed":
        """The tree of a statement that the sieve took out."""
        if glance not in self._opened:
            text = glance.text.lstrip()
            shift = self.masked.shifts.get(glance.row, 0) + len(glance.text) - len(text)
            shifts = ChainMap({glance.row: shift}, self.masked.shifts)  # type: ignore[arg-type]
            parsed = _parse(Masked(text, shifts), whole(text, glance.row))
            self._opened[glance] = parsed if isinstance(parsed, Parsed) else parse_cell("pass")
        return self._opened[glance]

    def _rendering(self, place: Nested) -> Rendering:
        statement, _, margin = place
        if statement not in self._renderings:
            render = partial(Rendering, self.module, statement, margin)
            self._renderings[statement] = with_room(self.depth, render)
        return self._renderings[statement]

    @cached_property
    def _nested(self) -> dict[cst.CSTNode, Nested]:
        return with_room(self.depth, lambda: nested(self.module, self.sieved.lines))

    @cached_property
    def _first_rows(self) -> list[int]:
        rows = list(top_level_rows(self.sieved.lines))
        if len(rows) == len(self.body):
            return rows
        # A quote or a bracket within an f-string's field has misled the scan. Counting is slower.
        codes = (with_room(self.depth, partial(self.module.code_for_node, s)) for s in self.body)
        tops = accumulate((code.count("\n") for code in codes), initial=len(self.module.header) + 1)
        return [top + len(s.leading_lines) for top, s in zip(tops, self.body, strict=False)]

    def _in_source(self, within: Position, rows_before: int) -> Position:
        row = self.sieved.rows[rows_before + within.row - 1]
        return Position(row, within.column + self.masked.shifts.get(row, 0))


def parse_cell(source: str, sift: Callable[[str], Sieved] = whole) -> Parsed:
    text = "\n".join(split_lines(source)) + "\n"
    if not text.isascii():
        text = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)
    if is_foreign(text):
        return Parsed()
    # Valid Python is never masked, so that no guess about magics can change its meaning.
    parsed = _parse(Masked(text), sift(text))
    if isinstance(parsed, Parsed):
        return parsed
    masked = mask(text)
    if masked.text != text:
        parsed = _parse(masked, sift(masked.text))
    if isinstance(parsed, Parsed):
        return parsed
    if sift is not whole:  # A fault is told by the rows of the whole text.
        return parse_cell(source)
    if _DATABRICKS_CELL.match(text):
        return Parsed()
    if isinstance(parsed, PastLimit):
        return Parsed(masked, fault=parsed.fault)
    return Parsed(masked, fault=faults.left_by_git(text) or _syntax_fault(masked, parsed))


def _parse(masked: Masked, sieved: Sieved) -> Parsed | Exception:
    try:
        depth = depth_of(sieved.pieces)
        module = with_room(depth, lambda: cst.parse_module(sieved.text))
        return Parsed(masked, module, depth=depth, sieved=sieved)
    except Exception as error:  # Besides ParserSyntaxError, libcst's nodes raise their own errors.
        return error


def _syntax_fault(masked: Masked, error: Exception) -> faults.Fault:
    fault = faults.syntax_error(masked.text, error)
    row, column = fault.start.row, fault.start.column
    return replace(fault, start=Position(row, column + masked.shifts.get(row, 0)))
