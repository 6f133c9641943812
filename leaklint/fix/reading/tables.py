"""What kind of value an expression is, where the text leaves no doubt."""

import ast

from leaklint.fix.reading.catalogue import STEPS
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.syntax import argument, method, receiver, words

_MAKE_FRAMES = ("read_", "DataFrame", "Series", "get_dummies", "concat", "merge")
_MAKE_ARRAYS = words("array asarray loadtxt genfromtxt vstack hstack concatenate")
_KEEP_PANDAS = frozenset({"drop", "dropna", "fillna", "copy", "astype", "select_dtypes", "rename"})
_ONLY_PANDAS = frozenset({"columns", "iloc", "loc", "head", "describe"})
_ITERATORS = frozenset({"map", "filter", "zip", "iter", "open", "set"})


def is_pandas(program: Program, node: ast.expr) -> bool:
    match node:
        case ast.Name() if binding := program.sole(node):
            if any(program.attribute(read) in _ONLY_PANDAS for read in program.readers(binding)):
                return True
            value = program.assigned(binding)
            return value is not None and is_pandas(program, value)
        case ast.Subscript(value=ast.Attribute(attr="loc" | "iloc")):
            return True
        case ast.Subscript():
            return is_pandas(program, node.value)
        case ast.Call() if program.library_name(node, "pandas").startswith(_MAKE_FRAMES):
            return True
        case ast.Call() if method(node) in _KEEP_PANDAS:
            return is_pandas(program, receiver(node))
    return False


def is_array(program: Program, node: ast.expr) -> bool:
    match node := program.value(node):
        case ast.Attribute(attr="values"):
            return True
        case ast.Name() if isinstance(binding := program.sole(node), ast.Name):
            return _is_dataset(program, getattr(program.statement(binding), "value", None))
        case ast.Attribute(attr="data" | "target"):
            return _is_dataset(program, program.value(node.value))
        case ast.Call() if method(node) in ("transform", "fit_transform"):
            maker = program.library_name(program.value(receiver(node)), "sklearn")
            return steps_give_arrays(program) and maker in STEPS
        case ast.Subscript():
            return is_array(program, node.value)
        case ast.Call() if method(node) in ("to_numpy", "toarray"):
            return True
        case ast.Call():
            is_random = program.dotted(node.func).startswith("numpy.random.")
            return is_random or program.library_name(node, "numpy") in _MAKE_ARRAYS
    return False


def steps_give_arrays(program: Program) -> bool:
    return not any(word in program.text for word in ("set_output", "transform_output"))


def _is_dataset(program: Program, call: ast.AST | None) -> bool:
    name = program.library_name(call, "sklearn")
    is_own = isinstance(call, ast.Call) and "sklearn.datasets" in program.dotted(call.func)
    return is_own and name.startswith(("make_", "load_")) and "as_frame" not in ast.unparse(call)  # type: ignore[arg-type]


def is_split(program: Program, call: ast.AST | None) -> bool:
    return program.library_name(call, "sklearn") == "train_test_split"


def can_be_split(program: Program, node: ast.expr) -> bool:
    """A vectorizer takes any iterable, but a split needs rows that it can pick."""
    value = program.value(node)
    is_lazy = program.library_name(value) in _ITERATORS or method(value) in ("values", "keys")
    return not is_lazy and not isinstance(value, ast.GeneratorExp | ast.Set | ast.SetComp)


def column_names(program: Program, node: ast.expr | None) -> frozenset[str] | None:
    """The names in `"a"` or `["a", "b"]`, or in a variable that holds just that."""
    if node is None:
        return None
    value = program.value(node)
    if isinstance(node, ast.Name) and program.changes(node, value, node):
        return None
    items = value.elts if isinstance(value, ast.List) else [value]
    names = [i.value for i in map(program.value, items) if isinstance(i, ast.Constant)]
    is_known = len(names) == len(items) and all(isinstance(name, str) for name in names)
    return frozenset(map(str, names)) if is_known else None


def dropped_columns(call: ast.AST) -> ast.expr | None:
    """What `table.drop(...)` is told to leave out, if that is columns."""
    if not isinstance(call, ast.Call) or method(call) != "drop" or argument(call, None, "inplace"):
        return None
    if getattr(argument(call, 1, "axis"), "value", 0) in (1, "columns"):
        return argument(call, 0, "labels")
    return None if argument(call, 0, "index") else argument(call, None, "columns")


def picked_rows(node: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """The table and the key of `table[key]`, `table[key, :]` or `table.iloc[key]`."""
    if not isinstance(node, ast.Subscript):
        return None
    table, key = node.value, node.slice
    if isinstance(table, ast.Attribute) and table.attr == "iloc":
        table = table.value
    return table, key.elts[0] if isinstance(key, ast.Tuple) and key.elts else key


def picked_columns(node: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """The table and the key of `table[key]`, `table.loc[:, key]` or `table[:, key]`."""
    if not isinstance(node, ast.Subscript):
        return None
    table, key = node.value, node.slice
    is_indexer = isinstance(table, ast.Attribute) and table.attr in ("loc", "iloc")
    match key:
        case ast.Tuple(elts=[ast.Slice(lower=None, upper=None, step=None), columns]):
            return table.value if is_indexer else table, columns  # type: ignore[attr-defined]
    return None if is_indexer or isinstance(key, ast.Tuple | ast.Slice) else (table, key)
