"""The user's functions, each interpreted in the context of its call."""

from __future__ import annotations

from typing import TYPE_CHECKING

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.interp import branches, convert
from leaklint.interp.frames import Frame
from leaklint.interp.library import Call
from leaklint.interp.limits import MAX_IDLE_CALLS
from leaklint.interp.memory import JoinPoint
from leaklint.interp.values import (
    NONE,
    Entries,
    Function,
    Items,
    LibraryObject,
    Scope,
    Table,
    Value,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def define(flow: Interpreter, node: cst.FunctionDef | cst.Lambda) -> Function:
    """Decorators are taken to leave the data flow as it is."""
    scope = flow.frame.scope
    defaults = {p.name.value: flow.evaluate(p.default) for p in _named(node.params) if p.default}
    closure = scope.parent if scope.is_class and scope.parent else scope
    function = Function(node, flow.site(node), closure, defaults)
    if isinstance(node, cst.FunctionDef):
        names = (get_full_name_for_node(d.decorator) or "" for d in node.decorators)
        function.decorators = frozenset(name.rpartition(".")[2] for name in names)
        flow.functions[node] = function
    return function


def call_function(function: Function, call: Call) -> Value:
    flow, node = call.flow, function.node
    is_recursive = any(frame.function and frame.function.node is node for frame in flow.frames)
    if is_recursive or (len(flow.frames) > 2 and _has_nothing_to_add(node, call)):
        return call.passed_through()
    flow.calls[node] += 1

    scope = Scope(function.scope)
    scope.state.update(_bind(function, call))
    frame = Frame(scope, function.site.top, function.site.statement, function)
    frame.receiver, frame.exit = next(iter(call.args), None), JoinPoint(flow.memory)
    before = flow.record.path, flow.record.callers, flow.guards, flow.pinned
    if call.site.node is not node:
        flow.record.callers += (call.site,)
    recorded = flow.record.size
    flow.pinned = function.site if function.site.node is not node else None
    with flow.entering(frame):
        if isinstance(node, cst.Lambda):
            leave(flow, flow.evaluate(node.body))
        else:
            flow.run(node.body.body)
            if frame.live:
                leave(flow, NONE)
    if frame.exit.reached:
        frame.exit.close()
    flow.record.path, flow.record.callers, flow.guards, flow.pinned = before
    if flow.record.size > recorded:
        flow.eventful.add(node)
    if frame.yielded:
        return Items(more=convert.join(frame.yielded))
    return convert.join(frame.returned) if frame.returned else convert.unknown()


def _has_nothing_to_add(node: cst.CSTNode, call: Call) -> bool:
    """Call trees grow exponentially, so a function that was followed often enough is not again."""
    flow = call.flow
    if flow.calls[node] < MAX_IDLE_CALLS:
        return False
    is_blind = flow.examining and not any(map(_is_traced, convert.contents(Items(call.values))))
    return is_blind or node not in flow.eventful


def _is_traced(value: Value) -> bool:
    return isinstance(value, LibraryObject) or (
        isinstance(value, Table) and not value.data.is_opaque
    )


def leave(flow: Interpreter, value: Value) -> None:
    frame = flow.frame
    frame.returned.append(branches.guarded(flow, value))
    if frame.exit and (frame.forks or frame.exit.reached):
        frame.exit.arrive()
    frame.live = False


def _named(parameters: cst.Parameters) -> list[cst.Param]:
    return [*parameters.posonly_params, *parameters.params, *parameters.kwonly_params]


def _bind(function: Function, call: Call) -> dict[str, Value]:
    parameters = function.node.params
    positional = [p.name.value for p in (*parameters.posonly_params, *parameters.params)]
    bound = dict(zip(positional, call.args, strict=False))
    kwargs = dict(call.kwargs)
    for name in (p.name.value for p in _named(parameters)):
        if name not in bound:
            default = function.defaults.get(name) if call.complete else None
            bound[name] = (
                kwargs.pop(name) if name in kwargs else default or _argument(call.flow, name)
            )
    more = None if call.complete else convert.unknown()
    if isinstance(parameters.star_arg, cst.Param):
        bound[parameters.star_arg.name.value] = Items(call.args[len(positional) :], more)
    if parameters.star_kwarg:
        bound[parameters.star_kwarg.name.value] = Entries(kwargs, more)
    for name, value in bound.items():
        call.flow.record.named(name, value)
    return bound


def _argument(flow: Interpreter, name: str) -> Value:
    value = convert.unknown(name)
    flow.record.trace.sources += value.data.rows.sources
    return value
