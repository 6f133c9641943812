"""Places in the tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import libcst as cst

from leaklint.core.diagnostic import Span
from leaklint.syntax.document import Statement

_MAX_TEXT = 48
_MAX_WORD = 20
_RENDERER = cst.Module(body=[])


class NodeSite(NamedTuple):
    top: Statement
    statement: cst.CSTNode  # the innermost statement around the node
    node: cst.CSTNode

    @property
    def path(self) -> Path:
        return self.top.path

    @property
    def span(self) -> Span:
        span = self.top.span(self.node, self.statement)
        if isinstance(self.node, cst.Call) and isinstance(self.node.func, cst.Attribute):
            # In a chain that is written over several lines, point at the link, not the chain.
            method = self.top.span(self.node.func.attr, self.statement)
            if method.start.row > span.start.row:
                return replace(span, start=method.start)
        return span

    @property
    def text(self) -> str:
        if type(self.node) is cst.Name and not self.node.lpar:
            return self.node.value
        return _text_of(self.node)


@lru_cache(maxsize=64)  # Many findings speak of the same split.
def _text_of(node: cst.CSTNode) -> str:
    try:
        text = " ".join(_RENDERER.code_for_node(node).split())
    except RecursionError:
        return "(...)"
    return text if len(text) <= _MAX_TEXT else _outline(node)


def _outline(node: cst.CSTNode, depth: int = 3) -> str:
    """The expression without its longer arguments and subscripts."""
    if isinstance(node, cst.Name):
        return node.value
    if depth and isinstance(node, cst.Attribute):
        return f"{_outline(node.value, depth - 1)}.{node.attr.value}"
    if isinstance(node, cst.Call):
        arguments = [arg if arg.keyword else arg.value for arg in node.args]
        return f"{_outline(node.func, depth)}({_short(arguments)})"
    if depth and isinstance(node, cst.Subscript):
        keys = [e.slice.value if isinstance(e.slice, cst.Index) else e.slice for e in node.slice]
        return f"{_outline(node.value, depth - 1)}[{_short(keys)}]"
    return "(...)"


def _short(nodes: Sequence[cst.CSTNode]) -> str:
    match nodes:
        case []:
            return ""
        case [cst.SimpleString(value=text)] if len(text) <= _MAX_WORD and "\n" not in text:
            return text
    return "..."
