"""Rows made from rows: windows, patches, frames, chunks and altered copies.

A piece bears the mark of its making. It becomes a *sibling* once it is collected as one row among
others, and is *whole* again where all the siblings of a source are gathered into a single row.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.amounts import Amount
from leaklint.domain.columns import Column
from leaklint.domain.conditions import Sliding, Symbol, contradict
from leaklint.domain.data import Data, Grain, Shape
from leaklint.domain.facts import Fact, Influence, Kind, Mark, Marks, of_kind, with_influence
from leaklint.domain.rows import Certainty
from leaklint.domain.siblings import Making, Piece, Stretch
from leaklint.domain.site import Site
from leaklint.interp import convert
from leaklint.interp.frames import Appended, Loop
from leaklint.interp.rows import counters, tables
from leaklint.interp.site import NodeSite
from leaklint.interp.values import NONE, Either, Entries, Items, Slice, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def made(
    flow: Interpreter,
    site: Site,
    data: Data,
    making: Making,
    subject: Site | None = None,
    influence: Influence = Influence.SIBLING,
) -> Data:
    """`data` as pieces of `subject`. Every way to make rows from rows ends here."""
    fact = flow.record.making(site, data.rows, making, subject)
    if influence is not Influence.WHOLE and making.piece is not Piece.COPY:
        data = data.recast(Influence.WHOLE, None).but(shuffle=None)
    return data.marked(frozenset({Mark(fact, influence)}))


def in_rows(data: Data) -> Marks:
    """The marks that say that the rows of this table are pieces."""
    return with_influence(data.marks, Influence.SIBLING)


def as_one_row(flow: Interpreter, data: Data) -> Data:
    """The pieces of a single row are still that row, for a statistic. Others are left alone."""
    for fact in (mark.fact for mark in in_rows(data)):
        is_current = any(loop.serial < fact.serial for loop in running(flow))
        if (making := fact.making) and making.of_row and (is_current or making.depth < 2):
            return tables.one_row(data.recast(Influence.SIBLING, None))
    return data


# Pieces that are cut by hand


def subscripted(
    flow: Interpreter, site: NodeSite, source: Table, keys: Sequence[Value], result: Data
) -> Data:
    """What a subscript gave, marked if it is one of several pieces of the source."""
    if isinstance(keys[0], Slice) and keys[0].step != NONE:
        return _thinned(flow, result, counters.amount_of(keys[0].step))
    if _gathers_windows(flow, source.data, keys):
        lag = flow.record.fact(Kind.LAG, site, source.data.rows)
        if span := tables.span_of(convert.as_rows(keys[0])):  # the range of the outer loop
            is_to_end = span.high == Symbol(tables.length_term(source.data))
            result = tables.at_positions(
                result, Sliding(span.low, None if is_to_end else span.high)
            )
        return result.each(Column.detached).marked(frozenset({Mark(lag)}))
    making = _making(source, keys, running(flow)) if source.data.is_per_row else None
    if making is None:
        return result
    node = site.node.value if isinstance(site.node, cst.Subscript) else site.node
    return made(flow, site, result, making, site._replace(node=node), Influence.VALUE)


def _gathers_windows(flow: Interpreter, data: Data, keys: Sequence[Value]) -> bool:
    """`series[i + j]` reads a window value by value, as lags do."""
    first, *others = keys
    position = first.data.amount if isinstance(first, Table) else None
    stretch = position and Stretch.gathered(position)
    if not (stretch and stretch.overlaps and data.is_table) or any(map(counters.is_moving, others)):
        return False
    return not any(is_loaded_in(loop, data) for loop in running(flow)[:1])


def _making(source: Table, keys: Sequence[Value], loops: list[Loop]) -> Making | None:
    data, counted = source.data, [loop.element for loop in loops[1:] if not loop.summarised]
    counted = [element for element in counted if type(convert.literal(element)) is int]
    slices = [key for key in keys if isinstance(key, Slice) and NONE not in (key.low, key.high)]
    stretches = tuple(
        Stretch(counters.amount_of(key.low), counters.amount_of(key.high))
        for key in slices
        if counted or is_window(key)
    )
    steps = [
        axis
        for axis, key in enumerate(keys)
        if counters.is_moving(key) or any(key is element for element in counted)
    ]
    if not (stretches or steps):
        return None
    # In `signals[k, start:stop]`, the first key picks one of many sources.
    is_one_of_many = data.grain is Grain.ONE_ROW or 0 in steps
    is_counted = any(stretch.low.counters for stretch in stretches)
    is_nested = len(loops) > 1 and (is_counted or _is_fixed_in(loops[-1], source))
    # A data set may have listed the places beforehand.
    is_listed = not loops and any(map(_is_of_a_range, keys))
    is_repeated = is_nested or (is_listed and is_one_of_many)
    of_each = is_repeated and (is_one_of_many or is_loaded_in(loops[0], data))
    if stretches:
        piece = Piece.PATCH if len(stretches) > 1 else Piece.WINDOW
    elif (whole := _whole(data)) and (data.grain is Grain.ONE_ROW or steps[-1] > 0):
        piece, of_each = whole, _is_fixed_in(loops[-1], source) if loops else is_listed
    elif len(keys) > 2 and steps[-1] > 1 and len(steps) < len(keys) - 1:
        piece = Piece.SLICE
    else:
        return None
    may_overlap = any(s.overlaps or (s.low.counters and not s.low.stride) for s in stretches)
    if not (of_each or may_overlap):  # batches
        return None
    is_series = piece is Piece.WINDOW and not (is_one_of_many and is_nested)
    return Making(piece, stretches, of_each, is_series, is_one_of_many, len(loops))


def _is_of_a_range(key: Value) -> bool:
    place = counters.amount_of(key.low if isinstance(key, Slice) else key)
    return any(counter.span for counter in place.counters)


def running(flow: Interpreter) -> list[Loop]:
    """The loops around the current statement, from the outermost that goes over many things."""
    loops = (loop for frame in flow.frames for loop in frame.loops)
    return list(dropwhile(lambda loop: not loop.summarised, loops))


def _thinned(flow: Interpreter, data: Data, step: Amount) -> Data:
    """Every so many of the windows, which then lie further apart."""
    for mark in in_rows(data):
        fact, making = mark.fact, mark.fact.making
        if making and (stretch := making.overlap) and (stride := stretch.low.stride):
            making = replace(making, stretches=(Stretch.sliding(stretch.width, stride * step),))
            data = made(flow, fact.site, data.recast(Influence.SIBLING, None), making, fact.subject)
    return data


def is_window(key: Value) -> bool:
    return isinstance(key, Slice) and counters.is_moving(key.low) and counters.is_moving(key.high)


def stepped_through(flow: Interpreter, data: Data) -> Items | None:
    """What a loop over one row gives, if that holds pieces such as the frames of its video."""
    piece = _whole(data) if data.grain is Grain.ONE_ROW else None
    if piece is None:
        return None
    making = Making(piece, of_row=True, depth=len(running(flow)) + 1)
    return Items(
        more=Table(made(flow, _wholes(data)[0].site, data, making, influence=Influence.VALUE))
    )


def _wholes(data: Data) -> list[Fact]:
    return sorted(
        (m.fact for m in with_influence(data.marks, Influence.WHOLE)), key=lambda fact: fact.serial
    )


def _whole(data: Data) -> Piece | None:
    pieces = (fact.making.piece for fact in _wholes(data) if fact.making)
    return next((piece for piece in pieces if piece is not Piece.COPY), None)


def _is_fixed_in(loop: Loop, table: Table) -> bool:
    return table.serial < loop.serial and table not in convert.contents(loop.element)


def is_loaded_in(loop: Loop, data: Data) -> bool:
    loaded = (source for source in data.rows.sources if source.certainty is Certainty.LOADED)
    return any(source.serial > loop.serial for source in loaded)


# Collecting them


def collected(flow: Interpreter, data: Data, loops_ended: int = 0) -> Data:
    """The data as one row among others, which a loop is adding to a list or an array."""
    pending = with_influence(of_kind(data.marks, Kind.MADE), Influence.VALUE)
    depth = len(running(flow)) + loops_ended if pending else 0
    due = {
        mark
        for mark in pending
        if (making := mark.fact.making) and making.piece is not Piece.COPY and making.depth <= depth
    }
    if not due:
        return data
    row = data if data.grain is Grain.ONE_ROW else tables.one_row(data).each(Column.detached)
    if row.shape is not Shape.FRAME:  # Its second axis is now that of the piece.
        row = row.holding(row.flat, row.shape)
    siblings = frozenset(mark._replace(influence=Influence.SIBLING) for mark in due)
    return row.each(
        lambda c: c._replace(marks=c.marks - due | siblings), is_part=False, entities=()
    )


def written(flow: Interpreter, keys: Sequence[Value], data: Data) -> Data:
    """The data as it is written into an array, at these keys."""
    if not of_kind(data.marks, Kind.MADE) or isinstance(keys[0], Slice):
        return data
    is_gathered = data.grain is Grain.ROWS and not convert.as_rows(keys[0]).is_table
    if is_gathered and counters.is_moving(keys[0]) and in_rows(data):
        return data.recast(Influence.SIBLING, Influence.WHOLE)
    # In `clips[video, t] = frame`, the pieces lie along another axis.
    return data if any(map(counters.is_moving, keys[1:])) else collected(flow, data)


def as_example(flow: Interpreter, value: Value) -> Value:
    """What a data set gives for one position: one piece, or all the pieces of one source."""

    def example(data: Data) -> Data:
        is_gathered = data.is_table and in_rows(data)
        return (
            data.recast(Influence.SIBLING, Influence.WHOLE)
            if is_gathered
            else collected(flow, data)
        )

    return _each_table(value, example)


def yielded(flow: Interpreter, value: Value, loops_ended: int = 0) -> Value:
    return _each_table(value, lambda data: collected(flow, data, loops_ended))


def appended(flow: Interpreter, items: Items, value: Value, around: list[Loop]) -> Value:
    """The value as the loops `around` add it to a list."""
    value = yielded(flow, value)
    example = _example_in(value)
    if example is None:
        return value
    if (width := items.state.get("maxlen")) and example.grain is Grain.ONE_ROW:
        return _in_window(flow, value, counters.amount_of(width))
    path = flow.record.path
    earlier = [each for loop in around for each in loop.appended.get(items, ())]
    around[-1].appended.setdefault(items, []).append(Appended(example, path))
    is_copy = _is_altered_again(example, running(flow)[-1]) or any(
        _are_versions(each.data, example) and not contradict(each.path, path) for each in earlier
    )
    return _as_copy(flow, items, value, example) if is_copy else value


def joined(flow: Interpreter, items: Items, value: Value) -> Value:
    """The entries of one list as they join another, which may hold the same rows unaltered."""
    old, new = items.more and _example_in(items.more), _example_in(value)
    if old and new and old.rows == new.rows and alterations(old) != alterations(new):
        return _as_copy(flow, items, value, new)
    return value


def _as_copy(flow: Interpreter, items: Items, value: Value, example: Data) -> Value:
    if any(map(has_copies, _tables_in(items))):
        return value
    statement = flow.frame.statement
    site = flow.site(statement.value if isinstance(statement, cst.Expr | cst.Assign) else statement)
    fact = flow.record.making(site, example.rows, Making(Piece.COPY))
    return convert.marked(value, frozenset({Mark(fact, Influence.SIBLING)}))


def _in_window(flow: Interpreter, row: Value, width: Amount) -> Value:
    """A queue that keeps only its last rows is a window, which each new row moves on by one."""
    data, stretch = convert.as_rows(row), Stretch.sliding(width, Amount.of(1))
    making = Making(Piece.WINDOW, (stretch,), False, True, depth=len(running(flow)))
    return Table(
        made(flow, flow.site(flow.frame.statement), data, making, influence=Influence.VALUE)
    )


def _example_in(value: Value) -> Data | None:
    """The row itself, or the field that matters: one that was altered, or else the first."""
    is_record = isinstance(value, Items | Entries) and value.more is None
    fields = value.members if isinstance(value, Items | Entries) and is_record else [value]
    found = (convert.as_data(field) for field in fields if isinstance(field, Table | Either))
    rows = [data for data in found if data and data.is_per_row]
    return next(filter(alterations, rows), rows[0]) if rows else None


def alterations(data: Data) -> frozenset[Fact]:
    marks = with_influence(of_kind(data.marks, Kind.MADE), Influence.VALUE)
    return frozenset(m.fact for m in marks if m.fact.making and m.fact.making.piece is Piece.COPY)


def _is_altered_again(data: Data, loop: Loop) -> bool:
    """Whether an inner loop alters one and the same row in each of its passes."""
    makings = (fact.making for fact in alterations(data) if fact.serial > loop.serial)
    return any(making and making.depth for making in makings)


def is_reused(flow: Interpreter, value: Value | None) -> bool:
    """Whether the innermost loop meets this same table in each pass."""
    loops = running(flow)
    return len(loops) > 1 and isinstance(value, Table) and _is_fixed_in(loops[-1], value)


def _are_versions(a: Data, b: Data) -> bool:
    """Whether two entries of one pass are one row, before and after some change."""
    if (first := alterations(a)) != (second := alterations(b)):
        return first < second or second < first or a.rows == b.rows
    if in_rows(b):
        return False
    is_computed = a.term != b.term and a.rows == b.rows and a.flat.holds <= b.flat.holds
    return is_computed and bool(a.flat.holds) and a.grain is b.grain is Grain.ONE_ROW


def _tables_in(items: Items) -> list[Data]:
    return [part.data for part in convert.contents(items) if isinstance(part, Table)]


def has_copies(data: Data) -> bool:
    makings = (mark.fact.making for mark in in_rows(data))
    return any(making and making.piece is Piece.COPY for making in makings)


def _each_table(value: Value, change: Callable[[Data], Data]) -> Value:
    """Change a row, also where it is a tuple or a dict of its fields."""
    if isinstance(value, Table):
        changed = change(value.data)
        return value if changed is value.data else Table(changed)
    if not of_kind(convert.marks_of(value), Kind.MADE):
        return value

    def field(entry: Value) -> Value:
        return _each_table(entry, change) if isinstance(entry, Table | Either) else entry

    if isinstance(value, Either):
        return replace(value, options=tuple(map(field, value.options)))
    if isinstance(value, Items) and value.more is None:
        return Items(map(field, value.items))
    if isinstance(value, Entries) and value.more is None:
        return Entries({key: field(entry) for key, entry in value.entries.items()})
    return value
