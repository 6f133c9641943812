"""Which of the user's `assert` statements guard against a leak.

Only forms with a sure meaning count: `a.isin(b).all()` names both sides too, and demands overlap.
"""

import ast
from collections.abc import Iterator

from leaklint.domain.rows import Rows
from leaklint.domain.trace import Act, Note
from leaklint.evidence.boundaries import Form
from leaklint.report.audit.checklist.item import Verdict, holds, unseen
from leaklint.report.audit.model import Remark
from leaklint.report.audit.study import Study, listed, statement_of

# Two collections.
_Pair = tuple[ast.expr, ast.expr]


def asserted(study: Study) -> Verdict:
    apart, absent, guarded = list[Remark](), list[Remark](), set[str]()
    for note, pair in _claims(study):
        if _are_sides(study, note, pair):
            apart.append(Remark("The sides are asserted to be apart", note.site.span))
        if names := _kept_from_features(study, note, pair):
            absent.append(Remark(f"{listed(names)} is asserted to be no feature", note.site.span))
            guarded.update(names)
    wanted, guarded = set(map(str.lower, study.contract.forbidden)), set(map(str.lower, guarded))
    is_complete = guarded >= wanted if wanted else any("forbidden" in name for name in guarded)
    if apart and is_complete:
        return holds([*apart[:1], *absent])
    return unseen(
        [Remark("Assert that the sides are apart, and that no forbidden column is a feature")]
    )


def _claims(study: Study) -> Iterator[tuple[Note, _Pair]]:
    """Functions that nothing calls are traced after the experiment, and guard nothing."""
    events = (*study.fits, *(score.event for score in study.scores))
    end = max((event.serial for event in events), default=0)
    for note in study.notes(Act.ASSERTS):
        if note.serial < end and isinstance(statement := statement_of(note.site), ast.Assert):
            yield from ((note, pair) for pair in _disjoint(statement.test))


def _disjoint(test: ast.expr) -> Iterator[_Pair]:
    match test:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _disjoint(part)
        case ast.Call(ast.Attribute(a, "isdisjoint"), [b]) | ast.Compare(a, [ast.NotIn()], [b]):
            yield a, b
        case (
            ast.UnaryOp(ast.Not(), shared)
            | ast.Attribute(shared, "empty")
            | ast.Compare(shared, [ast.Eq()], [ast.Constant(0) | ast.Call(ast.Name("set"), [])])
        ):
            yield from _shared(shared)


def _shared(value: ast.expr) -> Iterator[_Pair]:
    """The two collections, if this is true or non-empty whenever they have an item in common."""
    match value:
        case (
            ast.BinOp(a, ast.BitAnd(), b)
            | ast.Call(ast.Attribute(a, "intersection" | "isin"), [b])
            | ast.Call(ast.Attribute(_, "intersect1d" | "isin"), [a, b])
        ):
            yield a, b
        case ast.Call(
            ast.Name("any"),
            [ast.GeneratorExp(test, [ast.comprehension(_, names, [])])],
        ):
            match test:
                case ast.Compare(_, [ast.In()], [b]) | ast.Call(ast.Attribute(_, "filter"), [b, _]):
                    yield names, b
        case ast.Call(ast.Name("check_split") | ast.Attribute(_, "check_split"), [a, b, *_]):
            yield a, b
        case (
            ast.Call(ast.Name("len" | "any" | "sum"), [inner])
            | ast.NamedExpr(_, inner)
            | ast.Call(ast.Attribute(inner, "any" | "sum"), [])
            | ast.Attribute(inner, "size")
        ):
            yield from _shared(inner)


def _are_sides(study: Study, note: Note, pair: _Pair) -> bool:
    if any(map(_is_columns, pair)):
        return False
    first, second = (_rows_in(study, note, side) for side in pair)
    return any(
        any(rows.within(b.train) for rows in one) and any(rows.within(b.held) for rows in other)
        for b in study.boundaries
        if b.form is not Form.CV
        for one, other in ((first, second), (second, first))
    )


def _kept_from_features(study: Study, note: Note, pair: _Pair) -> list[str]:
    """The column names, or the variables that list them."""
    for names, table in (pair, pair[::-1]):
        if _is_columns(table) and any(
            fit.rows.within(rows) for rows in _rows_in(study, note, table) for fit in study.fits
        ):
            nodes = list(ast.walk(names))
            literal = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
            return literal or [n.id for n in nodes if isinstance(n, ast.Name) and n.id != "set"]
    return []


def _is_columns(value: ast.expr) -> bool:
    return any(isinstance(n, ast.Attribute) and n.attr == "columns" for n in ast.walk(value))


def _rows_in(study: Study, note: Note, value: ast.expr) -> list[Rows]:
    names = (node.id for node in ast.walk(value) if isinstance(node, ast.Name))
    variables = (study.variable(name, note.serial) for name in names)
    return [variable.data.rows for variable in variables if variable and variable.data]
