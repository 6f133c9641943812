"""What a condition tells: whether it holds, which paths exclude each other, what decided it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import libcst as cst

from leaklint.domain.conditions import Condition, Conditions, negation
from leaklint.domain.data import Content, Grain
from leaklint.domain.facts import (
    NO_MARKS,
    Influence,
    Kind,
    Marks,
    as_guard,
    of_kind,
    with_influence,
)
from leaklint.interp import convert
from leaklint.interp.rows import replies
from leaklint.interp.values import (
    Const,
    Either,
    Entries,
    Function,
    Items,
    LibraryObject,
    Table,
    Value,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

T = TypeVar("T")


def decided(test: Value) -> bool | None:
    match test:
        case Const():
            return bool(test.value)
        case Items() if test.items:
            return True
        case Entries() if test.entries:
            return True
        case LibraryObject() | Function():  # as in `if not scaler:`
            return True
        case Either():
            outcomes = {decided(option) for option in test.options}
            return outcomes.pop() if len(outcomes) == 1 else None
    return None


def truth(test: Value) -> Conditions:
    return test.data.truth if isinstance(test, Table) else (Condition(convert.symbol(test)),)


def influence(test: Value) -> Marks:
    """The facts that pass from a condition to what its branches assign."""
    marks = convert.marks_of(test)
    if not isinstance(test, Table):
        return as_guard(marks)
    data, judged = test.data, of_kind(marks, Kind.SCORE)
    is_compared = with_influence(judged, Influence.BEST)
    if judged and not is_compared and any(c.asks_if_missing for c in data.predicate):
        return NO_MARKS  # That a score is a number at all is no choice.
    if data.grain is not Grain.ONE_ROW:
        return as_guard(marks)
    if judged:  # One row's hit is counted, and any other test of a score acts on it.
        return with_influence(judged, Influence.VALUE) if data.is_prediction else as_guard(judged)
    # Comparing one row with a mean writes that mean into the row. Comparing two means does not.
    return with_influence(marks, Influence.VALUE)


def assume(flow: Interpreter, test: Value, holds: bool = True) -> None:
    flow.record.path += truth(test) if holds else negation(truth(test))
    flow.guards |= influence(test)
    is_of_row = isinstance(test, Table) and test.data.grain is Grain.ONE_ROW
    if is_of_row and flow.frame.loops and (data := convert.as_rows(test)).is_prediction:
        flow.frame.loops[-1].verdict = data


def choose(
    flow: Interpreter,
    node: cst.If | cst.IfExp | cst.MatchCase,
    test: Value,
    then: Callable[[], T],
    otherwise: Callable[[], T],
) -> list[T]:
    """The results of the branches that can be taken."""
    if (outcome := decided(test)) is not None:
        flow.settings.decided(flow, node, test, outcome)
        return [then() if outcome else otherwise()]

    def taking(holds: bool) -> T:
        assume(flow, test, holds)
        return then() if holds else otherwise()

    return flow.fork([lambda: taking(True), lambda: taking(False)])


def guarded(flow: Interpreter, value: Value) -> Value:
    """The value as the current branch assigns it. A whole table is not made of its condition."""
    if not flow.guards or (isinstance(value, Table) and value.data.grain is Grain.ROWS):
        return value
    return convert.marked(replies.read_off(flow, value), flow.guards)


def narrowed(flow: Interpreter, table: Table) -> Table:
    """A column's name, less the names that the current branch has ruled out."""
    data = table.data
    if data.content is not Content.NAMES:
        return table
    for condition in flow.record.path:
        if condition.cut == data.cut and isinstance(condition.side, frozenset):
            names = [name for name in condition.side if isinstance(name, str)]
            if len(names) == len(condition.side):
                kept = data.drop(names) if condition.negated else data.select(sorted(names))
                data = kept.but(term=data.term)
    return table if data is table.data else Table(data)
