"""Kedro: nodes that are joined by the names of data sets, a catalog, and parameters."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from leaklint.domain.data import Data, Shape
from leaklint.interp import convert
from leaklint.interp.interpreter import Interpreter
from leaklint.interp.library import Call
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    Function,
    Items,
    LibraryObject,
    Scope,
    Table,
    Value,
)
from leaklint.libraries.disk import files, paths, storage
from leaklint.libraries.disk.paths import Places
from leaklint.libraries.settings import documents, omegaconf
from leaklint.libraries.workflows import graph
from leaklint.libraries.workflows.graph import Stage

ENTRY_POINTS = ("register_pipelines", "create_pipeline")

Names = Mapping[int | str | None, str]  # by position or keyword; None for a single output


@dataclass(frozen=True, eq=False)
class Node(LibraryObject):
    call: Call
    function: Value
    inputs: Names
    outputs: Names

    def renamed(self, rename: Callable[[str], str]) -> Node:
        inputs, outputs = (
            {k: rename(n) for k, n in s.items()} for s in (self.inputs, self.outputs)
        )
        return replace(self, inputs=inputs, outputs=outputs)


class _Pipelines(list["Pipeline"]):
    """Those that are no part of another."""


class Pipeline(LibraryObject):
    operators = ("Add", "BitOr")

    def __init__(self, call: Call) -> None:
        process, self.nodes = call.flow.process, list[Node]()
        whole = process.kept(_Pipelines)
        given = call.args if call.name in self.operators else [call.get(0, "nodes", "pipe") or NONE]
        for part in convert.contents(Items(given)):
            if isinstance(part, Pipeline):
                self.nodes += part.nodes
                whole[:] = (other for other in whole if other is not part)
            elif isinstance(part, Node):
                self.nodes.append(part)
        if {"namespace", "inputs", "outputs", "parameters"} & call.kwargs.keys():
            self.nodes = [node.renamed(partial(_renamed, call)) for node in self.nodes]
        whole.append(self)
        process.pending.append((call.site, partial(_start, whole)))

    def method(self, call: Call) -> Value:
        return Pipeline(call) if call.name in self.operators else self


def node(call: Call) -> Value:
    inputs, outputs = _names(call.get(1, "inputs")), _names(call.get(2, "outputs"))
    return Node(call, call.get(0, "func") or NONE, inputs, outputs)


def _names(value: Value | None) -> Names:
    found: Mapping[Any, Value | None] = {None: value}
    if isinstance(value, Entries | Items):
        found = value.entries if isinstance(value, Entries) else dict(enumerate(value.items))
    return {key: str(name) for key, each in found.items() if (name := convert.literal(each))}


def _renamed(call: Call, name: str) -> str:
    is_parameter, bare = name.startswith("params:"), name.removeprefix("params:")
    for keyword in ("parameters",) if is_parameter else ("inputs", "outputs"):
        for key, new in _names(call.get(None, keyword)).items():
            if (key if isinstance(key, str) else new).removeprefix("params:") == bare:
                return "params:" * is_parameter + new.removeprefix("params:")
    namespace = call.literal(None, "namespace")
    is_kept = name == "parameters" or call.literal(None, "prefix_datasets_with_namespace") is False
    if is_kept or not isinstance(namespace, str):
        return name
    return f"{'params:' * is_parameter}{namespace}.{bare}"


def _start(pipelines: _Pipelines) -> None:
    nodes = {each: None for pipeline in pipelines for each in pipeline.nodes}
    pipelines.clear()
    for each in nodes:
        needs, gives = (
            [n.partition("@")[0] for n in s.values()] for s in (each.inputs, each.outputs)
        )
        graph.declare(Stage(each.call, partial(_run, each), list(needs), gives))


def _run(each: Node) -> None:
    call = each.call
    given = {key: load(call, name) for key, name in each.inputs.items()}
    args = [value for key, value in given.items() if not isinstance(key, str)]
    kwargs = {key: value for key, value in given.items() if isinstance(key, str)}
    result = call.flow.call(each.function, call.but(args=args, kwargs=kwargs))
    values = [result] if None in each.outputs else graph.parts(result, each.outputs)
    for name, value in zip(each.outputs.values(), values, strict=True):
        graph.hand_on(call, name.partition("@")[0], value, _places(call, name))


def load(call: Call, name: str) -> Value:
    if name == "parameters" or name.startswith("params:"):
        parameters = omegaconf.resolved(
            call, documents.as_value(call, _settings(call, "parameters"))
        )
        key = name.partition(":")[2]
        return omegaconf.at(parameters, key) or convert.unknown(key) if key else parameters
    places = _places(call, name)
    if saved := storage.take(call, places):
        return saved
    if not (entry := _entry(call, name)):
        return convert.unknown(name)
    is_frame = any(word in str(entry.get("type")) for word in ("pandas", "polars", "spark"))
    source = files.source_of(call, Const(places[0].name), places)
    return Table(Data.of(source, Shape.FRAME if is_frame else Shape.UNKNOWN))


def _places(call: Call, name: str) -> Places:
    file = _entry(call, name).get("filepath")
    if not isinstance(file, str) or "${" in file:
        return graph.in_memory(call, name.partition("@")[0])
    start = "" if "://" in file else _root(call).as_posix()
    return paths.places(call, paths.joins(call.having(Const(start), Const(file))))


def _entry(call: Call, name: str) -> dict[str, Any]:
    entry = _settings(call, "catalog").get(name)
    return entry if isinstance(entry, dict) else {}


def _root(call: Call) -> Path:
    project = call.flow.project
    root = project.root(call.site.path)
    inside = (folder for folder in call.site.path.parents if folder.is_relative_to(root))
    return next((folder for folder in inside if project.exists(folder / "conf")), root)


def _settings(call: Call, kind: str) -> dict[str, Any]:
    """`conf/local` is left alone: it is for what must not be shared."""
    base, data = _root(call) / "conf" / "base", dict[str, Any]()
    for folder in (base, base / kind):
        for name in call.flow.project.names_in(folder, ".yml", ".yaml"):
            is_wanted = name.startswith(kind) or folder != base
            parsed = documents.read(call, (folder / name,), "YAML") if is_wanted else None
            data |= parsed.data if parsed and isinstance(parsed.data, dict) else {}
    return data


class Catalog(LibraryObject):
    """The catalog, and the session and the context that lead to it."""

    def attribute(self, call: Call) -> Value:
        return load(call, "parameters") if call.name == "params" else self

    def method(self, call: Call) -> Value:
        name = call.literal(1, "name")
        if call.name == "load":
            return load(call, name) if isinstance(name, str) else convert.unknown()
        if call.name == "save" and isinstance(name, str):
            graph.hand_on(call, name, call.get(2, "data") or NONE, _places(call, name))
        return self


def is_catalog(table: Table) -> bool:
    """Kedro gives a notebook this variable."""
    return table.data.is_opaque and [s.name for s in table.data.rows.sources] == ["catalog"]


def finish(flow: Interpreter, main: Scope) -> None:
    for function in (main.state.get(name) for name in ENTRY_POINTS):
        if isinstance(function, Function) and not flow.budget.calls[function.node]:
            imports = flow.project.index.outline(function.site.path).imports
            if any(each.module.startswith("kedro") for each in imports):
                call = Call(flow, function.heading, "", [])
                flow.process.pending.append((call.site, partial(call.invoke, function)))
                return
