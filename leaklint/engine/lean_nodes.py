"""Makes libcst's nodes cheap, in a process where only its parser builds them.

The parser itself is quick. Most of a parse goes into making Python objects, and most of libcst's
import into generating their methods. This reaches into libcst's classes, so
tests/test_lean_nodes.py holds the results against those of libcst as it comes.
"""

import dataclasses
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

# Their checks can fail only for a node that is built by hand.
_ALWAYS_VALID = """Name Attribute Call Arg Subscript SimpleString Integer Float List Tuple Element
    Comma SimpleWhitespace TrailingWhitespace ParenthesizedWhitespace Newline Comment Dot
    AssignEqual SimpleStatementLine Expr Assign AssignTarget Index SubscriptElement ImportAlias
    LeftParen RightParen LeftSquareBracket RightSquareBracket BinaryOperation"""

# Two thirds of a tree. Nothing asks where one of them stands, so one can serve in many places.
_PUNCTUATION = """SimpleWhitespace ParenthesizedWhitespace TrailingWhitespace Newline Comma Dot
    AssignEqual LeftSquareBracket RightSquareBracket"""

_dataclass = dataclasses.dataclass


def import_lean_libcst() -> None:
    """If libcst is loaded already, another program may be using it, and it is left as it is."""
    if "libcst" in sys.modules:
        return
    dataclasses.dataclass = _unfrozen_if_node
    try:
        libcst = import_module("libcst")
    finally:
        dataclasses.dataclass = _dataclass
    for name in _ALWAYS_VALID.split():
        getattr(libcst, name).__post_init__ = int  # the quickest callable that takes no argument
    for name in _PUNCTUATION.split():
        kind = getattr(libcst, name)
        kind.__hash__ = object.__hash__  # as libcst's own, without a call into Python
        kind._codegen = kind._codegen_impl  # without a note of its position
        setattr(libcst, name, lru_cache(kind))  # The parser looks each class up by this name.
    expression = libcst.BaseExpression
    expression._parenthesize = _if_parenthesized(expression._parenthesize)


def _if_parenthesized(parenthesize: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Without parentheses to write, libcst's context manager only enters another one."""
    return lambda node, state: (
        parenthesize(node, state) if node.lpar else state.record_syntactic_position(node)
    )


def _unfrozen_if_node(cls: type | None = None, /, **options: bool) -> Any:
    """A frozen dataclass takes twice as long to fill, and nodes bring their own `repr` and `eq`."""
    if cls is None:
        return partial(_unfrozen_if_node, **options)
    is_node = any(base.__name__ == "CSTNode" for base in cls.__mro__)
    return _dataclass(cls, **({"repr": False, "eq": False} if is_node else options))
