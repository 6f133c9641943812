"""The rows and the columns that a literal SQL query selects."""

from __future__ import annotations

import logging
import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Shape
from leaklint.domain.facts import Kind
from leaklint.interp.library import Call
from leaklint.interp.memory import new_serial
from leaklint.libraries.series import time

if TYPE_CHECKING:
    from sqlglot import exp

# Tried in turn, as the code seldom shows which database it speaks to.
_DIALECTS = ("postgres", "snowflake", "bigquery", "spark", "tsql", "duckdb")
_SIGNS = {
    **{"eq": ("=",), "neq": ("!=",), "between": (">=", "<=")},
    **{"lt": ("<",), "lte": ("<=",), "gt": (">",), "gte": (">=",)},
}
_LONGEST = 50_000  # characters
_QUERY = re.compile(r"(?>\s|\(|--[^\n]*\n|/\*.*?\*/)*+(?:select|with)\s", re.IGNORECASE | re.DOTALL)
_WHOLE_TABLE = re.compile(r"\s*(?:select\s[^()]*?\sfrom\s+)?(\w+)[\s;]*", re.IGNORECASE)


def whole_table(text: object) -> str | None:
    """The name of the table, if the text asks for all the rows of one."""
    found = isinstance(text, str) and len(text) <= _LONGEST and _WHOLE_TABLE.fullmatch(text)
    return found[1] if found and " union " not in " ".join(found[0].lower().split()) else None


def is_query(text: object) -> bool:
    """Whether it is worth loading the parser for."""
    return isinstance(text, str) and len(text) <= _LONGEST and _QUERY.match(text) is not None


@lru_cache(maxsize=256)
def _parsed(query: str, dialects: tuple[str, ...]) -> exp.Query | None:
    import sqlglot

    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    for dialect in dialects:
        with suppress(sqlglot.errors.SqlglotError, RecursionError):
            statement = sqlglot.parse(query, read=dialect)[0]
            if isinstance(statement, sqlglot.exp.Query):
                return statement
    return None


class PartOfTable(NamedTuple):
    table: str
    filters: list[tuple[str, str, object]]  # a column, an operator and a literal


def part_of_table(text: object) -> PartOfTable | None:
    """The rows that a query asks for, if it only tests the columns of one table by literals."""
    query = _parsed(str(text), _DIALECTS) if is_query(text) else None
    if query is None:
        return None
    from sqlglot import exp

    clauses = {name.rstrip("_"): clause for name, clause in query.args.items() if clause}
    if not {"from"} <= clauses.keys() <= {"expressions", "from", "where", "order"}:
        return None
    tests = _conjuncts(clauses["where"].this) if "where" in clauses else []
    filters = list(map(_filters, tests))
    table = clauses["from"].this
    if not (isinstance(table, exp.Table) and table.this.key == "identifier" and all(filters)):
        return None
    name = ".".join(part.name for part in table.parts).lower()
    return PartOfTable(name, [each for found in filters for each in found])


def _conjuncts(test: exp.Expr) -> list[exp.Expr]:
    test = test.unnest()
    return [*_conjuncts(test.this), *_conjuncts(test.expression)] if test.key == "and" else [test]


def _filters(test: exp.Expr) -> list[tuple[str, str, object]]:
    from sqlglot import exp

    column, *bounds = [*test.iter_expressions()] or [test]
    values = [_literal(bound.this if isinstance(bound, exp.Cast) else bound) for bound in bounds]
    if not isinstance(column, exp.Column) or not values or None in values:
        return []
    if test.key == "in":
        return [(column.name, "in", tuple(values))]
    signs = _SIGNS.get(test.key, ())
    return [(column.name, sign, value) for sign, value in zip(signs, values, strict=False)]


def _literal(term: exp.Expr) -> object:
    if term.is_string:
        return term.name
    return (
        int(term.name) if term.key == "literal" and re.fullmatch(r"\d{1,18}", term.name) else None
    )


def selected(call: Call, data: Data, query: object, dialect: str | None = None) -> Data:
    """`data` with the query's columns. They stay unknown where the query cannot be read."""
    parsed = _parsed(str(query), (dialect,) if dialect else _DIALECTS) if is_query(query) else None
    if not (terms := parsed.selects if parsed else []):
        return data
    from sqlglot import exp

    stars = [star for term in terms if term.is_star for star in term.find_all(exp.Star)]
    left_out = [c.name for star in stars for c in star.find_all(exp.Column)]
    result = data.drop(left_out) if stars else data.but(columns={}, rest=None)
    # In a join, one name may stand for the columns of two tables.
    read = {(c.table, c.name) for term in terms for c in term.find_all(exp.Column)}
    uses = Counter(name for table, name in read if table)
    for term in (term for term in terms if not term.is_star):
        names = [
            c.name if uses[c.name] < 2 or c is term else f"{c.table}.{c.name}".lstrip(".")
            for c in term.find_all(exp.Column)
            if not c.find_ancestor(exp.Window) or c.find_ancestor(exp.Func)
        ]
        column = _computed(call, term.unalias(), data.select(names, Shape.SERIES))
        result = result.assign(term.output_name or call.flow.record.family(), column, new_serial())
    return result


def _computed(call: Call, term: exp.Expr, read: Data) -> Column:
    from sqlglot import exp

    window = term.find(exp.Window)
    if window is None:
        return read.flat.detached() if term.find(exp.AggFunc, exp.Select) else read.flat
    order, frame = window.args.get("order"), window.args.get("spec")
    if order is None:
        kind = Kind.STATISTIC
    else:
        follows = frame is not None and str(frame.args.get("end_side")).upper() == "FOLLOWING"
        is_backward = bool(order.expressions[0].args.get("desc"))
        if not (frame or window.find(exp.Lead, exp.Lag)):  # a rank, or a running total
            return read.flat.detached()
        looks_on = follows or window.find(exp.Lead) is not None
        kind = Kind.LOOK_AHEAD if looks_on != is_backward else Kind.LAG
    return time.marked(call, kind, read).flat.detached()
