"""Conditions on rows: one side of a split, a slice, a filter."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from leaklint.domain.bounds import Computed, date_of, in_order, plain


@dataclass(frozen=True)
class Symbol(Computed):
    """A value that is not known. Equal symbols are the same value."""

    term: Hashable
    is_moving: bool = field(default=False, compare=False, kw_only=True)  # another for each row
    is_inclusive: bool = field(default=False, compare=False, kw_only=True)  # as an end, by `<=`


class Interval(NamedTuple):
    """A bound is a literal, a `Symbol`, or None where the interval is open."""

    low: Hashable
    high: Hashable


class Sliding(Interval):
    """The place of a window. Collected, the windows are numbered much as the rows were."""


@dataclass(frozen=True)
class OnColumn:
    """A cut by the values of a column."""

    column: Hashable


@dataclass(frozen=True)
class OnPosition:
    """A cut by row number, within the rows that the earlier conditions left."""

    earlier: int  # their hash
    runs_forward: bool = field(default=True, compare=False)  # nothing has upset the rows' order
    runs_backward: bool = field(default=False, compare=False)  # sorted from the latest date


@dataclass(frozen=True)
class AllOf:
    """The cut that several conditions make together."""

    conditions: int  # their hash


class AnyPiece:
    """A cut into several pieces. Its one side stands for any, so it need not be the same twice."""


class OneGroup:
    """A cut into the groups or chunks that a loop goes through. Its one side stands for each."""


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
    return (*first, *second, Condition(AllOf(hash((first, second)))))


def negation(conjunction: Conditions) -> Conditions:
    return (conjunction[-1].complement(),)


def moving_end(condition: Condition) -> Symbol | None:
    """The bound, if it takes all that comes before one which moves on with a row or a counter."""
    side = condition.side
    if type(side) is not Interval or side.low is not None or condition.negated:
        return None
    return side.high if isinstance(side.high, Symbol) and side.high.is_moving else None


def surely_meet(first: Conditions, second: Conditions) -> bool:
    """Whether these are masks on one column, whose literals leave some value to both."""
    mine, theirs = (
        [c for c in each if c.negated or not isinstance(c.cut, AllOf)] for each in (first, second)
    )
    cuts = {condition.cut for condition in (*mine, *theirs)}
    if len(cuts) != 1 or isinstance(next(iter(cuts)), Cut | OnPosition):
        return False
    return all(_meet(a, b) for a in mine for b in theirs)


def _meet(a: Condition, b: Condition) -> bool:
    if a.excludes(b) or any(isinstance(value, Symbol) for value in (*a.side, *b.side)):
        return False
    if a.negated or b.negated:
        are_lists = isinstance(a.side, frozenset) and isinstance(b.side, frozenset)
        return are_lists and a.negated != b.negated and not (a.asks_if_missing or b.asks_if_missing)
    values = [value for value in (*a.side, *b.side) if value is not None]
    return all(in_order(values[0], value) is not None for value in values)


def ends_earlier(a: Condition, b: Condition) -> bool:
    """Whether `a` ends at a date before `b` starts, which may be by the index or by the year."""
    end, start = _ends(a.side)[1], _ends(b.side)[0]
    by_year = not isinstance(b.cut, OnPosition | OnColumn) or b.cut == OnColumn("year")
    if a.negated or b.negated or not date_of(end):
        return False
    if by_year and type(year := plain(start)) is int:
        start = str(year + (start != year))
    is_other_column = isinstance(a.cut, OnColumn) and isinstance(b.cut, OnColumn) and not by_year
    return not is_other_column and bool(date_of(start) and in_order(end, start))


def lies_after(a: Condition, b: Condition) -> bool:
    """Whether all of `a` provably comes after all of `b`."""
    if a.cut != b.cut or a.negated or b.negated:
        return False
    (low, _), (_, high) = _ends(a.side), _ends(b.side)
    if low is None or high is None:
        return False
    return in_order(plain(high), plain(low), isinstance(a.cut, OnPosition)) is True and a != b


def _ends(side: frozenset[Hashable] | Interval) -> tuple[Hashable, Hashable]:
    if isinstance(side, Interval):
        return side
    numbers = [value for value in side if type(value) is int]
    return (min(numbers), max(numbers)) if len(numbers) == len(side) > 0 else (None, None)


def _ends_first(a: Interval, b: Interval, by_position: bool) -> bool:
    if a.high is None or b.low is None:
        return False
    known = in_order(a.high, b.low, by_position)
    start = plain(b.low)
    if start is not b.low and isinstance(start, int) and a.high == start + 1:
        known = True  # `y < 1` and `y > 0`
    if by_position and isinstance(a.high, int) and a.high < 0 and b.low == -a.high:
        return False  # `[:-100]` and `[100:]`
    # A head and a tail with unrelated bounds are taken to be the two sides of one cut.
    return (a.low is None and b.high is None) if known is None else known


def _outside(value: Hashable, interval: Interval) -> bool:
    low, high = interval
    # An end that is no literal does not tell whether it belongs, and is taken not to.
    is_below = in_order(low, value) is False or (value == low and not isinstance(low, int | str))
    return (low is not None and is_below) or (high is not None and bool(in_order(high, value)))
