"""Points and stretches of time. A literal date is kept as its text, so that bounds compare."""

from leaklint.domain.columns import Dtype
from leaklint.domain.data import Data
from leaklint.domain.landmarks import as_landmarks
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import Const, Table, Value
from leaklint.libraries.stub import words
from leaklint.libraries.tables import columns, passing

ATTRIBUTES = words("year quarter month day date hour dayofweek weekday")
_PARTS = ("year", "month", "day", "hour", "minute", "second")


def instant(call: Call) -> Value:
    """A date, from its text or from its parts."""
    if isinstance(call.first, Const) and isinstance(call.first.value, str):
        return call.first
    parts = [call.literal(position, name, default=0) for position, name in enumerate(_PARTS)]
    numbers = [part for part in parts if type(part) is int]
    if len(numbers) == len(parts) and all(numbers[:3]):
        text = "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*numbers)
        return Const(text.removesuffix(" 00:00:00"))
    return _timed(convert.as_rows(passing.entrywise(call)))


def converts(call: Call) -> Value:
    is_text = isinstance(convert.literal(call.first), str)
    return instant(call) if is_text else _timed(call.input)


def stretch(call: Call) -> Value:
    return _timed(convert.as_rows(passing.entrywise(call)))


def accessor(call: Call) -> Value:
    return columns.Accessor(Table(as_landmarks(call.input)), call.name, Dtype.TIME)


def _timed(data: Data) -> Table:
    return Table(data.each(lambda column: column._replace(dtype=Dtype.TIME), term=data.term))


def rounds(call: Call) -> Value:
    """`floor("h")` gives the stretch of time that each row falls in."""
    if not isinstance(call.literal(1, "freq"), str):
        return passing.entrywise(call)
    return Table(call.input.each(lambda c: c._replace(dtype=Dtype.TIME, identity=None)))
