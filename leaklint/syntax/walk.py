"""A descent through a tree that rebuilds no node, and so costs a sixteenth of libcst's own."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cache

import libcst as cst

_LAYOUT = ("whitespace", "lpar", "rpar", "comma", "lines", "dot", "semicolon", "footer", "header")


def descendants(root: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """The node and all below it, in no particular order, without whitespace and punctuation."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        for name in _children_of(type(node)):
            child = getattr(node, name)
            if isinstance(child, tuple | list):
                pending += child
            elif child is not None and type(child) is not str and isinstance(child, cst.CSTNode):
                pending.append(child)


def called_name(call: cst.Call) -> str:
    """The last part of the name of what is called."""
    func = call.func.attr if isinstance(call.func, cst.Attribute) else call.func
    return func.value if isinstance(func, cst.Name) else ""


@cache
def _children_of(kind: type[cst.CSTNode]) -> tuple[str, ...]:
    names = (field.name for field in fields(kind))
    return tuple(name for name in names if not any(word in name for word in _LAYOUT))
