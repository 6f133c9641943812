"""Assignments to a subscript, which change some rows or columns of a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leaklint.domain import algebra
from leaklint.domain.columns import Column
from leaklint.domain.conditions import Interval, OnPosition, both, negation
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import Influence, Kind, of_kind, row_draws, with_influence, within_files
from leaklint.domain.rows import Certainty
from leaklint.interp import branches, containers, convert
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import counters, indexing, siblings, tables
from leaklint.interp.site import NodeSite
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    External,
    Indexer,
    Items,
    Slice,
    Table,
    Value,
    options,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def write(flow: Interpreter, site: NodeSite, holder: Value, key: Value, value: Value) -> None:
    for option in options(holder):
        match option:
            case Table():
                _write_table(flow, site, option, key, value, None)
            case Indexer():
                _write_table(flow, site, option.table, key, value, option.positional)
            case Items() | Entries():
                containers.store(flow, option, key, value)


def _write_table(
    flow: Interpreter,
    site: NodeSite,
    table: Table,
    key: Value,
    value: Value,
    by_position: bool | None,
) -> None:
    data = table.data
    if mask := _as_mask(data, key, value):
        tables.overwrite(flow, table, mask)
        return
    rows, columns = indexing.axes_of(data, key, by_position)
    new = convert.as_data(branches.guarded(flow, value))
    if new and rows == indexing.ALL and _is_point_of_a_grid(flow, value):
        new = new.recast(Influence.VALUE, Influence.LANDMARK)
    if new and not new.is_per_row:
        flow.record.applied(site, new.marks, data)
    if new and data.shape is Shape.ARRAY and columns == indexing.ALL and _is_one_place(rows):
        new = _as_one_example(flow, new)
    new = new and siblings.written(flow, indexing.keys_of(key), new)
    if new and isinstance(rows, Slice) and _is_shifted(rows, new):
        new = new.each(Column.detached)
    if rows != indexing.ALL and (picker := convert.as_data(rows)):
        if new and new.is_per_row and data.rows.certainty is Certainty.BLANK:
            # Filled piece by piece, as out-of-fold predictions are: in the end it has every piece.
            is_mask = picker.content is Content.MASK
            piece = picker.truth if is_mask else picker.rows.conditions[-1:]
            new = new.but(rows=new.rows.ignoring(piece))
        if picker.content is Content.MASK or picker.marks:
            marks = with_influence(picker.marks, Influence.VALUE) | {
                mark._replace(influence=Influence.VALUE)
                for mark in with_influence(picker.marks - data.marks, Influence.FILTER)
            }
            new = (new or Data.scalar()).marked(marks - row_draws(marks))
        if new and picker.content is Content.MASK and new.is_per_row and new.is_single:
            # The mask has a say in each row's value, so no one column decides it.
            new = new.each(lambda column: column.plus(Column(origins=picker.flat.origins)))
    if columns == indexing.ALL or data.is_single:
        changed = _of_one_row(flow, data, new) or _blended(data, new)
    else:
        is_place = (by_position or data.shape is Shape.ARRAY) and not isinstance(columns, Table)
        if is_place or isinstance(columns, Slice):
            columns = _labels(data, columns)
        elif data.shape is Shape.FRAME and not by_position and _is_numbered_name(columns):
            columns = Table(Data.scalar().but(content=Content.NEW_NAMES))
        changed = tables.store_columns(flow, data, columns, new, weak=rows != indexing.ALL)
        if new and new.shuffle and new.shuffle is not data.shuffle and new.rows == data.rows:
            flow.record.trace.permuted[new_serial()] = data.rows
        if _is_missing(value) and isinstance(rows, Table) and rows.data.content is Content.MASK:
            emptied = ((name, rows.data.truth) for name in convert.names_in(columns) or ())
            changed = changed.but(blanked=(*data.blanked, *emptied))
    tables.overwrite(flow, table, changed)


def _is_point_of_a_grid(flow: Interpreter, value: Value) -> bool:
    """A column is set to each of some quantiles in turn, to see how a model answers."""
    is_number = isinstance(value, Table) and not (value.data.is_table or value.data.is_prediction)
    return is_number and any(loop.element is value for loop in flow.frame.loops)


def _is_one_place(key: Value) -> bool:
    return counters.is_moving(key) or type(convert.literal(key)) is int


def _as_one_example(flow: Interpreter, data: Data) -> Data:
    """A whole array that a loop writes into one row is one example, and so are its statistics."""
    loops = flow.repeats_for()
    if not loops:
        return data
    if data.grain is not Grain.ROWS:
        return data.without(within_files(data.marks, loops[-1].serial))
    statistics = of_kind(data.marks, Kind.STATISTIC)
    return data.without(frozenset(m for m in statistics if m.fact.serial > loops[-1].serial))


def _as_mask(data: Data, key: Value, value: Value) -> Data | None:
    """As in `keep = np.ones(n, bool)`, and then `keep[held] = False`."""
    if not (isinstance(value, Const) and isinstance(value.value, bool) and isinstance(key, Table)):
        return None
    picked, last = key.data, key.data.rows.conditions[-1:]
    if picked.content is not Content.POSITIONS or picked.grain is not Grain.ROWS or not last:
        return None
    if data.content is Content.MASK and not value.value:
        return data.but(predicate=both(data.truth, negation(last)))
    predicate = last if value.value else negation(last)
    mask = picked.but(rows=picked.rows.ignoring(last), content=Content.MASK, predicate=predicate)
    return mask if data.rows.certainty is Certainty.BLANK else None


def _is_missing(value: Value) -> bool:
    is_named = isinstance(value, External) and value.name.lower().endswith((".nan", ".na"))
    return is_named or value == NONE


def _is_numbered_name(key: Value) -> bool:
    """Whether it is made of nothing but literals and a counter, as `f"lag_{i}"` is."""
    data = key.data if isinstance(key, Table) and counters.is_moving(key) else None
    return data is not None and not data.flat.origins and not data.marks


def _is_shifted(place: Slice, new: Data) -> bool:
    """As in `lagged[1:] = series[:-1]`, where each value lands in another row than its own."""
    cut, side, _ = new.rows.conditions[-1] if new.rows.conditions else (None, None, None)
    if not (isinstance(cut, OnPosition) and isinstance(side, Interval)):
        return False
    is_tail, is_head = place.high == NONE != place.low, place.low == NONE != place.high
    return (is_tail and side.low is None) or (is_head and side.high is None)


def _of_one_row(flow: Interpreter, data: Data, new: Data | None) -> Data | None:
    """An array that is made anew for each row, and filled from its words, is that row."""
    if not (new and new.is_part and data.rows.certainty is Certainty.BLANK and data.rows):
        return None
    made = data.rows.sources[0].serial
    is_new = any(loop.over_rows and loop.serial < made for loop in flow.repeats_for())
    return new.but(is_part=False, shape=data.shape) if is_new else None


def _blended(data: Data, new: Data | None) -> Data:
    if new is None:
        return data
    if data.rows.certainty is Certainty.BLANK and new.is_per_row:
        return new.but(grain=Grain.ROWS, shape=data.shape, segments=()).marked(data.marks)
    return algebra.blend(data, algebra.spread(new, data).vague())


def _labels(data: Data, positions: Value) -> Value:
    """The keys under which the columns at these positions are kept."""
    if data.names is not None and (chosen := indexing.names_at(data.names, positions)) is not None:
        return Items(map(Const, chosen))
    is_numbered = all(isinstance(name, int) for name in data.columns) or data.shape is Shape.ARRAY
    if isinstance(positions, Slice):
        bounds = convert.literal(positions.low) or 0, convert.literal(positions.high)
        if is_numbered and all(isinstance(b, int) and 0 <= b <= 32 for b in bounds):
            return Items(map(Const, indexing.names_at(list(range(32)), positions) or ()))
        return convert.unknown()
    return positions
