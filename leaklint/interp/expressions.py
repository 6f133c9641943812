"""Expressions, evaluated by type of node."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import libcst as cst

from leaklint.domain.data import Data
from leaklint.interp import (
    assignment,
    branches,
    calls,
    comparisons,
    containers,
    convert,
    functions,
    listings,
    loops,
    operators,
    spelling,
)
from leaklint.interp.library import Call
from leaklint.interp.rows import indexing, siblings, takings
from leaklint.interp.values import NONE, Const, Entries, Items, Scope, Slice, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_KEYWORDS = {"None": NONE, "True": Const(True), "False": Const(False)}
_IS_NUMBER = re.compile(r"""[\w.]+\[\w+\]\.dtypes? != ['"]?(?:object|O)['"]?""")
_LONGEST_SHARED = 100  # characters


def _name(flow: Interpreter, node: cst.Name) -> Value:
    value = _KEYWORDS.get(node.value) or flow.lookup(node.value)
    return (
        branches.narrowed(flow, value) if flow.record.path and isinstance(value, Table) else value
    )


def _literal(flow: Interpreter, node: cst.Integer | cst.Float | cst.SimpleString) -> Value:
    read = _constant if len(node.value) > _LONGEST_SHARED else _shared_constant
    return read(node.value) or convert.unknown()


def _constant(text: str) -> Const | None:
    if text[0] in "'\"" and "\\" not in text:
        return Const(text[3:-3] if text[:3] in ('"""', "'''") else text[1:-1])
    if len(text) < 20 and text.replace(".", "").isdecimal():
        return Const(float(text) if "." in text else int(text))
    with warnings.catch_warnings(action="ignore"):  # the user's invalid escapes
        try:
            return Const(ast.literal_eval(text))
        except (SyntaxError, ValueError):
            return None


_shared_constant = lru_cache(maxsize=1024)(_constant)


def _concatenated(flow: Interpreter, node: cst.ConcatenatedString) -> Value:
    return operators.text(flow, [flow.evaluate(node.left), flow.evaluate(node.right)])


def _formatted(flow: Interpreter, node: cst.FormattedString) -> Value:
    parts = [
        flow.evaluate(part.expression)
        if isinstance(part, cst.FormattedStringExpression)
        else Const(getattr(part, "value", ""))
        for part in node.parts
    ]
    return operators.text(flow, parts)


def _attribute(flow: Interpreter, node: cst.Attribute) -> Value:
    holder = flow.evaluate(node.value)
    call = Call(flow, flow.site(node), node.attr.value, [], {}, {id(holder): node.value})
    return calls.attribute(holder, call)


def _subscript(flow: Interpreter, node: cst.Subscript) -> Value:
    holder = flow.evaluate(node.value)
    key = subscript_key(flow, node)
    found = takings.note_number(
        flow, holder, key, indexing.read(flow, flow.site(node), holder, key)
    )
    return takings.note_taking(flow, node, found)


def _call(flow: Interpreter, node: cst.Call) -> Value:
    return takings.note_taking(flow, node, calls.evaluate_call(flow, node))


def subscript_key(flow: Interpreter, node: cst.Subscript) -> Value:
    if len(node.slice) == 1:
        return _key(flow, node.slice[0].slice)
    return indexing.Axes(tuple(_key(flow, element.slice) for element in node.slice))


def _key(flow: Interpreter, part: cst.BaseSlice) -> Value:
    if isinstance(part, cst.Index):
        return listings.as_key(flow.evaluate(part.value))
    assert isinstance(part, cst.Slice)
    bounds = (part.lower, part.upper, part.step)
    return Slice(*(flow.evaluate(bound) if bound else NONE for bound in bounds))


def _sequence(flow: Interpreter, node: cst.List | cst.Tuple | cst.Set) -> Value:
    items: list[Value] = []
    more: list[Value] = []
    for element in node.elements:
        value = flow.evaluate(element.value)
        if type(element) is cst.StarredElement:
            found = loops.elements(flow, value)
            items += found.items
            more += filter(None, [found.more])
        else:
            items.append(value)
    return Items(items, convert.join(more) if more else None)


def _dict(flow: Interpreter, node: cst.Dict) -> Value:
    result = Entries()
    entries: dict[Hashable, Value] = result.entries
    for element in node.elements:
        value = flow.evaluate(element.value)
        if not isinstance(element, cst.DictElement):
            containers.update(flow, result, value)
            entries = result.entries
        elif isinstance(key := flow.evaluate(element.key), Const):
            entries[key.value] = value  # nothing else has seen this dict yet
        else:
            containers.store(flow, result, key, value)
    return result


def _comprehension(
    flow: Interpreter, node: cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp
) -> Value:
    result = Entries() if isinstance(node, cst.DictComp) else Items()
    frame = flow.frame

    def produce() -> None:
        if isinstance(node, cst.DictComp):
            assert isinstance(result, Entries)
            containers.store(flow, result, flow.evaluate(node.key), flow.evaluate(node.value))
        else:
            assert isinstance(result, Items)
            containers.append(flow, result, flow.evaluate(node.elt))

    outer, frame.scope = frame.scope, Scope(frame.scope)
    given = flow.evaluate(node.for_in.iter)
    tests = (condition.test for condition in node.for_in.ifs)
    _iterate(flow, node.for_in, produce, spelling.for_tests(given, node.for_in.target, tests))
    frame.scope = outer
    if isinstance(result, Items) and listings.may_leave_any_out(flow, node):
        containers.doubt_names(flow, result)
    names = convert.as_data(given) if _keeps_numbers(flow, node) else None
    if names and names.flat.holds and isinstance(kept := result.more, Table):
        return Items(more=Table(kept.data.each(lambda name: name._replace(has_numbers=True))))
    if isinstance(result, Items):
        return listings.listing(result, listings.kept_by(flow, node, given))
    return result


def _keeps_numbers(flow: Interpreter, node: cst.BaseComp) -> bool:
    """As `[name for name in df if df[name].dtype != "object"]` does."""
    match node:
        case cst.ListComp(
            elt=cst.Name(value=name), for_in=cst.CompFor(target=cst.Name() as own, ifs=[only])
        ):
            return name == own.value and bool(_IS_NUMBER.fullmatch(flow.site(only.test).text))
    return False


def _iterate(
    flow: Interpreter,
    clause: cst.CompFor | None,
    produce: Callable[[], None],
    given: Value | None = None,
) -> None:
    if clause is None:
        return produce()

    def body() -> None:
        for condition in clause.ifs:
            value = flow.evaluate(condition.test)
            outcome = branches.decided(value)
            if outcome is False:
                return
            if outcome is None:
                branches.assume(flow, value)
        _iterate(flow, clause.inner_for_in, produce)

    return loops.run_for(
        flow, clause.target, given or flow.evaluate(clause.iter), body, repeats=False
    )


def _conditional(flow: Interpreter, node: cst.IfExp) -> Value:
    test = flow.evaluate(node.test)
    chosen = convert.join(
        branches.choose(
            flow,
            node,
            test,
            lambda: branches.guarded(flow, flow.evaluate(node.body)),
            lambda: branches.guarded(flow, flow.evaluate(node.orelse)),
        )
    )
    return operators.decided_by(test, chosen)


def _named(flow: Interpreter, node: cst.NamedExpr) -> Value:
    value = flow.evaluate(node.value)
    assignment.assign(flow, node.target, value)
    return value


def _yield(flow: Interpreter, node: cst.Yield) -> Value:
    if isinstance(node.value, cst.From):
        flow.frame.yielded += loops.elements(flow, flow.evaluate(node.value.item)).members
    elif node.value:
        flow.frame.yielded.append(siblings.yielded(flow, flow.evaluate(node.value)))
    return convert.unknown()


@cache
def handlers() -> dict[type[cst.BaseExpression], Callable[[Interpreter, Any], Value]]:
    """A function, since the modules that it names import this one."""
    return {
        cst.Attribute: _attribute,
        cst.Await: lambda flow, node: flow.evaluate(node.expression),
        cst.BinaryOperation: operators.binary,
        cst.BooleanOperation: comparisons.boolean,
        cst.Call: _call,
        cst.Comparison: comparisons.comparison,
        cst.ConcatenatedString: _concatenated,
        cst.Dict: _dict,
        cst.DictComp: _comprehension,
        cst.Ellipsis: lambda flow, node: Const(...),
        cst.Float: _literal,
        cst.FormattedString: _formatted,
        cst.GeneratorExp: _comprehension,
        cst.IfExp: _conditional,
        cst.Imaginary: lambda flow, node: Table(Data.scalar()),
        cst.Integer: _literal,
        cst.Lambda: functions.define,
        cst.List: _sequence,
        cst.ListComp: _comprehension,
        cst.Name: _name,
        cst.NamedExpr: _named,
        cst.Set: _sequence,
        cst.SetComp: _comprehension,
        cst.SimpleString: _literal,
        cst.StarredElement: lambda flow, node: flow.evaluate(node.value),
        cst.Subscript: _subscript,
        cst.Tuple: _sequence,
        cst.UnaryOperation: operators.unary,
        cst.Yield: _yield,
    }
