"""Operators: on literals they compute, and on data they combine."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import libcst as cst

from leaklint.domain import algebra
from leaklint.domain.columns import Column, Dtype
from leaklint.domain.conditions import both, negation
from leaklint.domain.data import Content, Data, Grain, Move, Shape
from leaklint.domain.facts import Kind, Mark
from leaklint.domain.landmarks import is_dated
from leaklint.domain.rows import Certainty
from leaklint.interp import branches, containers, convert, listings, strings
from leaklint.interp.library import Call
from leaklint.interp.rows import counters, picking, replies, scores, tables, texts
from leaklint.interp.rows.operands import as_used
from leaklint.interp.runs import settings
from leaklint.interp.runs.limits import MAX_CONSTANTS, MAX_TEXT
from leaklint.interp.site import NodeSite
from leaklint.interp.values import (
    Const,
    Deferred,
    Either,
    Entries,
    Items,
    LibraryObject,
    Table,
    Value,
    options,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

# By the name of libcst's node. Powers and shifts are left out: they can grow without bound.
_ON_LITERALS: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": lambda a, b: a * b if max(abs(a), abs(b)) < 2**32 else NotImplemented,
    "Divide": lambda a, b: f"{a}/{b}" if isinstance(a, str) else a / b,  # paths are strings here
    "FloorDivide": operator.floordiv,
    "Modulo": lambda a, b: NotImplemented if type(a) is str else a % b,
    "Equal": operator.eq,
    "NotEqual": operator.ne,
    "Is": operator.eq,
    "IsNot": operator.ne,
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
    "In": lambda a, b: a in b,
    "NotIn": lambda a, b: a not in b,
}
_UNKNOWN = object()


def binary(flow: Interpreter, node: cst.BinaryOperation) -> Value:
    # Long sums lean left, so walking down that side spares the stack.
    chain = [node]
    while isinstance(chain[-1].left, cst.BinaryOperation):
        chain.append(chain[-1].left)
    result = flow.evaluate(chain[-1].left)
    for link in reversed(chain):
        name = type(link.operator).__name__
        right = flow.evaluate(link.right)
        if name == "Add" and _goes_back(flow.frame.statement, chain[-1].left):
            right = texts.added(flow, chain[-1].left, result, right)
        result = _ending_in(flow, arithmetic(flow, flow.site(link), name, result, right), right)
    return result


def _goes_back(statement: cst.CSTNode, first: cst.BaseExpression) -> bool:
    """As in `text = text + line`."""
    target = statement.targets[0].target if type(statement) is cst.Assign else None
    return type(target) is cst.Name and type(first) is cst.Name and target.value == first.value


def augmented(flow: Interpreter, node: cst.AugAssign) -> Value:
    left, right = flow.evaluate(node.target), flow.evaluate(node.value)
    name = type(node.operator).__name__.removesuffix("Assign")
    if isinstance(left, Items) and name == "Add":
        containers.extend(flow, left, right)
        return left
    if name == "Add" and isinstance(right, Table) and (total := scores.added_up(flow, right.data)):
        right = Table(total)
    if name == "Add" and isinstance(right, Table) and right.data.term in flow.record.totals:
        right = Table(tables.added_over_rows(flow, flow.site(node.value), left, right.data))
    right = texts.added(flow, node.target, left, right) if name == "Add" else right
    if isinstance(left, Const) and flow.repeats_for() and not isinstance(right, Table):
        return Table(Data.scalar(convert.marks_of(left, right)))  # a counter
    result = arithmetic(flow, flow.site(node), name, left, right)
    if not (isinstance(left, Table) and isinstance(result, Table)):
        return result
    if left.data.grain is not Grain.ROWS or not isinstance(node.target, cst.Name):
        return result
    tables.overwrite(flow, left, result.data)
    return left


def arithmetic(flow: Interpreter, site: NodeSite, name: str, left: Value, right: Value) -> Value:
    if isinstance(left, Deferred) and (combined := left.combined(name, right)):
        return combined
    if isinstance(left, Deferred) or isinstance(right, Deferred):
        return Deferred(
            lambda d: arithmetic(flow, site, name, resolved_on(left, d), resolved_on(right, d))
        )
    if isinstance(left, Const) and isinstance(right, Const) and (found := fold(name, left, right)):
        return found
    if name == "Modulo" and (found := strings.percent(left, right)):
        return found
    for side in (left, right):
        if isinstance(side, LibraryObject) and name in side.operators:
            return side.method(Call(flow, site, name, [left, right]))
    if isinstance(left, Entries) and isinstance(right, Entries) and name == "BitOr":
        return Entries({**left.entries, **right.entries}, right.more or left.more)
    if isinstance(left, Entries) and isinstance(right, Table) and name == "BitOr":
        return Entries(left.entries, convert.join([right, *options(left.more)]))
    if name == "Multiply" and (found := _repeated_class(flow, site, left)):
        return found
    if name == "Add" and _is_loaded_list(left):
        first, second = convert.as_rows(left), convert.as_data(right)
        if _listed_row(right):
            left = Items(more=Table(tables.one_row(first)))
        elif second and _is_loaded_list(right) and not first.rows.overlaps(second.rows):
            return Table(algebra.stacked([first, second]))
    if isinstance(left, Items) and (found := _on_lists(flow, name, left, right)):
        return found
    if isinstance(right, Items) and name == "Add" and _lists_names(left):
        return _on_lists(flow, name, right, left) or right
    if isinstance(left, Table) and name == "Subtract" and (less := picking.minus(left.data, right)):
        return Table(less)
    if isinstance(left, Either) and all(isinstance(v, Const | Items) for v in left.options):
        return convert.join([arithmetic(flow, site, name, v, right) for v in left.options])
    result = entrywise(flow, site, name, [left, right])
    a, b = convert.as_data(left), convert.as_data(right)
    is_overlap = name == "BitAnd" and replies.is_reply(flow, Table(result))
    if (
        is_overlap
        or name == "Subtract"
        or (name in ("Multiply", "BitAnd") and _is_from_network(flow, result))
    ):
        result = scores.compared(flow, site, a, b, result)
    if name in ("BitAnd", "BitOr") and a and b:
        predicate = both(a.truth, b.truth) if name == "BitAnd" else ()
        return Table(result.but(content=Content.MASK, predicate=predicate, term=result.term))
    if name in ("Add", "Subtract") and a and b:
        result = counters.around(a, b) or counters.around(b, a) or result
    if name in ("Add", "Subtract"):
        from_right = counters.moved(name, b, left) if name == "Add" else None
        result = counters.moved(name, a, right) or from_right or result
    if name in ("Add", "Subtract") and a and a.is_table and a.name and _is_step(a, right):
        flow.record.moves[result.term] = Move(a.name, is_forward=name == "Add")
    amount = counters.computed(name, left, right, result)
    return Table(result.but(amount=amount, term=result.term) if amount else result)


def _is_step(column: Data, value: Value) -> bool:
    """A stretch of time, or a number of the periods that this column counts."""
    if isinstance(value, Const):
        is_period = is_dated(column) or (
            column.grain is Grain.GROUPS and column.name in column.keys
        )
        return is_period and type(value.value) is int and value.value > 0
    data = convert.as_data(value)
    return data is not None and not data.is_table and data.flat.dtype is Dtype.TIME


def _is_from_network(flow: Interpreter, data: Data) -> bool:
    """Its losses and overlaps are products with the labels."""
    return bool(flow.record.passes) and any(m.fact in flow.record.passes for m in data.marks)


def resolved_on(value: Value, data: Data) -> Value:
    return value.on(data) if isinstance(value, Deferred) else value


def _lists_names(value: Value) -> bool:
    return isinstance(value, Table) and value.data.content is Content.NAMES


def fold(name: str, left: Value, right: Value) -> Value | None:
    a, b = convert.literal(left, _UNKNOWN), convert.literal(right, _UNKNOWN)
    if name not in _ON_LITERALS or a is _UNKNOWN or b is _UNKNOWN:
        return None
    try:
        result = _ON_LITERALS[name](a, b)
    except (TypeError, ValueError, ArithmeticError):
        return None
    if result is NotImplemented or (isinstance(result, str) and len(result) > MAX_TEXT):
        return None
    return settings.folded(Const(result, convert.marks_of(left, right)), name, left, right)


def _listed_row(value: Value) -> Data | None:
    """What stands for every entry of a list of rows."""
    more = value.more if isinstance(value, Items) and not value.items else None
    return more.data if isinstance(more, Table) and more.data.grain is Grain.ONE_ROW else None


def _is_loaded_list(value: Value) -> bool:
    """Rows that are not known to be an array or a frame, as `json.load` gives."""
    if not isinstance(value, Table) or value.data.rows.certainty is not Certainty.LOADED:
        return False
    data = value.data
    return data.grain is Grain.ROWS and data.shape is Shape.UNKNOWN and not data.marks


def _repeated_class(flow: Interpreter, site: NodeSite, value: Value) -> Value | None:
    """`rare * 4` balances the column by which those rows were picked."""
    row = _listed_row(value)
    if row is None or not row.rows.classes:
        return None
    fact = flow.record.fact(Kind.SAMPLE, site, row.rows)
    return Items(more=Table(row.marked(frozenset({Mark(fact, about=row.rows.classes)}))))


def _on_lists(flow: Interpreter, name: str, left: Items, right: Value) -> Value | None:
    if name in ("Add", "BitOr") and (isinstance(right, Items) or _lists_names(right)):
        result = Items(left.items, left.more)
        containers.extend(flow, result, right)
        return result
    if name == "Multiply":
        if len(left.items) < MAX_CONSTANTS and any(isinstance(item, Table) for item in left.items):
            return Items(left.items * 2)
        return Items(more=convert.join(left.members) if left.members else None)
    if name == "Subtract" and isinstance(right, Items) and _takes_names_out(left, right):
        more = left.more
        if isinstance(more, Table) and _lists_names(more):
            more = Table(more.data.drop(convert.names_in(right) or ()))
        result = Items((item for item in left.items if item not in right.items), more)
        names, unwanted = listings.all_names(left), convert.names_in(right)
        return listings.listing(result, names.drop(unwanted) if names and unwanted else None)
    return None


def _takes_names_out(left: Items, right: Items) -> bool:
    """They are literals, or a few names that nothing learned has chosen."""
    are_names = left.more is not None and not left.items and _lists_names(left.more)
    return convert.as_data(right) is None or (
        are_names and not (right.more or convert.marks_of(right))
    )


def entrywise(flow: Interpreter, site: NodeSite, name: str, values: Sequence[Value]) -> Data:
    """The result of an operation that works within each row."""
    term = hash(
        (name, *(repr(v.value) if isinstance(v, Const) else convert.symbol(v) for v in values))
    )
    operands = [data for value in values if (data := convert.as_data(value))]
    if not operands:
        return Data.scalar().but(term=term)
    result = tables.combined(flow, site, as_used(name, values, operands))
    # Made-up labels are often computed from one feature; that does not make them that feature.
    recodes = len(operands) == 1 and any(s.name and s.site for s in result.rows.sources)
    is_text = any(type(value) is Const and isinstance(value.value, str) for value in values)
    dtype = Dtype.UNKNOWN if is_text or name == "Add" else Dtype.NUMBER
    content = Content.VALUES
    if result.content in (Content.NAMES, Content.NEW_NAMES):
        content = Content.NEW_NAMES
    elif name in ("Add", "Subtract", "Multiply") and result.content is Content.POSITIONS:
        content = Content.POSITIONS
    return result.each(
        lambda c: Column(c.marks, c.origins, c.holds, c.identity if recodes else None, dtype),
        content=content,
        term=term,
    )


def unary(flow: Interpreter, node: cst.UnaryOperation) -> Value:
    return _unary(flow, node, flow.site(node), flow.evaluate(node.expression))


def _unary(flow: Interpreter, node: cst.UnaryOperation, site: NodeSite, value: Value) -> Value:
    if isinstance(value, Deferred):
        own = value.combined(type(node.operator).__name__)
        return own or Deferred(lambda data: _unary(flow, node, site, value.on(data)))
    if isinstance(node.operator, cst.Not) and (outcome := branches.decided(value)) is not None:
        return settings.derived(Const(not outcome), [value])
    if isinstance(node.operator, cst.Not | cst.BitInvert):
        data = convert.as_data(value) or Data.scalar()
        return Table(data.but(content=Content.MASK, predicate=negation(branches.truth(value))))
    sign = -1 if isinstance(node.operator, cst.Minus) else 1
    return arithmetic(flow, site, "Multiply", value, Const(sign))


def text(flow: Interpreter, parts: Sequence[Value]) -> Value:
    """A string that is put together from these."""
    constants = [str(part.value) for part in parts if isinstance(part, Const)]
    if len(constants) == len(parts) and sum(map(len, constants)) <= MAX_TEXT:
        return settings.derived(Const("".join(constants), convert.marks_of(*parts)), parts)
    result = texts.woven(flow, flow.site(flow.frame.statement), parts) or Data.scalar()
    is_name = result.content is Content.NAMES or not result.is_per_row
    content = Content.NEW_NAMES if is_name else Content.VALUES
    made = Table(result.vague().but(content=content, term=hash(tuple(map(convert.symbol, parts)))))
    return _ending_in(flow, made, parts[-1]) if parts else made


def _ending_in(flow: Interpreter, made: Value, last: Value) -> Value:
    """The name of a file tells what it is for, though its folder is not known."""
    if isinstance(last, Const) and isinstance(last.value, str) and isinstance(made, Table):
        flow.record.endings[convert.symbol(made)] = last.value
    return made


def decided_by(test: Value, chosen: Value) -> Value:
    """A value that each row's own test picks is a column of those rows."""
    if not isinstance(test, Table) or test.data.grain is not Grain.ONE_ROW or test.data.is_opaque:
        return chosen
    if not all(isinstance(option, Const | Table) for option in options(chosen)):
        return chosen
    data = convert.as_data(chosen)
    if data and data.grain is Grain.ROWS:
        return chosen
    operands = [test.data.but(content=Content.VALUES), *filter(None, [data])]
    result = algebra.combine(operands)
    return Table(result.vague() if data else result.each(lambda c: c._replace(identity=None)))
