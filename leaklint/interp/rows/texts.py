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
from leaklint.domain.facts import Kind, Mark, of_kind, row_draws
from leaklint.domain.site import Site
from leaklint.interp import convert, loops
from leaklint.interp.rows import takings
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
        found = [data.but(grain=Grain.ROWS) if _is_example(data) else data for data in found]
    operands = [_shown(flow, site, data, is_for_row) for data in found]
    if not operands:
        return None
    owner = algebra.owner_of(operands[::-1] if is_for_row else operands)
    if owner.grain is Grain.ONE_ROW:  # The names need not line up.
        flat = [each.holding(each.flat) for each in (owner, *operands)]
        return algebra.combine(flat, flat[0]).but(is_part=all(row.is_part for row in rows))
    return algebra.combine(operands, owner)


def _is_example(row: Data) -> bool:
    """A row that was picked by a literal, in a text that asks another."""
    return takings.is_by_literal(row) and len(columns_in(row)) > 1


def _pieces(part: Value) -> list[Data]:
    """A list may hold a line for each example, and after them one for the question."""
    if not isinstance(part, Items):
        return list(filter(None, [convert.as_data(part)]))
    repeated = (Items(more=option) for option in options(part.more))
    found = [data for each in (*repeated, *part.items) if (data := convert.as_data(each))]
    numbered = [data for data in found if data.grain is Grain.ONE_ROW and data.numbered]
    if len({takings.rows_of(data) for data in numbered}) < 2:
        return found
    return [data.but(grain=Grain.ROWS) if data in numbered else data for data in found]


def _shown(flow: Interpreter, site: Site, data: Data, is_for_row: bool) -> Data:
    if data.grain is not Grain.ROWS or is_unknown(data) or data.content is not Content.VALUES:
        return data
    columns = examples_in(data)
    is_record = len(columns) > 1 or not all(isinstance(name, str) for name in columns)
    return (
        quoted(flow, site, data) if is_record or is_for_row or takings.is_for_a_row(flow) else data
    )


def quoted(flow: Interpreter, site: Site, data: Data, loop: Loop | None = None) -> Data:
    """`loop` is the one that goes through these rows, if it is still running."""
    fields = {"owner": loop and loop.serial, "is_for_a_row": takings.is_for_a_row(flow, loop)}
    fact = flow.record.fact(Kind.EXAMPLES, site, takings.rows_of(data), **fields)
    marks = data.marks - row_draws(data.marks) - of_kind(data.marks, Kind.MODEL)
    return Data.scalar(marks | {Mark(fact, about=examples_in(data))})


def added(flow: Interpreter, target: cst.CSTNode, left: Value, right: Value) -> Value:
    """What is added to a text. If that goes on from pass to pass of a loop, its rows are quoted."""
    frame = flow.frame
    if not (frame.loops and type(target) is cst.Name and isinstance(right, Table)):
        return right
    if not (
        loops.is_row(right)
        and takings.goes_through(frame.loops[-1], right.data)
        and columns_in(right.data)
    ):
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


def said(flow: Interpreter, message: Value, conversation: Items) -> Value:
    """A message that a loop over rows adds to a conversation quotes its row."""
    data = convert.as_data(message)
    if data is None or data.grain is not Grain.ONE_ROW or data.is_part:
        return message
    around = (loop for frame in flow.frames for loop in frame.loops)
    inner = [
        loop
        for loop in around
        if loop.serial > conversation.serial and takings.goes_through(loop, data)
    ]
    if not inner:
        return message
    loop = inner[-1]
    content = Table(quoted(flow, flow.site(flow.frame.statement), data, loop))
    return Entries({"role": Const("user"), "content": content})
