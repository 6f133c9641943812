"""Subscripts. On a table, the key's content decides whether it picks rows or columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.amounts import Amount
from leaklint.domain.bounds import date_of
from leaklint.domain.columns import Column, Dtype
from leaklint.domain.conditions import Condition, OneGroup, Sliding, Symbol
from leaklint.domain.data import Content, Data, Grain, Shape, Window
from leaklint.domain.facts import as_choice
from leaklint.domain.landmarks import is_dated
from leaklint.domain.roles import part_for, role_of_array, role_of_part
from leaklint.domain.siblings import Stretch
from leaklint.interp import containers, convert, strings
from leaklint.interp.library import Call
from leaklint.interp.rows import (
    counters,
    datasets,
    entries,
    picking,
    scores,
    selection,
    siblings,
    tables,
)
from leaklint.interp.site import NodeSite
from leaklint.interp.values import (
    NONE,
    Class,
    Const,
    Deferred,
    Either,
    Entries,
    Function,
    Indexer,
    Instance,
    Items,
    LibraryObject,
    Slice,
    Table,
    Value,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

ALL = Slice(NONE, NONE)
_ARCHIVES = (".mat", ".npz", ".h5", ".hdf5")


@dataclass(frozen=True)
class Axes(Value):
    """A subscript with commas."""

    keys: tuple[Value, ...]


def read(flow: Interpreter, site: NodeSite, holder: Value, key: Value) -> Value:
    match holder:
        case Either():
            return flow.for_each(holder.options, lambda option: read(flow, site, option, key))
        case Table():
            return _read_piece(flow, site, holder, _on(flow, site, holder, key), None)
        case Indexer():
            key = _on(flow, site, holder.table, key)
            return _read_piece(flow, site, holder.table, key, holder.positional)
        case Items() if _holds_rows(holder, key):
            return read(flow, site, Table(convert.as_rows(holder).but(shape=Shape.ARRAY)), key)
        case Items():
            found = containers.lookup(holder, key)
            if isinstance(found, Table) and _is_assigned(flow, site):
                flow.record.took_one_side(found.data, holder)
            return scores.at_an_end(flow, site, found, key) if holder.is_ranked else found
        case Entries():
            flow.settings.looked_up(flow, site, holder, key)
            containers.fill_in(Call(flow, site, "", []), holder, key)
            if own := datasets.under_key(holder, key):
                containers.store(flow, holder, key, own)
            return containers.lookup(holder, key)
        case LibraryObject() | Instance():
            return flow.call_method(holder, Call(flow, site, "__getitem__", [key]))
        case Deferred():
            return Deferred(lambda data: read(flow, site, holder.on(data), key))
        case Const() if part := strings.part(holder, key):
            return part
        case Class():  # as in `class Scaler(Step[Frame])`
            return holder
    return Table(Data.scalar(convert.marks_of(holder, key)))


def _is_assigned(flow: Interpreter, site: NodeSite) -> bool:
    statement = flow.frame.statement
    return isinstance(statement, cst.Assign) and statement.value is site.node


def _on(flow: Interpreter, site: NodeSite, table: Table, key: Value) -> Value:
    """A key may be an expression or a function of the table that it picks from."""
    if type(key) is Axes and isinstance(key.keys[0], Deferred | Function):
        return Axes((_on(flow, site, table, key.keys[0]), *key.keys[1:]))
    if type(key) is Function and table.data.is_table:
        return flow.call(key, Call(flow, site, "", [table]))
    return key.on(table.data) if isinstance(key, Deferred) else key


def _holds_rows(items: Items, key: Value) -> bool:
    """Whether a list is being cut like a table."""
    if isinstance(key, Axes):
        return True
    if isinstance(key, Const) and isinstance(items.more, Table) and not items.items:
        return items.more.data.is_part  # the cells of one row
    data = convert.as_data(items.more) if isinstance(items.more, Table | Items) else None
    if not isinstance(key, Slice) or data is None:
        return False
    return data.grain is Grain.ONE_ROW or (data.grain is Grain.SUMMARY and bool(data.entities))


def axes_of(data: Data, key: Value, positional: bool | None) -> tuple[Value, Value]:
    """The key as (rows, columns)."""
    if data.shape is Shape.ACROSS:
        first, second, *_ = *keys_of(key), ALL
        return (ALL if second == Const(...) else second), (ALL if first == Const(...) else first)
    if isinstance(key, Axes) and (share := _share_along(data, key)):
        return share, ALL
    if isinstance(key, Axes):
        rows, columns = key.keys[:2]
        rows = ALL if convert.literal(rows, rows) in (None, ...) else rows
        return rows, ALL if convert.literal(columns, columns) in (None, ...) else columns
    if not data.is_per_row and (data.grain is Grain.SUMMARY or positional is None):
        is_label = isinstance(key, Const | Items) and not positional and not data.is_single
        if is_label and (data.shape is Shape.FRAME or convert.literal(key) != 0):
            return ALL, key
    if positional is not None or isinstance(key, Slice) or data.is_single:
        return key, ALL
    return (ALL, key) if _names_columns(data, key) else (key, ALL)


def _share_along(data: Data, key: Axes) -> Slice | None:
    """An axis that is cut at most of its length, as in `x[:, :, :int(0.8 * n)]`, holds the rows."""
    cuts = [each for each in key.keys if each not in (ALL, Const(...))]
    if len(cuts) != 1 or not isinstance(cut := cuts[0], Slice) or data.shape is Shape.FRAME:
        return None
    amounts = (counters.amount_of(end) for end in (cut.low, cut.high) if isinstance(end, Table))
    is_share = any(0.5 < factor < 1 for amount in amounts for factor in amount.terms.values())
    return cut if is_share and data.grain is Grain.ROWS and not data.is_opaque else None


def _names_columns(data: Data, key: Value) -> bool:
    if (names := convert.names_in(key)) is not None:
        is_labelled = data.shape is Shape.FRAME or data.grain is Grain.ONE_ROW
        return is_labelled or any(isinstance(name, str) for name in names)
    found = convert.as_data(key)
    if found is None:
        return True
    if found.content in (Content.NAMES, Content.NEW_NAMES):
        return True
    if data.shape in (Shape.ARRAY, Shape.SERIES) and data.grain is not Grain.ONE_ROW:
        return False
    if isinstance(key, Items) and data.shape is Shape.FRAME and found.content is not Content.MASK:
        return True
    if found.content is Content.MASK and found.grain is data.grain is Grain.GROUPS:
        return False
    if found.grain is Grain.ROWS:
        is_own_column = found.name is not None and found.rows == data.rows  # a flag, as a mask
        return found.is_opaque and not is_own_column and not data.is_prediction
    return data.shape is Shape.FRAME or found.content is not Content.POSITIONS


def keys_of(key: Value) -> tuple[Value, ...]:
    return key.keys if isinstance(key, Axes) else (key,)


def _read_piece(
    flow: Interpreter, site: NodeSite, table: Table, key: Value, positional: bool | None
) -> Value:
    found = _read_table(flow, site, table, key, positional)
    if table.data.is_ranked and (positional or table.data.is_single):
        found = scores.at_an_end(flow, site, found, key)
    if type(key) is Const or not isinstance(found, Table):
        return found
    data = siblings.subscripted(flow, site, table, keys_of(key), found.data)
    return found if data is found.data else Table(data)


def _read_table(
    flow: Interpreter, site: NodeSite, table: Table, key: Value, positional: bool | None
) -> Value:
    data = table.data
    if data.content is Content.NAMES:
        return Table(_names(flow, data, key))
    if type(key) is Const and key.value in flow.library.parts_of_a_date and _is_an_index(data):
        part = data.each(lambda column: column._replace(dtype=Dtype.TIME, identity=None))
        return Table(part.but(content=Content.VALUES, term=hash((data.term, key.value))))
    if side := _named_side(data, key):
        return Table(side)
    if field := _field_of_a_field(data, key):
        return Table(field)
    if data.grain is Grain.ROWS and (entry := containers.for_word(table, key)):
        return entry
    rows, columns = axes_of(data, key, positional)
    keys = None if data.is_per_row else convert.as_data(rows)
    if keys and keys.is_per_row and not keys.is_opaque and keys.content is Content.VALUES:
        found = _columns(flow, data, columns, positional)  # a lookup for each row
        return Table(tables.combined(flow, site, [keys.holding(keys.flat.detached()), found]))
    picked = _rows(flow, data, rows)
    if not isinstance(rows, Slice):
        picked = entries.entry(flow, site.node, data, picked, rows)
    result = _columns(flow, picked, columns, positional)
    is_many = keys is not None and (keys.grain is Grain.ROWS or _picks_among(keys, data))
    if result.grain is Grain.GROUPS and isinstance(rows, Const | Table) and not is_many:
        result = tables.one_entry(result)
    is_view = rows == ALL and not isinstance(columns, Items | Slice) and data.window is Window.ALL
    return Table(result, view=(table, columns) if is_view else None)


def _picks_among(key: Data, data: Data) -> bool:
    """Whether it is a mask, or some of the index of a table of totals."""
    is_index = key.content is Content.POSITIONS and key.grain is data.grain is Grain.GROUPS
    return is_index or key.content is Content.MASK


def _is_an_index(data: Data) -> bool:
    is_dates = data.is_single and data.is_table and is_dated(data) and not data.is_opaque
    return is_dates or data.content is Content.POSITIONS


def _names(flow: Interpreter, names: Data, key: Value) -> Data:
    known = convert.names_in(Table(names))
    if known is not None and (chosen := names_at(known, key)) is not None:
        return names.select(chosen)
    if isinstance(key, Table) and key.data.content is Content.MASK:
        return selection.pick_columns(flow, names, key)
    chosen_names = selection.pick_columns(flow, names, convert.unknown())
    return chosen_names.marked(convert.marks_of(key))


def _named_side(data: Data, key: Value) -> Data | None:
    """`parts["test"]`, where nothing else is known of `parts`."""
    name = convert.literal(key)
    is_archive = any(s.is_archive or s.name.endswith(_ARCHIVES) for s in data.rows.sources)
    read = role_of_array if is_archive and not data.rows.conditions else role_of_part
    role = read(name) if isinstance(name, str) else None
    if role and data.shape is Shape.UNKNOWN and data.grain is not Grain.SUMMARY:
        part = convert.piece(data, hash(name)).but(grain=Grain.ROWS)
        return part.but(rows=data.rows.where(part_for(role)))
    return None


def _field_of_a_field(data: Data, key: Value) -> Data | None:
    """In `unknown.obs["type"]`, what looked like a column is a table, and the key is no row."""
    name = convert.literal(key)
    if not (isinstance(name, str) and data.is_single and data.is_opaque and data.is_table):
        return None
    return data.holding(Column(), Shape.UNKNOWN).column(name)


def _rows(flow: Interpreter, data: Data, key: Value) -> Data:
    if key == ALL:
        return data
    if isinstance(key, Slice):
        return _noted(flow, _slice(flow, data, key), key)
    found = convert.as_data(key)
    if data.grain is Grain.SUMMARY:
        return data.marked(convert.marks_of(key))
    if part := tables.segment(data, key):
        return part
    is_year_or_month = isinstance(key, Const) and len(date_of(key.value) or ()) in (1, 2)
    if is_year_or_month and data.grain is Grain.ROWS:
        period = Slice(key, key)
        return _noted(flow, _slice(flow, data, period), period)
    if isinstance(key, Const) and any(type(c.cut) is OneGroup for c in data.rows.conditions[-1:]):
        return data.but(grain=Grain.SUMMARY)  # The first or last row stands for its group.
    if isinstance(key, Const):
        return data if data.grain is Grain.GROUPS else tables.one_row(data)
    if found is None:
        return tables.subset(data, convert.symbol(key))
    if found.grain is Grain.ROWS or (found.grain is data.grain and _picks_among(found, data)):
        return picking.pick_rows(flow, data, found)
    if not data.is_per_row and found.content is not Content.POSITIONS:
        return data.marked(found.marks)
    if found.grain is Grain.ONE_ROW:
        return tables.row_at(data, found)
    if isinstance(key, Items) and key.more is None:  # A few rows by number are not filtered.
        return picking.pick_rows(flow, data, tables.unmarked(found))
    if isinstance(key, Items) or found.marks:
        return picking.pick_rows(flow, data, found)
    return tables.one_row(data)


def _noted(flow: Interpreter, data: Data, key: Slice) -> Data:
    flow.record.took(flow.site(flow.frame.statement), data.rows.conditions[-1:])
    if convert.literal(key.step) == -1:
        return data.reversed()
    is_window = NONE not in (key.low, key.high) and data.shape is not Shape.FRAME
    return tables.as_example(flow, data) if is_window else data


def _slice(flow: Interpreter, data: Data, key: Slice) -> Data:
    if data.grain is Grain.ONE_ROW:  # The tail of a batch is other rows than its head.
        is_tail = key.high == NONE and convert.literal(key.low, key.low) not in (None, 0)
        return data.vague().but(blur=hash((data.blur, "tail"))) if is_tail else data.vague()
    if key.step != NONE and convert.literal(key.step) not in (1, -1):
        low, step = convert.symbol(key.low) or 0, convert.symbol(key.step)
        if isinstance(low, int) and isinstance(step, int) and 0 <= low < step:
            turn = Condition.one_of((tables.length_term(data), step), low)
            return data.but(rows=data.rows.where(turn), segments=())
        return tables.subset(data, (low, step))
    if siblings.is_window(key):
        return _window(flow, data, key)
    return tables.row_slice(data, convert.symbol(key.low), convert.symbol(key.high))


def _window(flow: Interpreter, data: Data, key: Slice) -> Data:
    """A window that slides along the rows is one example, and none of the rows it covers."""
    stretch = Stretch(counters.amount_of(key.low), counters.amount_of(key.high))
    is_batch = stretch.width == stretch.low.stride and stretch.low.at_first == Amount.of(0)
    place, reach = Sliding(convert.symbol(key.low), convert.symbol(key.high)), _reach(data, key)
    function = flow.frame.function  # Only its name tells batches from folds.
    is_dealt = function and "batch" in function.name.lower() and reach == (None, None)
    if is_batch and (is_dealt or convert.as_rows(key.low).rows == data.rows):
        return tables.one_row(data).each(Column.detached)  # Together, they are all the rows.
    places = [place] if reach == (None, None) else [reach, place]
    start = convert.as_rows(key.low)
    data = data.but(rows=tables.row_at(data, start).rows) if _is_listed(start, data) else data
    window = data if data.segments else tables.at_positions(data, *places)
    return tables.one_row(window).each(Column.detached)


def _is_listed(start: Data, data: Data) -> bool:
    """Whether a window starts at one of some numbers that were split, and not in a range."""
    is_number = start.content is Content.POSITIONS and start.grain is Grain.ONE_ROW
    is_foreign = set(start.rows.sources).isdisjoint(data.rows.sources)
    return is_number and (is_foreign or any(part.sides for part in start.rows))


def _reach(data: Data, key: Slice) -> Sliding:
    """The rows that the window slides over, by the range of its loop."""
    first, length = counters.amount_of(key.low).at_first, tables.length_term(data)
    if span := tables.span_of(convert.as_rows(key.low)):
        low = None if span.low == 0 or first == Amount.of(0) else span.low
        return Sliding(low, None if span.high == Symbol(length) else span.high)
    last = counters.amount_of(key.high).at_last
    if first.number is not None and last and last.number:
        return Sliding(int(first.number) or None, int(last.number))
    ends = (first, last)
    return Sliding(
        *(_symbol(end) if end and 0 < end.share_of(length) < 1 else None for end in ends)
    )


def _symbol(amount: Amount) -> Symbol:
    return Symbol(frozenset(amount.terms.items()), amount=amount)


def _columns(flow: Interpreter, data: Data, key: Value, positional: bool | None) -> Data:
    if key == ALL or data.is_single:  # One field may be a whole matrix, whose columns are chosen.
        return data.but().marked(as_choice(convert.marks_of(key)))
    if data.shape is Shape.ACROSS:
        is_one = not isinstance(key, Slice | Items)
        return data.but(shape=Shape.SERIES if is_one else data.shape)
    by_position = positional or data.shape is Shape.ARRAY or isinstance(key, Slice)
    names = convert.names_in(key)
    if isinstance(key, Slice) or (by_position and names and isinstance(names[0], int)):
        if isinstance(key, Const) and data.rest and not data.columns:
            flow.record.saw_columns(data, key.value)
        return _with_sure_places(data, key, _positions(data, key))
    if isinstance(key, Const) and names:
        flow.record.saw_columns(data, *names)
        return data.column(names[0])
    listing = key.data if isinstance(key, Table) else None
    if listing and _is_one_name(listing):  # each column in its turn
        chosen = selection.pick_columns(flow, data, Table(tables.unmarked(listing)))
        return chosen.but(shape=Shape.SERIES, term=hash((data.term, listing.term)))
    chosen = selection.pick_columns(flow, data, key)
    is_unknown = listing is not None and listing.is_opaque and listing.grain is not Grain.SUMMARY
    if listing and is_unknown and data.shape is Shape.UNKNOWN:  # It may as well pick rows.
        return chosen.but(blur=hash((data.blur, listing.term)))
    return chosen.but(shape=Shape.UNKNOWN) if is_unknown else chosen


def _is_one_name(key: Data) -> bool:
    is_plain = key.content is not Content.MASK and not key.marks
    return key.shape is Shape.SERIES and (key.content is Content.NAMES or is_plain)


def names_at(names: list[str | int], key: Value) -> list[str | int] | None:
    """The names at these positions, or between these names."""
    if isinstance(key, Slice):
        low, high, step = (convert.literal(b, b) for b in (key.low, key.high, key.step))
        low = names.index(low) if isinstance(low, str) and low in names else low
        high = names.index(high) + 1 if isinstance(high, str) and high in names else high
        found = containers.literal_slice(low, high, step)
        return names[found] if found else None
    positions = convert.names_in(key) or [""]
    valid = [p for p in positions if isinstance(p, int) and -len(names) <= p < len(names)]
    return [names[p] for p in valid] if len(valid) == len(positions) else None


def _positions(data: Data, key: Value) -> Data:
    shape = Shape.SERIES if isinstance(key, Const) else data.shape
    if data.names is not None and (chosen := names_at(data.names, key)) is not None:
        return data.select(chosen, shape)
    if all(isinstance(name, int) for name in data.columns):
        if isinstance(key, Const) and isinstance(key.value, int):
            return data.column(key.value)
        if (positions := convert.names_in(key)) is not None:
            return data.select(positions)
        if isinstance(key, Slice):
            inside = names_at(list(range(1000)), key)
            outside = [p for p in data.columns if inside and p not in inside and p != -1]
            is_last_cut = convert.literal(key.high) is not None
            data = data.drop([*outside, *([-1] if is_last_cut else [])])
            return (
                data.holding(data.flat.vague(), shape)
                if outside or key.low != NONE
                else data.vague()
            )
    return data.holding(data.flat.vague()) if shape is Shape.SERIES else data.vague()


def _with_sure_places(whole: Data, key: Value, part: Data) -> Data:
    """A slice of a table as it was loaded surely has the columns that its bounds take in."""
    if not isinstance(key, Slice) or key.step != NONE or part.rest is None or whole.columns:
        return part
    low, high = convert.literal(key.low, key.low) or 0, convert.literal(key.high, key.high)
    if not (whole.rest and whole.rest.identity and isinstance(low, int) and low >= 0):
        return part
    places = [-1] if high is None else range(low, high)[-32:] if isinstance(high, int) else []
    holds = frozenset(origin for place in places for origin in whole.column(place).flat.holds)
    return part.but(rest=part.rest._replace(origins=part.rest.origins | holds, holds=holds))
