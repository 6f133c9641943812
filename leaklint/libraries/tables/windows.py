"""Spark's window specifications: which other rows a function reads for each row."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import libcst as cst

from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Order, Window
from leaklint.domain.facts import Kind, of_kind
from leaklint.domain.landmarks import is_dated
from leaklint.interp import calls, convert
from leaklint.interp.library import Call
from leaklint.interp.values import Const, Deferred, Items, LibraryObject, Table, Value
from leaklint.libraries.series import time
from leaklint.libraries.tables import applying, grouping, reductions

BOUNDS = {
    "unboundedPreceding": Const(-math.inf),
    "unboundedFollowing": Const(math.inf),
    "currentRow": Const(0),
}


@dataclass(frozen=True, eq=False)
class Descending(LibraryObject):
    column: Value


@dataclass(frozen=True, eq=False)
class Specification(LibraryObject):
    groups: tuple[Value, ...] = ()
    order: tuple[Value, ...] = ()
    frame: tuple[float, float] | None = None  # in rows or values from the current one

    def method(self, call: Call) -> Value:
        given = tuple(convert.contents(Items(call.args[1:])))
        match call.name:
            case "partitionBy":
                return replace(self, groups=given)
            case "orderBy":
                return replace(self, order=given)
            case "rowsBetween" | "rangeBetween":
                return replace(self, frame=(_bound(call, 1, "start"), _bound(call, 2, "end")))
        return self

    def attribute(self, call: Call) -> Value:
        return BOUNDS.get(call.name) or super().attribute(call)

    def over(self, call: Call, expression: Deferred, data: Data) -> Data:
        start, end = self.frame or (-math.inf, 0 if self.order else math.inf)
        if (start, end) == (-math.inf, math.inf):
            by = calls.resolved(call.having(*self.groups), data).args
            result = convert.as_rows(expression.on(grouping.grouped(call, data, by)))
            return applying.broadcast(result, data)
        if expression.on is _rank and self.order:
            return self._ranked(call, data)
        is_backward = bool(self.order) and isinstance(self.order[0], Descending)
        moving = data.but(window=Window.MOVING, order=Order.BACKWARD if is_backward else Order.KEPT)
        result = convert.as_rows(expression.on(moving)).but(window=Window.ALL, order=data.order)
        shifted = of_kind(result.marks - data.marks, Kind.LAG, Kind.LOOK_AHEAD)
        if self.frame is None and shifted:  # `lag` and `lead` ignore the frame
            return result
        start, end = (-end, -start) if is_backward else (start, end)
        if end > 0 and self.frame:
            kind = Kind.LOOK_AHEAD
        else:
            kind = Kind.RUNNING if start == -math.inf or self.frame is None else Kind.LAG
        result = time.marked(call, kind, result)
        has_own_row = start <= 0 <= end and kind is not Kind.LOOK_AHEAD
        return result.each(time.unnamed if has_own_row else Column.detached)

    def _ranked(self, call: Call, data: Data) -> Data:
        """A rank restates a value in terms of its whole column. By date, it counts the past."""
        first = self.order[0]
        (key,) = calls.resolved(call.having(getattr(first, "column", first)), data).args
        name = convert.literal(key)
        column = data.column(name) if isinstance(name, str) else convert.as_data(key)
        if column is None or is_dated(column):
            return data.holding(Column())
        keys = tuple(map(convert.symbol, self.groups))
        ranked = reductions.rescales()(call.having(Table(column.but(keys=keys)), name="rank"))
        return convert.as_rows(ranked).but(keys=())


def _rank(data: Data) -> Value:
    """A rank or a tile, which only its window can work out."""
    return Table(data.holding(Column()))


def _bound(call: Call, position: int, keyword: str) -> float:
    """A bound that is not a literal is taken to look back, unless it is `sys.maxsize`."""
    value = call.get(position, keyword)
    if isinstance(number := convert.literal(value), int | float):
        return number
    site = call.site_of(value)
    is_whole = site is not None and site.text.endswith("maxsize")
    sign = -1 if (site and isinstance(site.node, cst.UnaryOperation)) or not is_whole else 1
    return sign * (math.inf if is_whole else 1)


def specifies(call: Call) -> Value:
    empty = Specification()
    return empty.method(call.but(args=[empty, *call.args]))


def descends(call: Call) -> Value:
    return Descending(call.first or Const(""))


def numbers_rows(call: Call) -> Value:
    """A function that reads no column, but perhaps that of its window."""
    is_rank = call.name.endswith(("rank", "ntile", "cume_dist"))
    return Deferred(_rank if is_rank else lambda data: Table(data.holding(Column())))
