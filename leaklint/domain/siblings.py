"""Rows that were made from rows, and so resemble each other more than strangers do."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from itertools import permutations
from typing import NamedTuple

from leaklint.domain.amounts import Amount, counting
from leaklint.domain.rows import Rows
from leaklint.domain.site import Site


class Piece(Enum):
    """The values are what a message calls them."""

    WINDOW = "windows"
    PATCH = "patches"
    SLICE = "slices"
    FRAME = "frames"
    CHUNK = "chunks"
    ITEM = "items"
    COPY = "copies"


class Stretch(NamedTuple):
    """The bounds of a piece along one axis. A loop shows its step only once its body has run."""

    low: Amount
    high: Amount

    @staticmethod
    def sliding(width: Amount, stride: Amount) -> Stretch:
        low = counting(Amount.of(0), stride)
        return Stretch(low, low + width)

    @staticmethod
    def gathered(position: Amount) -> Stretch | None:
        """In `start + offset`, one counter moves the window and the other runs through it."""
        counters = position.counters
        if len(counters) != 2 or any(each.span and each.span.counters for each in counters):
            return None
        for outer, inner in permutations(counters):
            stride = position.moved_by(outer)
            width = inner.span if position.moved_by(inner) == Amount.of(1) else None
            if stride and width:
                return Stretch.sliding(width, stride)
        return None

    @property
    def width(self) -> Amount:
        return (self.high - self.low).at_first

    @property
    def overlaps(self) -> bool:
        """Whether it surely reaches into the next one."""
        stride, width = self.low.stride, self.width
        if stride is None or stride != self.high.stride or not width.terms:
            return False
        if (step := stride.number) is not None:
            stride = Amount.of(abs(step))
            if abs(step) == 1 and width.number is None:
                return True
        return (width - stride).is_positive


@dataclass(frozen=True)
class Making:
    """How one source gives several rows."""

    piece: Piece
    stretches: tuple[Stretch, ...] = ()
    of_each: bool = True  # there are many sources, such as one recording for each patient
    is_series: bool = False  # the source is a table, whose rows are steps in time
    of_row: bool = False  # the source is a single row, such as one text
    depth: int = 0  # the loops that must still be running, for there to be more than one piece

    @property
    def overlap(self) -> Stretch | None:
        return next((stretch for stretch in self.stretches if stretch.overlaps), None)

    @property
    def shows_time(self) -> bool:
        return self.is_series and self.overlap is not None


class Shuffle(NamedTuple):
    """Rows were put in a random order. Random numbers, which may deal rows out, have no `rows`."""

    site: Site
    rows: Rows
    deals: bool = False  # it also chose which of them to keep
