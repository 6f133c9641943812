"""The user's classes: definition, construction, and the lookup of attributes."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.facts import NO_MARKS
from leaklint.domain.losses import Cause
from leaklint.interp import attributes, convert, decorators, functions
from leaklint.interp.frames import Frame
from leaklint.interp.functions import call_function
from leaklint.interp.library import Builtin, Call, Effect
from leaklint.interp.rows import datasets, indexing, storing
from leaklint.interp.runs import relevance
from leaklint.interp.values import (
    NONE,
    Bound,
    Class,
    Const,
    Entries,
    External,
    Function,
    Instance,
    Items,
    LibraryObject,
    Partial,
    Scope,
    Super,
    Table,
    Value,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_WORDS = (cst.Name, cst.SimpleString)
_SETTINGS = re.compile(
    r"(?:Conf(?:ig\w*)?|Cfg|Settings|Arg(?:ument)?s|Options|[Pp]aram(?:eter)?s)$"
)


def define(flow: Interpreter, node: cst.ClassDef) -> Class:
    bases = tuple(flow.evaluate(base.value) for base in node.bases)
    scope = Scope(flow.frame.scope, is_class=True)
    with flow.entering(Frame(scope, flow.frame.top, node)):
        flow.run(node.body.body)
    annotated = {
        small.target.value: small.annotation.annotation
        for line in node.body.body
        if isinstance(line, cst.SimpleStatementLine)
        for small in line.body
        if isinstance(small, cst.AnnAssign) and isinstance(small.target, cst.Name)
    }
    cls = Class(node.name.value, bases, scope, tuple(annotated))
    for member in scope.state.values():
        for function in decorators.layers(member) if isinstance(member, Function) else ():
            function.owner = function.owner or cls
    kinds = {name: kind for name, hint in annotated.items() if (kind := hinted(scope, hint))}
    scope.state["__annotations__"] = Entries(kinds) if kinds else None
    _announce(cls, node, Call(flow, flow.site(node.name), "", [cls]))
    return cls


def hinted(scope: Scope, annotation: cst.BaseExpression) -> Class | None:
    """The user's class that an annotation names."""
    name = annotation.value.strip("'\"") if isinstance(annotation, _WORDS) else ""
    found = next((each.state[name] for each in scope.chain() if each.state.get(name)), None)
    return found if isinstance(found, Class) else None


def _announce(cls: Class, node: cst.ClassDef, call: Call) -> None:
    """A base or a metaclass may keep a registry of the classes that are made."""
    flow = call.flow
    keywords = {k.keyword.value: flow.evaluate(k.value) for k in node.keywords if k.keyword}
    if isinstance(given := keywords.pop("metaclass", None), Class):
        cls.scope.state["<metaclass>"] = given
    for base in cls.bases:
        if isinstance(base, Class):
            base.scope.state.setdefault("<subclasses>", Items()).state["items"] += (cls,)
    if isinstance(hook := member(cls, "__init_subclass__", cls), Function):
        call_function(hook, call.but(kwargs=keywords))
    if isinstance(meta := member(cls, "<metaclass>"), Class):
        parts = Const(cls.name), Items(cls.bases), attributes.view(cls.scope)
        # Within `__new__`, the class stands in for its metaclass, and is what `super()` makes.
        for hook in (member(meta, "__new__"), member(meta, "__init__")):
            if isinstance(hook, Function):
                call_function(hook, call.having(cls, *parts))


def construct(cls: Class, call: Call) -> Value:
    effect = _inherited(call.flow, cls, "__new__")
    return effect(call.but(args=[cls, *call.args])) if effect else instantiate(cls, call)


def instantiate(cls: Class, call: Call) -> Instance:
    instance = Instance(cls)
    initializer = member(cls, "__init__")
    for base in external_bases(cls):
        if effect := call.flow.library.function(base):
            own = call.but(name=base.rpartition(".")[2])
            # What its own constructor hands on to that of the base is not followed.
            built = effect(replace(own.having(), complete=False) if initializer else own)
            instance.base = built if isinstance(built, LibraryObject | Entries) else instance.base
    if isinstance(instance.base, LibraryObject):
        instance.base.extended_by(cls)
    datasets.hear(instance, call)
    if isinstance(initializer, Function):
        start = partial(call_function, initializer, call.but(args=[instance, *call.args]))
        if not functions.is_given_data(call) and is_hidden(call.flow, instance, initializer):
            instance.unfinished = start
        else:
            start()
    elif not isinstance(instance.base, Entries):
        fill_fields(instance, call)
        if member(cls, "__post_init__"):
            call.invoke_method(instance, "__post_init__")
    return instance


def is_hidden(flow: Interpreter, instance: Instance, method: Function) -> bool:
    """Whether the library's object stands in for this method, as a network does for its layers."""
    is_covered = isinstance(instance.base, LibraryObject) and instance.base.hides(method)
    return is_covered and not relevance.of_method(flow, method)


def finish(flow: Interpreter, instance: Instance) -> None:
    """Run a constructor that was put off until something would depend on it."""
    if start := instance.unfinished:
        instance.unfinished, changes = None, len(flow.memory.log)
        set_since = {name: value for name, value in instance.state.items() if value}
        guards, flow.guards = flow.guards, NO_MARKS
        start()
        instance.state.update(set_since)
        flow.guards = guards
        flow.memory.keep(changes)


def fill_fields(instance: Instance, call: Call) -> None:
    """As a dataclass does. In a class of settings, each default is a setting."""
    flow, cls = call.flow, instance.cls
    given = dict(zip(cls.all_fields, call.args, strict=False), **call.kwargs)
    is_settings = any(map(_SETTINGS.search, (cls.name, *external_bases(cls))))
    hints = (each.scope.state.get("__annotations__") for each in reversed(cls.lineage))
    kinds = {name: kind for hint in hints if hint for name, kind in hint.entries.items()}
    for name in cls.all_fields:
        value, default = given.get(name), member(cls, name)
        if isinstance(value, Entries) and name in kinds and kinds[name].all_fields:
            nested = {str(key): entry for key, entry in value.entries.items()}
            given[name] = construct(kinds[name], call.but(args=[], kwargs=nested))
        elif is_settings and value is None and isinstance(default, Const | None):
            default = default if call.complete else None
            given[name] = flow.settings.value(flow, f"{cls.name}.{name}", default, call.site)
    instance.state.update(given)


def external_bases(cls: Class) -> list[str]:
    return [base.name for each in cls.lineage for base in each.bases if isinstance(base, External)]


def _inherited(flow: Interpreter, cls: Class, name: str) -> Effect | None:
    found = (flow.library.inherited(base, name) for base in external_bases(cls))
    return next(filter(None, found), None)


def contained(value: Value) -> Value:
    """The dict that an object of a subclass of `dict` is."""
    return value.base if isinstance(value, Instance) and isinstance(value.base, Entries) else value


def iterated(flow: Interpreter, instance: Instance) -> Value | None:
    """What the object's own way of iterating gives, if it has one."""
    if not member(instance.cls, "__iter__"):
        return instance.base if isinstance(instance.base, Entries | Table) else None
    call = Call(flow, flow.site(flow.frame.statement), "__iter__", [])
    found = call_method(instance, call)
    if found is instance and member(instance.cls, "__next__"):
        return Items(more=call.invoke_method(instance, "__next__"))
    return found if isinstance(found, Items | LibraryObject | Table) else None


def entered(flow: Interpreter, manager: Value) -> Value:
    """What `with` gives."""
    if isinstance(manager, Instance) and member(manager.cls, "__enter__"):
        return call_method(manager, Call(flow, flow.site(flow.frame.statement), "__enter__", []))
    return manager


def member(cls: Class, name: str, after: Class | None = None) -> Value | None:
    lineage = cls.lineage
    start = lineage.index(after) + 1 if after in lineage else 0
    found = (ancestor.scope.state.get(name) for ancestor in lineage[start:])
    return next(filter(None, found), None)


def attribute(holder: Instance | Super | Class, call: Call) -> Value:
    flow, name = call.flow, call.name
    if isinstance(holder, Instance):
        finish(flow, holder)
    if isinstance(holder, Instance) and (own := holder.state.get(name)):
        assert isinstance(own, Value)
        return own
    instance, cls, after = _parts(holder)
    if special := _special(instance, cls, name):
        return special
    found = member(cls, name, after)
    if isinstance(found, Function) and instance:
        if found.decorators & {"property", "cached_property"}:
            return call_function(found, call.having(instance))
        return Bound(holder, name)
    if isinstance(found, Function) and "classmethod" in found.decorators:
        return Partial(found, [cls])
    if not found and (effect := _inherited(flow, cls, name)):
        return Partial(Builtin(effect), [instance or cls])
    if found or instance is None:
        return found or convert.unknown(name)
    if name in flow.library.protocol:
        return Bound(holder, name)
    if isinstance(instance.base, Entries) and name in instance.base.entries:
        return instance.base.entries[name]
    if isinstance(fallback := member(cls, "__getattr__"), Function):
        return call_function(fallback, call.having(instance, Const(name)))
    if isinstance(instance.base, LibraryObject):
        return instance.base.attribute(call.having(instance.base))
    detail = f"nothing in sight sets the attribute `{name}`"
    value = instance.state[name] = flow.record.lost(Cause.UNKNOWN_NAME, call.site, detail, name)
    return value


def _special(instance: Instance | None, cls: Class, name: str) -> Value | None:
    match name:
        case "__dict__":
            return attributes.view(instance or cls.scope)
        case "__class__":
            return cls
        case "__name__" | "__qualname__" if instance is None:
            return Const(cls.name)
        case "__subclasses__":
            return Builtin(lambda call: cls.scope.state.get("<subclasses>") or Items())
    return None


def call_method(holder: Instance | Super, call: Call) -> Value:
    instance = holder if isinstance(holder, Instance) else holder.instance
    run = partial(_dispatch, holder, instance, call)
    return call.flow.library.own_method(instance, call, run) if holder is instance else run()


class _Forwarded(set[tuple[Instance, str]]):
    """The methods that a call is passing through, on its way to what stands in for them."""


def _forward(instance: Instance, target: Value, call: Call) -> Value:
    """What stands in for a method may lead back to it, with no function between."""
    passing, method = call.flow.process.kept(_Forwarded), (instance, call.name)
    if method in passing and not isinstance(target, Function):
        return call.passed_through()
    passing.add(method)
    try:
        return call.flow.call(target, call)
    finally:
        passing.discard(method)


def _dispatch(holder: Instance | Super, instance: Instance, call: Call) -> Value:
    flow, name = call.flow, call.name
    if holder is instance and (own := instance.state.get(name)):
        return _forward(instance, own, call)
    if node := call.nodes.get(id(instance)):
        call.nodes[id(instance.base)] = node
    base = instance.base
    if isinstance(base, LibraryObject) and holder is instance and (result := base.before(call)):
        return result
    found = member(instance.cls, name, _parts(holder)[2])
    if found:
        finish(flow, instance)
    if isinstance(found, Function):
        first: list[Value] = [instance.cls if "classmethod" in found.decorators else instance]
        first = [] if "staticmethod" in found.decorators else first
        result = call_function(found, call.but(args=[*first, *call.args]))
        is_outside = flow.frame.receiver is not instance
        return (
            base.returned(call, result)
            if isinstance(base, LibraryObject) and is_outside
            else result
        )
    if found:
        return _forward(instance, found, call)
    if effect := _inherited(flow, instance.cls, name):
        return effect(call.but(args=[instance, *call.args]))
    if isinstance(instance.base, Entries):
        return _as_dict(instance.base, call)
    if name == "__init__":
        return NONE
    fallback = member(instance.cls, "__getattr__")
    if holder is instance and isinstance(fallback, Function) and name[:2] != "__":
        return _forward(instance, call_function(fallback, call.having(instance, Const(name))), call)
    result = flow.call_method(base, call) if base else call.passed_through()
    return instance if result is base else result


def _as_dict(entries: Entries, call: Call) -> Value:
    if call.name == "__getitem__" and call.args:
        return indexing.read(call.flow, call.site, entries, call.args[0])
    if call.name in ("__setitem__", "__setattr__") and len(call.args) == 2:
        storing.write(call.flow, call.site, entries, *call.args)
        return NONE
    return call.flow.call_method(entries, call.but(name=call.name.replace("__init__", "update")))


def _parts(holder: Instance | Super | Class) -> tuple[Instance | None, Class, Class | None]:
    if isinstance(holder, Super):
        return holder.instance, holder.instance.cls, holder.after
    return (holder, holder.cls, None) if isinstance(holder, Instance) else (None, holder, None)
