"""Lists of a table's names. An entry may be any of them, while the whole list surely has each."""

from __future__ import annotations

from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.data import Content, Data, Shape
from leaklint.interp import convert
from leaklint.interp.rows import selection
from leaklint.interp.values import Items, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.frames import Loop
    from leaklint.interp.interpreter import Interpreter


def listing(items: Items, names: Data | None) -> Items:
    """Note that a new list has all these names."""
    if names and items.more and not items.items:
        items.state["names"] = items.more, names
    return items


def all_names(value: Value) -> Data | None:
    """Those of a frame, of its index of columns, or of a list that has lost only known ones."""
    if isinstance(value, Table):
        data = value.data
        if data.content is Content.NAMES:
            return data if data.shape is Shape.FRAME else None
        return selection.names_of(data) if data.shape is Shape.FRAME and data.is_table else None
    if not isinstance(value, Items) or "names" not in value.state:
        return None
    (first, names), now = value.state["names"], value.more
    if isinstance(now, Table) and (now is first or now.data.dropped > first.data.dropped):
        found: Data = names if now is first else names.drop(now.data.dropped)
        return found.marked(now.data.marks)
    return None


def as_key(value: Value) -> Value:
    names = all_names(value) if isinstance(value, Items) else None
    return Table(names) if names else value


def kept_by(flow: Interpreter, node: cst.BaseComp, given: Value) -> Data | None:
    """What `[name for name in df.columns if name not in ("id", "y")]` leaves."""
    names, loop = all_names(given), node.for_in
    if not (names and isinstance(node, cst.ListComp) and node.elt.deep_equals(loop.target)):
        return None
    for test in (test for condition in loop.ifs for test in _conjuncts(condition.test)):
        match test:
            case cst.Comparison(left=left, comparisons=[only]) if left.deep_equals(loop.target):
                is_denial = isinstance(only.operator, cst.NotIn | cst.NotEqual)
                unwanted = convert.names_in(flow.evaluate(only.comparator)) if is_denial else None
                if unwanted is None:
                    return None
                names = names.drop(unwanted)
            case _:
                return None
    return None if loop.inner_for_in else names


def may_leave_any_out(flow: Interpreter, node: cst.BaseComp) -> bool:
    """As `[name for name in NAMES if name != args.target]` does."""
    loop = node.for_in
    for test in (test for condition in loop.ifs for test in _conjuncts(condition.test)):
        match test:
            case cst.Comparison(
                left=left,
                comparisons=[
                    cst.ComparisonTarget(
                        operator=cst.NotIn() | cst.NotEqual(),
                        comparator=cst.Name() | cst.Attribute() as unwanted,
                    )
                ],
            ) if left.deep_equals(loop.target) and is_unknown_name(flow.evaluate(unwanted)):
                return True
    return False


def is_unknown_name(key: Value) -> bool:
    """A variable of the environment stands in the trace as `$NAME`."""
    return key.data.is_opaque if isinstance(key, Table) else str(convert.literal(key))[:1] == "$"


def _conjuncts(test: cst.BaseExpression) -> list[cst.BaseExpression]:
    if isinstance(test, cst.BooleanOperation) and isinstance(test.operator, cst.And):
        return [*_conjuncts(test.left), *_conjuncts(test.right)]
    return [test]


def kept_in(flow: Interpreter, loop: Loop, entry: Value) -> Data | None:
    """The names that a loop collects, if it passes over none but those that it spells out."""
    if not (isinstance(entry, Table) and isinstance(loop.element, Table)):
        return None
    name, names = entry.data, all_names(loop.iterable)
    if not names or name.term != loop.element.data.term:
        return None
    tests = flow.record.path[loop.branches :]
    are_denials = all(c.cut == loop.element.data.cut and c.negated for c in tests)
    are_spelled = all(isinstance(word, str) for test in tests for word in test.side)
    return names.drop(name.dropped) if are_denials and are_spelled else None
