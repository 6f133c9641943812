"""Loops. Those over known items are unrolled; in any other, one element stands for them all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, takewhile
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.conditions import Cut, OneGroup
from leaklint.domain.data import Content, Data, Grain, Shape, Window
from leaklint.domain.landmarks import as_landmarks
from leaklint.domain.roles import Role, role_of
from leaklint.interp import assignment, classes, convert
from leaklint.interp.frames import Loop
from leaklint.interp.library import Call
from leaklint.interp.memory import JoinPoint, new_serial
from leaklint.interp.rows import datasets, entries, selection, siblings, tables
from leaklint.interp.runs.limits import (
    ALWAYS_UNROLLED,
    MAX_PASSES_OF_A_SEARCH,
    MAX_UNROLLED,
    STEPS_OF_AN_UNROLLED_LOOP,
)
from leaklint.interp.values import (
    NONE,
    Const,
    Either,
    Entries,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
    options,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_Pass = tuple[Callable[[], None], bool]  # the body, and whether it stands for many passes


def elements(flow: Interpreter, iterable: Value) -> Items:
    """What iterating over the value gives."""
    match iterable:
        case Items():
            return iterable
        case Entries():
            return iterable.keys
        case Either():
            present = (option for option in iterable.options if option != NONE)
            return _of_either([elements(flow, option) for option in present])
        case LibraryObject():
            site = flow.site(flow.frame.statement)
            found = iterable.method(Call(flow, site, "__iter__", [iterable]))
            return elements(flow, convert.unknown() if found is iterable else found)
        case Instance() if (given := classes.iterated(flow, iterable)) is not None:
            return datasets.as_claimed(flow, elements(flow, given), iterable)
        case Instance() if iterable.cls.all_fields:  # a named tuple
            return Items(iterable.state.get(name) or NONE for name in iterable.cls.all_fields)
        case Instance() if datasets.has_examples(iterable):
            return _entries_of(datasets.rows_of(flow, iterable))
        case Table() | Instance():
            data = convert.as_rows(iterable)
            return siblings.stepped_through(flow, data) or _each_entry(flow, data)
        case Const():
            return Items(more=Table(Data.scalar(iterable.marks)))
    return _entries_of(convert.unknown().data)


def _of_either(alternatives: list[Items]) -> Items:
    """Dicts with the same keys are gone through key by key, so that their sides stay apart."""
    keys = {tuple(map(_key_of, each.items)) for each in alternatives}
    is_alike = len(keys) == 1 and all(isinstance(key, str) for key in next(iter(keys)))
    if is_alike and not any(each.more for each in alternatives):
        return Items(map(convert.join, zip(*(each.items for each in alternatives), strict=True)))
    members = [member for each in alternatives for member in each.members]
    return Items(more=convert.join(members) if members else None)


def _key_of(element: Value) -> object:
    key = element.items[0] if isinstance(element, Items) and element.items else element
    return key.value if isinstance(key, Const) else None


def _each_entry(flow: Interpreter, data: Data) -> Items:
    found = _entries_of(data)
    if not isinstance(found.more, Table):
        return found
    return Items(more=Table(entries.entry(flow, flow.frame.statement, data, found.more.data, None)))


def _entries_of(data: Data) -> Items:
    if data.window is Window.GROUP:
        group = tables.subset(_without_marks_of_keys(data), OneGroup()).but(window=Window.ALL)
        return Items(more=Items([Table(Data.scalar()), Table(group)]))
    if data.shape is Shape.ACROSS:
        return Items(more=Table(data.but(shape=Shape.SERIES)))
    if data.shape is Shape.FRAME and data.is_table:
        data = selection.names_of(data)
    if data.content is Content.NAMES:
        if names := convert.names_in(Table(data)):
            return Items(Const(name, data.columns[name].marks) for name in names)
        return Items(more=Table(data.vague().but(shape=Shape.SERIES)))
    if data.grain is Grain.SUMMARY and not data.rows:  # such as a grid between two extremes
        data = as_landmarks(data)
    return Items(more=Table(tables.one_row(data).but(is_part=data.grain is Grain.ONE_ROW)))


def _without_marks_of_keys(data: Data) -> Data:
    """What made the groups has changed no other column."""
    if not data.of_keys:
        return data
    plain = data.without(data.of_keys)
    keys = {name: column for name, column in data.columns.items() if name in data.keys}
    return plain.but(columns={**plain.columns, **keys})


def run_for(
    flow: Interpreter,
    target: cst.BaseExpression,
    iterable: Value,
    body: Callable[[], None],
    repeats: bool = True,
) -> None:
    def assigning(element: Value) -> None:
        if _names_two_sides(target):
            flow.record.trace.fold_loops.add(flow.record.loops[-1])
        assignment.assign(flow, target, element)
        body()

    run_over(flow, iterable, assigning, repeats)


def _names_two_sides(target: cst.BaseExpression) -> bool:
    if not isinstance(target, cst.Tuple):
        return False
    parts = [element.value for element in target.elements]
    roles = {role_of(part.value) for part in parts if isinstance(part, cst.Name)} - {None}
    return {Role.TRAINING} < roles or any(map(_names_two_sides, parts))


def run_over(
    flow: Interpreter, iterable: Value, body: Callable[[Value], None], repeats: bool = False
) -> None:
    def one_pass(element: Value) -> None:
        flow.frame.loops[-1].element, flow.frame.loops[-1].iterable = element, iterable
        if type(element) is Items and any(map(_is_fold, convert.contents(element))):
            flow.record.trace.fold_loops.add(flow.record.loops[-1])
        for part in element.items if type(element) is Items else (element,):
            if type(part) is Table:
                flow.record.trace.loop_of[part.data.term] = flow.record.loops[-1]
        body(element)

    found = elements(flow, iterable)
    known, more = list(found.items), list(options(found.more))
    is_spelled = "spelled" in found.state and flow.passes == 1  # Joined, they would all pass.
    if (len(known) + len(more)) * flow.passes > MAX_UNROLLED and not is_spelled:
        known, more = [], [convert.join(found.members)]
    if not known and not more:  # empty as far as is known, yet someone loops over it
        more = [convert.unknown()]
    round_ = [(partial(one_pass, element), True) for element in more]
    over_rows = any(map(is_row, convert.contents(Items(more)))) or any(map(_is_record, more))
    counts = all(_is_count(member) for member in more[:1])
    passes = ((partial(one_pass, each), is_many) for each, is_many in _unrolled(flow, known))
    searches = counts or not over_rows
    _run(flow, chain(passes, round_), len(known) + len(more), round_, over_rows, repeats, searches)


def _unrolled(flow: Interpreter, known: list[Value]) -> Iterator[tuple[Value, bool]]:
    """Each item, until the passes have cost too much. Then one stands for the literals left."""
    start = flow.budget.steps
    for index, item in enumerate(known):
        rest = known[index:] if flow.budget.steps - start > STEPS_OF_AN_UNROLLED_LOOP else []
        if len(rest) > ALWAYS_UNROLLED and all(type(value) is Const for value in rest):
            yield convert.join(rest), True
            return
        yield item, False


def _is_count(value: Value) -> bool:
    return isinstance(value, Table) and value.data.content is Content.POSITIONS


def _is_fold(value: Value) -> bool:
    if not isinstance(value, Table) or value.data.grain is not Grain.ROWS:
        return False
    cuts = (condition.cut for condition in value.data.rows.conditions[-1:])
    return _is_count(value) and any(isinstance(cut, Cut) and cut.folds for cut in cuts)


def _is_record(value: Value) -> bool:
    """A list or dict that was filled with the parts of one row."""
    data = convert.as_data(value) if isinstance(value, Items | Entries) and value.more else None
    return data is not None and data.grain is Grain.ONE_ROW


def is_row(value: Value) -> bool:
    return isinstance(value, Table) and value.data.grain is Grain.ONE_ROW and not value.data.is_part


def run_while(flow: Interpreter, body: Callable[[], None]) -> None:
    _run(flow, [(body, True)], 1, [(body, True)], over_rows=True, repeats=True, searches=True)


def jump(flow: Interpreter, target: Callable[[Loop], JoinPoint]) -> None:
    frame = flow.frame
    if frame.loops:
        target(frame.loops[-1]).arrive()
        frame.live = False


def _run(
    flow: Interpreter,
    passes: Iterable[_Pass],
    count: int,
    again: Sequence[_Pass],
    over_rows: bool,
    repeats: bool,
    searches: bool,
) -> None:
    """An outermost loop runs `again`, so that what the first round learned can reach the second.
    So does one that `searches` epochs or settings, where one score meets the one before."""
    recorded, repeats = flow.record.size, repeats and flow.passes == 1
    searches &= flow.passes <= MAX_PASSES_OF_A_SEARCH
    frame, outer_passes = flow.frame, flow.passes
    path, guards = flow.record.path, flow.guards
    serial, after = new_serial(), JoinPoint(flow.memory)
    flow.passes *= count + len(again) * repeats
    flow.record.loops += (serial,)
    frame.forks += 1

    def is_due(_: _Pass) -> bool:
        has_scored = searches and flow.record.last_score > serial
        return has_scored or (repeats and flow.record.size > recorded)

    for body, summarised in chain(passes, takewhile(is_due, again)):
        loop = Loop(serial, summarised, over_rows, len(path), after, JoinPoint(flow.memory))
        frame.loops.append(loop)
        body()
        frame.loops.pop()
        _meet(flow, loop.next_pass)
        flow.record.path, flow.guards = path, guards
        if not frame.live:
            break
    _meet(flow, after)
    frame.forks -= 1
    flow.passes, flow.record.loops = outer_passes, flow.record.loops[:-1]


def _meet(flow: Interpreter, join_point: JoinPoint) -> None:
    if join_point.reached:
        if flow.frame.live:
            join_point.arrive()
        join_point.close()
        flow.frame.live = True
