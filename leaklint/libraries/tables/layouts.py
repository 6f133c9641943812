"""Calls that lay a table out anew: on its side, or as a table for each group."""

from collections.abc import Hashable
from dataclasses import dataclass

from leaklint.domain.conditions import AnyPiece, Condition
from leaklint.domain.data import Data, Shape, Turn, new_term
from leaklint.domain.facts import Kind, Marks, of_kind
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import tables
from leaklint.interp.values import Items, LibraryObject, Table, Value
from leaklint.libraries.tables import columns


def transposes(call: Call) -> Value:
    """A file may have its examples in columns. So the turned table has rows like any other, until
    it is turned back or its statistics meet the table that it came from."""
    data, turned = call.input, convert.as_rows(columns.reshapes(call))
    if not _moves_rows(call):
        return Table(turned)
    if repeats := _repeats(call, data):
        return Table(turned.without(repeats))
    if data.turn:
        return Table(turned.upright())
    is_listed = bool(data.columns) and data.shape is not Shape.FRAME  # as `array([a, b]).T` is
    if (is_listed and len(call.values) < 2) or not data.is_table or data.shape is Shape.ACROSS:
        return Table(turned)
    return Table(turned.but(turn=Turn(new_serial(), data.rows)))


def _repeats(call: Call, data: Data) -> Marks:
    """In `vstack([x, x**2]).T`, what looked like the same rows twice are two columns."""
    draws = (mark for mark in of_kind(data.marks, Kind.SAMPLE) if mark.about is None)
    return frozenset(mark for mark in draws if mark.fact.site.statement is call.site.statement)


def _moves_rows(call: Call) -> bool:
    """It is given no axes, two to swap, or all of them in their new order."""
    axes = [convert.literal(axis) for axis in convert.contents(Items(call.values[1:]))]
    if len(axes) == 2:
        return 0 in axes
    return not axes or axes[0] not in (0, None)


def partitions(call: Call) -> Value:
    """A table for each value of some columns, in a list or a dict."""
    data, names = call.input, convert.names_in(call.get(1, "by")) or []
    is_one = len(names) == 1 and len(call.args) < 3
    parts = _Parts(data, data.column(names[0]).cut if is_one else new_term())
    if call.literal(None, "as_dict") is True:
        return parts
    first = Condition((parts.cut, "first"))
    return Items([parts.where(first), parts.where(first.complement())], more=parts.any())


@dataclass(frozen=True, eq=False)
class _Parts(LibraryObject):
    data: Data
    cut: Hashable

    def where(self, condition: Condition) -> Table:
        return Table(self.data.but(rows=self.data.rows.where(condition), segments=()))

    def any(self) -> Table:
        return Table(tables.subset(self.data, AnyPiece()))

    def method(self, call: Call) -> Value:
        key = Table(Data.scalar())
        if call.name in ("__getitem__", "get", "pop"):
            values = [convert.symbol(part) for part in convert.contents(call.get(1) or key)]
            value = values[0] if len(values) == 1 else tuple(values)
            return self.where(Condition.one_of(self.cut, value))
        entries: dict[str, Value] = {"values": self.any(), "items": Items([key, self.any()])}
        return Items(more=entries.get(call.name, key))
