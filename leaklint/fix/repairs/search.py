"""What else must change when a search is given a pipeline in place of its estimator."""

import ast
from collections.abc import Collection, Iterator

from leaklint.fix.chains import Chain, chain_to
from leaklint.fix.draft import Draft, Splice
from leaklint.fix.looks import is_shown
from leaklint.fix.program import Program
from leaklint.fix.readers import PREDICTS
from leaklint.fix.source import argument, is_loaded, method, require
from leaklint.fix.steps import holding, rows_of
from leaklint.libraries.stub import words

MODEL = "model"
_PREFIX = f"{MODEL}__"
_UNCHANGED = words("best_score_ best_index_ n_splits_ refit_time_ scorer_ classes_")
_MAY_FAIL = "{} may not work once the search holds a pipeline."


def prefix_grid(draft: Draft, search: ast.Call, searches: Collection[ast.Call]) -> None:
    """`searches` are all those that the repair changes, and which may share one grid."""
    program = draft.program
    given = require(argument(search, 1, "param_grid", "param_distributions"), "There is no grid.")
    if binding := program.source(given):
        require(not program.is_exported(binding.id), "Another file may read {}.", binding)
        for read in program.readers(binding):
            is_own = program.taker(read) in searches and program.source(read) is binding
            require(is_own or is_shown(program, read), "{} needs the grid as it is.", read)
    draft.add(*_prefixed_keys(program, program.assigned(binding) or given))


def _prefixed_keys(program: Program, grid: ast.expr) -> list[Splice]:
    if isinstance(grid, ast.List | ast.Tuple):
        return [key for part in grid.elts for key in _prefixed_keys(program, part)]
    if isinstance(grid, ast.Call) and program.dotted(grid) == "builtins.dict" and not grid.args:
        require(all(key.arg for key in grid.keywords), "The keys of {} are not written out.", grid)
        return [Splice(program.start(key), program.start(key), _PREFIX) for key in grid.keywords]
    return [_prefixed(program, key or grid) for key in getattr(grid, "keys", [grid])]


def _prefixed(program: Program, key: ast.AST, skip: str = "") -> Splice:
    is_plain = isinstance(key, ast.Constant) and program.code(key)[1:-1] == key.value
    require(is_plain, "The keys of {} are not written out.", key)
    start = program.start(key) + 1 + len(skip)
    return Splice(start, start, _PREFIX)


def adapt_uses(draft: Draft, search: ast.Call, fit: ast.Call, trained: Chain) -> Iterator[Chain]:
    """Keep each use of the search working, and yield the chain of each table that it is run on."""
    program, own = draft.program, draft.program.values(search)
    steps = [step for step in trained.steps if not step.resamples]
    program.require_in_sight(holding(own))
    for node in (search, fit, *program.holders(holding(own))):
        name, value, call = program.attribute(node), program.parent[node], program.called(node)
        if call is fit or program.target(node) or (not name and is_shown(program, node)):
            continue
        is_sure = node in (search, fit) or (program.values(node) == own and program.source(node))
        require(is_sure and is_loaded(value), _MAY_FAIL, value)
        if name == "best_estimator_" and method(program.called(value)) in PREDICTS:
            call = program.called(value)
        if call and method(call) in PREDICTS:
            if steps:
                chain = chain_to(program, rows_of(call), steps[0].fit, trained.movable)
                is_alike = chain and [s.fit for s in chain.steps] == [s.fit for s in steps]
                is_alike = is_alike and chain and all(k.step or k.is_frame for k in chain.links)
                yield require(chain if is_alike else None, _MAY_FAIL, call)
        elif name == "best_estimator_" and not (
            _is_quoted(program, node) and is_shown(program, value)
        ):
            # The bare model takes the user's tables only if the steps end up as the user's did.
            is_random = bool(steps) and any(step.refit.random for step in trained.steps)
            require(not is_random and not _is_quoted(program, node), _MAY_FAIL, value)
            end = program.end(value)
            draft.add(Splice(end - 1, end, f"_.named_steps[{draft.quoted(MODEL)}]"))
        elif name in ("best_params_", "cv_results_"):
            _adapt_lookup(draft, value, name == "best_params_")
        else:
            require(name in _UNCHANGED or name == "best_estimator_", _MAY_FAIL, value)


def _is_quoted(program: Program, node: ast.AST) -> bool:
    return any(isinstance(outer, ast.JoinedStr) for outer in program.ancestors(node))


def _adapt_lookup(draft: Draft, node: ast.AST, has_parameters: bool) -> None:
    program, parent = draft.program, draft.program.parent[node]
    key = parent.slice if isinstance(parent, ast.Subscript) and is_loaded(parent) else None
    if isinstance(key, ast.Constant):
        if has_parameters or str(key.value).startswith("param_"):
            draft.add(_prefixed(program, key, "" if has_parameters else "param_"))
        else:
            require(key.value != "params" or is_shown(program, parent), _MAY_FAIL, parent)
    elif isinstance(parent, ast.keyword) and not parent.arg and not _is_quoted(program, node):
        require(has_parameters, _MAY_FAIL, parent)
        name = f"name.removeprefix({draft.quoted(_PREFIX)})"
        draft.replace(node, f"{{{name}: value for name, value in {program.code(node)}.items()}}")
    elif (holder := program.target(node)) and not program.is_exported(holder.id):
        for read in program.readers(holder):
            require(program.source(read), _MAY_FAIL, read)
            _adapt_lookup(draft, read, has_parameters)
    else:
        require(is_shown(program, node), _MAY_FAIL, parent)
