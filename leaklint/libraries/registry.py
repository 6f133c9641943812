"""Looks names up in the tables and in the user's declarations."""

import builtins
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from leaklint.config.contract import Declarations
from leaklint.domain.facts import Kind
from leaklint.interp import calls, convert
from leaklint.interp.interpreter import Interpreter
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import tables
from leaklint.interp.runs.process import Launch
from leaklint.interp.values import Const, Deferred, Entries, Items, Scope, Table, Value
from leaklint.libraries.disk import files
from leaklint.libraries.learning import functions, models, own_estimators, splitting, transformers
from leaklint.libraries.python.containers import on_each_entry
from leaklint.libraries.series import pieces
from leaklint.libraries.stub import Stub
from leaklint.libraries.stubs import STUBS
from leaklint.libraries.tables import dates
from leaklint.libraries.unknown import calls as unknown_calls
from leaklint.libraries.unknown import steps as unknown_steps
from leaklint.libraries.workflows import kedro
from leaklint.syntax.document import Document

_BY_PACKAGE = {package: table for table in STUBS for package in table.packages}
_ALIASES = {alias: name for table in STUBS for alias, name in table.aliases.items()}
_METHODS = {name: effect for table in reversed(STUBS) for name, effect in table.methods.items()}
_ATTRIBUTES = {name: e for table in reversed(STUBS) for name, e in table.attributes.items()}
_PREFIXES: dict[type[Value], str] = {Items: "list", Entries: "dict", Const: "str", Deferred: "expr"}


_DECISIVE = re.compile(
    r"^(?:partial_)?fit|[_a-z]Split$|_split$|KFold|^Leave|^cross_val|^read_|^backward$|sample$"
    r"|_dummies$|^dump$|_curve$|olumn_?[Tt]ransformer$|^predict|^cv$|^permutation_test"
    r"|^load_dataset$|Trainer$|^(?:completions|responses|invoke|generate|compile)$|_search$"
    r"|^(?:create|compare|tune)_models?$|^split_frame$"
)
_LEARNERS = {
    name
    for stub in STUBS
    for name, effect in stub.functions.items()
    if isinstance(effect, transformers.Learns) and effect.kind
}


class Libraries:
    fitting = frozenset(
        {"fit", "partial_fit", "fit_generator", "backward", "cross_validate", "cross_val_score"}
    )

    restoring = frozenset({"load", "load_model"})
    parts_of_a_date = dates.ATTRIBUTES
    protocol = own_estimators.FITTING
    fits = staticmethod(own_estimators.fits)
    predicts = staticmethod(own_estimators.predicts)
    own_method = staticmethod(own_estimators.method)

    def __init__(self, declared: Declarations) -> None:
        self._declared: dict[str, Effect] = {
            **dict.fromkeys(declared.splitters, splitting.declared_splitter),
            **dict.fromkeys(declared.transformers, functions.fits_and_applies(Kind.TRANSFORMER)),
            **dict.fromkeys(declared.stateless, functions.fits_and_applies(None)),
        }

    def is_decisive(self, name: str) -> bool:
        return _is_decisive(name)

    def function(self, name: str) -> Effect | None:
        for declared, effect in self._declared.items():
            if f".{name}".endswith(f".{declared}"):
                return effect
        return _function(name)

    def launches(self, flow: Interpreter, program: Document) -> list[Launch]:
        return [
            found for table in STUBS if table.launches for found in table.launches(flow, program)
        ]

    def finish(self, flow: Interpreter, main: Scope) -> None:
        for table in STUBS:
            if table.finish:
                table.finish(flow, main)

    def declared(self, path: str, name: str) -> Effect | None:
        if not self._declared:
            return None
        folders = [part for part in Path(path).with_suffix("").parts if part != "__init__"]
        return self.function(".".join([*folders, name]))

    def method(self, receiver: Value, name: str) -> Effect | None:
        if isinstance(receiver, Table):
            if name in ("load", "save") and kedro.is_catalog(receiver):
                return kedro.Catalog().method
            if name in unknown_steps.METHODS and unknown_steps.may_be_one(receiver):
                return unknown_steps.applies
            if name == "save" and "model" in receiver.state:
                return files.saves(what=0, where=1)
            if name.startswith("predict_"):
                return models.on_unknown_object
            if receiver.is_object and name not in _METHODS and "=" not in name:
                return unknown_calls.method
            return (receiver.data.stream and _METHODS.get(f"stream.{name}")) or _table_method(name)
        effect = _METHODS.get(f"{_prefix(type(receiver))}.{name}")
        if effect is None and isinstance(receiver, Entries) and not name.startswith("."):
            return on_each_entry
        if effect is None and isinstance(receiver, Items):  # what looked like a list is an array
            return _table_method(name)
        return effect

    def is_method(self, receiver: Value, name: str) -> bool:
        return f"{_prefix(type(receiver))}.{name}" in _METHODS

    def inherited(self, base: str, name: str) -> Effect | None:
        table = _BY_PACKAGE.get(base.partition(".")[0])
        known = table.inherited if table else {}
        return known.get(f"{base.rpartition('.')[2]}.{name}") or known.get(f"*.{name}")

    def attribute(self, name: str) -> Effect | None:
        return _ATTRIBUTES.get(name)

    def constant(self, name: str) -> Value | None:
        package, _, rest = name.partition(".")
        table = _BY_PACKAGE.get(package)
        return table.constants.get(rest) or table.constants.get(name) if table else None

    def unbound(self, name: str, stars: Sequence[str]) -> str | None:
        if name in _ALIASES:
            return _ALIASES[name]
        if hasattr(builtins, name):
            return f"builtins.{name}"
        if name in self._declared:
            return name
        packages = [*stars, *(table.packages[0] for table in STUBS if table.well_known)]
        for package in packages:
            table = _BY_PACKAGE.get(package.partition(".")[0])
            # A plain word such as `scale` is more likely a variable that is bound out of sight.
            is_distinct = package in stars or "_" in name or not name.islower()
            is_listed = table and not table.functions.keys().isdisjoint(
                {name, f"{package.rpartition('.')[2]}.{name}"}
            )
            is_module = table and package in stars and name in table.modules
            if is_module or (is_listed and is_distinct):
                return f"{package}.{name}"
        return None

    def covers(self, package: str) -> bool:
        return package in _BY_PACKAGE and not _BY_PACKAGE[package].shadowed

    def knows(self, package: str) -> bool:
        return package in _BY_PACKAGE

    def unknown(self, call: Call) -> Value:
        return pieces.perhaps_altered(call, unknown_calls.unknown(call))


@lru_cache(maxsize=8192)
def _is_decisive(name: str) -> bool:
    return name in _LEARNERS or bool(_DECISIVE.search(name))


@cache
def _function(name: str) -> Effect | None:
    package, *path = name.split(".")
    table: Stub | None = _BY_PACKAGE.get(package)
    if table is None and path[-1:] == ["open"]:  # Many libraries have their own.
        return files.opens
    found = (table.functions.get(key) for key in _keys([package, *path])) if table else ()
    matching = (e for p, e in table.patterns.items() if re.fullmatch(p, name)) if table else ()
    return next(filter(None, found), None) or next(iter(matching), None)


def _keys(path: list[str]) -> Iterator[str]:
    yield from (".".join(path[start:]) for start in range(len(path)))
    yield from (f"{module}.*" for module in reversed(path[:-1]))


@cache
def _table_method(name: str) -> Effect | None:
    effect = _METHODS.get(name)
    if effect is None:
        return None

    def perform(call: Call) -> Value:
        receiver = call.args[0]
        result = effect(calls.resolved(call, call.input))
        if call.literal(None, "inplace") is not True or not isinstance(receiver, Table):
            return result
        if data := convert.as_data(result):
            tables.overwrite(call.flow, receiver, data)
        return receiver  # as pandas 3 does; a program that gets None has no use for it

    return perform


def _prefix(kind: type[Value]) -> str | None:
    return _PREFIXES.get(Entries if issubclass(kind, Entries) else kind)
