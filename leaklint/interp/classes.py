"""The user's classes: definition, construction, and the lookup of attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.losses import Cause
from leaklint.domain.trace import Use
from leaklint.interp import convert
from leaklint.interp.frames import Frame
from leaklint.interp.functions import call_function
from leaklint.interp.library import Call
from leaklint.interp.values import (
    NONE,
    Bound,
    Class,
    Entries,
    External,
    Function,
    Instance,
    LibraryObject,
    Partial,
    Scope,
    Super,
    Table,
    Value,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_FITTING = ("fit", "fit_transform")


def define(flow: Interpreter, node: cst.ClassDef) -> Class:
    bases = tuple(flow.evaluate(base.value) for base in node.bases)
    scope = Scope(flow.frame.scope, is_class=True)
    with flow.entering(Frame(scope, flow.frame.top, node)):
        flow.run(node.body.body)
    fields = tuple(
        small.target.value
        for line in node.body.body
        if isinstance(line, cst.SimpleStatementLine)
        for small in line.body
        if isinstance(small, cst.AnnAssign) and isinstance(small.target, cst.Name)
    )
    cls = Class(node.name.value, bases, scope, fields)
    for member in scope.state.values():
        if isinstance(member, Function) and member.owner is None:
            member.owner = cls
    return cls


def construct(cls: Class, call: Call) -> Instance:
    instance = Instance(cls)
    initializer = member(cls, "__init__")
    bases = (base for ancestor in cls.lineage for base in ancestor.bases)
    for base in (base for base in bases if isinstance(base, External)):
        if effect := call.flow.library.function(base.name):
            own = call.but(name=base.name.rpartition(".")[2])
            built = effect(own.having() if initializer else own)
            instance.base = built if isinstance(built, LibraryObject) else instance.base
    if isinstance(initializer, Function):
        call_function(initializer, call.but(args=[instance, *call.args]))
    else:
        instance.state.update(zip(cls.all_fields, call.args, strict=False), **call.kwargs)
        if member(cls, "__post_init__"):
            call.invoke_method(instance, "__post_init__")
    return instance


def member(cls: Class, name: str, after: Class | None = None) -> Value | None:
    lineage = cls.lineage
    start = lineage.index(after) + 1 if after in lineage else 0
    found = (ancestor.scope.state.get(name) for ancestor in lineage[start:])
    return next(filter(None, found), None)


def attribute(holder: Instance | Super | Class, call: Call) -> Value:
    flow, name = call.flow, call.name
    if isinstance(holder, Instance) and (own := holder.state.get(name)):
        assert isinstance(own, Value)
        return own
    if isinstance(holder, Instance) and name == "__dict__":
        return Entries({key: value for key, value in holder.state.items() if value})
    instance, cls, after = _parts(holder)
    found = member(cls, name, after)
    if isinstance(found, Function) and instance:
        if found.decorators & {"property", "cached_property"}:
            return call_function(found, call.having(instance))
        return Bound(holder, name)
    if isinstance(found, Function) and "classmethod" in found.decorators:
        return Partial(found, [cls])
    if found or instance is None:
        return found or convert.unknown(name)
    if name in _FITTING:
        return Bound(holder, name)
    if isinstance(instance.base, LibraryObject):
        return instance.base.attribute(call.having(instance.base))
    detail = f"nothing in sight sets the attribute `{name}`"
    value = instance.state[name] = flow.record.lost(Cause.UNKNOWN_NAME, call.site, detail, name)
    return value


def call_method(holder: Instance | Super, call: Call) -> Value:
    instance = holder if isinstance(holder, Instance) else holder.instance
    if call.name in _FITTING and member(instance.cls, "transform"):
        first = next(iter(call.values), None)
        learner = call.site_of(holder)
        with call.flow.record.enclosing(
            call.site, subject=call.site_of(first), learner=learner, owner=instance.serial
        ):
            return _dispatch(holder, instance, call)
    since = len(call.flow.record.trace.events)
    result = _dispatch(holder, instance, call)
    is_model = all(member(instance.cls, name) for name in ("fit", "predict"))
    return _as_model(instance, call, since, result) if is_model and holder is instance else result


def _as_model(instance: Instance, call: Call, since: int, result: Value) -> Value:
    """A model that is written from scratch shows no training of its own, so the call stands for
    it. Which of the columns it uses is not known."""
    events = call.flow.record.trace.events[since:]
    if call.name not in ("fit", "predict") or any(isinstance(event, Use) for event in events):
        return result
    stand_in = instance.state.setdefault("<model>", convert.unknown())
    given = [Table(convert.as_rows(value).vague()) for value in call.values[:2]]
    predictions = call.invoke_method(stand_in, call.name, given)
    return predictions if call.name == "predict" else result


def _dispatch(holder: Instance | Super, instance: Instance, call: Call) -> Value:
    flow, name = call.flow, call.name
    if holder is instance and (own := instance.state.get(name)):
        return flow.call(own, call)
    found = member(instance.cls, name, _parts(holder)[2])
    if isinstance(found, Function):
        first: list[Value] = [instance.cls if "classmethod" in found.decorators else instance]
        first = [] if "staticmethod" in found.decorators else first
        return call_function(found, call.but(args=[*first, *call.args]))
    if found:
        return flow.call(found, call)
    if name == "fit_transform" and member(instance.cls, "transform"):
        flow.call_method(instance, call.but(name="fit"))
        return call.invoke_method(instance, "transform", call.values[:1])
    if name == "__init__":
        return NONE
    return flow.call_method(instance.base, call) if instance.base else call.passed_through()


def _parts(holder: Instance | Super | Class) -> tuple[Instance | None, Class, Class | None]:
    if isinstance(holder, Super):
        return holder.instance, holder.instance.cls, holder.after
    return (holder, holder.cls, None) if isinstance(holder, Instance) else (None, holder, None)
