"""A loop that picks columns by their spelling, as with `name.startswith("lag_")`, is given each
known name by itself, so that its test can be decided."""

from collections.abc import Iterable

import libcst as cst

from leaklint.domain.conditions import Conditions
from leaklint.domain.data import Data, Shape
from leaklint.interp import listings
from leaklint.interp.frames import Loop
from leaklint.interp.values import Const, Items, Table, Value
from leaklint.syntax.walk import descendants


def for_tests(iterable: Value, target: cst.CSTNode, tests: Iterable[cst.CSTNode]) -> Value:
    """What a loop goes through that puts these tests to its variable `target`."""
    names = listings.all_names(iterable) if isinstance(target, cst.Name) else None
    known = [name for name in names.columns if isinstance(name, str)] if names else []
    nodes = (node for test in tests for node in descendants(test))
    if not (names and known and any(_asks(node, target) for node in nodes)):
        return iterable
    others = names.drop(known)
    more = _any_of(others) if others.all_columns else None
    spelled = Items((Const(name, names.columns[name].marks) for name in known), more)
    spelled.state["spelled"] = names
    return spelled


def as_kept(loop: Loop, path: Conditions, value: Value) -> Value:
    """What the loop collects, on the branches `path`."""
    is_decided = len(path) <= loop.branches
    return kept(loop.iterable, value, is_decided) if value is loop.element else value


def kept(spelled: Value, name: Value, is_decided: bool) -> Value:
    """A name is surely kept only if it surely passed, and the table surely has it."""
    names = spelled.state.get("spelled") if isinstance(spelled, Items) else None
    if not (names and isinstance(name, Const)) or (is_decided and names.columns[name.value].holds):
        return name
    return _any_of(names.select([name.value]))


def _any_of(names: Data) -> Table:
    return Table(names.vague().but(shape=Shape.SERIES))


def _asks(node: cst.CSTNode, variable: cst.CSTNode) -> bool:
    match node:
        case cst.Call(args=[*_, last]):  # as to `re.match`, or to a test of the user's
            text = last.value
        case (
            cst.Attribute(value=text)
            | cst.Subscript(value=text)
            | cst.ComparisonTarget(operator=cst.In() | cst.NotIn(), comparator=text)
        ):
            pass
        case _:
            return False
    return text.deep_equals(variable)
