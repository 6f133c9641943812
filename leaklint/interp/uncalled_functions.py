"""After a file has run: the functions that nothing called, and the data left in variables."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from leaklint.domain.trace import Escape, Escaped
from leaklint.interp import classes, convert
from leaklint.interp.frames import Frame
from leaklint.interp.functions import call_function
from leaklint.interp.library import Call
from leaklint.interp.memory import JoinPoint
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Class, Function, Instance, Scope, Table, Value
from leaklint.syntax.document import Document

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def examine(flow: Interpreter, document: Document, scope: Scope) -> None:
    for name, value in list(scope.state.items()):
        if isinstance(value, Table) and name in scope.places:
            how = Escape.LEFT if value.is_read else Escape.UNREAD
            _hand_on(flow, scope.places[name], value, how)
    flow.examining = True
    instances: dict[Class, Instance] = {}
    tried: set[Function] = set()
    # Examining one function can define others inside it.
    while waiting := [
        function
        for node, function in flow.functions.items()
        if function.site.path == document.path and not flow.calls[node] and function not in tried
    ]:
        for function in waiting:
            tried.add(function)
            if not flow.calls[function.node]:
                frame = Frame(function.scope, function.site.top, function.site.node)
                flow.attempt(frame, partial(_examine_function, flow, function, instances))


def _examine_function(
    flow: Interpreter, function: Function, instances: dict[Class, Instance]
) -> None:
    site, owner = function.site, function.owner
    call = Call(flow, site, "", [], complete=False)
    if owner and not function.decorators & {"staticmethod", "classmethod"}:
        # Methods share one instance, in the order in which they are written.
        if owner not in instances:
            instances[owner] = classes.construct(owner, call)
        call.args.append(instances[owner])
    elif owner and "classmethod" in function.decorators:
        call.args.append(owner)
    if flow.calls[function.node]:
        return
    undo = JoinPoint(flow.memory)
    _hand_on(flow, site, call_function(function, call), Escape.RETURNED)
    if not owner:  # what it does to the module's variables never happened
        undo.rewind()


def _hand_on(flow: Interpreter, site: NodeSite, value: Value, how: Escape) -> None:
    for part in convert.contents(value):
        if isinstance(part, Table) and part.data.is_table and not part.data.is_opaque:
            flow.record.event(Escaped, site, features=part.data, how=how)
