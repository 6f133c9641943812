"""A script or notebook as the analysis sees it: statements that know where they stand."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import libcst as cst

from leaklint.core.diagnostic import Position, Span
from leaklint.syntax.faults import Fault
from leaklint.syntax.glances import Glance
from leaklint.syntax.parse import Parsed, TopLevel


@dataclass(frozen=True, eq=False)
class Problem:
    """Why a file or cell could not be read."""

    span: Span
    message: str
    help: str

    @classmethod
    def at(cls, path: Path, cell: int | None, fault: Fault) -> Self:
        end = Position(fault.start.row, fault.start.column + fault.width)
        return cls(Span(path, cell, fault.start, end), fault.message, fault.help)


@dataclass(frozen=True, eq=False)
class Cell:
    """A code cell. Numbers start at 1 and count Markdown cells; a script's one cell has none."""

    number: int | None
    source: str
    parsed: Parsed = field(default_factory=Parsed)


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement. `cell` is the number of its cell."""

    node: TopLevel
    path: Path
    cell: int | None
    _parsed: Parsed
    _index: int

    @property
    def depth(self) -> int:
        return self._parsed.depth

    def span(self, node: cst.CSTNode) -> Span:
        """Where a node of this statement stands. Costly at first: ask only for what is reported."""
        return Span(self.path, self.cell, *self._parsed.locate(self._index, node))

    def glances(self, node: cst.BaseExpression) -> Sequence[Glance]:
        """The unparsed statements that this expression stands for, if it does."""
        return self._parsed.sieved.glances.get(node.value, ()) if type(node) is cst.Name else ()

    def opened(self, glance: Glance) -> "Statement":
        parsed = self._parsed.opened(glance)
        return Statement(parsed.body[0], self.path, self.cell, parsed, 0)


@dataclass(frozen=True, eq=False)
class Document:
    path: Path
    cells: tuple[Cell, ...]
    problems: tuple[Problem, ...] = ()
    foreign: tuple[str, ...] = ()  # the cells in other languages, which may read a variable

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(
            Statement(node, self.path, cell.number, cell.parsed, index)
            for cell in self.cells
            for index, node in enumerate(cell.parsed.body)
        )

    def calls(self, names: Collection[str]) -> Iterator[tuple[Statement, cst.Call]]:
        """Each call of one of these names, whether or not it can ever run."""
        for cell in (cell for cell in self.cells if any(name in cell.source for name in names)):
            parsed = cell.parsed
            for index, call in parsed.calls(names):
                yield Statement(parsed.body[index], self.path, cell.number, parsed, index), call
