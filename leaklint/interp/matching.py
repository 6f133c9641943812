"""The `match` statement, as a chain of branches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.interp import branches, comparisons, convert
from leaklint.interp.values import Const, Items, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def run(flow: Interpreter, node: cst.Match) -> None:
    _try_cases(flow, flow.evaluate(node.subject), node.cases)


def _try_cases(flow: Interpreter, subject: Value, cases: Sequence[cst.MatchCase]) -> None:
    if cases:
        case, rest = cases[0], partial(_try_cases, flow, subject, cases[1:])
        test = _test(flow, subject, case.pattern)
        if case.guard and branches.decided(test) is not False:
            test = flow.evaluate(case.guard) if branches.decided(test) else convert.unknown()
        branches.choose(flow, case, test, partial(flow.run, case.body.body), rest)


def _test(flow: Interpreter, subject: Value, pattern: cst.MatchPattern) -> Value:
    if isinstance(pattern, cst.MatchAs):
        if pattern.name:
            flow.bind(pattern.name.value, subject)
        return _test(flow, subject, pattern.pattern) if pattern.pattern else Const(True)
    choices = [p.pattern for p in pattern.patterns] if type(pattern) is cst.MatchOr else [pattern]
    values = [c.value for c in choices if isinstance(c, cst.MatchValue | cst.MatchSingleton)]
    if len(values) < len(choices):
        return convert.unknown()
    listed = Items(map(flow.evaluate, values))
    return comparisons.compare(flow, flow.site(pattern), "In", subject, listed)
