"""Sorting, and what it leaves of the rows' order in time."""

from leaklint.domain.columns import Column
from leaklint.domain.data import Content, Data, Grain, Order
from leaklint.domain.facts import Kind, values_of
from leaklint.domain.landmarks import is_dated
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores
from leaklint.interp.values import Const, Items, Table, Value
from leaklint.libraries.tables import passing, reductions, rows
from leaklint.libraries.tables.windows import Descending


def sorts(call: Call) -> Value:
    """The last key decides, since those before it only keep each entity's rows together."""
    data = convert.as_rows(passing.reorders(call))
    by = call.kwargs.get("by") or Items(
        call.args[1:] if call.name != "sort_values" else call.args[1:2]
    )
    *_, key = (None, *convert.contents(by))
    ascending, descending = (
        _last(call.literal(None, name)) for name in ("ascending", "descending")
    )
    if isinstance(key, Descending):
        key, descending = key.column, True
    name = convert.literal(key)
    column = data.column(name) if isinstance(name, str) else convert.as_data(key)
    if key is None and call.name != "sort_index" and data.is_single and not is_dated(data):
        order = Order.BY_VALUE
    elif data.grain is Grain.GROUPS and column and name not in data.keys and not is_dated(column):
        order = Order.UNKNOWN
    elif ascending in (None, True) and descending in (None, False):
        order = Order.KEPT
    else:
        is_sure = ascending is False or descending is True
        order = Order.BACKWARD if is_sure and column and is_dated(column) else Order.UNKNOWN
    by_score = bool(values_of((column or data).marks, Kind.SCORE)) and not data.is_prediction
    return Table(data.but(order=order, is_ranked=by_score and call.name != "sort_index"))


def takes_extremes(call: Call) -> Value:
    """`nlargest` and `nsmallest`."""
    found = rows.some_rows(call)
    if isinstance(found, Table) and found.data.grain is Grain.GROUPS:
        found = Table(found.data.but(order=Order.UNKNOWN))
    is_one = call.literal(1, "n") == 1 and not call.input.is_prediction
    return scores.at_an_end(call.flow, call.site, found, Const(0)) if is_one else found


def _last(setting: object) -> object:
    return setting[-1] if isinstance(setting, tuple) and setting else setting


def reverses(call: Call) -> Value:
    return Table(call.input.reversed())


def searches(call: Call) -> Value:
    """The places at which values would go among sorted ones."""
    values = call.data(1, "v", "value") or Data.scalar()
    if values.is_per_row and call.input.order is Order.BY_VALUE:  # its rank among them
        among = Table(reductions.STATISTIC.reduce(call, call.input))
        return passing.entrywise(call.having(Table(values), among))
    if values.is_per_row:
        return passing.entrywise(call.having(*call.values[1::-1]))
    return Table(values.holding(Column()).but(content=Content.POSITIONS))
