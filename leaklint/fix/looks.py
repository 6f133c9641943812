"""Reads that ask little of a value. Whatever is not listed here may ask anything."""

import ast
from collections.abc import Collection

from leaklint.fix.program import Program
from leaklint.fix.source import is_loaded, last_name, method
from leaklint.libraries.stub import words

_PRINTS = words("print display pprint")
_LOGS = words("debug info warning")
# These work on any table, whatever its size, its labels and its range.
_SUMMARIES = words(
    """shape size ndim nnz dtype dtypes columns T values head tail info describe mean std var min
    max sum cumsum round abs isna isnull isnan any unique nunique value_counts items toarray todense
    tolist ravel len type sorted list dict str repr enumerate Counter bincount sort_values"""
)
_PACKAGES = ("builtins", "IPython", "pprint", "numpy", "collections", "pandas")


def is_shown(program: Program, node: ast.AST, seen: Collection[ast.AST] = ()) -> bool:
    """Whether a value, or a summary of it, is only displayed, with no key or position named."""
    parent, call = program.parent[node], program.taker(node)
    if call:
        function = program.function(call, *_PACKAGES)
        # Labels that are written out, or are those of another table, may no longer fit.
        labels = (*call.args, *(keyword.value for keyword in call.keywords))
        is_asked = all(e is node or "get_" in program.code(program.origin(e)) for e in labels)
        is_paired = function in ("zip", "DataFrame", "Series") and is_asked
        is_formatted = method(call) == "format" and "[" not in program.code(call.func)
        is_passed = function in _SUMMARIES or is_paired or is_formatted
        is_printed = function in _PRINTS or method(call) in _LOGS
        return is_printed or (is_passed and is_shown(program, call, seen))
    match parent:
        case ast.Expr() | ast.FormattedValue():
            return True
        case ast.Attribute(attr=name, ctx=ast.Load()) if name in _SUMMARIES:
            call = program.called(node)
            has_key = (
                any("'" in ast.unparse(a) for a in (*call.args, *call.keywords)) if call else False
            )
            return not has_key and is_shown(program, call or parent, seen)
        case ast.Subscript(value=value, slice=key, ctx=ast.Load()) if value is node:
            is_first = last_name(node) in ("coef_", "components_") and ast.unparse(key) == "0"
            is_there = isinstance(key, ast.Slice) or is_first or last_name(node) == "shape"
            return is_there and is_shown(program, parent, seen)
        case ast.Tuple() | ast.List():
            return is_shown(program, parent, seen)
        case ast.BinOp(left=ast.Constant(value=str(form))):
            return "%(" not in form and is_shown(program, parent, seen)
        case ast.Assign(targets=[ast.Name() as name]) if not program.is_exported(name.id):
            readers = [] if name in seen else program.readers(name)
            return all(is_shown(program, read, (*seen, name)) for read in readers)
    return False


def is_measure(program: Program, node: ast.AST) -> bool:
    """Whether only the size of a table is read."""
    is_length = program.function(program.taker(node), "builtins") == "len"
    return is_length or (program.attribute(node) == "shape" and is_loaded(program.parent[node]))


def is_checked(program: Program, node: ast.AST) -> bool:
    """Whether the program may stop for what it finds here."""
    statement = program.statement(node)
    raises = isinstance(statement, ast.If) and any(
        isinstance(part, ast.Raise) or last_name(part) == "exit" for part in ast.walk(statement)
    )
    calls = (outer for outer in program.ancestors(node) if isinstance(outer, ast.Call))
    asserts = any("assert" in program.code(call.func) for call in calls)
    return raises or asserts or isinstance(statement, ast.Assert)
