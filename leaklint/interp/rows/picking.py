"""What every library means by picking or dropping rows by a mask, by positions or by ids."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from leaklint.domain.conditions import (
    Condition,
    Conditions,
    Cut,
    Interval,
    Symbol,
    contradict,
)
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.facts import (
    NO_MARKS,
    Influence,
    Kind,
    Marks,
    as_filter,
    of_kind,
)
from leaklint.domain.roles import part_for
from leaklint.domain.siblings import Shuffle
from leaklint.interp import convert
from leaklint.interp.rows import selection, tables
from leaklint.interp.values import Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def pick_rows(flow: Interpreter, data: Data, key: Data) -> Data:
    """The rows that a mask or a list of positions picks."""
    data = _dealt(data, key)
    if span := _whole_span(key):
        data = tables.row_slice(data, *span)
        flow.record.trace.roles.pass_on(key.rows, data.rows)
        return data
    data = tables.within_count(data, key)
    are_ids = key.entities == (key.name,) and bool(tables.extra_conditions(key, data))
    are_ids |= key.grain is Grain.GROUPS and data.grain is Grain.ROWS  # as `idxmax` gives
    if key.content is Content.MASK or (key.name is not None and not are_ids):
        rows = data.rows.where(*key.truth)
        flow.record.took(flow.site(flow.frame.statement), key.truth, key)
    else:
        shared = data.rows.only(key.rows.sources) if key.content is Content.POSITIONS else None
        conditions = tables.extra_conditions(key, data)
        if contradict(data.rows.conditions, conditions):  # It cannot pick rows that are not there.
            shared, conditions = None, ()
        rows = (shared or data.rows).where(*conditions)
        if rows == data.rows and not (shared and data.rows.within(key.rows)):
            rows = rows.where(Condition(key.term))
        flow.record.trace.roles.pass_on(key.rows, rows)
    if key.content is Content.VALUES and not data.rows.only(key.rows.sources):
        claim = flow.record.trace.roles.of(key.rows)  # numbers from a file for each side
        rows = rows.where(part_for(claim.role)) if claim else rows
    for condition in rows.conditions:
        split = flow.record.splits.get(condition.cut) if isinstance(condition.cut, Cut) else None
        if split and condition not in data.rows.conditions and data not in split.tables:
            by_row = key.content is Content.POSITIONS  # and not by the ids of their sources
            split.tables.append(data if by_row else data.recast(Influence.SIBLING, None))
    entities = key.keys if key.grain is Grain.GROUPS and data.grain is Grain.ROWS else data.entities
    marks = key.marks - _of_the_group_in_turn(flow, data, key)
    return data.but(rows=rows, segments=(), entities=entities).marked(as_filter(marks))


def _of_the_group_in_turn(flow: Interpreter, data: Data, mask: Data) -> Marks:
    """A loop takes each group in turn. The table of totals that lists them decides nothing."""
    equalities = (c.side for c in mask.predicate if not (c.negated or type(c.side) is Interval))
    if not any(isinstance(value, Symbol) for values in equalities for value in values):
        return NO_MARKS
    elements = (loop.element for frame in flow.frames for loop in frame.loops)
    return of_kind(convert.marks_of(*elements) - data.marks, Kind.STATISTIC)


def _dealt(data: Data, key: Data) -> Data:
    """Shuffled positions shuffle the rows that they pick, and so does a random mask."""
    if key.shuffle is None or data.shuffle is not None:
        return data
    deals = key.content is Content.MASK and not key.shuffle.rows
    if not (deals or key.content is Content.POSITIONS):
        return data
    return data.but(shuffle=Shuffle(key.shuffle.site, data.rows, deals))


def _whole_span(key: Data) -> Interval | None:
    """The slice that these positions amount to, as `range(200, 500)` and `range(140)` do."""
    if key.content is not Content.POSITIONS or len(key.rows.sources) != 1:
        return None
    if not key.rows.conditions and type(size := key.rows.sources[0].size) is int:
        return None if key.shuffle else Interval(None, size)
    return tables.span_of(key) if len(key.rows.conditions) == 1 else None


def membership(cut: Hashable, data: Data | None, among: Value) -> Conditions:
    """The condition that a value is among these."""
    values = convert.literal(among)
    if isinstance(values, tuple):
        return (Condition(cut, frozenset(values)),)
    other = convert.as_data(among)
    if data and other and (conditions := tables.extra_conditions(other, data)):
        return (
            conditions[-1:] if len(conditions) == 1 else (*conditions, Condition(hash(conditions)))
        )
    return (Condition((cut, convert.symbol(among))),)


def drop_rows(data: Data, key: Data | None) -> Data:
    if key is None:
        return data.but()
    if span := _whole_span(key):
        key = tables.row_slice(data, *span)
    if _has_lost_its_labels(key, data):
        return data.but(rows=data.rows.where(Cut().side(1)), segments=())
    others = [source for source in data.rows.sources if source not in key.rows.sources]
    conditions = tables.extra_conditions(key, data)
    if conditions:
        is_decisive = len(conditions) == 1 or isinstance(conditions[-1].cut, Cut)
        condition = conditions[-1] if is_decisive else Condition(hash(conditions))
        rows = data.rows.where(condition.complement())
    elif others and len(others) < len(data.rows.sources):
        rows = data.rows.only(others)
    else:
        rows = data.rows.where(Condition(key.term, negated=True))
    return data.but(rows=rows, segments=()).marked(as_filter(key.marks))


def _has_lost_its_labels(key: Data, whole: Data) -> bool:
    """A random draw that was numbered anew no longer tells which rows were drawn."""
    if key.content is not Content.POSITIONS or not key.renumbered:
        return False
    since = (c for c in key.renumbered.conditions if c not in whole.rows.conditions)
    return key.rows.within(whole.rows) and any(isinstance(c.cut, Cut) for c in since)


def minus(data: Data, other: Value) -> Data | None:
    """The difference of two sets of names or of positions."""
    if data.content is Content.NAMES:
        return selection.drop_columns(data, other)
    taken = convert.as_data(other)
    if data.content is not Content.POSITIONS or not taken or taken.grain is Grain.ONE_ROW:
        return None
    return (
        drop_rows(data, taken)
        if taken.is_per_row and tables.extra_conditions(taken, data)
        else None
    )
