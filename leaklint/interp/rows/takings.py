"""Where rows were taken out of a table, and whether that may depend on the row at hand."""

from __future__ import annotations

from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.conditions import Condition, Interval, OnPosition, Symbol
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.rows import Certainty, Rows
from leaklint.domain.trace import Taking
from leaklint.interp import convert, loops
from leaklint.interp.rows import indexing, tables
from leaklint.interp.values import Const, Items, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.frames import Loop
    from leaklint.interp.interpreter import Interpreter


def is_for_a_row(flow: Interpreter, besides: Loop | None = None) -> bool:
    """Whether this code runs once for each of some rows."""
    if any(each.over_rows and each is not besides for f in flow.frames for each in f.loops):
        return True
    return any(frame.has_row for frame in flow.frames)


def note_taking(flow: Interpreter, node: cst.CSTNode, value: Value) -> Value:
    """Remember where some rows were first taken out of a table."""
    is_cut = type(value) is Items and type(node) is cst.Subscript and value.more
    data = convert.as_data(value) if type(value) is Table or is_cut else None
    if data and data.grain is Grain.ROWS:
        taken = flow.record.trace.taken
        for last in (part.conditions[-1] for part in data.rows if part.conditions):
            if (taking := taken.get(last)) is None or taking.is_for_a_row is None:
                taking = taking or Taking(flow.site(node), flow.record.path, None)
                taken[last] = taking._replace(
                    is_for_a_row=is_for_a_row(flow) and not _is_fixed(last, data)
                )
    return value


def _is_fixed(condition: Condition, data: Data) -> bool:
    """A literal slice. One of a ranking, or past its first row, may skip the row asked."""
    if not isinstance(condition.cut, OnPosition) or data.content is not Content.VALUES:
        return False
    low, high = condition.side
    is_literal = not any(isinstance(bound, Symbol) for bound in (low, high))
    return is_literal and low != 1 and not data.is_opaque and not data.is_single


def note_number(flow: Interpreter, holder: Value, key: Value, found: Value) -> Value:
    """A row that is looked up by a literal, or by the counter of a loop, is among those counted.
    Any other number picks from some of the rows."""
    if not (type(found) is Table and loops.is_row(found)) or loops.is_row(holder):
        return found
    number = key.keys[0] if isinstance(key, indexing.Axes) else key
    is_counter = (loop.element is number for frame in flow.frames for loop in frame.loops)
    if (type(number) is Const or any(is_counter)) and (span := _counted(number)):
        rows = tables.row_slice(found.data, *span).rows
        for last in rows.conditions[-1:]:
            is_moving = any(isinstance(bound, Symbol) for bound in span) and is_for_a_row(flow)
            taking = Taking(flow.site(flow.frame.statement), flow.record.path, None, is_moving)
            flow.record.trace.taken.setdefault(last, taking)
    elif isinstance(number, Table) and number.data.rows != found.data.rows:
        rows = tables.subset(found.data).rows
    else:
        return found
    data = found.data.but(
        numbered=(found.data.rows, rows), term=found.data.term, predicate=found.data.predicate
    )
    return Table(data, found.view)


def _counted(number: Value) -> Interval | None:
    if isinstance(number, Const):
        return (
            Interval(number.value, number.value + 1 or None) if type(number.value) is int else None
        )
    if not isinstance(number, Table) or number.data.content is not Content.POSITIONS:
        return None
    sizes = (Interval(None, source.size) for source in number.data.rows.sources if source.size)
    return tables.span_of(number.data) or next(sizes, None)


def rows_of(data: Data) -> Rows:
    """Those that were looked up, unless the rows have been narrowed since."""
    return data.numbered[1] if data.numbered and data.numbered[0].within(data.rows) else data.rows


def goes_through(loop: Loop, row: Data) -> bool:
    """Whether the loop gives another such row in each pass."""
    if loop.over_rows or not (row.numbered and (span := _counted(loop.element))):
        return loop.over_rows
    return rows_of(row) == tables.row_slice(row, *span).rows


def is_by_literal(row: Data) -> bool:
    """Whether it is the one row that a literal number picks."""
    is_loaded = row.rows.certainty is Certainty.LOADED
    conditions = rows_of(row).conditions if row.numbered and is_loaded else ()
    ends = conditions[-1].side if conditions else ()
    match tuple(ends):
        case (None, 1) | (-1, None):
            return True
        case (int(low), int(high)):
            return high == low + 1
    return False
