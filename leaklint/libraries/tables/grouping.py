"""Calls that put rows in groups, and aggregate each by a function or its name."""

from collections.abc import Hashable

from leaklint.domain import algebra
from leaklint.domain.columns import Column, Dtype, Key, Period
from leaklint.domain.data import Data, Grain, Shape, Window
from leaklint.domain.facts import NO_MARKS, Influence, Kind, Mark, of_kind, with_influence
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import selection, tables
from leaklint.interp.values import Const, Entries, Items, Table, Value
from leaklint.libraries.tables import passing
from leaklint.libraries.tables.reductions import COUNT, STATISTIC, runs_down_rows, summary


def group_sizes(call: Call) -> Value:
    data = call.input
    if data.window is not Window.GROUP:
        return passing.scalar(call)
    counted = data.holding(Column(with_influence(data.marks, Influence.FILTER)))
    return Table(COUNT.reduce(call, counted))


def picks_in_group(call: Call) -> Value:
    """`first` and its like: one row for each group, and no statistic."""
    data = call.input
    if data.window is Window.GROUP:
        return Table(data.but(grain=Grain.GROUPS, window=Window.ALL))
    return Table(
        data.but(window=Window.ALL) if data.window is Window.MOVING else tables.one_row(data)
    )


def grouped(call: Call, data: Data, by: list[Value]) -> Data:
    keys: list[Hashable] = []
    marks: set[Mark] = set()
    for value in convert.contents(Items(by)):
        name = convert.literal(value)
        key = data.column(name) if isinstance(name, str) else convert.as_data(value)
        if isinstance(name, str):
            call.flow.record.saw_columns(data, name)
        if key:
            label = key.name if key.name is not None else key.term
            is_time = key.flat.dtype is Dtype.TIME
            keys.append(Period(label, key.flat.identity is not None) if is_time else label)
            marks |= of_kind(
                with_influence(key.marks, Influence.VALUE), Kind.STATISTIC, Kind.TRANSFORMER
            )
    return data.marked(frozenset(marks)).but(
        window=Window.GROUP,
        keys=tuple(keys) or (data.term,),
        of_keys=frozenset(marks) - data.drop(keys).marks if marks else NO_MARKS,
        grain=Grain.ROWS if data.grain is Grain.GROUPS else data.grain,
    )


def groups(call: Call) -> Value:
    by = [call.kwargs["by"]] if "by" in call.kwargs else call.args[1:]
    data = grouped(call, call.input, by)
    levels = tuple(n for n in convert.names_in(call.get(None, "level")) or () if isinstance(n, str))
    return Table(data.but(keys=levels) if levels and not by else data)


def aggregates(call: Call) -> Value:
    """`agg`, with a function, its name, or any list or dict of those."""
    data = call.input
    results: list[Data] = []
    for name, how in [*((None, value) for value in call.args[1:]), *call.kwargs.items()]:
        if name in ("axis", "func"):
            results += _aggregated(call, data, how) if name == "func" else []
        elif name and isinstance(how, Items) and len(how.items) == 2:  # new=("column", "mean")
            source = selection.pick_columns(call.flow, data, how.items[0]).but(shape=Shape.SERIES)
            results += [_named(r, name) for r in _aggregated(call, source, how.items[1])]
        else:
            results += [_named(r, name) if name else r for r in _aggregated(call, data, how)]
    if not results or not runs_down_rows(call, None):
        return call.passed_through()
    return Table(results[0] if len(results) == 1 else algebra.beside(results, convert.family))


def _named(data: Data, name: Key) -> Data:
    return data.but(columns={}, rest=None, shape=Shape.FRAME).assign(name, data.flat, new_serial())


def _aggregated(call: Call, data: Data, how: Value) -> list[Data]:
    if isinstance(how, Table) and not how.data.is_opaque:  # an expression, evaluated on the groups
        return [how.data]
    if isinstance(how, Entries):
        call.flow.record.saw_columns(data, *how.entries)
        columns = ((data.column(k), v) for k, v in how.entries.items() if isinstance(k, str))
        found = [r.but(shape=Shape.FRAME) for c, v in columns for r in _aggregated(call, c, v)]
        return found or [STATISTIC.reduce(call, data.vague())]
    if isinstance(how, Items):
        found = [result for item in how.members for result in _aggregated(call, data, item)]
        if not data.is_single or len(found) != len(how.items):
            return found
        names = [convert.literal(item) for item in how.items]
        return [
            _named(r, n) if isinstance(n, str) else r for r, n in zip(found, names, strict=True)
        ]
    return [on_groups(call, data, how)]


def on_groups(call: Call, data: Data, function: Value) -> Data:
    """What a function, or a method by its name, makes of each group, or of each whole column."""
    if isinstance(function, Const):
        value = call.invoke_method(_as_subject(call, data), str(function.value))
        return convert.as_data(value) or summary(data)
    if data.window is Window.MOVING:
        return data.but(window=Window.ALL)
    known = len(call.flow.record.trace.facts)
    value = call.invoke(function, _as_subject(call, data.but(window=Window.ALL)))
    result = convert.as_data(value)
    if result is None or result.is_opaque:
        result = summary(data).vague()
    if data.window is not Window.GROUP:
        return result
    if result.grain is Grain.ROWS:
        return result.but(keys=())
    formed = frozenset(call.flow.record.trace.facts[known:])
    return result.but(grain=Grain.GROUPS, keys=data.keys, rows=data.rows, formed=formed)


def _as_subject(call: Call, data: Data) -> Table:
    """A stand-in for the receiver that messages still call by the receiver's name."""
    table = Table(data)
    if node := call.nodes.get(id(call.first)):
        call.nodes[id(table)] = node
    return table


def pivots(call: Call) -> Value:
    data, values = call.input, call.get(1, "values")
    by = [value for value in (call.get(2, "index"), call.get(3, "columns")) if value]
    chosen = grouped(call, data, by[:1])
    chosen = selection.pick_columns(call.flow, chosen, values) if values else chosen
    result = STATISTIC.reduce(call, chosen)
    return Table(result.holding(result.flat, Shape.FRAME))


def tabulates(call: Call) -> Value:
    index, counted = call.get(0, "index"), call.data(None, "values") or call.data(1, "columns")
    if index is None or counted is None:
        return call.passed_through()
    result = STATISTIC.reduce(call, grouped(call, counted, [index]))
    return Table(result.holding(result.flat, Shape.FRAME))
