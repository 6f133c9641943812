"""Hand a CV the raw rows, and a pipeline of the steps and the estimator.

The CV fits copies of the steps. So the old statements stay for as long as anything else reads them.
"""

import ast
from dataclasses import dataclass

from leaklint.fix.chains import Chain, Movable, chain_to, outputs, raw, require_own_rows
from leaklint.fix.draft import Draft, Splice
from leaklint.fix.imports import imported
from leaklint.fix.program import Program
from leaklint.fix.readers import CROSS_VALIDATIONS, Readers
from leaklint.fix.repairs import search
from leaklint.fix.source import argument, is_plain, last_name, method, names_in, receiver, require
from leaklint.fix.steps import Step, is_between, mentions, only_reads, parts, takes
from leaklint.interp.values import Const
from leaklint.libraries.learning.pipelines import Composite
from leaklint.libraries.learning.splitting import Search
from leaklint.libraries.refit import Columns
from leaklint.libraries.stub import words

_LINE_LENGTH = 88
# None of these names a parameter of the estimator, hands it anything, or hands it back.
_KEYWORDS = words(
    """estimator X y groups cv scoring n_jobs verbose pre_dispatch error_score return_train_score
    method train_sizes shuffle random_state n_permutations param_grid param_distributions n_iter
    refit iid factor min_resources max_resources n_candidates aggressive_elimination"""
)
_OF_ANY_ROWS = words("cross_validate cross_val_score GridSearchCV RandomizedSearchCV")
_MAY_NOT_RUN = (ast.Lambda, ast.IfExp, ast.BoolOp, ast.ListComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True, eq=False)
class _Validation:
    """`call` is given the rows. `settings` is the same call, or the one that makes the search."""

    call: ast.Call
    settings: ast.Call
    estimator: ast.expr
    chain: Chain
    labels: ast.expr | None


def into_pipelines(
    draft: Draft, calls: list[ast.Call], fit: ast.Call, movable: Movable
) -> list[Chain]:
    program = draft.program
    validations = [_validation(program, call, fit, movable) for call in calls]
    searches = [found.settings for found in validations if found.settings is not found.call]
    chains = [found.chain for found in validations]
    roots: dict[ast.expr, ast.expr] = {}
    for found in validations:
        _require_suited(program, found)
        if (
            (labels := found.chain.raw_labels(found.labels))
            and found.labels
            and found.chain.resamples
        ):
            roots[found.labels] = labels
        if found.settings in searches:
            search.prefix_grid(draft, found.settings, searches)
            chains += search.adapt_uses(draft, found.settings, found.call, found.chain)
    roots |= {chain.result: chain.root for chain in chains}
    _remove_if_unread(draft, chains, list(roots))
    for node, root in roots.items():
        draft.replace(node, raw(draft, root, node))
    for found in validations:
        _wrap(draft, found, min((each.settings for each in validations), key=program.start))
    return chains


def _validation(program: Program, call: ast.Call, fit: ast.Call, movable: Movable) -> _Validation:
    settings: ast.expr = call
    while method(settings) == "fit":
        settings = program.origin(receiver(settings))
    name, is_search = program.function(settings, "sklearn"), settings is not call
    is_known = name.endswith("SearchCV") if is_search else name in CROSS_VALIDATIONS
    require(is_known, "{} is not known to take a pipeline.", call)
    assert isinstance(settings, ast.Call)
    for each, most in {call: 2, settings: 3 - is_search}.items():
        require(is_plain(each, most, _KEYWORDS), "An argument of {} may not suit a pipeline.", each)
    for given in filter(None, (argument(settings, None, key) for key in ("scoring", "refit"))):
        held = {type(part) for value in program.values(given) for part in parts(value)}
        is_named = not names_in(given) or held == {Const}
        is_made = last_name(program.origin(given)) == "make_scorer"
        require(is_named or is_made, "{} would be handed the pipeline.", given)
    estimator = require(argument(settings, 0, "estimator"), "The CV has no estimator.")
    rows = argument(call, 1 - is_search, "X")
    chain = rows and chain_to(program, rows, fit, movable)
    chain = require(chain, "Other code stands between the step and {}.", call)
    assert isinstance(chain, Chain)
    require_own_rows(chain)
    return _Validation(call, settings, estimator, chain, argument(call, 2 - is_search, "y"))


def _require_suited(program: Program, found: _Validation) -> None:
    chain, steps, given = found.chain, found.chain.steps, program.values(found.estimator)
    is_nested = any(isinstance(part, Search) for value in given for part in parts(value))
    require(
        not is_nested and "precomputed" not in program.text, "The CV is of a search or a kernel."
    )
    for link in chain.links:
        require(link.step or link.is_frame, "A pipeline would lack {}.", link.node)
    has_frame = any(link.is_frame for link in chain.links)
    any_range = any(step.refit.bounded for step in steps)
    any_columns = has_frame or any(step.refit.columns is Columns.LEARNED for step in steps)
    suits = given and all(takes(each, any_range, any_columns) for each in given)
    reason = "{} may count on the range or the columns that the step gives now."
    require(suits or not (any_range or any_columns), reason, found.estimator)
    inner = [step for step in steps[not chain.resamples :] if isinstance(step.estimator, Composite)]
    require(not inner or not (has_frame or chain.resamples), "A pipeline cannot hold these steps.")
    if chain.resamples:
        folds = program.origin(argument(found.settings, None, "cv") or ast.Constant(None))
        is_drawn = isinstance(folds, ast.Constant) or last_name(folds).endswith("KFold")
        is_free = last_name(found.settings) in _OF_ANY_ROWS and not argument(
            found.call, None, "groups"
        )
        require(is_drawn and is_free, "{} counts on the resampled rows.", found.call)


def _remove_if_unread(draft: Draft, chains: list[Chain], released: list[ast.expr]) -> None:
    program = draft.program
    statements = sorted({s for chain in chains for s in chain.statements}, key=program.start)
    own = {*released, *(node for chain in chains for node in chain.passed_on)}
    own |= {named for chain in chains for link in chain.links if (named := chain.named_after(link))}
    steps = [step for chain in chains for step in chain.steps]
    readers = Readers(program, steps, (), [*statements, *released])
    names = [name for chain in chains for s in chain.assignments for name in outputs(s)]
    is_read = any(
        name.id in program.hidden
        or program.is_exported(name.id)
        or set(program.readers(name)) - own
        for name in names
    )
    if readers.of_steps() or readers.is_exported:
        inline = (step for step in steps if program.within(step.fit, *released))
        require(not any(inline), "Other code counts on the step being fitted here.")
    elif not is_read:
        for statement in statements:
            draft.remove(statement)


def _spelt(program: Program, step: Step, place: ast.Call) -> str:
    """The step as the code spells it, which must mean the same where the pipeline is made."""
    for name in names_in(step.subject):
        source, (first, last) = program.source(name), sorted((name, place), key=program.start)
        is_made = not source or program.precedes(program.statement(source), place)
        is_same = not program.is_rebound(name.id, first, last, [program.statement(name)])
        is_near = program.scope(name) in (program.tree, program.scope(place))
        require(is_made and is_same and is_near, "{} is not at hand for the CV.", name)
    for read in mentions(program, step.estimator):
        if is_between(program, read, step.fit, place) and (use := program.attribute(read)):
            is_kept = only_reads(program, read) or use.startswith("fit")
            require(is_kept, "{} may change the step.", read)
    return program.code(step.subject)


def _wrap(draft: Draft, found: _Validation, first: ast.Call) -> None:
    """A search's pipeline, and one that would make its line too long, gets its own line."""
    program, estimator, steps = draft.program, found.estimator, found.chain.steps
    is_search = found.settings is not found.call
    module = f"{'imblearn' if found.chain.resamples else 'sklearn'}.pipeline"
    maker = imported(draft, module, "Pipeline" if is_search else "make_pipeline", first)
    spelt = [_spelt(program, step, found.settings) for step in steps]
    opening, closing = f"{maker}({', '.join(spelt)}, ", ")"
    if is_search:
        nouns = [step.refit.noun for step in steps]
        names = [f"{n}_{i}" if nouns.count(n) > 1 else n for i, n in enumerate(nouns, 1)]
        pairs = "".join(f"({draft.quoted(n)}, {s}), " for n, s in zip(names, spelt, strict=True))
        opening, closing = f"{maker}([{pairs}({draft.quoted(search.MODEL)}, ", ")])"
    statement, code = program.statement(estimator), program.code(estimator)
    start, end = program.start(estimator), program.end(estimator)
    is_long = len(program.lines[program.row(start)]) + len(opening) > _LINE_LENGTH
    is_sure = not any(isinstance(outer, _MAY_NOT_RUN) for outer in program.ancestors(estimator))
    is_free = statement not in draft.with_pipeline and not hasattr(statement, "body")
    if (is_long or is_search) and is_sure and is_free and "best_" not in code:
        draft.with_pipeline.add(statement)
        name = draft.fresh("pipeline", "pipeline")
        draft.before(statement, [f"{name} = {opening}{code}{closing}"])
        draft.replace(estimator, name)
    else:
        draft.add(Splice(start, start, opening), Splice(end, end, closing))
