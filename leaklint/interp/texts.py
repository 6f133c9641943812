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
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.facts import Kind, Mark, Role, of_kind, row_draws
from leaklint.domain.site import Site
from leaklint.domain.trace import Taking
from leaklint.interp import convert, loops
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


def woven(flow: Interpreter, site: Site, parts: Sequence[Value]) -> Data | None:
    """One text out of these. It is about the last single row among them, and quotes any table."""
    found = [data for part in parts for data in _pieces(part)]
    rows = [data for data in found if data.grain is Grain.ONE_ROW]
    is_for_row = any(not row.is_opaque for row in rows)
    operands = [_shown(flow, site, data, is_for_row) for data in found]
    if not operands:
        return None
    owner = algebra.owner_of(operands[::-1] if is_for_row else operands)
    if len(operands) > 1 and owner.grain is Grain.ONE_ROW:  # The names need not line up.
        flat = [each.holding(each.flat) for each in (owner, *operands)]
        return algebra.combine(flat, flat[0]).but(is_part=all(row.is_part for row in rows))
    return algebra.combine(operands, owner)


def _pieces(part: Value) -> list[Data]:
    """A list may hold a line for each example, and after them one for the question."""
    if not (isinstance(part, Items) and part.more):
        return list(filter(None, [convert.as_data(part)]))
    repeated = (Items(more=option) for option in options(part.more))
    return [data for each in (*repeated, *part.items) if (data := convert.as_data(each))]


def _shown(flow: Interpreter, site: Site, data: Data, is_for_row: bool) -> Data:
    if data.grain is not Grain.ROWS or data.is_opaque or data.content is not Content.VALUES:
        return data
    columns = columns_in(data)
    is_record = len(columns) > 1 or not all(isinstance(name, str) for name in columns)
    return quoted(flow, site, data) if is_record or is_for_row or _is_for_a_row(flow) else data


def quoted(flow: Interpreter, site: Site, data: Data, loop: Loop | None = None) -> Data:
    """`loop` is the one that goes through these rows, if it is still running."""
    fields = {"owner": loop and loop.serial, "is_for_a_row": _is_for_a_row(flow, loop)}
    fact = flow.record.fact(Kind.EXAMPLES, site, data.rows, **fields)
    marks = data.marks - row_draws(data.marks) - of_kind(data.marks, Kind.MODEL)
    return Data.scalar(marks | {Mark(fact, about=columns_in(data))})


def _is_for_a_row(flow: Interpreter, besides: Loop | None = None) -> bool:
    """Whether this code runs once for each of some rows."""
    if any(each.over_rows and each is not besides for f in flow.frames for each in f.loops):
        return True
    return any(frame.has_row for frame in flow.frames)


def note_taking(flow: Interpreter, node: cst.CSTNode, value: Value) -> Value:
    """Remember where some rows were first taken out of a table."""
    if type(value) is Table and value.data.grain is Grain.ROWS:
        taken = flow.record.trace.taken
        for last in (part.conditions[-1] for part in value.data.rows if part.conditions):
            if (taking := taken.get(last)) is None or taking.is_for_a_row is None:
                taking = taking or Taking(flow.site(node), None)
                taken[last] = taking._replace(is_for_a_row=_is_for_a_row(flow))
    return value


def added(flow: Interpreter, target: cst.CSTNode, left: Value, right: Value) -> Value:
    """What is added to a text. If that goes on from pass to pass of a loop, its rows are quoted."""
    frame = flow.frame
    if not (frame.loops and frame.loops[-1].over_rows and type(target) is cst.Name):
        return right
    if not (isinstance(right, Table) and loops.is_row(right) and columns_in(right.data)):
        return right
    loop, earlier = frame.loops[-1], of_kind(convert.marks_of(left), Kind.EXAMPLES)
    goes_on = any(mark.fact.owner == loop.serial for mark in earlier)
    if not goes_on and loop.next_pass.has_changed(frame.scope, target.value):
        return right
    if not (earlier or isinstance(convert.literal(left), str) or _has_text(frame.statement)):
        return right
    return Table(quoted(flow, flow.site(frame.statement), right.data, loop))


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


def said(flow: Interpreter, message: Value, loop: Loop) -> Value:
    """A message that a loop over rows adds to a conversation quotes its row."""
    data = convert.as_data(message)
    if data is None or data.grain is not Grain.ONE_ROW or data.is_part:
        return message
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
