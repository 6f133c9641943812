"""Where the nodes of one statement stand.

libcst's PositionProvider gives the same answers, but at three times the cost of the parse: it works
out a row and a column for every comma and space. This notes only token numbers, until asked.
"""

from typing import Any, Self

import libcst as cst
from libcst._nodes.internal import CodegenState

from leaklint.core.diagnostic import Position


class Rendering(CodegenState):
    """The code of a statement, which is indented by `margin`."""

    def __init__(self, module: cst.Module, statement: cst.CSTNode, margin: str = "") -> None:
        super().__init__(module.default_indent, module.default_newline)
        self.increase_indent(margin)
        self._statement = statement
        self._starts: list[int] = []
        self._open: list[tuple[cst.CSTNode, Any, Any, int]] = []
        self._extents: dict[int, tuple[int, int]] = {}  # in tokens, by the id of the node
        statement._codegen(self)

    def __contains__(self, node: cst.CSTNode) -> bool:
        return id(node) in self._extents

    def locate(self, node: cst.CSTNode) -> tuple[Position, Position]:
        """Rows count from the statement's first. A node from elsewhere stands on the statement."""
        start, end = self._extents.get(id(node)) or self._extents[id(self._statement)]
        return self._position(start), self._position(end)

    def _position(self, token: int) -> Position:
        before = "".join(self.tokens[:token])
        leading = len(getattr(self._statement, "leading_lines", ()))
        return Position(before.count("\n") + 1 - leading, len(before) - before.rfind("\n"))

    # A node says where its own code starts and ends, without its brackets and whitespace. This is
    # its own context manager, since one made from a generator would double the cost.
    def record_syntactic_position(  # type: ignore[override]
        self, node: cst.CSTNode, *, start_node: Any = None, end_node: Any = None
    ) -> Self:
        self._open.append((node, start_node, end_node, len(self.tokens)))
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        node, first, last, start = self._open.pop()
        self._extents[id(node)] = (
            self._extents.get(id(first), (start, 0))[0],
            self._extents.get(id(last), (0, len(self.tokens)))[1],
        )

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._starts.append(len(self.tokens))

    def after_codegen(self, node: cst.CSTNode) -> None:
        self._extents.setdefault(id(node), (self._starts.pop(), len(self.tokens)))
