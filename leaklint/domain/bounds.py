"""The ends of an interval, and their order. An interval has its low end, and not its high end."""

import math
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from leaklint.domain.amounts import Amount, comes_first

_TIME = r"(?:[ T](\d\d?):(\d\d)(?::(\d\d))?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.]?(\d\d?)(?:[-/.]?(\d\d?){_TIME})?)?")
_MONTH_FIRST = re.compile(r"(0?[1-9]|1[0-2])[-/](\d\d?)[-/](\d{4})")  # as pandas reads it
_START = (0, 1, 1, 0, 0, 0)


@dataclass(frozen=True)
class JustAfter:
    value: int | str


@dataclass(frozen=True)
class Computed:
    """An unknown bound, with how it was computed if that is known."""

    amount: Amount | None = field(default=None, compare=False, kw_only=True)


def just_after(bound: Hashable) -> Hashable:
    """The end that takes `bound` in. Only whole numbers, dates and text are likely to be hit."""
    return JustAfter(bound) if isinstance(bound, int | str) else bound


def plain(bound: Hashable) -> Hashable:
    return bound.value if isinstance(bound, JustAfter) else bound


def date_of(bound: Hashable) -> tuple[int, ...] | None:
    """The year, and as many of the month, day and time as are written."""
    text = plain(bound)
    if not isinstance(text, str):
        return None
    if found := _MONTH_FIRST.fullmatch(text):
        return int(found[3]), int(found[1]), int(found[2])
    found = _YEAR_FIRST.fullmatch(text)
    return tuple(int(part) for part in found.groups() if part) if found else None


def in_order(first: Hashable, second: Hashable, by_position: bool = False) -> bool | None:
    """Whether `first <= second`, or None where that cannot be told."""
    if first == second:
        return True
    if by_position and isinstance(first, Computed) and isinstance(second, Computed):
        return comes_first(first.amount, second.amount) if first.amount and second.amount else None
    (kind, mine), (other, theirs) = _place(first), _place(second)
    if kind is None or kind != other:
        return None
    from_opposite_ends = by_position and kind == "number" and (mine[0] < 0) != (theirs[0] < 0)
    return None if from_opposite_ends else mine <= theirs


def _place(bound: Hashable) -> tuple[str | None, tuple[Any, ...]]:
    value, is_after = plain(bound), isinstance(bound, JustAfter)
    if isinstance(value, int | float):
        return "number", (value, is_after)
    if date := date_of(value):
        return "date", (*date, math.inf) if is_after else date + _START[len(date) :]
    is_word = isinstance(value, str) and not re.search(r"\d", value)
    return "text" if is_word else None, (value, is_after)
