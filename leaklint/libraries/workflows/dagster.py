"""Dagster: assets that are joined by the names of their parameters, and jobs that call ops."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from leaklint.interp import classes, convert, decorators, functions
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Class, Entries, Function, Items, LibraryObject, Value
from leaklint.libraries.disk import storage
from leaklint.libraries.workflows import graph
from leaklint.libraries.workflows.graph import Stage

_SUPPLIED = ("context", "_context", "_", "config")


@dataclass(frozen=True, eq=False)
class Output(LibraryObject):
    value: Value
    name: Hashable


@dataclass(frozen=True, eq=False)
class Op(LibraryObject):
    """An op, a graph, a job or an asset, as it is called."""

    declared: Call
    function: Function
    outputs: list[str]

    def method(self, call: Call) -> Value:
        if call.name not in ("__call__", "execute_in_process", "<launch>"):
            return self
        given = call.without_receiver() if call.name == "__call__" else call.having()
        wanted = [name for name in _inputs(self.function) if name not in given.kwargs]
        result = self.run(
            given, dict(zip(wanted[::-1], given.args[::-1], strict=False)) | given.kwargs
        )
        return Items(result) if len(result) > 1 else result[0]

    def run(self, call: Call, inputs: dict[str, Value]) -> list[Value]:
        written = decorators.written(self.function)
        for name, cls in _own_classes(written).items():
            if name not in inputs:
                inputs[name] = classes.construct(cls, call.having())
        result = call.flow.call(self.function, call.but(args=[], kwargs=inputs))
        outputs = [part for part in convert.contents(result) if isinstance(part, Output)]
        named = {each.name: each.value for each in outputs}
        if len(self.outputs) == 1:
            return [convert.join([each.value for each in outputs]) if outputs else result]
        if outputs and None in named:
            return [each.value for each in outputs][: len(self.outputs)]
        return list(graph.parts(Entries(named) if named else result, self.outputs))


def _own_classes(function: Function) -> dict[str, Class]:
    """The parameters that Dagster fills with a configuration or a resource of the user's."""
    hints = ((p.name.value, p.annotation) for p in function.node.params.params if p.annotation)
    found = {name: classes.hinted(function.scope, hint.annotation) for name, hint in hints}
    return {
        name: cls
        for name, cls in found.items()
        if cls and any(base.startswith("dagster.") for base in classes.external_bases(cls))
    }


def _inputs(function: Function) -> list[str]:
    written = decorators.written(function)
    supplied = (*_SUPPLIED, *_own_classes(written))
    return [name for name in functions.parameters(written) if name not in supplied]


def output(call: Call) -> Value:
    name = call.literal(1, "output_name") or _key(call.get(None, "asset_key"))
    return Output(call.get(0, "value") or NONE, name if isinstance(name, str) and name else None)


def refers(call: Call) -> Value:
    """`AssetIn`, `AssetKey` and their like stand for the name that they are given."""
    return call.get(0, "key", "asset") or NONE


def _key(value: Value | None) -> str:
    if isinstance(value, Op):
        return value.outputs[0]
    if isinstance(value, Items) and value.items:
        return _key(value.items[-1])
    return str(convert.literal(value) or "").rpartition("/")[2]


def op(call: Call) -> Value:
    return decorators.either_way(call, partial(_define, call))


def _define(call: Call, function: Value) -> Value:
    if not isinstance(function, Function):
        return function
    written = decorators.written(function)
    call, several = call.but(site=written.heading), call.get(None, "outs", "out", "specs")
    names = [_key(call.get(None, "name", "key")) or written.name]
    if isinstance(several, Entries | Items) and several.members:
        names = list(
            map(_key, several.keys.items if isinstance(several, Entries) else several.items)
        )
    defined = Op(call, function, names)
    if call.name.endswith("asset"):
        ins = call.get(None, "ins")
        renamed = ins.entries if isinstance(ins, Entries) else {}
        inputs = {name: _key(renamed.get(name)) or name for name in _inputs(function)}
        after = convert.contents(call.get(None, "deps", "non_argument_deps") or NONE)
        needs: list[Hashable] = [*inputs.values(), *map(_key, after)]
        graph.declare(Stage(call, partial(_materialize, defined, inputs), needs, names))
    elif call.name == "job":
        graph.declare(Stage(call, partial(_execute, defined)))
    return defined


def _execute(job: Op) -> None:
    if not job.declared.flow.budget.calls[job.function.node]:
        job.run(job.declared, {})


def _materialize(asset: Op, inputs: dict[str, str]) -> None:
    call = asset.declared
    given = {
        parameter: storage.take(call, graph.in_memory(call, name)) or convert.unknown(name)
        for parameter, name in inputs.items()
    }
    for name, value in zip(asset.outputs, asset.run(call, given), strict=False):
        graph.hand_on(call, name, value)
