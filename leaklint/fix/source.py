"""The text that a repair edits: all the cells as one, with a position for every node."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import TypeVar

from leaklint.core.diagnostic import Position, Span
from leaklint.core.lines import split_lines
from leaklint.syntax.document import Document
from leaklint.syntax.magics import runs_elsewhere

T = TypeVar("T")

WORD = re.compile(r"\w+")
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.Module)


class Unproven(Exception):
    """The rest of the program cannot be shown to keep its meaning.

    The user reads the reason, with the code and the place of each node for a `{}`.
    """

    def __init__(self, reason: str, *nodes: ast.AST) -> None:
        self.reason, self.nodes = reason, nodes


def require(condition: T | None, reason: str, *nodes: ast.AST) -> T:
    if not condition:
        raise Unproven(reason, *nodes)
    return condition


def last_name(node: ast.AST) -> str:
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", getattr(node, "id", ""))


def argument(call: ast.Call, position: int | None, *names: str) -> ast.expr | None:
    named = (keyword.value for keyword in call.keywords if keyword.arg in names)
    return next(named, next(iter([] if position is None else call.args[position:]), None))


def is_plain(call: ast.Call, most: int, keywords: frozenset[str]) -> bool:
    """Whether it has at most so many positional arguments, and no keywords but these."""
    starred = any(isinstance(given, ast.Starred) for given in call.args)
    return not starred and len(call.args) <= most and all(k.arg in keywords for k in call.keywords)


def method(node: ast.AST | None) -> str:
    """The name of the method that this calls, if it is such a call."""
    return getattr(node.func, "attr", "") if isinstance(node, ast.Call) else ""


def receiver(call: ast.AST) -> ast.expr:
    assert isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)
    return call.func.value


def names_in(node: ast.AST) -> list[ast.Name]:
    return [part for part in ast.walk(node) if isinstance(part, ast.Name)]


def is_loaded(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


class Source:
    """Python's own parser gives positions at a fraction of what libcst asks for them."""

    def __init__(self, document: Document) -> None:
        self.path = document.path
        # The words in magics, and in cells that do not parse or are not Python.
        self.hidden: set[str] = set(WORD.findall("\n".join(document.foreign)))
        self.masked_rows: set[int] = set()
        self.lines: list[str] = []
        self._blocks = [cell.block for cell in document.cells]
        self._cell_rows: list[int] = []
        for cell in document.cells:
            written = split_lines(cell.source)
            is_apart = cell.parsed.fault or runs_elsewhere(cell.source)
            masked = [] if is_apart else cell.parsed.masked.text.split("\n")
            self._cell_rows.append(len(self.lines))
            pairs = zip(written, masked + [""] * len(written), strict=False)
            for row, (original, line) in enumerate(pairs, 1):
                if line != original or row in cell.block.shifts:
                    self.masked_rows.add(len(self.lines))
                    self.hidden |= set(WORD.findall(original)) - set(WORD.findall(line))
                self.lines.append(line)
        self._cell_rows.append(len(self.lines))
        self.text = "\n".join([*self.lines, ""])
        self.line_starts = [0, *accumulate([len(line) + 1 for line in self.lines])]
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(self.text)
        self.nodes: list[ast.AST] = [self.tree]
        self.parent: dict[ast.AST, ast.AST] = {}
        self._by_row: dict[int, list[ast.stmt]] = {}
        for node in self.nodes:
            if isinstance(node, ast.stmt):
                self._by_row.setdefault(node.lineno - 1, []).append(node)
            for child in (
                () if type(node) in (ast.Name, ast.Constant) else ast.iter_child_nodes(node)
            ):
                self.parent[child] = node
                self.nodes.append(child)
        self.calls = [node for node in self.nodes if type(node) is ast.Call]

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
        index = bisect_right(self._cell_rows, self.row(start), hi=len(self._blocks)) - 1
        block, first = self._blocks[index], self._cell_rows[index]

        def position(offset: int) -> Position:
            row = self.row(offset)
            return block.place(Position(row - first + 1, offset - self.line_starts[row] + 1))

        return Span(self.path, block.number, position(start), position(end))

    def _locate(self, cell: int | None, at: Position) -> tuple[int, int]:
        """The index in `lines`, and the offset."""
        block, first = next(
            (block, first)
            for block, first in zip(self._blocks, self._cell_rows, strict=False)
            if block.number == cell and at.row in block.rows
        )
        within = at.row - block.first_row
        start = self.line_starts[first + within] - block.shifts.get(within + 1, 0)
        return first + within, start + at.column - 1

    def quote(self, node: ast.AST) -> str:
        """A node and its place, for the user."""
        span, code = self.span(self.start(node), self.end(node)), self.code(node).split("\n")[0]
        cell = f" of cell {span.cell}" if span.cell else ""
        return f"`{code if len(code) < 40 else code[:36] + '...'}` on line {span.start.row}{cell}"

    def statement_at(self, span: Span) -> ast.stmt | None:
        row, offset = self._locate(span.cell, span.start)
        found = self._by_row.get(row, [])
        begun = (s for s in found if self.start(s) <= offset)
        return max(begun, key=self.start, default=next(iter(found), None))

    def call_at(self, span: Span) -> ast.Call | None:
        """No two calls end in the same place. One in another file is None."""
        if span.path != self.path:
            return None
        row, end = self._locate(span.cell, span.end)
        return next((c for c in self.calls if c.end_lineno == row + 1 and self.end(c) == end), None)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """The node itself, and then each that is around it."""
        yield node
        while node in self.parent:
            node = self.parent[node]
            yield node

    def within(self, node: ast.AST, *outer: ast.AST) -> bool:
        return any(ancestor in outer for ancestor in self.ancestors(node))

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(outer for outer in self.ancestors(node) if isinstance(outer, ast.stmt))

    def scope(self, node: ast.AST) -> ast.AST:
        return next(a for a in self.ancestors(self.parent[node]) if isinstance(a, _SCOPES))

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        fields = (value for _, value in ast.iter_fields(self.parent[statement]))
        return next(value for value in fields if isinstance(value, list) and statement in value)

    def loops(self, node: ast.AST) -> list[ast.AST]:
        return [outer for outer in self.ancestors(node) if isinstance(outer, _LOOPS)]

    def precedes(self, statement: ast.stmt, node: ast.AST) -> bool:
        """Whether `node` cannot be reached but through the statement."""
        return self.end(statement) <= self.start(node) < self.end(self.block(statement)[-1])

    def reach(self, since: ast.AST, until: ast.AST) -> int:
        """How far code may run between two places: in a loop, also past the second."""
        ends = (self.end(loop) for loop in self.loops(until) if not self.within(since, loop))
        return max(ends, default=self.start(until))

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
