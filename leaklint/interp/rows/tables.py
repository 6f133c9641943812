"""What every library means by a row or a slice, and by changing a table in place."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from leaklint.domain import algebra
from leaklint.domain.bounds import just_after
from leaklint.domain.columns import Column, Family, Key
from leaklint.domain.conditions import (
    Condition,
    Conditions,
    Cut,
    Interval,
    OnPosition,
    Sliding,
    Symbol,
    contradict,
)
from leaklint.domain.data import Content, Data, Grain, Order, Shape, new_term
from leaklint.domain.facts import (
    NO_MARKS,
    Influence,
    Kind,
    Mark,
    row_draws,
    with_influence,
)
from leaklint.domain.rows import Certainty, Part, Rows
from leaklint.interp import convert
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import selection
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Const, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

COUNTED = object()  # the cut by which a range of numbers tells its bounds


def combined(flow: Interpreter, site: NodeSite, operands: Sequence[Data]) -> Data:
    """`algebra.combine`, with a note of the learned state that thereby meets rows."""
    owner = algebra.owner_of(operands)
    for operand in operands:
        if not operand.is_per_row:
            flow.record.applied(site, operand.marks, owner)
    return algebra.combine(operands, owner)


def one_entry(data: Data) -> Data:
    """One group's result, looked up in order to be used elsewhere."""
    return data.but(grain=Grain.SUMMARY, formed=frozenset())


def one_row(data: Data) -> Data:
    if data.grain is Grain.SUMMARY:
        return data.but()
    if data.grain is Grain.GROUPS:
        data = data.but(keys=(), entities=data.keys)
    return data.but(grain=Grain.ONE_ROW, segments=(), is_part=False)


def added_over_rows(flow: Interpreter, site: NodeSite, total: Value, part: Data) -> Data:
    """A loop that adds up what each batch gives has taken a statistic of all the rows."""
    so_far = convert.as_data(total)
    is_of_row = so_far is not None and so_far.is_per_row and so_far.rows.overlaps(part.rows)
    is_input = part.rows.certainty is Certainty.LOADED and not (part.is_prediction or part.is_part)
    if is_of_row or not is_input or not any(loop.over_rows for loop in flow.frame.loops[-1:]):
        return part
    fact = flow.record.fact(Kind.STATISTIC, site, part.rows, statistic="sum")
    return Data.scalar(part.marks | {Mark(fact, about=part.flat.keys)}, part.rows)


def row_at(data: Data, position: Data) -> Data:
    """The row at one of some positions, which may be those of one side."""
    data, is_index = within_count(data, position), position.content is Content.POSITIONS
    picks = tuple(
        condition
        for condition in extra_conditions(position, data)
        if isinstance(condition.cut, Cut) or (is_index and condition.cut is not COUNTED)
    )
    if contradict(data.rows.conditions, picks):  # It counts through another table of that length.
        return one_row(data)
    return one_row(data.but(rows=data.rows.where(*picks)))


def as_example(flow: Interpreter, data: Data) -> Data:
    """What a loop cuts out or loads in each of its many passes is one window or image."""
    around = flow.repeats_for()
    return data.but(example_in=max(loop.serial for loop in around)) if around else data


def is_example(flow: Interpreter, data: Data) -> bool:
    return bool(data.example_in) and any(o.serial == data.example_in for o in flow.repeats_for())


def example_loop(flow: Interpreter, data: Data) -> int:
    """The running loop that made it one example, or a later one that goes through those."""
    for loop in flow.repeats_for() if data.example_in else ():
        if data.example_in in (loop.serial, *(each.example_in for each in loop.dealt)):
            return loop.serial
    return 0


def subset(data: Data, term: Hashable = None) -> Data:
    """Some of the rows; which ones is not known."""
    return data.but(rows=data.rows.where(Condition(term or new_term())), segments=())


def length_term(data: Data) -> int:
    return hash(data.rows)


def row_slice(data: Data, low: Hashable, high: Hashable) -> Data:
    low = None if low == 0 else low
    high = None if high == Symbol(length_term(data)) else high
    is_one = data.grain is Grain.SUMMARY and not data.entities  # Unique ids stand for their rows.
    if (low is None and high is None) or is_one:
        return data.but()
    if data.segments and not data.segments[0].overlaps(data.segments[1]):
        # Two stacked tables are cut where they were joined.
        return data.but(rows=data.segments[low is not None], segments=())
    high = just_after(high) if isinstance(high, str) else high  # A label's slice has both ends.
    return at_positions(data, Interval(low, high))


def at_positions(data: Data, *intervals: Interval) -> Data:
    # A series that is merely reversed may have been stored from the latest.
    is_backward = data.order is Order.BACKWARD and data.shape is Shape.FRAME and not data.is_single

    def within(part: Part) -> Part:
        earlier = tuple(c for c in part.conditions if type(c.side) is not Sliding)
        cut = OnPosition(hash(earlier), data.order is Order.KEPT, is_backward)
        return part.where(*(Condition(cut, interval) for interval in intervals))

    return data.but(rows=Rows(tuple(map(within, data.rows))), segments=())


def segment(data: Data, key: Value | None) -> Data | None:
    """One of the stacked tables, by the key that it was stacked under."""
    found = dict(zip(data.segment_keys, data.segments, strict=False))
    rows = found.get(key.value) if isinstance(key, Const) else None
    return data.but(rows=rows, segments=()) if rows else None


def span_of(positions: Data) -> Interval | None:
    """The range that these positions count through."""
    sides = (c.side for c in positions.rows.conditions if c.cut is COUNTED)
    return next((side for side in sides if isinstance(side, Interval)), None)


def within_count(data: Data, key: Data) -> Data:
    """Positions among the first `int(0.8 * n)` numbers, in any order, pick from that head."""
    if key.content is not Content.POSITIONS or len(key.rows.sources) != 1 or data.rows.conditions:
        return data
    size, is_moved = key.rows.sources[0].size, key.amount and key.amount.at_first.terms
    if not isinstance(size, Symbol) or not size.amount or is_moved or span_of(key):
        return data
    is_share = any(0.5 <= factor < 1 for factor in size.amount.terms.values())
    is_less = key.grain is Grain.ROWS and size.amount.share_of(length_term(data)) == 1
    is_less = is_less and min(size.amount.terms.values()) < 0  # as `range(n - n_test)` is
    return row_slice(data, None, size) if is_share or is_less else data


def extra_conditions(picked: Data, whole: Data) -> Conditions:
    known = whole.rows.conditions
    return tuple(condition for condition in picked.rows.conditions if condition not in known)


def positions_of(data: Data) -> Data:
    marks = with_influence(data.marks, Influence.FILTER) | row_draws(data.marks)
    return data.holding(Column(marks)).but(content=Content.POSITIONS, grain=Grain.ROWS)


def store_columns(
    flow: Interpreter, data: Data, key: Value, value: Data | None, weak: bool
) -> Data:
    """`data[key] = value`. A weak store changes some rows only, and keeps the others."""
    if value and data.rows.certainty is Certainty.BLANK and value.grain is not Grain.SUMMARY:
        rows = {"rows": value.rows, "keys": value.keys, "formed": value.formed}
        data = data.but(**rows, grain=value.grain if value.grain is Grain.GROUPS else Grain.ROWS)
    if value and not weak and (move := flow.record.moves.get(value.term)):
        data = data.but(moved=move) if move.column == convert.literal(key) else data
    if value and algebra.same_grain(value, data):
        data = data.but(formed=data.formed | value.formed)
    value = algebra.spread(value, data) if value else Data.scalar()
    if (names := convert.names_in(key)) is not None:
        for name in names:
            column = (len(names) > 1 and not value.is_single and value.find(name)) or value.flat
            data = _store(data, name, column, weak)
        flow.record.saw_columns(data, *names)
        return data
    listing = convert.as_data(key)
    if listing and listing.content is Content.NEW_NAMES:
        return data.assign(flow.record.family(), value.flat.vague(), 0)
    if not data.all_columns:  # an empty table that is filled column by column
        return data.but(columns=value.columns, rest=value.rest, dropped=value.dropped)
    # Each column that may be meant gets what was computed from that same column.
    changed = algebra.blend(selection.pick_columns(flow, data, key), value.vague())
    columns = dict(data.columns)
    for place, column in changed.columns.items():
        old = data.columns.get(place) or (None if isinstance(place, Family) else data.find(place))
        columns[place] = _may_change(old, column)
    rest = _may_change(data.rest, changed.rest) if changed.rest else data.rest
    return data.but(columns=columns, rest=rest)


def _may_change(old: Column | None, new: Column) -> Column:
    return old.plus(new.vague()) if old else new


def _store(data: Data, key: Key, column: Column, weak: bool) -> Data:
    old = data.find(key) if not isinstance(key, Family) else None
    if old and weak:
        column = old.plus(column)
    elif old:  # the rows are still those that a filter left
        column = column.marked(with_influence(old.marks, Influence.FILTER))
    return data.assign(key, column, new_serial())


def overwrite(flow: Interpreter, table: Table, data: Data) -> None:
    """Change a table in place, and with it the table that it is a column of."""
    flow.memory.write(table, "data", data)
    flow.record.trace.hands.add(flow.frame.top.path)
    if table.view:
        parent, key = table.view
        if data.rows == parent.data.rows:
            overwrite(flow, parent, store_columns(flow, parent.data, key, data, weak=True))


def unmarked(data: Data) -> Data:
    return data.each(lambda column: column._replace(marks=NO_MARKS))
