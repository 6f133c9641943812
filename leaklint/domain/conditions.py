"""Conditions on rows: one side of a split, a slice, a filter."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Symbol:
    """A value that is not known. Equal symbols are the same value."""

    term: Hashable


class Interval(NamedTuple):
    """A bound is a literal, a `Symbol`, or None where the interval is open."""

    low: Hashable
    high: Hashable


@dataclass(frozen=True)
class OnColumn:
    """A cut by the values of a column."""

    column: Hashable


@dataclass(frozen=True)
class OnPosition:
    """A cut by row number, within the rows that the earlier conditions left."""

    earlier: int  # their hash


class AnyPiece:
    """A cut into several pieces. Its one side stands for any, so it need not be the same twice."""


@dataclass(frozen=True, eq=False)
class Cut:
    """A division of rows that was made in order to hold some out. Side 0 is for training."""

    sides: int = 2
    folds: bool = False  # made again and again, so that every row takes its turn

    def side(self, index: int) -> Condition:
        return Condition.one_of(self, index)


class Condition(NamedTuple):
    """The rows on `side` of `cut`, or all the others if `negated`. Any hashable can be a cut."""

    cut: Hashable
    side: frozenset[Hashable] | Interval = frozenset({True})
    negated: bool = False

    @staticmethod
    def one_of(cut: Hashable, *values: Hashable) -> Condition:
        return Condition(cut, frozenset(values))

    @property
    def asks_if_missing(self) -> bool:
        return self.side == frozenset({None})

    def complement(self) -> Condition:
        if isinstance(self.cut, Cut) and self.cut.sides == 2 and not self.negated:
            return self.cut.side(1 if 0 in self.side else 0)
        if isinstance(self.side, Interval) and None in self.side:
            return self._replace(side=Interval(self.side.high, self.side.low))
        return self._replace(negated=not self.negated)

    def excludes(self, other: Condition) -> bool:
        if self.cut != other.cut or (self.negated and other.negated):
            return False
        if self.negated:
            return other.excludes(self)
        mine, theirs = self.side, other.side
        if isinstance(mine, Interval):
            if not isinstance(theirs, Interval):
                return not other.negated and all(_outside(value, mine) for value in theirs)
            if other.negated:
                return mine == theirs
            by_position = isinstance(self.cut, OnPosition)
            return _ends_first(mine, theirs, by_position) or _ends_first(theirs, mine, by_position)
        if isinstance(theirs, Interval):
            return not other.negated and other.excludes(self)
        return mine <= theirs if other.negated else mine.isdisjoint(theirs)


Conditions = tuple[Condition, ...]


def contradict(first: Iterable[Condition], second: Conditions) -> bool:
    return bool(second) and any(a.excludes(b) for a in first for b in second)


def both(first: Conditions, second: Conditions) -> Conditions:
    """The conjunction, which is also a cut of its own so that it can be negated."""
    return (*first, *second, Condition(hash((first, second))))


def negation(conjunction: Conditions) -> Conditions:
    return (conjunction[-1].complement(),)


def in_order(first: Any, second: Any, by_position: bool = False) -> bool | None:
    """Whether `first <= second`, or None where that cannot be told."""
    if first == second:
        return True
    if all(isinstance(bound, int | float) for bound in (first, second)):
        from_opposite_ends = by_position and (first < 0) != (second < 0)
        return None if from_opposite_ends else bool(first <= second)
    return first <= second if isinstance(first, str) and isinstance(second, str) else None


def _ends_first(a: Interval, b: Interval, by_position: bool) -> bool:
    if a.high is None or b.low is None:
        return False
    known = in_order(a.high, b.low, by_position)
    if not by_position and isinstance(b.low, int) and a.high == b.low + 1:  # `y < 1` and `y > 0`
        known = None
    # A head and a tail with unrelated bounds are taken to be the two sides of one cut.
    return (a.low is None and b.high is None) if known is None else known


def _outside(value: Hashable, interval: Interval) -> bool:
    # A value equal to the bound is outside, as in `year < 2020` against `year == 2020`.
    return bool(
        (interval.low is not None and in_order(value, interval.low))
        or (interval.high is not None and in_order(interval.high, value))
    )
