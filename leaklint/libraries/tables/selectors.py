"""Columns that are chosen by their spelling or their type: by patterns, or polars' selectors."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from leaklint.domain.columns import Column, Dtype
from leaklint.domain.conditions import Condition
from leaklint.domain.data import Content, Data, Shape
from leaklint.interp import convert
from leaklint.interp.library import Builtin, Call
from leaklint.interp.values import NONE, Deferred, Items, Table, Value
from leaklint.libraries.tables import passing

Test = Callable[[str, Column], bool | None]  # None where it cannot be told
_PLAIN = re.compile(r"(?:[\w^$|.\\+*?\[\](!:-]|\)(?![+*])){1,80}")  # No group is repeated.
_MOST_REPEATS = 3
_LONGEST_NAME = 100


def matching(pattern: object, how: str = "search") -> Test:
    """By the user's regular expression, unless it is one that could take long."""
    compiled = None
    is_plain = isinstance(pattern, str) and _PLAIN.fullmatch(pattern)
    if is_plain and len(re.findall("[+*?]", str(pattern))) <= _MOST_REPEATS:
        with suppress(re.error, OverflowError), warnings.catch_warnings(action="ignore"):
            compiled = re.compile(str(pattern))

    def test(name: str, _: Column) -> bool | None:
        is_quick = compiled and len(name) <= _LONGEST_NAME
        return bool(getattr(compiled, how)(name)) if is_quick else None

    return test


def searches(call: Call) -> Value:
    """`re.search` and its like, on a literal."""
    pattern, text = call.literal(0, "pattern"), call.literal(1, "string")
    is_known = isinstance(text, str) and len(call.values) == 2
    found = matching(pattern, call.name)(str(text), Column()) if is_known else None
    if found is None:
        return call.passed_through()
    return Builtin(passing.opaque) if found else NONE


def of_names(call: Call, names: Data) -> Value | None:
    """The mask that `columns.str.startswith("lag_")` or its like gives."""
    given = call.literal(1, "pat")
    words = given if isinstance(given, tuple) else (given,)
    if len(call.values) != 2 or not all(isinstance(word, str) for word in words):
        return None
    tests: dict[str, Test] = {
        "startswith": lambda name, _: name.startswith(words),
        "endswith": lambda name, _: name.endswith(words),
        "contains": matching(given),
        **{how: matching(given, how) for how in ("match", "fullmatch")},
    }
    if not (test := tests.get(call.name)):
        return None
    passed, failed = (names_where(test, names, verdict) for verdict in (True, False))
    if len(passed) + len(failed) < sum(isinstance(name, str) for name in names.columns):
        return None
    predicate = (Condition(names.cut, frozenset(passed)),)
    return Table(names.vague().but(content=Content.MASK, predicate=predicate))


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
