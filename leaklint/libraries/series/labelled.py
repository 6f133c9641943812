"""Arrays whose axes have names, as xarray's do. Their rows run along `time`."""

from leaklint.interp.library import Call
from leaklint.interp.rows import indexing
from leaklint.interp.values import Entries, Table, Value


def selects(call: Call) -> Value:
    """By label or by position. Along any other axis, all the rows stay."""
    given = call.get(1, "indexers")
    key = (given.entries if isinstance(given, Entries) else call.kwargs).get("time")
    if key is None:
        return Table(call.input.vague())
    return indexing.read(
        call.flow, call.site, Table(call.input), indexing.Axes((key, indexing.ALL))
    )
