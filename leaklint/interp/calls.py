"""Calls and attributes: each goes to the user's code, to a library's effect, or through."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.conditions import Condition
from leaklint.domain.data import Data
from leaklint.domain.rows import Certainty
from leaklint.interp import attributes, classes, containers, convert, decorators, functions, loops
from leaklint.interp.library import Call
from leaklint.interp.rows import indexing
from leaklint.interp.values import (
    Bound,
    Class,
    Const,
    Deferred,
    Either,
    Entries,
    External,
    Function,
    Instance,
    Items,
    LibraryObject,
    Module,
    Partial,
    Super,
    Table,
    Value,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_CALLABLES = (Function, Class, External, Partial)


def evaluate_call(flow: Interpreter, node: cst.Call) -> Value:
    flow.step()
    func = node.func
    target = flow.evaluate(func.value if type(func) is cst.Attribute else func)
    call = Call(flow, flow.site(node), "", [], {}, {})
    for argument in node.args:
        _add_argument(call, argument)
    if type(func) is not cst.Attribute:
        call.name = func.value if type(func) is cst.Name else ""
        call.nodes[id(target)] = func
    else:
        call.name = func.attr.value
        call.nodes[id(target)] = func.value
    if call.name in flow.library.fitting:
        flow.record.trace.fit_calls.add(call.site)
    return call_method(target, call) if type(func) is cst.Attribute else call_value(target, call)


def _add_argument(call: Call, argument: cst.Arg) -> None:
    value = call.flow.evaluate(argument.value)
    call.nodes[id(value)] = argument.value
    if argument.keyword:
        call.kwargs[argument.keyword.value] = value
    elif not argument.star:
        call.args.append(value)
    elif argument.star == "*":
        found = loops.elements(call.flow, value)
        call.args += found.members
        call.complete &= found.more is None
    else:
        given = classes.contained(value)
        if isinstance(given, Entries):
            call.kwargs.update({str(key): entry for key, entry in given.entries.items()})
        if rest := given.more if isinstance(given, Entries) else given:
            call.kwargs["**"] = rest
            call.complete = False


def call_value(function: Value, call: Call) -> Value:
    flow = call.flow
    match function:
        case Function():
            return _declared(function, call) or functions.call_function(function, call)
        case Class():
            return _declared(function, call) or classes.construct(function, call)
        case External():
            effect = flow.library.function(function.name) or flow.library.unknown
            return _perform(effect, call.but(name=function.name.rpartition(".")[2]))
        case Bound():
            return call_method(function.receiver, call.but(name=function.name))
        case Partial():
            args = [*function.args, *call.args, *function.after]
            kwargs = {**function.kwargs, **call.kwargs}
            return call_value(function.function, call.but(args=args, kwargs=kwargs))
        case Either():
            return flow.for_each(function.options, lambda option: call_value(option, call))
        case Instance() | LibraryObject():
            return call_method(function, call.but(name="__call__"))
        case Table() if (
            "model" in function.state or function.data.rows.certainty is Certainty.LOADED
        ):
            return call_method(function, call.but(name="__call__"))
    return call.passed_through()


def _declared(definition: Function | Class, call: Call) -> Value | None:
    """What the settings say of one of the user's own names goes before what its code does."""
    if isinstance(definition, Class):
        name, scope = definition.name, definition.scope
    elif isinstance(definition.node, cst.FunctionDef):
        name, scope = definition.node.name.value, definition.scope
    else:
        return None
    effect = call.flow.library.declared(str(convert.literal(scope.globals.state["__file__"])), name)
    return effect(call) if effect else None


def call_method(receiver: Value, call: Call) -> Value:
    flow = call.flow
    match receiver:
        case Either():
            distinct = _unknown_as_one(receiver, call)
            return flow.for_each(distinct, lambda option: _on(option, receiver, call))
        case Instance() | Super():
            return classes.call_method(receiver, call)
        case External() | Module() | Class():
            return call_value(attribute(receiver, call), call)
        case LibraryObject():
            return receiver.method(call.but(args=[receiver, *call.args]))
        case Function() if call.name == "__call__":
            return call_value(receiver, call)
        case Entries() if isinstance(entry := receiver.entries.get(call.name), _CALLABLES):
            return call_value(entry, call)
        case Deferred() if not flow.library.method(receiver, call.name):
            return Deferred(lambda data: call_method(receiver.on(data), resolved(call, data)))
    full = call.but(args=[receiver, *call.args])
    if effect := flow.library.method(receiver, call.name):
        result = effect(full)
        attributes.write_back(flow, receiver)
        return result
    return full.passed_through()


def _unknown_as_one(receiver: Either, call: Call) -> list[Value]:
    """A method that no table knows does the same for each of a library's many objects."""
    library = call.flow.library
    foreign = (option for option in receiver.options if isinstance(option, External))
    unknown = [each for each in foreign if not library.function(f"{each.name}.{call.name}")]
    return [option for option in receiver.options if option not in unknown[1:]]


def _on(option: Value, receiver: Value, call: Call) -> Value:
    if node := call.nodes.get(id(receiver)):
        call.nodes[id(option)] = node
    if call.name == "append" and isinstance(option, Items):  # Each row goes to one of the lists.
        call.flow.record.path += (Condition.one_of(call.site.node, option.serial),)
    return call_method(option, call)


def _perform(effect: Callable[[Call], Value], call: Call) -> Value:
    if Deferred in map(type, call.values):
        return Deferred(lambda data: _resolve(effect(resolved(call, data)), data))
    return effect(call)


def resolved(call: Call, data: Data) -> Call:
    """The call with its column expressions evaluated on `data`."""
    if {Deferred, Items}.isdisjoint(map(type, call.values)):
        return call
    kwargs = {name: _resolve(value, data) for name, value in call.kwargs.items()}
    return call.but(args=[_resolve(value, data) for value in call.args], kwargs=kwargs)


def _resolve(value: Value, data: Data) -> Value:
    if isinstance(value, Items) and Deferred in map(type, value.members):
        items = [_resolve(item, data) for item in value.items]
        return Items(items, value.more and _resolve(value.more, data))
    return value.on(data) if isinstance(value, Deferred) else value


def attribute(holder: Value, call: Call) -> Value:
    flow, name = call.flow, call.name
    match holder:
        case External() | Function() if name in ("__name__", "__qualname__"):
            written = decorators.written(holder) if isinstance(holder, Function) else holder
            return Const(written.name.rpartition(".")[2])
        case Module() if name == "__dict__":
            return attributes.view(holder.scope)
        case Entries() if name in holder.entries or not flow.library.is_method(holder, name):
            return (
                containers.lookup(holder, Const(name))
                if name in holder.entries
                else convert.unknown(name)
            )
        case External() | Module():
            return flow.importer.member(holder, name)
        case Instance() | Super() | Class():
            return classes.attribute(holder, call)
        case Either():
            return flow.for_each(holder.options, lambda option: attribute(option, call))
        case LibraryObject():
            return holder.attribute(call.having(holder))
        case Deferred():
            return Deferred(lambda data: attribute(holder.on(data), call))
        case Table():
            if effect := flow.library.attribute(name):
                return effect(call.having(holder))
            return indexing.read(flow, call.site, holder, Const(name))
    if effect := flow.library.method(holder, f".{name}"):
        return effect(call.having(holder))
    return Bound(holder, name)
