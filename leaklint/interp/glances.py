"""Statements that only look at things, and have not been parsed. See syntax/glances.py."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from leaklint.core.diagnostic import Position, Span
from leaklint.domain.accesses import Place
from leaklint.domain.facts import Kind
from leaklint.interp import branches, convert
from leaklint.interp.values import Const, Either, Entries, External, Items, Table, Value
from leaklint.syntax.document import Statement
from leaklint.syntax.glances import Glance, Sight

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

# It matters where predictions are compared and scores shown, and if a projection was only plotted.
_WATCHED = (Kind.MODEL, Kind.SCORE, Kind.TRANSFORMER)
_MAX_NESTING = 3
_UNBOUND = Value()  # The first mention of such a name is where its rows come in.


class _Line(NamedTuple):
    top: Statement
    row: int

    @property
    def path(self) -> Path:
        return self.top.path

    @property
    def span(self) -> Span:
        return self.top.placed(Position(self.row, 1), Position(self.row, 1))


def take(flow: Interpreter, glances: Sequence[Glance]) -> None:
    for glance in glances:
        if not (flow.short_cut and _take_unparsed(flow, glance)):
            frame = flow.frame
            outer, frame.top = frame.top, frame.top.opened(glance)
            flow.run([frame.top.node])
            frame.top = outer


def _take_unparsed(flow: Interpreter, glance: Glance) -> bool:
    """Do what the statement does, unless that takes its tree."""
    sight, line = glance.sight, flow.pinned or _Line(flow.frame.top, glance.row)
    for name in sight.names:
        if not _is_plain(flow.lookup(name, _UNBOUND, line)):
            return False
    if sight.imports and flow.importer.is_own(sight.imports[0].module):
        return False
    if sight.imports and flow.importer.misplaced(sight.imports[0].module):
        return False
    _see_columns(flow, sight, line)
    for variable, module, member in sight.imports:
        library = External(module)
        flow.bind(variable, flow.importer.member(library, member) if member else library, line)
    for variable, literal in sight.literals.items():
        flow.bind(variable, branches.guarded(flow, _value_of(literal)), line)
    return True


def _value_of(literal: object) -> Value:
    if isinstance(literal, dict):
        return Entries({key: _value_of(entry) for key, entry in literal.items()})
    return Items(map(_value_of, literal)) if isinstance(literal, tuple) else Const(literal)


def _is_plain(value: Value, depth: int = _MAX_NESTING) -> bool:
    """Whether looking at it can neither run the user's code nor add to the trace."""
    if isinstance(value, Table | Const):
        is_model = isinstance(value, Table) and "model" in value.state
        return not is_model and not any(m.fact.kind in _WATCHED for m in convert.marks_of(value))
    if isinstance(value, Items | Entries | Either):
        members = value.options if isinstance(value, Either) else value.members
        return depth > 0 and all(_is_plain(member, depth - 1) for member in members)
    return isinstance(value, External)


def _see_columns(flow: Interpreter, sight: Sight, line: Place) -> None:
    """That the code reads a column shows that it exists."""
    for name, key in sight.keys:
        if not isinstance(table := flow.lookup(name, place=line), Table):
            continue
        if isinstance(key, ast.Name):
            columns = convert.names_in(flow.lookup(key.id, place=line)) or []
        elif isinstance(key, ast.Constant):
            columns = [key.value] if isinstance(key.value, str) else []
        else:
            columns = [] if flow.library.attribute(key.attr) else [key.attr]
        flow.record.saw_columns(table.data, *columns)
