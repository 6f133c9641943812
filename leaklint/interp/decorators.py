"""Decorators. The user's own are run, and so are those that a library table describes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.interp.library import Builtin, Call
from leaklint.interp.values import (
    NONE,
    Bound,
    Class,
    External,
    Function,
    Instance,
    LibraryObject,
    Partial,
    Value,
)
from leaklint.syntax.walk import descendants, last_name

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

# A cache gives what the function would, and following it would only mix the results of its calls.
_TRANSPARENT = re.compile(r"cache|memo|^(?:property|staticmethod|classmethod|setter|wraps)$")
_CALLABLES = (Function, Class, Instance, Partial, Bound, LibraryObject)


def name_of(decorator: cst.Decorator) -> str:
    return last_name(decorator.decorator)


def decorate(
    flow: Interpreter, node: cst.FunctionDef | cst.ClassDef, defined: Function | Class
) -> Value:
    """Whatever cannot be followed is taken to leave the definition as it is."""
    result: Value = defined
    for each in reversed(node.decorators):
        if _TRANSPARENT.search(name_of(each).lower()):
            continue
        decorator = flow.evaluate(each.decorator)
        if isinstance(decorator, Function) and _only_documents(decorator.node):
            continue
        is_known = isinstance(decorator, External) and flow.library.function(decorator.name)
        if is_known or isinstance(decorator, _CALLABLES):
            made = flow.call(decorator, Call(flow, flow.site(each.decorator), "", [result]))
            result = made if made is not result and _adopt(flow, made, result) else result
    if isinstance(defined, Function) and isinstance(result, LibraryObject):
        defined.launcher = result
    return result


@lru_cache(maxsize=256)
def _only_documents(node: cst.FunctionDef | cst.Lambda) -> bool:
    """It fills in the `__doc__` of its argument, and does nothing else with that but return it."""
    if len(node.params.params) != 1:
        return False
    given, nodes = node.params.params[0].name.value, list(descendants(node.body))

    def is_given(each: cst.CSTNode | None) -> bool:
        return isinstance(each, cst.Name) and each.value == given

    read = [n.attr.value for n in nodes if isinstance(n, cst.Attribute) and is_given(n.value)]
    returned = [n for n in nodes if isinstance(n, cst.Return) and is_given(n.value)]
    is_all = len(read) + len(returned) == sum(map(is_given, nodes))
    return is_all and "__doc__" in read and all(name.startswith("__") for name in read)


def layers(function: Function | None) -> Iterator[Function]:
    """From the outermost wrapper to the function that was written."""
    while function:
        yield function
        function = function.wrapped


def written(function: Function) -> Function:
    return written(function.wrapped) if function.wrapped else function


def either_way(call: Call, decorator: Callable[[Value], Value]) -> Value:
    """For a library's decorator that is used both as `@task` and as `@task(...)`."""
    if call.args and isinstance(call.args[0], Function | LibraryObject):
        return decorator(call.args[0])
    return Builtin(lambda later: decorator(later.first or NONE))


def _adopt(flow: Interpreter, made: Value, inner: Value) -> bool:
    if isinstance(inner, Class):
        return isinstance(made, Class)
    if isinstance(made, Function) and isinstance(inner, Function):
        if made.scope.parent is None or made.wrapped or made in layers(inner):
            return False
        made.wrapped, made.decorators = inner, inner.decorators
        flow.functions[made.site.path].pop(made.node, None)  # It is nothing by itself.
        return True
    # An object in the place of a method would not be given `self`.
    return isinstance(made, _CALLABLES) and not flow.frame.scope.is_class
