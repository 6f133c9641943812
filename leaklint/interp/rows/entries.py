"""One entry of an array or of unknown data is taken for a row. It may be a whole table, such as
one subject's recordings, and that shows only once it is split or fitted. The program is then traced
again, with a table in that place."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import TYPE_CHECKING

from leaklint.domain.conditions import Condition, OneGroup
from leaklint.domain.data import Data, Grain, Shape
from leaklint.domain.site import Site
from leaklint.domain.trace import Event, Split, Trace, Trained, Validated
from leaklint.interp import convert
from leaklint.interp.values import Const, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_BY_KEY, _ANY = object(), OneGroup()  # the cuts by a literal key, and by any other


def entry(flow: Interpreter, place: Hashable, whole: Data, row: Data, key: Value | None) -> Data:
    """What the code at `place` takes out of `whole`: by a key, or each in its turn."""
    if whole.grain is not Grain.ROWS or row.grain is not Grain.ONE_ROW:
        return row
    if place not in flow.settings.tables:
        return row.but(entry_at=place, term=row.term)
    if isinstance(key, Const):
        which = Condition.one_of(_BY_KEY, key.value)
    else:
        which = Condition.one_of(_ANY, convert.symbol(key) if key else place)
    table = convert.piece(whole, hash(which)).but(shape=Shape.UNKNOWN)
    return table.but(rows=whole.rows.where(which), segments=(), labels=None, entry_at=None)


def misread(traces: Iterable[Trace]) -> dict[Hashable, Site]:
    """The places that gave one row, each with a call that used that row as a table."""
    return {
        data.entry_at: event.site
        for trace in traces
        for event in trace.events
        for data in _used_as_tables(event)
        if data.entry_at and data.grain is Grain.ONE_ROW
    }


def _used_as_tables(event: Event) -> Iterator[Data]:
    if isinstance(event, Split):
        yield from () if event.drawn else event.tables
    elif isinstance(event, Validated) or (isinstance(event, Trained) and not event.resumes_from):
        yield from filter(None, (event.features, event.labels))
