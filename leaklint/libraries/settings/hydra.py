"""Hydra: settings that are composed from a list of defaults, and objects that they describe."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leaklint.interp import convert
from leaklint.interp.library import Builtin, Call
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Partial, Value
from leaklint.libraries.disk import paths
from leaklint.libraries.python import imports
from leaklint.libraries.settings import documents, omegaconf
from leaklint.project.settings_files import MAX_VALUES

_PACKAGE = re.compile(r"^#\s*@package\s+(\S+)", re.MULTILINE)
_TARGET = re.compile(r"_target_:\s*['\"]?([\w.]+)")
_APART_FROM_DATA = re.compile(r"model|net|optim|sched|log|callback|trainer|loss|metric")
_MAX_FILES = 200
_MAX_DEPTH = 12


class Store(LibraryObject):
    """`ConfigStore`. It also remembers the folder that `initialize` names."""

    def __init__(self) -> None:
        self.nodes: dict[str, Value] = {}
        self.folder: Path | None = None

    def method(self, call: Call) -> Value:
        group, name = call.literal(3, "group") or "", call.literal(1, "name")
        self.nodes[f"{group}/{name}".lstrip("/")] = call.get(2, "node") or NONE
        return NONE


@dataclass(frozen=True, eq=False)
class _Main(LibraryObject):
    declared: Call
    function: Value

    def method(self, call: Call) -> Value:
        name = self.declared.literal(1, "config_name")
        folder, words = _folder(self.declared), call.flow.process.launch.arguments or ()
        if folder.suffix == ".yaml":  # as before version 1
            folder, name = folder.parent, folder.name
        given = call.get(1) or _compose(self.declared, folder, name, words)
        return call.invoke(self.function, given)


def main(call: Call) -> Value:
    return Builtin(lambda on: _Main(call, on.first or NONE))


def initializes(call: Call) -> Value:
    call.flow.process.kept(Store).folder = _folder(call)
    return NONE


def composes(call: Call) -> Value:
    folder, listed = call.flow.process.kept(Store).folder, call.literal(1, "overrides")
    words = [str(word) for word in listed] if isinstance(listed, tuple) else []
    return _compose(call, folder or _folder(call.having()), call.literal(0, "config_name"), words)


def _folder(call: Call) -> Path:
    text = call.literal(0, "config_path", "config_dir")
    return paths.located(call.site.path.parent, text if isinstance(text, str) else ".")


def _compose(call: Call, folder: Path, name: object, words: Sequence[str]) -> Value:
    pairs = (word.lstrip("+").partition("=") for word in words)
    given = {key: value for key, _, value in pairs if call.flow.project.exists(folder / key)}
    composition = _Composition(call, folder, given)
    composition.file(str(name), "", [])  # An `override` further on changes what came before it.
    data = composition.again().file(str(name), "", [])
    if not data:
        return convert.unknown()
    others = [word for word in words if word.lstrip("+").partition("=")[0] not in given]
    data = omegaconf.laid_over(data, omegaconf.assigned(others))
    return omegaconf.resolved(call, documents.as_value(call, data))


class _Composition:
    def __init__(self, call: Call, folder: Path, given: dict[str, Any]) -> None:
        self._call, self._folder, self._given = call, folder, given
        self._overrides: dict[str, Any] = {}
        self._files = self._values = 0

    def again(self) -> "_Composition":
        return _Composition(self._call, self._folder, self._overrides | self._given)

    def file(self, name: str, placed: str | None, package: list[str], depth: int = 0) -> Any:
        """`package` is the key under which it stands, unless it is `placed` or says otherwise."""
        self._files += 1
        if depth > _MAX_DEPTH or self._files > _MAX_FILES or self._values > MAX_VALUES:
            documents.lose(self._call, Path(name), "the lists of defaults take in too much")
            self._files = _MAX_FILES
            return {}
        own, text = self._read(name.removesuffix(".yaml"))
        if (header := _PACKAGE.search(text)) and not placed:
            package = _keys(header[1], package)
        defaults = own.get("defaults")
        defaults = defaults if isinstance(defaults, list) else []
        content = omegaconf.nested(package, {k: v for k, v in own.items() if k != "defaults"})
        data: Any = {}
        for entry in defaults if "_self_" in defaults else [*defaults, "_self_"]:
            group = name.rpartition("/")[0]
            layers = [content] if entry == "_self_" else self._entry(entry, group, package, depth)
            for layer in layers:
                data = omegaconf.laid_over(data, layer)
        return data

    def _entry(self, entry: Any, here: str, package: list[str], depth: int) -> Iterator[Any]:
        if isinstance(entry, str):
            path, at, placed = entry.partition("@")
            group, slash, option = path.rpartition("/")
            key, options = f"{group or slash}{at}{placed}", option
        elif isinstance(entry, dict) and entry:
            key, options = next(iter(entry.items()))
        else:
            return
        *keywords, last = str(key).split() or [""]
        group, _, placed = last.partition("@")
        full = group.strip("/") if group.startswith("/") else f"{here}/{group}".strip("/")
        if "override" in keywords:
            self._overrides[full] = options
            return
        if isinstance(entry, dict):
            options = self._chosen(full, self._given.get(full, options))
        own = [part for part in group.split("/") if part]
        inner = (
            _keys(placed, own)
            if "_global_" in placed
            else package + _keys(placed or "_group_", own)
        )
        for option in options if isinstance(options, list) else [options]:
            if option not in (None, "???", "null") and not full.startswith("hydra"):
                yield self.file(f"{full}/{option}".lstrip("/"), placed, inner, depth + 1)

    def _chosen(self, group: str, default: Any) -> Any:
        """Each other option that can learn from rows gets its own trace."""
        if isinstance(default, list | dict):
            return default
        flow = self._call.flow
        names = flow.project.names_in(self._folder / group, ".yaml")
        options = [name.removesuffix(".yaml") for name in names]
        others = [option for option in options if self._matters(group, option)]
        default = options[0] if default == "???" and options else default
        return flow.settings.choice(group, default, others, self._call.site)

    def _matters(self, group: str, option: str) -> bool:
        flow = self._call.flow
        parsed = flow.project.settings(self._folder / group / f"{option}.yaml", "YAML")
        targets = [name.split(".") for name in _TARGET.findall(parsed.text if parsed else "")]
        if any(flow.library.is_decisive(target[-1]) for target in targets):
            return True
        is_own = any(flow.importer.is_own(target[0]) for target in targets)
        return is_own and not _APART_FROM_DATA.search(group)

    def _read(self, name: str) -> tuple[dict[str, Any], str]:
        call = self._call
        path = paths.located(self._folder, f"{name}.yaml")
        parsed = documents.read(call, (path,), "YAML")
        self._values += parsed.size if parsed else 0
        node = call.flow.process.kept(Store).nodes.get(name)
        data = parsed.data if parsed else node and _data(omegaconf.as_entries(call, node))
        return data if isinstance(data, dict) else {}, parsed.text if parsed else ""


def _keys(package: str, group: list[str]) -> list[str]:
    parts = [part for part in package.split(".") if part not in ("_global_", "_here_")]
    return [key for part in parts for key in (group if part == "_group_" else [part])][:_MAX_DEPTH]


def _data(value: Value, depth: int = _MAX_DEPTH) -> Any:
    if isinstance(value, Entries) and depth:
        return {key: _data(entry, depth - 1) for key, entry in value.entries.items()}
    if isinstance(value, Items) and depth:
        return [_data(item, depth - 1) for item in value.items]
    return value.value if isinstance(value, Const) else "???"


def instantiates(call: Call) -> Value:
    node, own = omegaconf.as_entries(call, call.get(0, "config") or NONE), call.without_receiver()
    own.kwargs = {name: value for name, value in own.kwargs.items() if name != "config"}
    return (
        _built(own, node, 0) if isinstance(node, Entries | Items | Const) else call.passed_through()
    )


def _built(call: Call, node: Value, depth: int) -> Value:
    call.flow.step()
    if isinstance(node, Items) and depth < _MAX_DEPTH:
        return Items((_built(call.having(), item, depth + 1) for item in node.items), node.more)
    if not isinstance(node, Entries) or depth >= _MAX_DEPTH:
        return node
    fields = {str(key): value for key, value in node.entries.items()}
    if convert.literal((fields | call.kwargs).get("_recursive_")) is not False:
        inner = (key for key in fields if key not in call.kwargs)
        fields |= {key: _built(call.having(), fields[key], depth + 1) for key in list(inner)}
    fields |= call.kwargs
    if "_target_" not in fields:
        return Entries(fields)
    target, listed = fields["_target_"], fields.get("_args_")
    target = imports.locate(call, target) if isinstance(target, Const) else target
    args = call.args or (list(listed.items) if isinstance(listed, Items) else [])
    kwargs = {key: value for key, value in fields.items() if not re.fullmatch(r"_\w+_", key)}
    if convert.literal(fields.get("_partial_")) is True:
        return Partial(target, args, kwargs)
    return call.flow.call(target, call.but(args=args, kwargs=kwargs))
