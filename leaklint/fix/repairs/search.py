"""What else must change when a search is given a pipeline in place of its estimator."""

import ast
from collections.abc import Collection, Iterator

from leaklint.fix.reading.lineage import is_frame
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import mentions, rows_of
from leaklint.fix.reading.syntax import Unsafe, argument, method, reads_in, require
from leaklint.fix.reading.uses import is_shown
from leaklint.fix.repairs.draft import Draft, Splice
from leaklint.fix.repairs.validations import Validation

MODEL = "model"
_PREFIX = f"{MODEL}__"
_PREDICTS = ("predict", "predict_proba", "predict_log_proba", "decision_function", "score")
_UNCHANGED = ("best_score_", "best_index_", "n_splits_", "refit_time_", "scorer_", "classes_")


def prefix_grid(draft: Draft, search: ast.Call, searches: Collection[ast.Call]) -> None:
    """`searches` are all those that the repair changes, and which may share one grid."""
    program = draft.program
    given = require(argument(search, 1, "param_grid", "param_distributions"), "a grid")
    grid, binding = given, program.sole(given)
    is_private = True
    if isinstance(given, ast.Name):
        grid = require(program.assigned(binding), "a grid that is written out")
        assert binding is not None
        others = (r for r in program.readers(binding) if not is_shown(program, r))
        is_private = all(program.taker(r) in searches and program.sole(r) for r in others)
    keys = list(_keys(program, grid))
    if is_private and None not in keys:
        draft.add(*(_prefixed(program, key) for key in keys if key))
    else:
        is_dict = isinstance(grid, ast.Dict | ast.DictComp) or program.library_name(grid) == "dict"
        require(is_dict and isinstance(given, ast.Name), "a grid that is a dict")
        name = f"f{draft.quoted(_PREFIX + '{name}')}"
        draft.replace(
            given, f"{{{name}: values for name, values in {program.code(given)}.items()}}"
        )


def _keys(program: Program, grid: ast.expr) -> Iterator[ast.AST | None]:
    """None stands for keys that are not written out."""
    if isinstance(grid, ast.List | ast.Tuple):
        yield from (key for part in grid.elts for key in _keys(program, part))
    elif isinstance(grid, ast.Dict):
        yield from (key if isinstance(key, ast.Constant) else None for key in grid.keys)
    elif isinstance(grid, ast.Call) and program.library_name(grid) == "dict" and not grid.args:
        yield from (keyword if keyword.arg else None for keyword in grid.keywords)
    else:
        yield None


def _prefixed(program: Program, key: ast.AST, skip: str = "") -> Splice:
    code = program.code(key)
    word = key.value if isinstance(key, ast.Constant) else code
    require(isinstance(word, str) and code.lstrip("uU").strip("\"'").endswith(word), "a plain key")
    start = program.start(key) + code.rindex(str(word)) + len(skip)
    return Splice(start, start, _PREFIX)


def adapt_uses(draft: Draft, validation: Validation, is_repeatable: bool) -> Iterator[ast.expr]:
    """Keep each use of the search working, and yield the rows that it is run on.

    `is_repeatable` tells that the pipeline's steps end up as the user's own steps did, so that its
    model takes the tables that the user made.
    """
    program = draft.program
    for mention in mentions(program, validation.settings):
        name, value = program.attribute(mention), program.parent[mention]
        call = program.called(mention)
        if call is validation.call or name in _UNCHANGED or is_shown(program, mention):
            continue
        if not name.endswith("_") or not is_shown(program, value):
            require(not isinstance(mention, ast.Name) or program.sole(mention), "one search")
            if name == "best_estimator_" and method(program.called(value)) in _PREDICTS:
                call = program.called(value)
            if call and method(call) in _PREDICTS:
                yield rows_of(call)
            elif name == "best_estimator_" and is_repeatable:
                end = program.end(value)
                draft.add(Splice(end - 1, end, f"_.named_steps[{draft.quoted(MODEL)}]"))
                require(not _in_f_string(program, value), "room for quotes")
            elif name == "best_params_":
                _adapt_parameters(draft, value)
            elif name == "cv_results_":
                draft.add(*_lookups(program, value, has_parameters=False))
            else:
                raise Unsafe("a use of the search that a pipeline can serve")


def _in_f_string(program: Program, node: ast.AST) -> bool:
    return any(isinstance(outer, ast.JoinedStr) for outer in program.ancestors(node))


def _adapt_parameters(draft: Draft, parameters: ast.AST) -> None:
    """Code that takes them as a whole, as `Model(**parameters)` does, gets them without prefix."""
    program = draft.program
    try:
        draft.add(*_lookups(program, parameters, has_parameters=True))
    except Unsafe:
        require(not _in_f_string(program, parameters), "room for quotes")
        name = f"name.removeprefix({draft.quoted(_PREFIX)})"
        items = f"{program.code(parameters)}.items()"
        draft.replace(parameters, f"{{{name}: value for name, value in {items}}}")


def _lookups(program: Program, results: ast.AST, has_parameters: bool) -> Iterator[Splice]:
    lookup = program.parent[results]
    if holder := program.target(results):
        for read in program.readers(holder):
            if not is_shown(program, read):
                require(program.sole(read), "one search")
                yield from _lookups(program, read, has_parameters)
        return
    if not has_parameters and (table := _arranged(program, results)):
        parts = (part for part in ast.walk(table) if not program.within(part, results))
        names = (part for part in parts if isinstance(part, ast.Constant))
        yield from (_prefixed(program, n, "param_") for n in names if _is_parameter(n))
        if not is_shown(program, table):
            yield from _lookups(program, table, has_parameters)
        return
    key = lookup.slice if isinstance(lookup, ast.Subscript) else None
    if not isinstance(key, ast.Constant):
        raise Unsafe("parameters that are looked up by name")
    if has_parameters or _is_parameter(key):
        yield _prefixed(program, key, "" if has_parameters else "param_")
    else:
        require(key.value != "params" or is_shown(program, lookup), "parameters that are shown")


def _is_parameter(column: ast.Constant) -> bool:
    return str(column.value).startswith("param_")


def _arranged(program: Program, results: ast.AST) -> ast.AST | None:
    """The same results as a frame, sorted or cut, where every column that is named is in sight."""
    parent, call = program.parent[results], program.called(results)
    if is_frame(program, frame := program.taker(results) or parent):
        return frame if len(list(ast.iter_child_nodes(frame))) == 2 else None
    if call and method(call) in ("sort_values", "head", "tail"):
        return call if reads_in(call) == reads_in(results) else None
    is_listed = isinstance(parent, ast.Subscript) and isinstance(parent.slice, ast.List)
    return parent if is_listed and reads_in(parent) == reads_in(results) else None
