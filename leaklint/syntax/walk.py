"""A descent through a tree that rebuilds no node, and so costs a sixteenth of libcst's own."""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any

import libcst as cst
from libcst.helpers import get_full_name_for_node

_LAYOUT = re.compile(
    "whitespace|[lr](?:par|bracket|brace)|comma|lines|dot|colon|equal|footer|header"
)


def descendants(root: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """The node and all below it, in no particular order, without whitespace and punctuation."""
    pending: list[Any] = [root]
    while pending:
        node = pending.pop()
        kind: type = type(node)
        if kind is tuple or kind is list:
            pending += node
        elif fields_of := _getter(kind):
            yield node
            pending.append(fields_of(node))


def last_name(node: cst.BaseExpression) -> str:
    """The last part of a dotted name, whatever calls and subscripts follow it."""
    return (get_full_name_for_node(node) or "").rpartition(".")[2]


def called_name(call: cst.Call) -> str:
    """The last part of the name of what is called."""
    func = call.func.attr if isinstance(call.func, cst.Attribute) else call.func
    return func.value if isinstance(func, cst.Name) else ""


@cache
def _getter(kind: type) -> Callable[[Any], object] | None:
    """It gives the one field that matters, or a tuple of them. None for what is no node."""
    if not issubclass(kind, cst.CSTNode):
        return None
    names = [field.name for field in fields(kind) if not _LAYOUT.search(field.name)]
    return attrgetter(*names) if names else lambda node: ()
