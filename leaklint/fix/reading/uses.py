"""Reads of a value that ask little of it."""

import ast
from collections.abc import Collection

from leaklint.fix.reading.program import Program
from leaklint.fix.reading.syntax import method, reads_in, receiver, words

_PRINTS = frozenset({"print", "display", "pprint"})
_LOGS = frozenset({"debug", "info", "warning"})
_PASS_ON = frozenset({"str", "repr", "zip", "enumerate", "DataFrame"})
_SUMMARIES = words(
    """shape size ndim columns dtype dtypes T head tail info describe mean std var min max sum round
    isna isnull any unique nunique value_counts items toarray todense len type sorted Counter
    bincount DataFrame Series"""
)
_MODEL_CALLS = words(
    """fit predict predict_proba predict_log_proba decision_function score evaluate transform
    fit_transform fit_resample cross_val_score cross_validate cross_val_predict"""
)


def is_shown(program: Program, node: ast.AST, seen: Collection[ast.AST] = ()) -> bool:
    """Whether a value is only displayed, as a whole, so that what is in it cannot break code."""
    parent, call = program.parent[node], program.taker(node)
    holder: ast.AST | None = None
    if call and (
        program.library_name(call, "IPython", "pprint") in _PRINTS or method(call) in _LOGS
    ):
        return True
    if call and (program.library_name(call, "pandas") in _PASS_ON or _formats(call)):
        return is_shown(program, call, seen)
    if call and method(call) == "append":
        holder = program.sole(receiver(call))
        return holder is not None and _holds_for_show(program, holder, seen)
    match parent:
        case ast.Expr() | ast.FormattedValue():
            return True
        case ast.Tuple() | ast.List() | ast.Dict() if node in getattr(parent, "values", [node]):
            return is_shown(program, parent, seen)
        case ast.BinOp(left=ast.Constant(value=str(form)), op=ast.Mod() | ast.Add()):
            return "%(" not in form
        case ast.Assign(targets=[ast.Name() as holder]):
            return _holds_for_show(program, holder, seen)
        case ast.For() if node is parent.iter and program.library_name(node) == "zip":
            names = (n for n in ast.walk(parent.target) if isinstance(n, ast.Name))
            return all(_holds_for_show(program, name, seen) for name in names)
    return False


def _formats(call: ast.Call) -> bool:
    form = receiver(call) if method(call) == "format" else None
    return isinstance(form, ast.Constant) and "[" not in str(form.value)


def _holds_for_show(program: Program, binding: ast.AST, seen: Collection[ast.AST]) -> bool:
    return binding in seen or all(
        program.attribute(read) == "append" or is_shown(program, read, (*seen, binding))
        for read in program.readers(binding)
    )


def is_glance(program: Program, read: ast.AST) -> bool:
    """Whether a table is only summed up for display, in a way that works for any of its rows."""
    node = read
    while True:
        parent, call = program.parent[node], program.called(node) or program.taker(node)
        function = program.library_name(call, "numpy", "pandas", "collections")
        if call and (program.attribute(node) or function) in _SUMMARIES:
            given = (*call.args, *call.keywords)
            if any(reads_in(other) for other in given if other is not node):
                return False
            node = call
        elif program.attribute(node) in _SUMMARIES or _is_piece(parent, node):
            node = parent
        else:
            return is_shown(program, node)


def _is_piece(parent: ast.AST, node: ast.AST) -> bool:
    if not isinstance(parent, ast.Subscript) or parent.value is not node or reads_in(parent.slice):
        return False
    is_shape = isinstance(node, ast.Attribute) and node.attr == "shape"
    return isinstance(parent.ctx, ast.Load) and (is_shape or isinstance(parent.slice, ast.Slice))


def is_measure(program: Program, read: ast.AST) -> bool:
    """Whether only the size of a table is read."""
    return program.attribute(read) == "shape" or program.library_name(program.taker(read)) == "len"


def is_length(program: Program, read: ast.AST) -> bool:
    whole = program.parent[program.parent[read]]
    is_first = isinstance(whole, ast.Subscript) and ast.unparse(whole.slice) == "0"
    return is_measure(program, read) and (is_first or not program.attribute(read))


def is_about_columns(program: Program, read: ast.AST) -> bool:
    """Whether only the number or the names of the columns are read."""
    parent = program.parent[read]
    match program.attribute(read), program.parent[parent]:
        case "shape", ast.Subscript(slice=index):
            return ast.unparse(index) in ("1", "-1", "1:")
        case "columns", _:
            return isinstance(getattr(parent, "ctx", None), ast.Load)
    return False


def is_model_input(program: Program, read: ast.AST) -> bool:
    """Whether a table goes to an estimator, which minds neither its index nor its column names."""
    call = program.taker(read)
    return (method(call) or program.library_name(call, "sklearn")) in _MODEL_CALLS
