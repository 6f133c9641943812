"""Whether two tables have the same columns, so that a step fitted on one takes the other."""

import ast

from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import step_at
from leaklint.fix.reading.syntax import words
from leaklint.fix.reading.tables import column_names, picked_columns


def are_twins(program: Program, a: ast.AST, b: ast.AST) -> bool:
    """They are if both are made in the same way from the sides of one split."""
    if isinstance(a, ast.Name) and isinstance(b, ast.Name):
        return _variables(program, a, b)
    if (first := picked_columns(a)) and (second := picked_columns(b)):
        is_listed = column_names(program, first[1]) is not None
        if is_listed and program.is_same(first[1], second[1]):
            return True
    if (one := step_at(program, a)) and (other := step_at(program, b)):
        return one.fit is other.fit
    return (
        type(a) is type(b)
        and all(
            _fields(program, x, y)
            for (_, x), (_, y) in zip(ast.iter_fields(a), ast.iter_fields(b), strict=True)
        )
        and not _makes_columns(a)
    )


def _fields(program: Program, a: object, b: object) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(_fields(program, *pair) for pair in zip(a, b, strict=True))
    return are_twins(program, a, b) if isinstance(a, ast.AST) and isinstance(b, ast.AST) else a == b


_KEEP_COLUMNS = words(
    """drop fillna astype copy reshape to_numpy toarray array asarray log1p DataFrame concat hstack
    reset_index"""
)


def _makes_columns(node: ast.AST) -> bool:
    """Any other call may make its columns from the values, as `get_dummies` does."""
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") not in _KEEP_COLUMNS


def _variables(program: Program, a: ast.Name, b: ast.Name) -> bool:
    first, second = program.sole(a), program.sole(b)
    if first is second:
        return program.is_same(a, b)
    if (
        not first
        or not second
        or _is_reshaped(program, a, first)
        or _is_reshaped(program, b, second)
    ):
        return False
    if (one := program.assigned(first)) and (other := program.assigned(second)):
        if all(isinstance(value, ast.Subscript) for value in (one, other)):
            tables = [_rows_from(value) for value in (one, other)]
            if program.is_same(*tables):
                return True
        return are_twins(program, one, other)
    match program.statement(first):
        case ast.Assign(targets=[ast.Tuple(elts=sides)], value=call) if second in sides:
            is_split = program.library_name(call, "sklearn") == "train_test_split"
            places = [i for i, side in enumerate(sides) if side in (first, second)]
            return is_split and len({place // 2 for place in places}) == 1 < len(places)
    return False


def _rows_from(node: ast.AST) -> ast.expr | None:
    """The table in `table[a:b]` or `table.iloc[a:b]`."""
    match node:
        case ast.Subscript(value=ast.Attribute(value=table, attr="iloc"), slice=ast.Slice()):
            return table
        case ast.Subscript(value=table, slice=ast.Slice()):
            return table
    return None


def _is_reshaped(program: Program, read: ast.Name, binding: ast.AST) -> bool:
    """Whether a table may have gained or lost a column. Rewriting its own columns does neither."""
    return not all(map(_rewrites_columns, program.changes(read, binding, read)))


def _rewrites_columns(change: ast.AST) -> bool:
    if not isinstance(change, ast.Assign):
        return False
    written = {ast.unparse(target) for target in change.targets}
    read = (node for node in ast.walk(change.value) if isinstance(node, ast.Subscript))
    return written <= set(map(ast.unparse, read))
