"""A script or notebook as the analysis sees it: statements that know where they stand."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import libcst as cst

from leaklint.core.diagnostic import Position, Span
from leaklint.syntax.faults import Fault
from leaklint.syntax.formats.block import Block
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
    """A script, or a cell of Python."""

    block: Block
    parsed: Parsed = field(default_factory=Parsed)

    @property
    def number(self) -> int | None:
        """In a Jupyter notebook, they start at 1 and count Markdown cells."""
        return self.block.number

    @property
    def source(self) -> str:
        return self.block.source


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement."""

    node: TopLevel
    path: Path
    _block: Block
    _parsed: Parsed
    _index: int

    @property
    def cell(self) -> int | None:
        return self._block.number

    @property
    def depth(self) -> int:
        return self._parsed.depth

    def span(self, node: cst.CSTNode, around: cst.CSTNode | None = None) -> Span:
        """Where a node of this statement stands. Costly at first: ask only for what is reported.

        It is cheaper with the innermost statement `around` the node.
        """
        return self.placed(*self._parsed.locate(self._index, node, around))

    def placed(self, start: Position, end: Position) -> Span:
        """From positions within its cell."""
        block = self._block
        return Span(self.path, block.number, block.place(start), block.place(end))

    def glances(self, node: cst.BaseExpression) -> Sequence[Glance]:
        """The unparsed statements that this expression stands for, if it does."""
        return self._parsed.sieved.glances.get(node.value, ()) if type(node) is cst.Name else ()

    def opened(self, glance: Glance) -> "Statement":
        parsed = self._parsed.opened(glance)
        return Statement(parsed.body[0], self.path, self._block, parsed, 0)


@dataclass(frozen=True, eq=False)
class Document:
    path: Path
    cells: tuple[Cell, ...]
    problems: tuple[Problem, ...] = ()
    foreign: tuple[str, ...] = ()  # the cells in other languages, which may read a variable
    text: str = ""  # of the whole file, unless it is a Jupyter notebook
    no_fix: str = ""  # why no repair may edit it

    def source_of(self, cell: int | None) -> str:
        """The text in which a span of this `cell` counts its rows."""
        numbered = (each.source for each in self.cells if each.number == cell)
        return self.text if cell is None else next(numbered, "")

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(
            Statement(node, self.path, cell.block, cell.parsed, index)
            for cell in self.cells
            for index, node in enumerate(cell.parsed.body)
        )

    def calls(self, names: Collection[str]) -> Iterator[tuple[Statement, cst.Call]]:
        """Each call of one of these names, whether or not it can ever run."""
        for cell in (cell for cell in self.cells if any(name in cell.source for name in names)):
            parsed = cell.parsed
            for index, call in parsed.calls(names):
                yield Statement(parsed.body[index], self.path, cell.block, parsed, index), call
