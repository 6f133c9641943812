"""All the cells of a document as one text and one tree, with a position for every node."""

import ast
import re
import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import TypeVar

from leaklint.core.diagnostic import Position, Span
from leaklint.core.lines import split_lines
from leaklint.syntax import Document
from leaklint.syntax.magics import runs_elsewhere

N = TypeVar("N", bound=ast.AST)
T = TypeVar("T")

WORD = re.compile(r"\w+")
_LEAVES = (ast.Name, ast.Constant)


class Unsafe(Exception):
    """The repair cannot be shown to be safe. The message names what is missing."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def require(condition: T | None, what: str) -> T:
    if not condition:
        raise Unsafe(what)
    return condition


def expect(node: ast.AST | None, kind: type[N], what: str) -> N:
    if not isinstance(node, kind):
        raise Unsafe(what)
    return node


def argument(call: ast.Call, position: int | None, *names: str) -> ast.expr | None:
    for keyword in call.keywords:
        if keyword.arg in names:
            return keyword.value
    return next(iter(call.args[position:]), None) if position is not None else None


def is_spelled_out(call: ast.Call) -> bool:
    """Whether no `*` or `**` hides an argument."""
    starred = any(isinstance(given, ast.Starred) for given in call.args)
    return not starred and all(keyword.arg for keyword in call.keywords)


def method(node: ast.AST | None) -> str:
    """The name of the method that this calls, if it is such a call."""
    is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    return node.func.attr if is_method else ""  # type: ignore[union-attr]


def receiver(call: ast.AST) -> ast.expr:
    function = expect(call, ast.Call, "a call").func
    return expect(function, ast.Attribute, "a method").value


def reads_in(node: ast.AST) -> list[ast.Name]:
    return [n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]


def _children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes` without the contexts, and quicker for the commonest nodes."""
    match node:
        case ast.Attribute() | ast.keyword() | ast.Expr():
            return [node.value]
        case ast.Call():
            return [node.func, *node.args, *node.keywords]
        case ast.Subscript():
            return [node.value, node.slice]
        case ast.Assign():
            return [*node.targets, node.value]
        case ast.List() | ast.Tuple():
            return [*node.elts]
    return [c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr_context)]


class Syntax:
    """Python's own parser gives positions at a fraction of what libcst asks for them."""

    def __init__(self, document: Document) -> None:
        self.path = document.path
        self.hidden: set[str] = set()  # words in magics and in cells that could not be read
        self.masked_rows: set[int] = set()
        self._first_rows: dict[int | None, int] = {}
        self.lines: list[str] = []
        for cell in document.cells:
            written = split_lines(cell.source)
            is_apart = cell.parsed.fault or runs_elsewhere(cell.source)
            masked = [] if is_apart else cell.parsed.masked.text.split("\n")
            self._first_rows[cell.number] = len(self.lines)
            for original, line in zip(written, masked + [""] * len(written), strict=False):
                if line != original:
                    self.masked_rows.add(len(self.lines))
                    self.hidden |= set(WORD.findall(original)) - set(WORD.findall(line))
                self.lines.append(line)
        self._cells = list(self._first_rows)
        self._cell_rows = [*self._first_rows.values(), len(self.lines)]
        self.text = "\n".join([*self.lines, ""])
        self.quote = max("\"'", key=self.text.count)
        self.line_starts = [0, *accumulate([len(line) + 1 for line in self.lines])]
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(self.text)
        self.nodes: list[ast.AST] = [self.tree]
        self.parent: dict[ast.AST, ast.AST] = {}
        for node in self.nodes:
            if type(node) not in _LEAVES:
                for child in _children(node):
                    self.parent[child] = node
                    self.nodes.append(child)
        self._by_kinds: dict[object, list[ast.AST]] = {}
        self._blocks: dict[ast.stmt, list[ast.stmt]] = {}
        self.calls = [node for node in self.nodes if type(node) is ast.Call]

    def nodes_of(self, *kinds: type[ast.AST]) -> list[ast.AST]:
        if kinds not in self._by_kinds:
            wanted = frozenset(kinds)
            self._by_kinds[kinds] = [node for node in self.nodes if type(node) in wanted]
        return self._by_kinds[kinds]

    def start(self, node: ast.AST) -> int:
        return self._offset(node.lineno, node.col_offset)  # type: ignore[attr-defined]

    def end(self, node: ast.AST) -> int:
        return self._offset(node.end_lineno, node.end_col_offset)  # type: ignore[attr-defined]

    def _offset(self, row: int, byte: int) -> int:
        line = self.lines[row - 1]
        column = byte if line.isascii() else len(line.encode()[:byte].decode())
        return self.line_starts[row - 1] + column

    def code(self, node: ast.AST) -> str:
        return self.text[self.start(node) : self.end(node)]

    def row(self, offset: int) -> int:
        """The index in `lines`."""
        return bisect_right(self.line_starts, offset) - 1

    def cell_range(self, offset: int) -> tuple[int, int]:
        """Where the cell around an offset starts, and where the user's text of it ends."""
        firsts = self._cell_rows
        index = bisect_right(firsts, self.row(offset))
        return self.line_starts[firsts[index - 1]], self.line_starts[firsts[index]] - 1

    def span(self, start: int, end: int) -> Span:
        index = bisect_right(self._cell_rows, self.row(start), hi=len(self._cells)) - 1
        cell, first = self._cells[index], self._cell_rows[index]

        def position(offset: int) -> Position:
            row = self.row(offset)
            return Position(row - first + 1, offset - self.line_starts[row] + 1)

        return Span(self.path, cell, position(start), position(end))

    def call_at(self, span: Span) -> ast.Call | None:
        """No two calls end in the same place."""
        if span.path != self.path:
            return None
        row = self._first_rows[span.cell] + span.end.row - 1
        end = self.line_starts[row] + span.end.column - 1
        return next((c for c in self._calls_by_last_row[row] if self.end(c) == end), None)

    @cached_property
    def _calls_by_last_row(self) -> dict[int, list[ast.Call]]:
        calls = defaultdict(list)
        for call in self.calls:
            calls[(call.end_lineno or 0) - 1].append(call)
        return calls

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """The node itself, and then each that is around it."""
        yield node
        while node in self.parent:
            node = self.parent[node]
            yield node

    def within(self, node: ast.AST, *outer: ast.AST) -> bool:
        return any(ancestor in outer for ancestor in self.ancestors(node))

    def statement(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        if statement not in self._blocks:
            fields = (value for _, value in ast.iter_fields(self.parent[statement]))
            block = next(v for v in fields if isinstance(v, list) and statement in v)
            self._blocks.update(dict.fromkeys(block, block))
        return self._blocks[statement]

    def called(self, node: ast.AST) -> ast.Call | None:
        """The call of a method on this node."""
        call = self.parent.get(self.parent[node])
        return (
            call if isinstance(call, ast.Call) and method(call) and receiver(call) is node else None
        )

    def attribute(self, node: ast.AST) -> str:
        """The name of the attribute or method that is taken of this node."""
        parent = self.parent[node]
        return parent.attr if isinstance(parent, ast.Attribute) else ""

    def taker(self, node: ast.AST) -> ast.Call | None:
        """The call to which this node is an argument."""
        parent = self.parent[node]
        if isinstance(parent, ast.keyword) and parent.arg:
            parent = self.parent[parent]
        return parent if isinstance(parent, ast.Call) and parent.func is not node else None
