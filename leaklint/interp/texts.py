"""Text keeps the rows and columns that it was made from.

Where many rows go into one text, as examples do into a prompt, they are quoted: the text is then
no row of its own, and a fact tells which rows and columns it shows.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain import algebra
from leaklint.domain.columns import Named
from leaklint.domain.conditions import Condition, Interval, OnPosition, Symbol
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.facts import Kind, Mark, Role, of_kind, row_draws
from leaklint.domain.rows import Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Taking
from leaklint.interp import convert, indexing, loops, tables
from leaklint.interp.values import Const, Entries, Items, Table, Value, options
from leaklint.syntax.walk import descendants

if TYPE_CHECKING:
    from leaklint.interp.frames import Loop
    from leaklint.interp.interpreter import Interpreter

_SPEAKERS = frozenset({"human", "user", "ai", "assistant"})
_STRINGS = (cst.FormattedString, cst.SimpleString)


def columns_in(data: Data) -> frozenset[Hashable]:
    """The names of the columns that went in. A whole row is there as its `Remainder`."""
    named = (o.key for o in data.flat.origins if isinstance(o, Named) or o.piece)
    return frozenset((*named, *(o for o in data.flat.holds if not isinstance(o, Named))))


def examples_in(data: Data) -> frozenset[Hashable]:
    """The same, where a row that went through unknown code is still taken to be whole."""
    rests = (o for o in data.flat.origins if not isinstance(o, Named) and not data.is_single)
    return columns_in(data).union(rests)


def is_unknown(data: Data) -> bool:
    """Whatever its origin, a value that is made of two named columns is data."""
    return data.is_opaque and sum(isinstance(name, str) for name in columns_in(data)) < 2


def woven(flow: Interpreter, site: Site, parts: Sequence[Value]) -> Data | None:
    """One text out of these. It is about the last single row among them, and quotes any table."""
    found = [data for part in parts for data in _pieces(part)]
    rows = [data for data in found if data.grain is Grain.ONE_ROW]
    is_for_row = any(not row.is_opaque for row in rows)
    if any(row.numbered is None and not row.is_part and not row.is_opaque for row in rows):
        found = [_as_example(data) for data in found]
    operands = [_shown(flow, site, data, is_for_row) for data in found]
    if not operands:
        return None
    owner = algebra.owner_of(operands[::-1] if is_for_row else operands)
    if owner.grain is Grain.ONE_ROW:  # The names need not line up.
        flat = [each.holding(each.flat) for each in (owner, *operands)]
        return algebra.combine(flat, flat[0]).but(is_part=all(row.is_part for row in rows))
    return algebra.combine(operands, owner)


def _as_example(data: Data) -> Data:
    """A row that was picked by a literal, where another is asked."""
    span = (
        rows_of(data).conditions[-1].side
        if rows_of(data) != data.rows and rows_of(data).conditions
        else None
    )
    is_one = isinstance(span, Interval) and all(type(end) in (int, type(None)) for end in span)
    return data.but(grain=Grain.ROWS) if is_one and len(columns_in(data)) > 1 else data


def _pieces(part: Value) -> list[Data]:
    """A list may hold a line for each example, and after them one for the question."""
    if not isinstance(part, Items):
        return list(filter(None, [convert.as_data(part)]))
    repeated = (Items(more=option) for option in options(part.more))
    found = [data for each in (*repeated, *part.items) if (data := convert.as_data(each))]
    numbered = [data for data in found if data.grain is Grain.ONE_ROW and data.numbered]
    if len({rows_of(data) for data in numbered}) < 2:
        return found
    return [data.but(grain=Grain.ROWS) if data in numbered else data for data in found]


def _shown(flow: Interpreter, site: Site, data: Data, is_for_row: bool) -> Data:
    if data.grain is not Grain.ROWS or is_unknown(data) or data.content is not Content.VALUES:
        return data
    columns = examples_in(data)
    is_record = len(columns) > 1 or not all(isinstance(name, str) for name in columns)
    return quoted(flow, site, data) if is_record or is_for_row or _is_for_a_row(flow) else data


def quoted(flow: Interpreter, site: Site, data: Data, loop: Loop | None = None) -> Data:
    """`loop` is the one that goes through these rows, if it is still running."""
    fields = {"owner": loop and loop.serial, "is_for_a_row": _is_for_a_row(flow, loop)}
    fact = flow.record.fact(Kind.EXAMPLES, site, rows_of(data), **fields)
    marks = data.marks - row_draws(data.marks) - of_kind(data.marks, Kind.MODEL)
    return Data.scalar(marks | {Mark(fact, about=examples_in(data))})


def _is_for_a_row(flow: Interpreter, besides: Loop | None = None) -> bool:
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
                taking = taking or Taking(flow.site(node), None)
                taken[last] = taking._replace(
                    is_for_a_row=_is_for_a_row(flow) and not _is_fixed(last, data)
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
    """A row that is looked up by a literal, or by the counter of a loop, is among those counted."""
    if not (type(found) is Table and loops.is_row(found)) or loops.is_row(holder):
        return found
    number = key.keys[0] if isinstance(key, indexing.Axes) else key
    is_counter = (loop.element is number for frame in flow.frames for loop in frame.loops)
    if not ((type(number) is Const or any(is_counter)) and (span := _counted(number))):
        return found
    rows = tables.row_slice(found.data, *span).rows
    for last in rows.conditions[-1:]:
        is_moving = any(isinstance(bound, Symbol) for bound in span) and _is_for_a_row(flow)
        taking = Taking(flow.site(flow.frame.statement), None, is_moving)
        flow.record.trace.taken.setdefault(last, taking)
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
    whole, counted = data.numbered or (None, data.rows)
    return counted if whole == data.rows else data.rows


def added(flow: Interpreter, target: cst.CSTNode, left: Value, right: Value) -> Value:
    """What is added to a text. If that goes on from pass to pass of a loop, its rows are quoted."""
    frame = flow.frame
    if not (frame.loops and type(target) is cst.Name and isinstance(right, Table)):
        return right
    if not (
        loops.is_row(right) and goes_through(frame.loops[-1], right.data) and columns_in(right.data)
    ):
        return right
    loop, earlier = frame.loops[-1], of_kind(convert.marks_of(left), Kind.EXAMPLES)
    goes_on = any(mark.fact.owner == loop.serial for mark in earlier)
    if not goes_on and loop.next_pass.has_changed(frame.scope, target.value):
        return right
    if not (earlier or isinstance(convert.literal(left), str) or _has_text(frame.statement)):
        return right
    return Table(quoted(flow, flow.site(frame.statement), right.data, loop))


def goes_through(loop: Loop, row: Data) -> bool:
    """Whether the loop gives another such row in each pass."""
    if loop.over_rows or not (row.numbered and (span := _counted(loop.element))):
        return loop.over_rows
    return rows_of(row) == tables.row_slice(row, *span).rows


def _has_text(statement: cst.CSTNode) -> bool:
    """A literal text as a term of a sum, and not as a key."""
    sums = (n for n in descendants(statement) if isinstance(n, cst.BinaryOperation))
    terms = [getattr(statement, "value", None), *(t for n in sums for t in (n.left, n.right))]
    return any(isinstance(term, _STRINGS) for term in terms)


def is_last_line(line: Value, earlier: Value) -> bool:
    """Whether one row's text follows a line for each of some rows, with which it must not merge."""
    both = [each for each in (line, earlier) if isinstance(each, Table) and loops.is_row(each)]
    return len(both) == 2 and columns_in(both[0].data) < columns_in(both[1].data)


def is_message(value: Value) -> bool:
    if isinstance(value, Items) and len(value.items) == 2:
        return isinstance(value.items[0], Const) and value.items[0].value in _SPEAKERS
    return isinstance(value, Entries) and "role" in value.entries and len(value.entries) < 4


def said(flow: Interpreter, message: Value, conversation: Items) -> Value:
    """A message that a loop over rows adds to a conversation quotes its row."""
    data = convert.as_data(message)
    if data is None or data.grain is not Grain.ONE_ROW or data.is_part:
        return message
    around = (loop for frame in flow.frames for loop in frame.loops)
    inner = [
        loop for loop in around if loop.serial > conversation.serial and goes_through(loop, data)
    ]
    if not inner:
        return message
    loop = inner[-1]
    content = Table(quoted(flow, flow.site(flow.frame.statement), data, loop))
    return Entries({"role": Const("user"), "content": content})


def is_reply(flow: Interpreter, value: Value) -> bool:
    replies = flow.record.replies
    return bool(replies) and any(mark.fact in replies for mark in convert.marks_of(value))


def read_off(flow: Interpreter, value: Value) -> Value:
    """A literal that a model's reply has decided on is that reply, put in other words."""
    guards = (mark.fact for mark in flow.guards if mark.role is Role.VALUE)
    facts = [fact for fact in guards if fact in flow.record.replies]
    if not facts or not isinstance(value, Const) or value.value is None:
        return value
    reply = flow.record.replies[max(facts, key=lambda fact: fact.serial)]
    return Table(reply.but(grain=Grain.ONE_ROW))
