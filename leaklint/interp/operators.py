"""Operators: on literals they compute, on data they combine, and comparisons make masks."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any

import libcst as cst

from leaklint.domain import algebra
from leaklint.domain.bounds import just_after
from leaklint.domain.columns import Column, Dtype
from leaklint.domain.conditions import Condition, Conditions, Interval, both, negation
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import NO_MARKS, Kind, Mark, Marks
from leaklint.domain.landmarks import as_landmarks, is_dated
from leaklint.domain.rows import Certainty
from leaklint.interp import branches, containers, convert, strings
from leaklint.interp.library import Call
from leaklint.interp.rows import counters, replies, scores, tables, texts
from leaklint.interp.rows.operands import as_used
from leaklint.interp.runs import settings
from leaklint.interp.runs.limits import MAX_CONSTANTS, MAX_TEXT
from leaklint.interp.site import NodeSite
from leaklint.interp.values import (
    NONE,
    Const,
    Deferred,
    Either,
    Entries,
    External,
    Function,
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
_NEGATIVE = {"NotEqual", "IsNot", "NotIn"}
_EQUALITIES = {"Equal", "NotEqual", "Is", "IsNot"}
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
    if isinstance(left, Deferred) or isinstance(right, Deferred):
        return Deferred(lambda d: arithmetic(flow, site, name, _on(left, d), _on(right, d)))
    if isinstance(left, Const) and isinstance(right, Const) and (found := _fold(name, left, right)):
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
    if isinstance(left, Table) and name == "Subtract" and (less := tables.minus(left.data, right)):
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
    if name in ("Add", "Subtract") and a and a.is_table and a.name and _is_step(a, right):
        flow.record.offsets[result.term] = name == "Add"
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


def _on(value: Value, data: Data) -> Value:
    return value.on(data) if isinstance(value, Deferred) else value


def _lists_names(value: Value) -> bool:
    return isinstance(value, Table) and value.data.content is Content.NAMES


def _fold(name: str, left: Value, right: Value) -> Value | None:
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
    if name == "Subtract" and isinstance(right, Items) and convert.as_data(right) is None:
        more = left.more
        if isinstance(more, Table) and _lists_names(more):
            more = Table(more.data.drop(convert.names_in(right) or ()))
        return Items((item for item in left.items if item not in right.items), more)
    return None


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


def comparison(flow: Interpreter, node: cst.Comparison) -> Value:
    left, results = flow.evaluate(node.left), []
    for target in node.comparisons:
        right = flow.evaluate(target.comparator)
        results.append(compare(flow, flow.site(node), type(target.operator).__name__, left, right))
        left = right
    return results[0] if len(results) == 1 else _all(flow, flow.site(node), results[0], results[-1])


def compare(flow: Interpreter, site: NodeSite, name: str, left: Value, right: Value) -> Value:
    if isinstance(left, Deferred) or isinstance(right, Deferred):
        return Deferred(lambda d: compare(flow, site, name, _on(left, d), _on(right, d)))
    if folded := _fold(name, left, right.keys if isinstance(right, Entries) else right):
        return folded
    if name in _EQUALITIES and _differ_in_kind(left, right):
        return settings.derived(Const(name in _NEGATIVE), [left, right])
    if name in ("Is", "IsNot") and (is_same := _are_one_table(left, right)) is not None:
        return Const(is_same != (name in _NEGATIVE))
    if right == NONE and not any(map(_may_be_none, options(left))):
        return Const(name in _NEGATIVE)
    if right == NONE and not (isinstance(left, Table) and name in ("Equal", "NotEqual")):
        asked = Data.scalar().but(content=Content.MASK, predicate=_predicate(name, left, right))
        is_cell = isinstance(left, Table) and left.data.grain is Grain.ONE_ROW
        if not is_cell:  # The answer tells nothing of what is in a table.
            return Table(asked)
    is_in = name in ("In", "NotIn")
    if (
        is_in
        and isinstance(left, Const)
        and isinstance(right, Table)
        and not replies.is_reply(flow, right)
    ):
        # Asking a table for a column tells nothing of what is in its rows.
        present = isinstance(left.value, str) and left.value in right.data.columns
        if present and right.data.columns[str(left.value)].holds:
            return Const(name == "In")
        right = Table(Data.scalar(convert.marks_of(right) if _is_summary(right) else frozenset()))
    mask = entrywise(flow, site, name, [left, right])
    if name in ("Equal", "NotEqual") or (is_in and not isinstance(left, Const)):
        mask = scores.compared(flow, site, convert.as_data(left), convert.as_data(right), mask)
    if best := scores.better(flow, site, left, right) or _gain(flow, site, left):
        mask = Data.scalar(mask.marks | best).but(term=mask.term)
    if name == "Equal":  # the rows of the latest snapshot
        mask = as_landmarks(mask)
    predicate = _predicate(name, left, right)
    return Table(mask.but(content=Content.MASK, predicate=predicate, term=mask.term))


def _are_one_table(left: Value, right: Value) -> bool | None:
    if not (isinstance(left, Table) and isinstance(right, Table)):
        return None
    are_apart = (
        _is_column(left) and _is_column(right) and not left.data.rows.overlaps(right.data.rows)
    )
    return left is right or (False if are_apart else None)


def _differ_in_kind(left: Value, right: Value) -> bool:
    """A word is no splitter or model, as in `cv == "prefit"`."""
    is_word = isinstance(right, Const) and isinstance(right.value, str)
    return is_word and all(isinstance(option, LibraryObject | Function) for option in options(left))


def _gain(flow: Interpreter, site: NodeSite, left: Value) -> Marks:
    """`score - best > 0.001` compares two scores too."""
    side = site.node.left if isinstance(site.node, cst.Comparison) else None
    is_difference = isinstance(side, cst.BinaryOperation) and isinstance(
        side.operator, cst.Subtract
    )
    if not (is_difference and isinstance(left, Table)) or left.data.is_prediction:
        return NO_MARKS
    return scores.best_of(flow, site, left.data.marks)


def _is_summary(table: Table) -> bool:
    return not table.data.is_per_row


def _may_be_none(value: Value) -> bool:
    if isinstance(value, Table):
        return value.data.is_opaque or value.data.grain is not Grain.ROWS
    return value == NONE or isinstance(value, External)


def _is_column(value: Value) -> bool:
    return isinstance(value, Table) and value.data.is_table and not value.data.is_opaque


def _predicate(name: str, left: Value, right: Value) -> Conditions:
    is_bound = isinstance(left, Const) or (_is_column(right) and not _is_column(left))
    if is_bound and name not in ("In", "NotIn"):
        left, right = right, left
        swaps = (("Less", "Greater"), ("Greater", "Less"))
        name = next((name.replace(a, b) for a, b in swaps if a in name), name)
    is_mask = isinstance(left, Table) and left.data.content is Content.MASK
    if is_mask and name in _EQUALITIES and isinstance(right, Const) and right.value in (0, 1):
        holds = bool(right.value) != (name in _NEGATIVE)
        return branches.truth(left) if holds else negation(branches.truth(left))
    cut: Hashable = left.data.cut if isinstance(left, Table) else convert.symbol(left)
    bound = convert.symbol(right)
    if name in ("LessThanEqual", "GreaterThan"):
        bound = just_after(bound)
    if name.startswith("Less"):
        return (Condition(cut, Interval(None, bound)),)
    if name.startswith("Greater"):
        return (Condition(cut, Interval(bound, None)),)
    if name in ("In", "NotIn"):
        if isinstance(left, Const):
            return (Condition((left.value, bound), negated=name in _NEGATIVE),)
        inside = tables.membership(cut, convert.as_data(left), right)
        return negation(inside) if name in _NEGATIVE else inside
    return (Condition(cut, frozenset({bound}), name in _NEGATIVE),)


def boolean(flow: Interpreter, node: cst.BooleanOperation) -> Value:
    left, is_and = flow.evaluate(node.left), isinstance(node.operator, cst.And)
    outcome = branches.decided(left)
    if outcome is not None:
        if outcome != is_and:
            return left
        right = flow.evaluate(node.right)
        is_same = isinstance(right, Const) and bool(right.value) == outcome
        return (
            settings.derived(right, (right, left))
            if is_same and settings.changes_of(left) and isinstance(right, Const)
            else right
        )
    right = flow.evaluate(node.right)
    if is_and:
        return _all(flow, flow.site(node), left, right)
    if isinstance(left, Table) and left.data.content is Content.MASK:
        mask = entrywise(flow, flow.site(node), "Or", [left, right])
        return Table(mask.but(content=Content.MASK))
    return convert.join([left, right])


def _all(flow: Interpreter, site: NodeSite, left: Value, right: Value) -> Value:
    for one, other in ((left, right), (right, left)):
        if (outcome := branches.decided(one)) is not None:
            return other if outcome else one
    predicate = both(branches.truth(left), branches.truth(right))
    mask = entrywise(flow, site, "And", [left, right])
    return Table(mask.but(content=Content.MASK, predicate=predicate))


def unary(flow: Interpreter, node: cst.UnaryOperation) -> Value:
    return _unary(flow, node, flow.site(node), flow.evaluate(node.expression))


def _unary(flow: Interpreter, node: cst.UnaryOperation, site: NodeSite, value: Value) -> Value:
    if isinstance(value, Deferred):
        return Deferred(lambda data: _unary(flow, node, site, value.on(data)))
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
