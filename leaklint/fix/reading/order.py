"""What runs before what."""

import ast
from bisect import bisect_right
from collections.abc import Sequence

from leaklint.fix.reading.syntax import Syntax
from leaklint.syntax import Document

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)


class Order(Syntax):
    """An event is a node that takes effect, such as the target of an assignment or a `fit`."""

    def scope(self, node: ast.AST) -> ast.AST:
        """The function, class or module whose own code the node is."""
        while node in self.parent:
            inner, node = node, self.parent[node]
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                in_body = isinstance(inner, ast.stmt) or inner is node.body
                if in_body:
                    return node
        return node

    def loops(self, node: ast.AST) -> list[ast.AST]:
        scope = self.scope(node)
        around = (a for a in self.ancestors(node) if isinstance(a, _LOOPS))
        return [loop for loop in around if self.scope(loop) is scope]

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._effects: dict[ast.AST, int] = {}

    def takes_effect(self, event: ast.AST) -> int:
        if event not in self._effects:
            self._effects[event] = self._takes_effect(event)
        return self._effects[event]

    def _takes_effect(self, event: ast.AST) -> int:
        if not isinstance(event, ast.Name) or isinstance(event.ctx, ast.Load):
            return self.end(event)
        statement = self.statement(event)
        if isinstance(statement, ast.For) and self.within(event, statement.target):
            return self.end(statement.iter)
        return self.end(event if hasattr(statement, "body") else statement)

    def is_certain(self, event: ast.AST, node: ast.AST) -> bool:
        """Whether the event has happened whenever `node`, which is in the same scope, runs."""
        if self.takes_effect(event) > self.start(node):
            return False
        if isinstance(event, ast.arg):
            return True
        statement = self.statement(event)
        if isinstance(statement, ast.For) and self.within(event, statement.target):
            return self.within(node, *statement.body)
        optional = (ast.IfExp, ast.BoolOp, ast.NamedExpr, ast.pattern, ast.ExceptHandler)
        for ancestor in self.ancestors(event):
            if ancestor is statement:
                break
            if isinstance(ancestor, (*optional, *COMPREHENSIONS)):
                return False
        while isinstance(outer := self.parent[statement], ast.With):
            statement = outer
        return self.start(node) < self.end(self.block(statement)[-1])

    def latest(self, events: Sequence[ast.AST], node: ast.AST) -> list[ast.AST | None]:
        """Each event that may be the last before `node`, with None if there may be none.

        The events are in the order in which they take effect.
        """

        def count_until(offset: int) -> int:
            return bisect_right(events, offset, key=self.takes_effect)

        earlier = (events[i] for i in reversed(range(count_until(self.start(node)))))
        certain = next((event for event in earlier if self.is_certain(event, node)), None)
        since = self.takes_effect(certain) if certain else -1
        return [certain, *events[count_until(since) : count_until(self.last_chance(node, since))]]

    def last_chance(self, node: ast.AST, since: int) -> int:
        """Up to where code may run between `since` and `node`: in a loop, also past the node."""
        ends = (self.end(loop) for loop in self.loops(node) if self.start(loop) >= since)
        return max(ends, default=self.start(node))
