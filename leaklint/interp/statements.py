"""The visitor. It steers its own descent, because a statement may run many times, or never."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.conditions import Condition
from leaklint.domain.data import new_term
from leaklint.domain.trace import Act, Choice
from leaklint.interp import (
    assignment,
    branches,
    classes,
    convert,
    decorators,
    functions,
    glances,
    loops,
    matching,
    operators,
    spelling,
)
from leaklint.interp.rows import counters, scores
from leaklint.interp.values import NONE
from leaklint.syntax.walk import called_name, last_name

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


class StatementVisitor(cst.CSTVisitor):
    def __init__(self, flow: Interpreter) -> None:
        super().__init__()
        self.flow = flow

    def on_visit(self, node: cst.CSTNode) -> bool:
        """As libcst's, without spelling out the method's name for each node."""
        if visit := _VISITS.get(type(node)):
            visit(self, node)
        return False

    def visit_SimpleStatementLine(self, node: cst.SimpleStatementLine) -> None:
        self.flow.run(node.body)

    def visit_Expr(self, node: cst.Expr) -> None:
        if unparsed := self.flow.frame.top.glances(node.value):
            glances.take(self.flow, unparsed)
            return
        value = self.flow.evaluate(node.value)
        if type(node.value) is not cst.Call:  # a notebook shows it
            self.flow.record.showed(convert.marks_of(value))
        if self.flow.frame.function is None:
            scores.report(self.flow, self.flow.site(node), value)

    def visit_Assign(self, node: cst.Assign) -> None:
        value = self.flow.evaluate(node.value)
        for target in node.targets:
            assignment.assign(self.flow, target.target, value)

    def visit_AnnAssign(self, node: cst.AnnAssign) -> None:
        if node.value:
            assignment.assign(self.flow, node.target, self.flow.evaluate(node.value))

    def visit_AugAssign(self, node: cst.AugAssign) -> None:
        value = operators.augmented(self.flow, node)
        assignment.assign(self.flow, node.target, value)

    def visit_Del(self, node: cst.Del) -> None:
        assignment.delete(self.flow, node.target)

    def visit_Assert(self, node: cst.Assert) -> None:
        self.flow.evaluate(node.test)
        self.flow.record.note(Act.ASSERTS, self.flow.site(node))

    def visit_Import(self, node: cst.Import) -> None:
        self.flow.importer.import_(node)

    def visit_ImportFrom(self, node: cst.ImportFrom) -> None:
        self.flow.importer.import_from(node)

    def visit_Global(self, node: cst.Global) -> None:
        scope = self.flow.frame.scope
        scope.outer.update({item.name.value: scope.globals for item in node.names})

    def visit_Nonlocal(self, node: cst.Nonlocal) -> None:
        scope = self.flow.frame.scope
        for name in (item.name.value for item in node.names):
            holders = (outer for outer in scope.chain() if outer.state.get(name))
            scope.outer[name] = next(holders, scope)

    def visit_FunctionDef(self, node: cst.FunctionDef) -> None:
        if "setter" not in map(decorators.name_of, node.decorators):
            function = functions.define(self.flow, node)
            self.flow.bind(node.name.value, decorators.decorate(self.flow, node, function))

    def visit_ClassDef(self, node: cst.ClassDef) -> None:
        cls = classes.define(self.flow, node)
        self.flow.bind(node.name.value, decorators.decorate(self.flow, node, cls))

    def visit_Return(self, node: cst.Return) -> None:
        if self.flow.frame.loops:
            scores.chose(self.flow, self.flow.site(node), Choice.STOP)
        functions.leave(self.flow, self.flow.evaluate(node.value) if node.value else NONE)

    def visit_Raise(self, node: cst.Raise) -> None:
        self.flow.frame.live = False

    def visit_Break(self, node: cst.Break) -> None:
        scores.chose(self.flow, self.flow.site(node), Choice.STOP)
        loops.jump(self.flow, lambda loop: loop.after)

    def visit_Continue(self, node: cst.Continue) -> None:
        loops.jump(self.flow, lambda loop: loop.next_pass)

    def visit_For(self, node: cst.For) -> None:
        tests = (each.test for each in node.body.body if isinstance(each, cst.If))
        iterable = spelling.for_tests(self.flow.evaluate(node.iter), node.target, tests)
        with counters.kept_by_hand(self.flow, node.body, self._block(node.body)) as body:
            loops.run_for(self.flow, node.target, iterable, body)
        self._block(node.orelse)()

    def visit_While(self, node: cst.While) -> None:
        def body() -> None:
            self.flow.frame.statement = node
            test = self.flow.evaluate(node.test)
            self.flow.guards |= (deciding := branches.influence(test))
            scores.chose(self.flow, self.flow.site(node.test), Choice.STOP, deciding)
            self._block(node.body)()

        with counters.kept_by_hand(self.flow, node.body, body) as counted:
            loops.run_while(self.flow, counted)
        self._block(node.orelse)()

    def visit_If(self, node: cst.If) -> None:
        otherwise = node.orelse
        branches.choose(
            self.flow,
            node,
            self.flow.evaluate(node.test),
            self._block(node.body),
            partial(self.flow.run, [otherwise])
            if isinstance(otherwise, cst.If)
            else self._block(otherwise),
        )

    def visit_Match(self, node: cst.Match) -> None:
        matching.run(self.flow, node)

    def visit_With(self, node: cst.With) -> None:
        for item in node.items:
            value = classes.entered(self.flow, self.flow.evaluate(item.item))
            if item.asname:
                assignment.assign(self.flow, item.asname.name, value)
        self._block(node.body)()

    def visit_Try(self, node: cst.Try | cst.TryStar) -> None:
        checks: dict[str, bool] = {}

        def attempt() -> None:
            outer, self.flow.process.checks = self.flow.process.checks, checks
            self._block(node.body)()
            self.flow.process.checks = outer
            self._block(node.orelse)()

        def recover(handler: cst.ExceptHandler | cst.ExceptStarHandler) -> None:
            if checks and handler.type and checks.get(last_name(handler.type)):
                self.flow.frame.live = False
            self.flow.record.path += (Condition(new_term()),)
            self._block(handler.body)()

        # A handler that only reports or skips is no way around the body.
        handlers = [h for h in node.handlers if any(map(self._acts, h.body.body))]
        frame = self.flow.frame
        ways: list[Callable[[], None]] = [attempt, *(partial(recover, h) for h in handlers)]
        self.flow.fork(ways)
        was_live, frame.live = frame.live, True
        self._block(node.finalbody)()
        frame.live &= was_live

    def visit_TryStar(self, node: cst.TryStar) -> None:
        self.visit_Try(node)

    def _acts(self, statement: cst.CSTNode) -> bool:
        if isinstance(statement, cst.SimpleStatementLine):
            return any(map(self._acts, statement.body))
        if isinstance(statement, cst.Expr):
            call = statement.value
            return isinstance(call, cst.Call) and called_name(call) in self.flow.library.fitting
        return not isinstance(statement, cst.Pass | cst.Raise | cst.Continue | cst.Break)

    def _block(self, block: cst.BaseSuite | cst.Else | cst.Finally | None) -> Callable[[], None]:
        suite = block.body if isinstance(block, cst.Else | cst.Finally) else block
        return partial(self.flow.run, suite.body if suite else ())


_VISITS = {
    getattr(cst, name.removeprefix("visit_")): method
    for name, method in vars(StatementVisitor).items()
    if name.startswith("visit_")
}
