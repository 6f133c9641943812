"""Builtins that ask an object what it is, or reach into it by a name."""

import ast
import numbers
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import libcst as cst

from leaklint.domain.data import Content, Data, Shape
from leaklint.domain.rows import Certainty
from leaklint.interp import assignment, attributes, calls, classes, convert
from leaklint.interp.library import Builtin, Call
from leaklint.interp.runs import relevance, settings
from leaklint.interp.runs.limits import MAX_TEXT
from leaklint.interp.values import (
    NONE,
    Class,
    Const,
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
    options,
)
from leaklint.libraries.learning.estimators import Estimator
from leaklint.libraries.learning.models import Model
from leaklint.libraries.learning.pipelines import Pipeline
from leaklint.libraries.settings.parsers import Parser

_MAPPINGS = ("dict", "Mapping", "MutableMapping", "DictConfig", "Dict")
_SEQUENCES = ("list", "tuple", "set", "Sequence", "ListConfig", "List")
_LITERALS = {"str": str, "int": int, "float": float, "bool": bool, "bytes": bytes}
_LITERALS |= {name: getattr(numbers, name) for name in ("Integral", "Real", "Number")}
# No literal stands for an object of these libraries, as one does for a path or a date.
_OF_OBJECTS = (
    "sklearn.",
    "torch.nn.",
    "keras.",
    "pandas.DataFrame",
    "pandas.Series",
    "numpy.ndarray",
)


@dataclass(frozen=True, eq=False)
class _ClassSuper(LibraryObject):
    """`super()` in a method that is given a class."""

    cls: Class
    after: Class

    def method(self, call: Call) -> Value:
        found = classes.member(self.cls, call.name, self.after)
        if isinstance(found, Function) and self.after in self.cls.lineage:
            return call.flow.call(found, call.but(args=[self.cls, *call.args[1:]]))
        return self.cls if call.name == "__new__" else super().method(call)


def superclass(call: Call) -> Value:
    frame = call.flow.frame
    match frame.receiver, frame.function and frame.function.owner:
        case Instance() as instance, Class() as owner:
            return Super(instance, owner)
        case Class() as cls, Class() as owner:
            return _ClassSuper(cls, owner)
    return convert.unknown()


def gets_attribute(call: Call) -> Value:
    flow, holder, key = call.flow, call.first or NONE, call.get(1) or NONE
    if isinstance(key, Either):
        others = call.args[2:]
        return flow.for_each(key.options, lambda k: gets_attribute(call.having(holder, k, *others)))
    name = convert.literal(key)
    if not isinstance(name, str):
        chosen = candidate(call, list(_names(call, holder)), 1)
        return (
            calls.attribute(holder, call.having(name=chosen)) if chosen else call.passed_through()
        )
    flow.settings.named(call.site, key, lambda: _names(call, holder))
    if (default := call.get(2)) and _has(holder, name) is False:
        return default
    return calls.attribute(holder, call.having(name=name))


def candidate(call: Call, names: list[str], position: int) -> str | None:
    """The argument at this position is one of these names. Each that fits gets its own trace."""
    node = call.nodes.get(id(call.get(position)))
    start, site = start_of(node), call.site_of(call.get(position)) or call.site
    fitting = [name for name in names if name.startswith(start)]
    return call.flow.settings.choice(site.text, None, fitting, site)


def start_of(node: cst.CSTNode | None) -> str:
    """The literal beginning of a string that is put together."""
    match node:
        case cst.FormattedString(parts=[cst.FormattedStringText(value=text), *_]):
            return text
        case cst.BinaryOperation(left=inner) | cst.Call(func=cst.Attribute(value=inner)):
            return start_of(inner)
        case cst.SimpleString():
            return node.raw_value.partition("%")[0].partition("{")[0]
    return ""


def _names(call: Call, holder: Value) -> Iterator[str]:
    """Those of the user's functions and classes in it that may matter."""
    cls = holder.cls if isinstance(holder, Instance) else holder
    scopes = [each.scope for each in cls.lineage] if isinstance(cls, Class) else []
    running = {frame.function for frame in call.flow.frames}
    for scope in [holder.scope] if isinstance(holder, Module) else scopes:
        for name, member in list(scope.state.items()):
            is_code = isinstance(member, Function | Class) and name[:2] != "__" and name[0] != "<"
            if is_code and member not in running and relevance.of_value(call.flow, member):
                yield name


def _has(holder: Value, name: str) -> bool | None:
    """None unless all of its attributes are in sight."""
    holder = classes.contained(holder)
    if isinstance(holder, Entries):
        return name in holder.entries or (None if holder.more else False)
    if isinstance(holder, Module):
        is_open = holder.scope.stars or "__path__" in holder.scope.state
        return bool(holder.scope.state.get(name)) or (None if is_open else False)
    if isinstance(holder, Const):  # A text may be a path.
        return None if hasattr(Path, name) else hasattr(holder.value, name)
    if not isinstance(holder, Instance):
        return None
    if found := holder.state.get(name) or classes.member(holder.cls, name):
        return None if isinstance(found, Table | Either) else True  # It may be set on one branch.
    is_whole = all(isinstance(b, Class) for c in holder.cls.lineage for b in c.bases)
    is_whole &= bool(holder.cls.all_fields or classes.member(holder.cls, "__init__"))
    is_whole &= not classes.member(holder.cls, "__getattr__")
    return False if is_whole and not relevance.may_set(holder.cls, name) else None


def has_attribute(call: Call) -> Value:
    name = call.literal(1)
    answer = _has(call.args[0], name) if isinstance(name, str) else None
    return _answered(call, answer)


def is_callable(call: Call) -> Value:
    kinds = {type(option) for option in options(call.first)}
    is_known = kinds <= {Const, Items, Entries} or kinds <= {Function, Class}
    return _answered(call, bool(kinds & {Function, Class}) if is_known else None)


def _answered(call: Call, answer: bool | None) -> Value:
    return asks(call) if answer is None else settings.derived(Const(answer), call.args[:1])


def is_instance(call: Call) -> Value:
    value, kinds = call.first or NONE, call.get(1) or NONE
    answers = [_is_a(value, kind) for kind in (kinds.members if type(kinds) is Items else [kinds])]
    if isinstance(value, Estimator) and False in answers and _is_pipeline(kinds):
        call.flow.frame.is_partial = True
    return _answered(call, any(answers) if any(answers) or None not in answers else None)


def _is_pipeline(kind: Value) -> bool:
    return isinstance(kind, External) and kind.name.endswith("pipeline.Pipeline")


def _is_network(kind: Value) -> bool:
    return isinstance(kind, External) and kind.name == "torch.nn.Module"


def _is_a(value: Value, kind: Value) -> bool | None:
    name = kind.name.rpartition(".")[2] if isinstance(kind, External) else ""
    is_plain = name in (*_MAPPINGS, *_SEQUENCES, *_LITERALS)
    match classes.contained(value) if name else value:
        case Instance(cls=cls) if isinstance(kind, Class):
            return any(each.name == kind.name for each in cls.lineage)
        case Entries() if is_plain:
            return name in _MAPPINGS
        case Items() if is_plain and name not in _SEQUENCES:
            return False
        case Const(value=literal) if is_plain and not (name == "str" and "/" in str(literal)):
            return isinstance(literal, _LITERALS.get(name, ()))  # A path is kept as its text.
        case Const() if isinstance(kind, External) and kind.name.startswith(_OF_OBJECTS):
            return False
        case Const() if isinstance(kind, Class) and not any(c.bases for c in kind.lineage[-1:]):
            return False
        case LibraryObject() | Function() if name in _LITERALS:
            return False
        case Estimator(name=made) if made and _is_pipeline(kind):
            return isinstance(value, Pipeline)
        case Model(name=made, spec=spec) if made and not spec.resumes and _is_network(kind):
            return False
        case Parser() if is_plain:
            return False
        case Table(data=data) if name == "tuple" and data.is_table and not data.labels:
            return False if data.shape in (Shape.FRAME, Shape.ARRAY) else None
        case Table(data=data) if isinstance(kind, External) and _is_plain_table(data):
            return False if name in _LITERALS or kind.name.endswith("flow.data.Dataset") else None
    return None


def _is_plain_table(data: Data) -> bool:
    is_bare = data.shape in (Shape.FRAME, Shape.ARRAY) and not (data.labels or data.stream)
    return is_bare and data.is_table and data.rows.certainty is Certainty.LOADED


def type_of(call: Call) -> Value:
    is_own = len(call.args) == 1 and isinstance(call.first, Instance)
    return calls.attribute(call.args[0], call.having(name="__class__")) if is_own else asks(call)


def asks(call: Call) -> Value:
    """A question about an object that has the same answer each time."""
    term = hash((call.name, *map(convert.symbol, call.values)))
    return Table(Data.scalar().but(content=Content.MASK, term=term))


def variables(call: Call) -> Value:
    """`vars`, `locals` and `globals`."""
    if call.args:
        holder = call.args[0]
        is_dict = isinstance(holder, Entries)
        return holder if is_dict else calls.attribute(holder, call.having(name="__dict__"))
    scope = call.flow.frame.scope
    return attributes.view(scope.globals if call.name == "globals" else scope)


def members(call: Call) -> Value:
    """`inspect.getmembers`, of a module of the user's."""
    if not isinstance(holder := call.first, Module):
        return call.passed_through()
    test = call.get(1, "predicate")
    kinds: dict[str, type[Value]] = {"isclass": Class, "isfunction": Function}
    kind = kinds.get(test.name.rpartition(".")[2], Value) if isinstance(test, External) else Value
    found: list[tuple[str, Any]] = list(holder.scope.state.items())
    return Items(Items([Const(name), each]) for name, each in found if isinstance(each, kind))


def sets_attribute(call: Call) -> Value:
    if len(call.args) == 3 and isinstance(name := call.literal(1), str):
        assignment.set_attribute(call.flow, call.args[0], name, call.args[2])
    return NONE


def evaluates(call: Call) -> Value:
    """`eval`, of a literal or of a dotted name only."""
    text = call.literal(0)
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        return call.passed_through()
    try:
        found = ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    else:
        listed = found if isinstance(found, list | tuple) else [found]
        if all(isinstance(each, str | int | float) for each in listed):
            assert isinstance(call.first, Const)
            is_one = listed is not found
            return replace(call.first, value=found) if is_one else Items(map(Const, found))
    first, *others = parts = text.split(".")
    if call.name != "eval" or not all(part.isidentifier() for part in parts):
        return call.passed_through()
    module = call.flow.importer.of(call.flow.frame.scope)
    call.flow.settings.named(call.site, call.args[0], lambda: _names(call, module))
    value = call.flow.lookup(first)
    for name in others:
        value = calls.attribute(value, call.having(name=name))
    return value


def method_caller(call: Call) -> Value:
    name = call.literal(0)
    if not isinstance(name, str):
        return call.passed_through()
    given = call.without_receiver().but(name=name)
    return Builtin(lambda on: on.flow.call_method(on.first or NONE, given.but(site=on.site)))


def attribute_getter(call: Call) -> Value:
    return (
        Partial(Builtin(gets_attribute), after=call.args)
        if len(call.args) == 1
        else call.passed_through()
    )
