"""After a file has run: the functions that nothing called, and the data left in variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.domain.trace import Escape, Escaped
from leaklint.interp import classes, convert
from leaklint.interp.frames import Frame
from leaklint.interp.functions import call_function
from leaklint.interp.library import Call
from leaklint.interp.memory import JoinPoint, new_serial
from leaklint.interp.rows import scores
from leaklint.interp.runs import relevance, start_up
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Class, Function, Instance, Scope, Table, Value
from leaklint.syntax.limits import with_room

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def hand_on_variables(flow: Interpreter, scope: Scope) -> None:
    for name, value in list(scope.state.items()):
        if isinstance(value, Table) and name in scope.places:
            how = Escape.LEFT if value.is_read else Escape.UNREAD
            hand_on(flow, scope.places[name], value, how)


def examine(flow: Interpreter, paths: Iterable[Path], is_due: Callable[[Function], bool]) -> None:
    """Run the functions of these files that are due and were not called, on unknown arguments."""
    instances: dict[Class, Instance] = {}
    tried: set[Function] = set()
    verdicts: dict[Value, bool] = {}

    def matters(function: Function) -> bool:
        if (unit := function.owner or function) not in verdicts:
            verdicts[unit] = not flow.short_cut or relevance.of_function(flow, function)
        return verdicts[unit] or start_up.may_be_hook(flow, function)

    flow.budget.start_examining()
    flow.record.trace.examined_from = min(flow.record.trace.examined_from, new_serial())
    for path in list(paths):
        # Examining one function can define others inside it.
        while waiting := [f for f in flow.functions[path].values() if f not in tried]:
            tried.update(waiting)
            for function in waiting:
                if not flow.budget.calls[function.node] and is_due(function) and matters(function):
                    frame = Frame(function.scope, function.site.top, function.site.node)
                    action = partial(_examine_function, flow, function, instances)
                    with_room(function.site.top.depth, partial(flow.attempt, frame, action))
                    flow.run_pending()


def _examine_function(
    flow: Interpreter, function: Function, instances: dict[Class, Instance]
) -> None:
    site, owner = function.site, function.owner
    call = Call(flow, site, "", [], complete=False)
    if owner and not function.decorators & {"staticmethod", "classmethod"}:
        # Methods share one instance, in the order in which they are written.
        if owner not in instances:
            instances[owner] = classes.instantiate(owner, call)
        if classes.is_hidden(flow, instances[owner], function):
            return
        call.args.append(instances[owner])
        classes.finish(flow, instances[owner])
    elif owner and "classmethod" in function.decorators:
        call.args.append(owner)
    if flow.budget.calls[function.node]:
        return
    undo = JoinPoint(flow.memory)
    if function.launcher:
        result = flow.call_method(function.launcher, call.but(name="<launch>"))
    if not flow.budget.calls[function.node]:
        result = call_function(function, call)
    hand_on(flow, site, result, Escape.RETURNED)
    scores.report(flow, function.heading, result)
    if start_up.may_be_hook(flow, function):
        start_up.keep_what_was_loaded(flow, undo)
    elif not owner:  # what it does to the module's variables never happened
        undo.rewind()


def hand_on(flow: Interpreter, site: NodeSite, value: Value, how: Escape) -> None:
    for part in convert.contents(value):
        if isinstance(part, Table) and part.data.is_table and not part.data.is_opaque:
            flow.record.event(Escaped, site, features=part.data, how=how)
