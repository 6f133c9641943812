"""Loops. Those over known items are unrolled; in any other, one element stands for them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.data import Content, Data, Grain, Shape, Window
from leaklint.flow import assignment, convert, tables
from leaklint.flow.frames import Loop
from leaklint.flow.library import Call
from leaklint.flow.limits import MAX_UNROLLED
from leaklint.flow.memory import Junction, new_serial
from leaklint.flow.values import (
    NONE,
    Const,
    Either,
    Entries,
    Foreign,
    Instance,
    Items,
    Table,
    Value,
    options,
)

if TYPE_CHECKING:
    from leaklint.flow.interpreter import Interpreter


def elements(flow: Interpreter, iterable: Value) -> Items:
    """What iterating over the value gives."""
    match iterable:
        case Items():
            return iterable
        case Entries():
            return iterable.keys
        case Either():
            members = [m for option in iterable.options for m in elements(flow, option).members]
            return Items(more=convert.join(members) if members else None)
        case Foreign():
            site = flow.site(flow.frame.statement)
            found = iterable.method(Call(flow, site, "__iter__", [iterable]))
            return elements(flow, found)
        case Instance() if iterable.cls.all_fields:  # a named tuple
            return Items(iterable.state.get(name) or NONE for name in iterable.cls.all_fields)
        case Table() | Instance():
            return _entries_of(convert.as_rows(iterable))
        case Const():
            return Items(more=Table(Data.scalar(iterable.marks)))
    return _entries_of(convert.unknown().data)


def _entries_of(data: Data) -> Items:
    if data.window is Window.GROUP:
        group = tables.subset(data).but(window=Window.ALL)
        return Items(more=Items([Table(Data.scalar()), Table(group)]))
    if data.shape is Shape.FRAME and data.is_table:
        data = tables.names_of(data)
    if data.content is Content.NAMES:
        if names := convert.names_in(Table(data)):
            return Items(Const(name, data.columns[name].marks) for name in names)
        return Items(more=Table(data.vague().but(shape=Shape.SERIES)))
    return Items(more=Table(tables.one_row(data).but(is_part=data.grain is Grain.ONE_ROW)))


def run_for(
    flow: Interpreter,
    target: cst.BaseExpression,
    iterable: Value,
    body: Callable[[], None],
    rounds: int | None = None,
) -> None:
    def one_pass(element: Value) -> None:
        assignment.assign(flow, target, element)
        body()

    found = elements(flow, iterable)
    known, more = list(found.items), list(options(found.more))
    if (len(known) + len(more)) * flow.passes > MAX_UNROLLED:
        known, more = [], [convert.join(found.members)]
    if not known and not more:  # empty as far as is known, yet someone loops over it
        more = [convert.unknown()]
    passes = [(partial(one_pass, element), False) for element in known]
    passes += [(partial(one_pass, element), True) for element in more * (rounds or _rounds(flow))]
    _run(flow, passes, any(map(_is_row, convert.contents(Items(more)))))


def _is_row(value: Value) -> bool:
    return isinstance(value, Table) and value.data.grain is Grain.ONE_ROW and not value.data.is_part


def run_while(flow: Interpreter, body: Callable[[], None]) -> None:
    _run(flow, [(body, True)] * _rounds(flow), over_rows=True)


def jump(flow: Interpreter, target: Callable[[Loop], Junction]) -> None:
    frame = flow.frame
    if frame.loops:
        target(frame.loops[-1]).arrive()
        frame.live = False


def _rounds(flow: Interpreter) -> int:
    """An outermost loop runs twice, so that the first pass can reach the second."""
    return 1 if flow.passes > 1 else 2


def _run(
    flow: Interpreter, passes: Sequence[tuple[Callable[[], None], bool]], over_rows: bool
) -> None:
    frame, outer_passes = flow.frame, flow.passes
    path, guards = flow.record.path, flow.guards
    serial, after = new_serial(), Junction(flow.memory)
    flow.passes *= len(passes)
    frame.forks += 1
    for body, summarised in passes:
        loop = Loop(serial, summarised, over_rows, after, Junction(flow.memory))
        frame.loops.append(loop)
        body()
        frame.loops.pop()
        _meet(flow, loop.next_pass)
        flow.record.path, flow.guards = path, guards
        if not frame.live:
            break
    _meet(flow, after)
    frame.forks -= 1
    flow.passes = outer_passes


def _meet(flow: Interpreter, junction: Junction) -> None:
    if junction.reached:
        if flow.frame.live:
            junction.arrive()
        junction.close()
        flow.frame.live = True
