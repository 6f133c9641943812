"""What each format gives: runs of code that know where they stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from leaklint.core.diagnostic import Position
from leaklint.core.lines import split_lines
from leaklint.syntax.faults import Fault


@dataclass(frozen=True, eq=False)
class Block:
    """A script, or the code of one cell.

    Only a Jupyter cell has a `number`, and its rows count within it. Any other block starts at
    `first_row` of its file, and `shifts` has the columns that were cut from the front of its rows.
    """

    source: str
    number: int | None = None
    is_python: bool = True
    first_row: int = 1
    shifts: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def cut(cls, written: Sequence[str], code: Sequence[str], first_row: int) -> Self:
        """The `code` that is left of each `written` line."""
        pairs = enumerate(zip(written, code, strict=True), 1)
        shifts = {row: len(a) - len(b) for row, (a, b) in pairs if b and len(a) > len(b)}
        return cls("\n".join(code), first_row=first_row, shifts=shifts)

    @property
    def rows(self) -> range:
        return range(self.first_row, self.first_row + len(split_lines(self.source)))

    def place(self, within: Position) -> Position:
        row, column = within.row, within.column
        return Position(row + self.first_row - 1, column + self.shifts.get(row, 0))


@dataclass(frozen=True, eq=False)
class Contents:
    """The blocks of a file in the order in which they run, and what is wrong around them."""

    blocks: Sequence[Block] = ()
    faults: Sequence[Fault] = ()
    text: str = ""  # of the whole file, unless it is a Jupyter notebook
    no_fix: str = ""  # why no repair may edit it


def running(name: str) -> str:
    """The code that runs another file in this place."""
    return f'%run "{name}"'
