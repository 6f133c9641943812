"""Column expressions, as in polars and Spark: written without rows, then evaluated on a table."""

from dataclasses import dataclass

from leaklint.domain import algebra
from leaklint.domain.data import Content, Data, Shape
from leaklint.interp import calls, convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import selection, tables
from leaklint.interp.values import NONE, Const, Deferred, Entries, Items, Table, Value
from leaklint.libraries.series import time
from leaklint.libraries.tables import applying, columns, grouping, passing, sql, windows


def column(method: str | None = None) -> Effect:
    """`col("a")`, or with a method, a shorthand such as `mean("a")`."""

    def effect(call: Call) -> Value:
        def on(data: Data) -> Value:
            args = calls.resolved(call, data).args
            key = Items(args) if len(args) > 1 and not method else next(iter(args), Const("*"))
            chosen = _evaluated(call, data, key)
            term = hash((data.term, *map(convert.symbol, args[:1])))  # the same each time
            chosen = chosen.but(window=data.window, keys=data.keys, order=data.order, term=term)
            name = chosen.name
            series = Table(chosen.but(shape=Shape.SERIES) if name is None else chosen.column(name))
            return call.invoke_method(series, method, args[1:]) if method else series

        return Deferred(on)

    return effect


def of_columns(count: int | None) -> Effect:
    """A function within each row, whose first `count` arguments may be the names of columns."""

    def effect(call: Call) -> Value:
        def on(data: Data) -> Value:
            args = _listed(calls.resolved(call, data).args)
            read = [
                Table(_evaluated(call, data, value))
                if isinstance(convert.literal(value), str)
                else value
                for value in args[:count]
            ]
            found = [d for value in (*read, *args[len(read) :]) if (d := convert.as_data(value))]
            if not found:
                return Table(Data.scalar())
            parts = [Table(part.holding(part.flat)) for part in found]
            result = convert.as_rows(passing.entrywise(call.having(*parts)))
            first = next(iter(found[0].columns), None)
            return Table(result.but(columns={first: result.flat}, rest=None) if first else result)

        return Deferred(on)

    return effect


@dataclass(frozen=True, eq=False)
class _Branch:
    call: Call
    condition: Deferred

    @property
    def is_polars(self) -> bool:
        return self.call.name == "then" or isinstance(self.condition.on, _Branch)

    def __call__(self, data: Data) -> Value:
        value = self.call.get(1, "statement", "value") or NONE
        (chosen,) = calls.resolved(self.call.having(value), data).args
        if self.is_polars and isinstance(name := convert.literal(chosen), str):
            chosen = Table(data.column(name))
        return passing.entrywise(self.call.having(chosen, self.condition.on(data)))


def branch(call: Call) -> Value:
    """`then` and `otherwise`. In polars a string is the name of a column, and in Spark a text."""
    assert isinstance(call.args[0], Deferred)
    return Deferred(_Branch(call, call.args[0]))


def in_sql(call: Call) -> Value:
    """`expr`, and with a table before its arguments, `selectExpr`."""
    terms = [text for v in _listed(call.args) if isinstance(text := convert.literal(v), str)]

    def on(data: Data) -> Value:
        result = sql.selected(call, data, f"SELECT {', '.join(terms)}", "spark")
        if result is data or len(terms) < len(_listed(call.args[call.name == "selectExpr" :])):
            return Table(data.vague())
        return Table(result if call.name == "selectExpr" else result.but(shape=Shape.SERIES))

    return on(call.input) if call.name == "selectExpr" else Deferred(on)


def all_but(call: Call) -> Value:
    return Deferred(lambda data: columns.drops(call.having(Table(data), Items(_listed(call.args)))))


def _listed(values: list[Value]) -> list[Value]:
    return [part for value in values for part in convert.contents(value)]


def _evaluated(call: Call, data: Data, value: Value) -> Data:
    """An argument is either the result of an expression, or names."""
    found = convert.as_data(value)
    if found and not found.is_opaque and found.rows and found.content is not Content.NAMES:
        return found
    return data if convert.literal(value) == "*" else selection.pick_columns(call.flow, data, value)


def selects(call: Call) -> Value:
    data = call.input
    parts = [_evaluated(call, data, value) for value in call.args[1:]]
    for name, value in call.kwargs.items():
        found = _evaluated(call, data, value)
        parts.append(found.but(columns={name: found.flat}, rest=None))
    parts = [part if part.is_single else part.but(shape=Shape.FRAME) for part in parts]
    if len(parts) == 1:
        return Table(parts[0].but(shape=Shape.FRAME))
    return Table(algebra.beside(parts or [data], call.flow.record.family))


def adds_columns(call: Call) -> Value:
    """Each expression replaces the column that it is named after, or adds it."""
    data = call.input
    for found in filter(None, map(convert.as_data, _listed(call.args[1:]))):
        new = algebra.spread(found, data)
        for key, values in new.columns.items():
            data = data.assign(key, values, new_serial())
        if new.rest is not None and (new.is_single or data.rest is None):
            data = data.assign(call.flow.record.family(), new.rest, 0)
        elif new.rest is not None:
            data = data.but(rest=new.rest)
    return applying.assigns(call.but(args=[Table(data)]))


def adds_column(call: Call) -> Value:
    name, value = call.get(1, "colName", "name"), call.data(2, "col", "column")
    return Table(tables.store_columns(call.flow, call.input, name or Const(""), value, weak=False))


def adds_named_columns(call: Call) -> Value:
    """`withColumns`, which takes a dict of expressions."""
    given = call.get(1)
    if not isinstance(given, Entries):
        return Table(call.input.vague())
    named = {str(name): value for name, value in given.entries.items()}
    return applying.assigns(calls.resolved(call.but(args=call.args[:1], kwargs=named), call.input))


def over_groups(call: Call) -> Value:
    expression = call.args[0]
    assert isinstance(expression, Deferred)

    def on(data: Data) -> Value:
        if isinstance(window := call.get(1, "window"), windows.Specification):
            return Table(window.over(call, expression, data))
        keys = call.but(args=call.args[1:], kwargs={})
        by = calls.resolved(keys, data).args or [call.get(None, "partition_by") or NONE]
        result = convert.as_rows(expression.on(grouping.grouped(call, data, by)))
        return Table(applying.broadcast(result, data))

    return Deferred(on)


def in_windows(call: Call) -> Value:
    """polars' `rolling` comes after the reduction that it moves, and that of pandas before it."""
    expression = call.args[0]
    assert isinstance(expression, Deferred)

    def on(data: Data) -> Value:
        if call.get(None, "period") is None:
            return call.flow.call_method(expression.on(data), call.without_receiver())
        return expression.on(convert.as_rows(time.rolls(call.but(args=[Table(data)]))))

    return Deferred(on)
