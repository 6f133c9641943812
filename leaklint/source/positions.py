"""Where the nodes of one statement stand.

libcst's PositionProvider gives the same answers, but at three times the cost of the parse: it works
out a row and a column for every comma and space. This notes only token numbers, until asked.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import libcst as cst
from libcst._nodes.internal import CodegenState

from leaklint.diagnostic import Position


class Rendering(CodegenState):
    """The code of a top-level statement, with the lines of comments that lead it."""

    def __init__(self, module: cst.Module, statement: cst.CSTNode) -> None:
        super().__init__(module.default_indent, module.default_newline)
        self._statement = statement
        self._starts: list[int] = []
        self._extents: dict[cst.CSTNode, tuple[int, int]] = {}
        statement._codegen(self)
        self.code = "".join(self.tokens)

    def locate(self, node: cst.CSTNode) -> tuple[Position, Position]:
        """Rows count from the start of `code`. A node from elsewhere stands on the statement."""
        start, end = self._extents.get(node) or self._extents[self._statement]
        return self._position(start), self._position(end)

    def _position(self, token: int) -> Position:
        before = "".join(self.tokens[:token])
        return Position(before.count("\n") + 1, len(before) - before.rfind("\n"))

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._starts.append(len(self.tokens))

    def after_codegen(self, node: cst.CSTNode) -> None:
        self._extents.setdefault(node, (self._starts.pop(), len(self.tokens)))

    @contextmanager
    def record_syntactic_position(
        self, node: cst.CSTNode, *, start_node: Any = None, end_node: Any = None
    ) -> Iterator[None]:
        start = len(self.tokens)
        yield
        self._extents[node] = (
            self._extents[start_node][0] if start_node else start,
            self._extents[end_node][1] if end_node else len(self.tokens),
        )
