"""Whether two tables have the same columns, so that a step fitted on one takes the other."""

import ast
from itertools import product

from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import step_at
from leaklint.fix.reading.syntax import argument, is_spelled_out, method, receiver, words
from leaklint.fix.reading.tables import column_names, is_split, picked_columns

# Any other call may make its columns from the values, as `get_dummies` does.
_KEEP_COLUMNS = words(
    """drop fillna astype copy reshape to_numpy toarray array asarray log1p DataFrame concat hstack
    reset_index"""
)


def are_twins(program: Program, a: ast.AST, b: ast.AST) -> bool:
    """They are if both are made in the same way from rows of one table."""
    ours, theirs = _forebears(program, a), _forebears(program, b)
    if any(x is y or _is_one_variable(program, x, y) for x, y in product(ours, theirs)):
        return True
    a, b = ours[-1], theirs[-1]
    if (first := picked_columns(a)) and (second := picked_columns(b)):
        is_listed = column_names(program, first[1]) is not None
        if is_listed and program.is_same(first[1], second[1]):
            return True
    if (one := step_at(program, a)) and (other := step_at(program, b)):
        return one.fit is other.fit
    if type(a) is not type(b) or isinstance(a, ast.Name):
        return False
    if isinstance(a, ast.Call) and method(a) not in _KEEP_COLUMNS:
        return False
    fields = zip(ast.iter_fields(a), ast.iter_fields(b), strict=True)
    return all(_fields(program, x, y) for (_, x), (_, y) in fields)


def is_as_loaded(program: Program, table: ast.AST) -> bool:
    """Whether it has columns of a file, in the order of that file, and no others."""
    table = _forebears(program, table)[-1]
    if method(table) in ("drop", "fillna", "astype"):
        return is_as_loaded(program, receiver(table))
    return program.library_name(table, "pandas").startswith("read_")


def _is_one_variable(program: Program, a: ast.AST, b: ast.AST) -> bool:
    return isinstance(a, ast.Name) and program.is_same(a, b)


def _fields(program: Program, a: object, b: object) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(_fields(program, *pair) for pair in zip(a, b, strict=True))
    return are_twins(program, a, b) if isinstance(a, ast.AST) and isinstance(b, ast.AST) else a == b


def _forebears(program: Program, table: ast.AST) -> list[ast.AST]:
    """The table, and those with the same columns from which its rows were taken."""
    found = [table]
    while (earlier := _parent_table(program, found[-1])) and earlier not in found:
        found.append(earlier)
    return found


def _parent_table(program: Program, node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Name() if binding := program.sole(node):
            return None if _is_reshaped(program, node, binding) else _given(program, binding)
        case ast.Subscript(value=ast.Attribute(value=table, attr="iloc" | "loc"), slice=key):
            return None if isinstance(key, ast.Tuple) else table
        case ast.Subscript(value=table, slice=key) if _picks_rows(program, key):
            return table
        case ast.Call() if method(node) == "copy" and not node.args:
            return receiver(node)
    return None


def _picks_rows(program: Program, key: ast.expr) -> bool:
    """A slice, a mask, or the positions that a splitter gave."""
    if isinstance(binding := program.sole(key), ast.Name):
        loop = program.statement(binding)
        if isinstance(loop, ast.For):
            return method(loop.iter) == "split" and isinstance(loop.target, ast.Tuple)
    if isinstance(key, ast.UnaryOp) and isinstance(key.op, ast.Invert):
        key = key.operand
    return isinstance(program.value(key), ast.Slice | ast.Compare)


def _given(program: Program, binding: ast.AST) -> ast.expr | None:
    """What an assignment, a split or the one call of a function has made a variable from."""
    if isinstance(binding, ast.arg):
        function = program.home(binding)
        calls = program.calls_of(function) or []
        if len(calls) != 1 or not is_spelled_out(calls[0]):
            return None
        return program.argument_for(binding, calls[0])
    match program.statement(binding):
        case ast.Assign(targets=[ast.Tuple(elts=sides)], value=ast.Call() as call):
            is_plain = is_spelled_out(call) and len(sides) == 2 * len(call.args)
            if is_plain and binding in sides and is_split(program, call):
                return argument(call, sides.index(binding) // 2)
    return program.assigned(binding)


def _is_reshaped(program: Program, read: ast.Name, binding: ast.AST) -> bool:
    """Whether a table may have gained or lost a column. Rewriting its own columns does neither."""
    return not all(map(_rewrites_columns, program.changes(read, binding, read)))


def _rewrites_columns(change: ast.AST) -> bool:
    if not isinstance(change, ast.Assign):
        return False
    written = {ast.unparse(target) for target in change.targets}
    read = (node for node in ast.walk(change.value) if isinstance(node, ast.Subscript))
    return written <= set(map(ast.unparse, read))
