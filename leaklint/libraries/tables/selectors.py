"""Columns that are chosen by their spelling or their type, as polars' selectors choose them."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from leaklint.domain.columns import Column, Dtype
from leaklint.domain.data import Data, Shape
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import Deferred, Items, Table, Value

Test = Callable[[str, Column], bool | None]  # None where it cannot be told
_PLAIN = re.compile(r"[\w^$|.\\+*?\[\]-]{1,80}")
_MOST_REPEATS = 3
_LONGEST_NAME = 100


def matching(pattern: object) -> Test:
    """By the user's regular expression, unless it is one that could take long."""
    compiled = None
    is_plain = isinstance(pattern, str) and _PLAIN.fullmatch(pattern)
    if is_plain and len(re.findall("[+*?]", str(pattern))) <= _MOST_REPEATS:
        with suppress(re.error, OverflowError), warnings.catch_warnings(action="ignore"):
            compiled = re.compile(str(pattern))

    def test(name: str, _: Column) -> bool | None:
        return bool(compiled.search(name)) if compiled and len(name) <= _LONGEST_NAME else None

    return test


def names_where(test: Test, data: Data, verdict: bool) -> list[str]:
    """The known columns that surely pass, or surely fail."""
    named = ((key, column) for key, column in data.columns.items() if isinstance(key, str))
    return [name for name, column in named if test(name, column) is verdict]


@dataclass(frozen=True, eq=False)
class Selector:
    test: Test

    def __call__(self, data: Data) -> Value:
        """The known columns that pass, and perhaps any of the others."""
        kept = data.drop(names_where(self.test, data, False)).vague()
        sure = {name: data.columns[name] for name in names_where(self.test, data, True)}
        return Table(kept.but(columns={**kept.columns, **sure}, shape=Shape.SERIES))

    def combined(self, operator: str, other: object = None) -> Selector | None:
        """As sets of columns. With no other, the complement."""
        if operator == "BitInvert":
            return Selector(lambda *column: _not(self.test(*column)))
        if not isinstance(other, Selector):
            return None
        if operator == "BitAnd":
            return Selector(lambda *column: _both(self.test(*column), other.test(*column)))
        if operator == "Subtract":
            return Selector(lambda *column: _both(self.test(*column), _not(other.test(*column))))
        if operator == "BitOr":
            return Selector(lambda *c: _not(_both(_not(self.test(*c)), _not(other.test(*c)))))
        return None


def _not(verdict: bool | None) -> bool | None:
    return None if verdict is None else not verdict


def _both(first: bool | None, second: bool | None) -> bool | None:
    return False if False in (first, second) else first and second


def selects(call: Call) -> Value:
    given = [convert.literal(value) for value in convert.contents(Items(call.args))]
    words = tuple(word for word in given if isinstance(word, str))
    has_patterns = any(word.startswith("^") for word in words)
    tests: dict[str, Test] = {
        "starts_with": lambda name, _: name.startswith(words),
        "ends_with": lambda name, _: name.endswith(words),
        "contains": lambda name, _: any(word in name for word in words),
        "by_name": lambda name, _: name in words or (None if has_patterns else False),
        "matches": matching(next(iter(words), None)),
        "numeric": lambda _, column: column.dtype is Dtype.NUMBER or None,
        "all": lambda *_: True,
    }
    test = tests.get(call.name) if len(words) == len(given) else None
    return Deferred(Selector(test or (lambda *_: None)))


def without_matches(data: Data, patterns: list[Value]) -> Data:
    """polars takes a name between `^` and `$` for a pattern."""
    for pattern in map(convert.literal, patterns):
        if isinstance(pattern, str) and pattern.startswith("^") and pattern.endswith("$"):
            data = data.drop(names_where(matching(pattern), data, True)).vague()
    return data
