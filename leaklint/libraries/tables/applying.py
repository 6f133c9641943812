"""Calls that run the user's function over rows, columns or groups."""

from leaklint.domain import algebra
from leaklint.domain.columns import Column, Dtype
from leaklint.domain.data import Content, Data, Grain, Shape, Window
from leaklint.domain.facts import Influence
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import siblings, tables
from leaklint.interp.values import (
    Bound,
    Class,
    Const,
    Entries,
    External,
    Function,
    Instance,
    Items,
    LibraryObject,
    Partial,
    Table,
    Value,
    options,
)
from leaklint.libraries.learning import models
from leaklint.libraries.tables import categories, grouping, passing, reductions

_CALLABLE = Function | Bound | Partial | External | Class | Instance | LibraryObject


def is_callable(value: Value | None) -> bool:
    return any(isinstance(option, _CALLABLE) for option in options(value))


def _with_extras(call: Call, function: Value) -> Value:
    """The function, given the further arguments that the call passes on to it."""
    own = {"axis", "args", "func", "raw", "result_type", "meta", "include_groups", "na_action"}
    kwargs = {name: value for name, value in call.kwargs.items() if name not in own}
    args = call.kwargs.get("args")
    extras = args.items if isinstance(args, Items) else ()
    if not isinstance(function, Function) or not (kwargs or extras):
        return function
    return Partial(function, kwargs=kwargs, after=extras)


def applies(call: Call) -> Value:
    data, function = call.input, call.get(1, "func", "function")
    if function is None or not (is_callable(function) or isinstance(function, Const)):
        return call.passed_through()
    function = _with_extras(call, function)
    if data.window is not Window.ALL:
        return Table(grouping.on_groups(call, data, function))
    if not reductions.runs_down_rows(call, 2):
        return Table(_for_rows(call, data, function))
    is_by_column = data.shape is Shape.FRAME or call.get(None, "axis") is not None
    if is_by_column or (data.shape is Shape.UNKNOWN and not isinstance(function, Function)):
        result = grouping.on_groups(call, data.but(shape=Shape.SERIES), function)
        return Table(result.but(shape=data.shape))
    return Table(_for_values(call, data, function))


def transforms(call: Call) -> Value:
    data, function = call.input, call.get(1, "func")
    if function is None or not (is_callable(function) or isinstance(function, Const)):
        return models.on_unknown_object(call)
    by_column = data.but(shape=Shape.SERIES) if data.shape is Shape.FRAME else data
    result = grouping.on_groups(call, by_column, _with_extras(call, function))
    return Table(broadcast(result, reductions.ungrouped(data)))


def broadcast(result: Data, onto: Data) -> Data:
    """Give each row the result of its group."""
    if result.grain is Grain.ROWS:
        return reductions.ungrouped(result).but(
            shape=onto.shape if not result.is_single else result.shape
        )
    spread = result.each(Column.detached)
    return onto.but(columns=spread.columns, rest=spread.rest, shape=result.shape)


def maps(call: Call) -> Value:
    data, mapping = call.input, call.get(1, "arg", "func", "function", "map_func")
    if mapping is None:
        return passing.keeps(call)
    if isinstance(extras := call.get(None, "fn_kwargs"), Entries):
        mapping = Partial(mapping, kwargs={str(k): v for k, v in extras.entries.items()})
    if is_callable(mapping):
        return Table(_for_values(call, data, mapping))
    found = convert.as_data(mapping)
    if found is None or found.is_opaque:
        return Table(data.each(lambda column: column._replace(dtype=Dtype.UNKNOWN)))
    marks = categories.numbered(found.marks)
    call.flow.record.applied(call.site, marks, data)
    is_recoding = marks != found.marks
    return Table((data if is_recoding else data.each(Column.detached)).marked(marks))


def _for_values(call: Call, data: Data, function: Value) -> Data:
    value = call.invoke(function, Table(tables.one_row(data)))
    if isinstance(value, Entries) and data.shape is not Shape.SERIES:  # new columns for each row
        for name, entry in value.entries.items():
            data = tables.store_columns(call.flow, data, Const(name), convert.as_data(entry), False)
        return data
    return collected(call, data, value, default=data)


def _for_rows(call: Call, data: Data, function: Value) -> Data:
    value = call.invoke(function, Table(tables.one_row(data)))
    return collected(call, data, value, default=data.holding(Column()))


def collected(call: Call, data: Data, value: Value, default: Data) -> Data:
    """The column that a function's results for single rows make up."""
    result = convert.as_data(value)
    if result is None or (result.is_opaque and not data.is_opaque):
        return default.each(lambda column: column._replace(dtype=Dtype.UNKNOWN))
    if not result.is_per_row:
        call.flow.record.applied(call.site, result.marks, data)
        return default.marked(result.marks)
    if not siblings.in_rows(data):  # What one row gave stays in that row.
        result = result.recast(Influence.SIBLING, Influence.WHOLE)
    result = algebra.spread(result, data)
    content = Content.MASK if result.content is Content.MASK else Content.VALUES
    layout = {"columns": result.columns, "rest": result.rest, "dropped": result.dropped}
    shape = Shape.SERIES if result.is_single else data.shape
    return data.but(**layout, shape=shape, content=content)


def along_axis(call: Call) -> Value:
    function, data = call.get(0, "func1d"), call.data(2, "arr")
    if function is None or data is None:
        return call.passed_through()
    if reductions.runs_down_rows(call, 1):
        return call.invoke(function, Table(data))
    return Table(_for_rows(call, data, function))


def pipes(call: Call) -> Value:
    if len(call.args) < 2:
        return call.passed_through()
    table, function, *extras = call.args
    return call.flow.call(function, call.but(args=[table, *extras]))


def assigns(call: Call) -> Value:
    data = call.input
    for name, given in call.kwargs.items():
        value = call.invoke(given, Table(data)) if isinstance(given, Function) else given
        key = convert.unknown() if name == "**" else Const(name)
        data = tables.store_columns(call.flow, data, key, convert.as_data(value), weak=False)
    return Table(data)
