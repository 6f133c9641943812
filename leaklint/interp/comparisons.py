"""Comparisons, and the operators of logic: on data they make masks."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.bounds import just_after
from leaklint.domain.conditions import Condition, Conditions, Interval, Symbol, both, negation
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.facts import NO_MARKS, Kind, Marks, of_kind
from leaklint.domain.landmarks import as_landmarks, names_a_cutoff
from leaklint.interp import branches, convert, operators
from leaklint.interp.rows import picking, replies, scores
from leaklint.interp.runs import settings
from leaklint.interp.site import NodeSite
from leaklint.interp.values import (
    NONE,
    Const,
    Deferred,
    Entries,
    External,
    Function,
    LibraryObject,
    Table,
    Value,
    options,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_NEGATIVE = {"NotEqual", "IsNot", "NotIn"}
_EQUALITIES = {"Equal", "NotEqual", "Is", "IsNot"}
_LEARNED = (Kind.STATISTIC, Kind.DISTINCT, Kind.TRANSFORMER)


def comparison(flow: Interpreter, node: cst.Comparison) -> Value:
    left, results = flow.evaluate(node.left), []
    for target in node.comparisons:
        right = flow.evaluate(target.comparator)
        results.append(compare(flow, flow.site(node), type(target.operator).__name__, left, right))
        left = right
    return results[0] if len(results) == 1 else _all(flow, flow.site(node), results[0], results[-1])


def compare(flow: Interpreter, site: NodeSite, name: str, left: Value, right: Value) -> Value:
    if isinstance(left, Deferred) or isinstance(right, Deferred):
        return Deferred(
            lambda d: compare(
                flow, site, name, operators.resolved_on(left, d), operators.resolved_on(right, d)
            )
        )
    if folded := operators.fold(name, left, right.keys if isinstance(right, Entries) else right):
        return folded
    if name in _EQUALITIES and _differ_in_kind(left, right):
        return settings.derived(Const(name in _NEGATIVE), [left, right])
    if name in ("Is", "IsNot") and (is_same := _are_one_table(left, right)) is not None:
        return Const(is_same != (name in _NEGATIVE))
    if name in _EQUALITIES and _are_of_one_enum(left, right):
        return Const((left == right) != (name in _NEGATIVE))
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
    mask = operators.entrywise(flow, site, name, [left, right])
    if name in ("Equal", "NotEqual") or (is_in and not isinstance(left, Const)):
        mask = scores.compared(flow, site, convert.as_data(left), convert.as_data(right), mask)
    is_ordering = name.startswith(("Less", "Greater"))
    if is_ordering and (best := scores.better(flow, site, left, right) or _gain(flow, site, left)):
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


def _are_of_one_enum(left: Value, right: Value) -> bool:
    """As `ModeKeys.TRAIN` and `ModeKeys.EVAL` of a library are."""
    if not (isinstance(left, External) and isinstance(right, External)):
        return False
    (mine, _, first), (theirs, _, second) = left.name.rpartition("."), right.name.rpartition(".")
    is_class = mine.rpartition(".")[2][:1].isupper()
    return mine == theirs and is_class and first.isupper() and second.isupper()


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
        data = value.data
        is_learned = data.grain is Grain.SUMMARY and bool(of_kind(data.marks, *_LEARNED))
        return data.is_opaque or not (data.grain is Grain.ROWS or is_learned)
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
    if isinstance(bound, Symbol) and isinstance(right, Table) and names_a_cutoff(right.data.name):
        bound = replace(bound, is_moving=right.data.grain is Grain.ROWS or bound.is_moving)
    if name in ("LessThanEqual", "GreaterThan"):
        bound = replace(bound, is_inclusive=True) if type(bound) is Symbol else just_after(bound)
    if name.startswith("Less"):
        return (Condition(cut, Interval(None, bound)),)
    if name.startswith("Greater"):
        return (Condition(cut, Interval(bound, None)),)
    if name in ("In", "NotIn"):
        if isinstance(left, Const):
            return (Condition((left.value, bound), negated=name in _NEGATIVE),)
        inside = picking.membership(cut, convert.as_data(left), right)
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
        mask = operators.entrywise(flow, flow.site(node), "Or", [left, right])
        return Table(mask.but(content=Content.MASK))
    return convert.join([left, right])


def _all(flow: Interpreter, site: NodeSite, left: Value, right: Value) -> Value:
    for one, other in ((left, right), (right, left)):
        if (outcome := branches.decided(one)) is not None:
            return other if outcome else one
    predicate = both(branches.truth(left), branches.truth(right))
    mask = operators.entrywise(flow, site, "And", [left, right])
    return Table(mask.but(content=Content.MASK, predicate=predicate))
