"""Builtins that reach into objects, and IPython's magics as exported scripts spell them."""

import re
import shlex

from leaklint.interp import classes, convert, decorators
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Class, Const, LibraryObject, Partial, Scope, Value
from leaklint.syntax.parse import parse_cell
from leaklint.syntax.runs import run_targets

_TRANSPARENT = ("time", "capture", "timeit", "prun")


def binds_arguments(call: Call) -> Value:
    return Partial(call.args[0], call.args[1:], call.kwargs) if call.args else convert.unknown()


class Overloads(LibraryObject):
    """`singledispatch`. The type of the argument is seldom known, so any of them may run."""

    def __init__(self, call: Call) -> None:
        self._functions = [call.first or NONE]

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if call.name == "register":
            return decorators.either_way(own.having(*own.args[-1:]), self._add)
        return call.flow.call(convert.join(self._functions), own)

    def _add(self, function: Value) -> Value:
        self._functions.append(function)
        return function


class Caller(LibraryObject):
    """An object that gives back what it is called with, as `joblib.Parallel` does."""

    def method(self, call: Call) -> Value:
        return call.get(1) or self


class Shell(LibraryObject):
    def method(self, call: Call) -> Value:
        magic, line, cell = (call.literal(index) for index in (1, 2, 3))
        if call.name == "magic" and isinstance(magic, str):
            magic, _, line = magic.partition(" ")
        code = cell if call.name == "run_cell_magic" else line
        if magic == "run" and isinstance(line, str):
            _run_file(call, line)
        elif magic in _TRANSPARENT and isinstance(code, str):
            with call.flow.running_text(call.site, call.flow.frame.scope):
                call.flow.run(parse_cell(code).body)
        return convert.unknown()


def _run_file(call: Call, line: str) -> None:
    line = re.sub(r"\\(?! )", "/", line)  # A backslash separates folders, or keeps a space.
    try:
        name = next(word for word in shlex.split(line) if not word.startswith("-"))
    except (ValueError, StopIteration):
        return
    call.flow.importer.run_file(run_targets(call.site.path.parent, name))


def field(call: Call) -> Value:
    factory, default = call.get(None, "default_factory", "factory"), call.get(0, "default")
    return (
        call.invoke(factory) if factory else default if default and default != Const(...) else NONE
    )


def record_type(call: Call) -> Value:
    names = call.literal(1, "field_names")
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    if not isinstance(names, list | tuple):
        return convert.unknown()
    return Class(str(call.literal(0)), (), Scope(call.flow.frame.scope), tuple(map(str, names)))


def namespace(call: Call) -> Value:
    return classes.construct(Class(call.name, (), Scope()), call)
