"""Filters and decompositions that compute each value of a series from both its past and future."""

from dataclasses import dataclass, replace

from leaklint.domain.columns import Column
from leaklint.domain.conditions import Interval, Symbol
from leaklint.domain.data import Data, Grain, Shape
from leaklint.domain.facts import Kind
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import siblings
from leaklint.interp.values import Items, LibraryObject, Table, Value
from leaklint.libraries.series import time

_SERIES = ("x", "data", "signal", "S", "f", "endog", "input", "ts", "series", "X", "a")


@dataclass(frozen=True)
class Smooths:
    """`series` is the position of what is filtered. The result is one series, or a tuple of
    `parts` (none for a list of any length), or an array of `modes`, one under the other."""

    series: int = 0
    parts: int | None = 1
    modes: bool = False

    def __call__(self, call: Call) -> Value:
        given = call.get(self.series, *_SERIES)
        data = _smoothed(call, given)
        if self.modes and data.grain is Grain.ROWS:
            data = data.holding(data.flat, Shape.ACROSS)
        if self.parts == 1:
            return Table(data)
        if self.parts is None:
            return Items(more=Table(data))
        return Items(Table(data.but()) for _ in range(self.parts))


def _smoothed(call: Call, given: Value | None) -> Data:
    data, axis = convert.as_rows(given), call.literal(None, "axis")
    # Each window or spectrum may be filtered alone.
    is_within_rows = axis in (1, 2) or (axis != 0 and bool(siblings.in_rows(data)))
    if (is_within_rows and data.shape is not Shape.ACROSS) or _is_history(data):
        return data.but()
    smooth = time.marked(call.having(given or Table(data)), Kind.TWO_SIDED, data)
    return smooth.each(Column.detached) if data.is_table else smooth


def _is_history(data: Data) -> bool:
    """Whether these are the rows up to a loop's present step."""
    ends = (c.side.high for c in data.rows.conditions if type(c.side) is Interval)
    return any(isinstance(end, Symbol) and end.amount and end.amount.counters for end in ends)


def convolves(call: Call) -> Value:
    """Only the mode `same` centres the kernel on each value."""
    is_centred = call.literal(2, "mode") == "same"
    return Smooths()(call) if is_centred else Table(call.input.vague())


def restores(call: Call) -> Value:
    """The series that a list of coefficients stands for."""
    data = call.input
    return Table(data.holding(data.flat, Shape.SERIES).but(grain=max(data.grain, Grain.ONE_ROW)))


def decomposes(call: Call) -> Value:
    """Gives an object whose attributes are the components."""
    if call.literal(None, "two_sided") is False:
        return Components(time.marked(call, Kind.LAG, call.input))
    return Components(_smoothed(call, call.get(0, *_SERIES)))


@dataclass(frozen=True, eq=False)
class Components(LibraryObject):
    series: Data

    def attribute(self, call: Call) -> Value:
        return Table(self.series.but())

    def method(self, call: Call) -> Value:
        return self if call.name == "fit" else convert.unknown()


class Decomposer(LibraryObject):
    """An object that is given a series, and keeps its modes until it is asked for them."""

    def __init__(self, spec: Smooths) -> None:
        self._spec = replace(spec, series=1)
        self._last: Value = convert.unknown()

    def attribute(self, call: Call) -> Value:
        return self._last if call.name in ("imfs", "residue") else super().attribute(call)

    def method(self, call: Call) -> Value:
        if call.name.startswith("get_imfs"):
            modes = convert.as_rows(self._last)
            return Items([Table(modes), Table(modes.but(shape=Shape.SERIES))])
        if call.data(1, *_SERIES):
            self._last = self._spec(call)
        return self._last


def decomposer(spec: Smooths) -> Effect:
    return lambda call: Decomposer(spec)


class Tracker(LibraryObject):
    """A Kalman filter. It gives the means of its states, and their covariances."""

    def method(self, call: Call) -> Value:
        if call.name == "smooth":
            return Smooths(series=1, parts=2)(call)
        return self if call.name == "em" else call.without_receiver().passed_through()
