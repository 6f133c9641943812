"""Targets of assignment, of `for` and `with`, and of `del`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.conditions import Condition, Symbol
from leaklint.domain.data import Data, Grain, Shape
from leaklint.domain.facts import Kind, of_kind, values_of
from leaklint.domain.roles import part_for, role_of, role_of_part
from leaklint.domain.rows import Certainty
from leaklint.interp import attributes, branches, containers, convert, expressions, loops
from leaklint.interp.library import Call
from leaklint.interp.rows import hearsay, picking, scores, selection, storing, tables
from leaklint.interp.values import (
    Class,
    Const,
    Either,
    Entries,
    External,
    Instance,
    Items,
    LibraryObject,
    Module,
    Slice,
    Table,
    Value,
    options,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def assign(flow: Interpreter, target: cst.BaseExpression, value: Value) -> None:
    match target:
        case cst.Name():
            value = _on_its_turn(flow, target.value, _as_side(flow, target.value, value))
            flow.bind(
                target.value, branches.guarded(flow, hearsay.named(flow, target.value, value))
            )
        case cst.Subscript():
            holder, key = flow.evaluate(target.value), expressions.subscript_key(flow, target)
            site = flow.site(flow.frame.statement)
            if isinstance(holder, Instance | LibraryObject):
                flow.call_method(holder, Call(flow, site, "__setitem__", [key, value]))
            elif isinstance(holder, External):  # such as the summary of a tracked run
                scores.report(flow, site, value)
            elif isinstance(key, Slice) and isinstance(value, Items) and not value.members:
                delete(flow, target)  # as by `rows[:100] = []`
            else:
                storing.write(flow, site, holder, key, value)
                attributes.write_back(flow, holder)
        case cst.Tuple() | cst.List():
            targets = [element.value for element in target.elements]
            starred = [type(element) is cst.StarredElement for element in target.elements]
            values = _unpack(flow, value, targets, starred.index(True) if any(starred) else None)
            for inner, part in zip(targets, values, strict=True):
                assign(flow, inner, part)
        case cst.Attribute():
            value = _as_side(flow, target.attr.value, value)
            for holder in options(flow.evaluate(target.value)):
                set_attribute(flow, holder, target.attr.value, value)


def _as_side(flow: Interpreter, name: str, value: Value) -> Value:
    """In `test_set = stored[2]`, what looks like one row of a file is one of its tables."""
    if type(value) is not Table or value.data.grain is not Grain.ONE_ROW or flow.repeats_for():
        return value
    data, role = value.data, role_of_part(name)
    is_stored = data.shape is Shape.UNKNOWN and data.rows.certainty is Certainty.LOADED
    if not (role and is_stored) or data.rows.conditions or data.marks:
        return value
    return Table(data.but(rows=data.rows.where(part_for(role)), grain=Grain.ROWS))


def _on_its_turn(flow: Interpreter, name: str, value: Value) -> Value:
    """In `if subject == held: test = load(subject)`, only some passes' files go to that side."""
    loop = flow.frame.loops[-1] if flow.frame.loops else None
    if not (loop and loop.summarised and type(value) is Table and role_of(name)):
        return value
    data, tests = value.data, flow.record.path[loop.branches :]
    counters = [each.data for each in convert.contents(loop.element) if isinstance(each, Table)]
    turns = [test for test in tests if any(_asks_for(test, counter) for counter in counters)]
    if not turns or not any(source.serial > loop.serial for source in data.rows.sources):
        return value
    return Table(data.but(rows=data.rows.where(*turns)))


def _asks_for(test: Condition, counter: Data) -> bool:
    return test.cut == counter.cut or Symbol(counter.term) in test.side


def set_attribute(flow: Interpreter, holder: Value, name: str, value: Value) -> None:
    site = flow.site(flow.frame.statement)
    if attributes.intercepts(Call(flow, site, name, [holder, value])):
        return
    if isinstance(holder, Instance):
        flow.memory.write(holder, name, branches.guarded(flow, value))
        flow.record.named(name, value)
        # It is a result, though unprinted.
        if flow.record.last_score and (scores.names_a_measure(name) or "scores" in name):
            flow.record.trace.shown.update(values_of(convert.marks_of(value), Kind.SCORE))
    elif isinstance(holder, Class | Module):
        flow.memory.write(holder.scope, name, value)
    elif isinstance(holder, LibraryObject):
        holder.assigned(Call(flow, site, name, [holder, value]))
    elif isinstance(holder, Table):
        if effect := flow.library.method(holder, f"{name}="):
            effect(Call(flow, site, name, [holder, value]))
        elif not flow.library.attribute(name):
            storing.write(flow, site, holder, Const(name), value)


def _unpack(
    flow: Interpreter, value: Value, targets: Sequence[cst.BaseExpression], star: int | None
) -> list[Value]:
    count = len(targets)
    if isinstance(value, Either):
        usable = [v for v in value.options if not isinstance(v, Const)] or [value.options[0]]
        columns = zip(*(_unpack(flow, option, targets, star) for option in usable), strict=True)
        return [convert.join(column) for column in columns]
    if isinstance(value, Table):
        return [Table(data) for data in _pieces(value, targets)]
    found = loops.elements(flow, value)
    items = list(found.items)
    if found.more is None and star is not None and len(items) >= count - 1:
        end = len(items) - (count - star - 1)
        return [*items[:star], Items(items[star:end]), *items[end:]]
    if found.more is None and len(items) == count:
        return items
    if not found.members:
        return [convert.unknown() for _ in targets]
    return (items + [found.more or convert.join(items)] * count)[:count]


def _pieces(table: Table, targets: Sequence[cst.BaseExpression]) -> list[Data]:
    """What is unpacked from the result of an unknown call, or from one row."""
    data = table.data
    if len(table.inputs) == len(targets) and not of_kind(data.marks, Kind.SCORE):
        return [given.vague() for given in table.inputs]
    pieces = [convert.piece(data, index) for index in range(len(targets))]
    if data.labels and len(pieces) > 1:
        labels = data.labels.but(rows=data.rows, grain=data.grain)
        return [data.but(labels=None), labels, *(piece.but(labels=None) for piece in pieces[2:])]
    names = list(map(_first_name, targets))
    roles = [role_of(name) or role_of(name.partition("_")[0]) for name in names]  # `train_val`
    are_sides = len(set(filter(None, roles))) > 1
    if are_sides and data.is_per_row and not any(map(scores.names_a_measure, names)):
        return [
            piece.but(rows=piece.rows.where(part_for(role)), grain=Grain.ROWS) if role else piece
            for piece, role in zip(pieces, roles, strict=True)
        ]
    # An unknown function may have split the rows, so these are not provably the same ones.
    return [tables.subset(piece) for piece in pieces] if table.inputs else pieces


def _first_name(target: cst.BaseExpression) -> str:
    while isinstance(target, cst.Tuple | cst.List) and target.elements:
        target = target.elements[0].value
    if isinstance(target, cst.Attribute):
        target = target.attr
    return target.value if isinstance(target, cst.Name) else ""


def delete(flow: Interpreter, target: cst.BaseExpression) -> None:
    match target:
        case cst.Name():
            flow.bind(target.value, None)
        case cst.Tuple() | cst.List():
            for element in target.elements:
                delete(flow, element.value)
        case cst.Subscript():
            key = expressions.subscript_key(flow, target)
            for holder in options(flow.evaluate(target.value)):
                if isinstance(holder, Items) and isinstance(key, Slice) and not holder.items:
                    containers.remove(flow, holder, flow.evaluate(target))
                elif isinstance(holder, Table) and isinstance(key, Slice):
                    gone = convert.as_data(flow.evaluate(target))
                    tables.overwrite(flow, holder, picking.drop_rows(holder.data, gone))
                elif isinstance(holder, Table):
                    tables.overwrite(flow, holder, selection.drop_columns(holder.data, key))
                elif isinstance(holder, Entries):
                    containers.remove(flow, holder, key)
                elif isinstance(holder, Items):
                    containers.remove(flow, holder, containers.lookup(holder, key))
