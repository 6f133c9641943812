"""What else must change when a search is given a pipeline in place of its estimator."""

import ast
from collections.abc import Collection, Iterator

from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import mentions, rows_of
from leaklint.fix.reading.syntax import Unsafe, argument, method, require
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
        for key in filter(None, keys):
            _insert_prefix(draft, key)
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


def _insert_prefix(draft: Draft, key: ast.AST, skip: str = "") -> None:
    code = draft.program.code(key)
    word = key.value if isinstance(key, ast.Constant) else code
    require(isinstance(word, str) and code.lstrip("uU").strip("\"'").endswith(word), "a plain key")
    start = draft.program.start(key) + code.rindex(str(word)) + len(skip)
    draft.add(Splice(start, start, _PREFIX))


def adapt_uses(draft: Draft, validation: Validation, is_repeatable: bool) -> Iterator[ast.expr]:
    """Keep each use of the search working, and yield the rows that it is run on.

    `is_repeatable` tells that the pipeline's steps end up as the user's own steps did, so that its
    model takes the tables that the user made.
    """
    program = draft.program
    for mention in mentions(program, validation.settings):
        name, value, call = (
            program.attribute(mention),
            program.parent[mention],
            program.called(mention),
        )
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
            elif name in ("best_params_", "cv_results_"):
                _adapt_lookups(draft, value, name == "best_params_")
            else:
                raise Unsafe("a use of the search that a pipeline can serve")


def _in_f_string(program: Program, node: ast.AST) -> bool:
    return any(isinstance(outer, ast.JoinedStr) for outer in program.ancestors(node))


def _adapt_lookups(draft: Draft, results: ast.AST, has_parameters: bool) -> None:
    program = draft.program
    lookup = program.parent[results]
    if holder := program.target(results):
        for read in program.readers(holder):
            if not is_shown(program, read):
                require(program.sole(read), "one search")
                _adapt_lookups(draft, read, has_parameters)
        return
    key = lookup.slice if isinstance(lookup, ast.Subscript) else None
    if not isinstance(key, ast.Constant):
        raise Unsafe("parameters that are looked up by name")
    if has_parameters or str(key.value).startswith("param_"):
        _insert_prefix(draft, key, "" if has_parameters else "param_")
    else:
        require(key.value != "params" or is_shown(program, lookup), "parameters that are shown")
