"""The user's functions, each interpreted in the context of its call."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.facts import Kind, of_kind
from leaklint.domain.losses import Cause
from leaklint.interp import branches, convert, decorators, loops
from leaklint.interp.frames import Frame
from leaklint.interp.library import Call
from leaklint.interp.memory import JoinPoint
from leaklint.interp.runs.budget import Verdict
from leaklint.interp.runs.limits import MAX_CALL_DEPTH, MAX_RECURSION
from leaklint.interp.values import (
    NONE,
    Class,
    Container,
    Entries,
    Function,
    Instance,
    Items,
    LibraryObject,
    Module,
    Scope,
    Table,
    Value,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_CODE = (Function, Class, Module)  # A function that deals in these decides what is run.


def define(flow: Interpreter, node: cst.FunctionDef | cst.Lambda) -> Function:
    scope = flow.frame.scope
    defaults = {p.name.value: flow.evaluate(p.default) for p in _named(node.params) if p.default}
    closure = scope.parent if scope.is_class and scope.parent else scope
    function = Function(node, flow.site(node), closure, defaults)
    if isinstance(node, cst.FunctionDef):
        function.decorators = frozenset(map(decorators.name_of, node.decorators))
        flow.functions[function.site.path][node] = function
    return function


def call_function(function: Function, call: Call) -> Value:
    if (inner := function.wrapped) is None:
        return _run(function, call)
    calls = call.flow.budget.calls
    before, result = calls[inner.node], _run(function, call)
    # A wrapper may call its function in a way that cannot be seen, as in another thread.
    return result if calls[inner.node] > before else call_function(inner, call)


def _run(function: Function, call: Call) -> Value:
    flow, node = call.flow, function.node
    is_abroad = function.site.path != flow.frames[0].top.path and not flow.importer.is_importing
    estimator = _fitted_by(function, call)
    if not _is_followed(function, call, is_abroad):
        if estimator:
            _forget_models(flow, estimator)
        return call.passed_through()
    flow.budget.calls[node] += 1

    scope = Scope(function.scope)
    scope.state.update(_bind(function, call))
    frame = Frame(scope, function.site.top, function.site.statement, function)
    frame.subjects = _subjects(function, call)
    frame.has_row = any(map(loops.is_row, call.args))
    frame.receiver, frame.exit = next(iter(call.args), None), JoinPoint(flow.memory)
    before = flow.record.path, flow.record.callers, flow.guards, flow.pinned
    if call.site.node is not node:
        flow.record.callers += (call.site,)
    recorded, steps, refusals = flow.record.size, flow.budget.steps, flow.budget.refusals
    was_abroad, flow.budget.is_abroad = flow.budget.is_abroad, is_abroad
    flow.pinned = function.site if function.site.node is not node else None
    fit_call = flow.record.fit_call
    flow.record.fit_call = fit_call or (scope.serial if estimator else 0)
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
    flow.record.fit_call = fit_call
    flow.budget.charge(_account(function), flow.budget.steps - steps)
    flow.budget.is_abroad = was_abroad
    is_whole = flow.budget.refusals == refusals and not frame.is_partial
    if is_whole:  # Otherwise it is still to be traced by itself.
        flow.record.trace.entered.add((function.site.path, function.name))
    result = convert.join(frame.returned) if frame.returned else convert.unknown()
    result = Items(more=convert.join(frame.yielded)) if frame.yielded else result
    if "contextmanager" in function.decorators and frame.yielded:
        result = convert.join(frame.yielded)
    if flow.record.size > recorded or isinstance(result, _CODE):
        flow.eventful.add(node)
    if flow.record.size > recorded or isinstance(result, Container) or _is_traced(result):
        flow.record.trace.hands.add(function.site.path)
    return result


def _fitted_by(function: Function, call: Call) -> Instance | None:
    """The object, if this is the method by which it learns."""
    holder = call.args[0] if function.owner and call.args else None
    return holder if isinstance(holder, Instance) and call.flow.library.fits(function) else None


def _forget_models(flow: Interpreter, estimator: Instance) -> None:
    """A fit that is not followed has replaced those of the one before."""
    for name, value in list(estimator.state.items()):
        if of_kind(convert.marks_of(value), Kind.MODEL):
            flow.memory.write(estimator, name, convert.unknown())


def _is_followed(function: Function, call: Call, is_abroad: bool) -> bool:
    flow, node = call.flow, function.node
    running = [frame.function.node for frame in flow.frames if frame.function]
    if node in running:  # A call that repeats one which is running passes its rows through.
        outer = [f.subjects for f in flow.frames if f.function and f.function.node is node]
        if len(outer) >= MAX_RECURSION or _subjects(function, call) in outer:
            return False
    verdict = flow.budget.judge(
        _account(function), is_abroad, lambda: node in flow.eventful or is_given_data(call)
    )
    if len(running) >= MAX_CALL_DEPTH:
        detail = f"its calls nest deeper than the limit of {MAX_CALL_DEPTH}"
    elif verdict is Verdict.TOO_COSTLY:
        detail = f"following it into `{function.name}` would take too many steps"
    else:
        return verdict is Verdict.FOLLOW
    flow.budget.refusals += 1
    # One loss for each call in the file that is being traced, however much was refused below it.
    sites = (*flow.record.callers, call.site)
    here = (site for site in reversed(sites) if site.path == flow.frames[0].top.path)
    flow.record.loss(Cause.BOUND, next(here, call.site), detail)
    return False


def _account(function: Function) -> Hashable:
    """One wrapper serves many functions, and each pays for itself."""
    return (function.node, _account(function.wrapped)) if function.wrapped else function.node


def _subjects(function: Function, call: Call) -> list[Value]:
    """What tells a walk down nested settings or steps from a recursion that may not end."""
    return [function, *(value for value in call.args if isinstance(value, Entries | Instance))]


def is_given_data(call: Call) -> bool:
    if any(isinstance(value, _CODE) for value in call.values):
        return True
    return any(map(_is_traced, convert.contents(Items(call.values))))


def _is_traced(value: Value) -> bool:
    if isinstance(value, Table):
        return not value.data.is_opaque and bool(value.data.rows or value.data.marks)
    return isinstance(value, LibraryObject)


def leave(flow: Interpreter, value: Value) -> None:
    frame = flow.frame
    frame.returned.append(branches.guarded(flow, value))
    if frame.exit and (frame.forks or frame.exit.reached):
        frame.exit.arrive()
    frame.live = False


def parameters(function: Function) -> list[str]:
    return [each.name.value for each in _named(function.node.params)]


def _named(parameters: cst.Parameters) -> list[cst.Param]:
    return [*parameters.posonly_params, *parameters.params, *parameters.kwonly_params]


def _bind(function: Function, call: Call) -> dict[str, Value]:
    parameters = function.node.params
    positional = [p.name.value for p in (*parameters.posonly_params, *parameters.params)]
    bound = dict(zip(positional, call.args, strict=False))
    kwargs = dict(call.kwargs)
    for name in (p.name.value for p in _named(parameters)):
        if name not in bound:
            default = function.defaults.get(name)
            # An unknown argument might be None, which an estimator as the default speaks against.
            default = default if call.complete or isinstance(default, LibraryObject) else None
            given = kwargs.pop(name, None) or default
            bound[name] = given or _argument(call.flow, function, name)
    more = None if call.complete else convert.unknown()
    if isinstance(parameters.star_arg, cst.Param):
        bound[parameters.star_arg.name.value] = Items(call.args[len(positional) :], more)
    if parameters.star_kwarg:
        bound[parameters.star_kwarg.name.value] = Entries(kwargs, more)
    for name, value in bound.items():
        call.flow.record.named(name, value, is_parameter=True)
    return bound


def _argument(flow: Interpreter, function: Function, name: str) -> Value:
    detail = f"no call in sight gives `{function.name}` its argument `{name}`"
    return flow.record.lost(Cause.UNKNOWN_NAME, function.heading, detail, name)
