"""Variables of the environment. The real one is never looked at."""

import re

import libcst as cst

from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Const, LibraryObject, Value
from leaklint.syntax.walk import descendants

_PLACE = re.compile(r"DIR|PATH|ROOT|BUCKET|UR[IL]|PREFIX|FOLDER|HOME|FILE|CHANNEL|CSV|DATA")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


class _Assigned(dict[str, Value]):
    """Those that the program has set itself."""


class Environment(LibraryObject):
    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        name = str(own.literal(0))
        match call.name:
            case "get" | "pop" | "__getitem__":
                return reads(own)
            case "__setitem__" | "setdefault":
                value = reads(own) if call.name == "setdefault" else own.get(1) or NONE
                call.flow.process.kept(_Assigned)[name] = value
                return value
        return convert.unknown()


def reads(call: Call) -> Value:
    name, default = call.literal(0, "key"), call.get(1, "default")
    if not isinstance(name, str):
        return convert.unknown()
    for node in () if default else descendants(call.site.statement):
        match node:
            case cst.BooleanOperation(operator=cst.Or(), right=cst.SimpleString() as fallback):
                default = call.flow.evaluate(fallback) if node.left is call.site.node else default
    return variable(call, name, default, is_required=call.name == "__getitem__")


def variable(call: Call, name: str, default: Value | None, *, is_required: bool) -> Value:
    """With no default, one that may be a part of a path stands there as its name."""
    flow = call.flow
    if assigned := flow.process.kept(_Assigned).get(name):
        return assigned
    if convert.literal(default, default) is None:
        if not (is_required or _PLACE.search(name)):
            return flow.process.symbol(name)
        default = Const(f"${name}")
    return flow.settings.value(flow, name, default, call.site)


def expands(call: Call) -> Value:
    text = call.literal(0)
    return Const(_VARIABLE.sub(r"$\1", text)) if isinstance(text, str) else call.first or NONE
