"""The calls that cross-validate, and what each is given."""

import ast
from dataclasses import dataclass

from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import maker_of, rows_of
from leaklint.fix.reading.syntax import (
    argument,
    expect,
    is_spelled_out,
    method,
    receiver,
    require,
    words,
)
from leaklint.fix.reading.uses import is_shown

_FUNCTIONS = words(
    "cross_validate cross_val_score cross_val_predict learning_curve permutation_test_score"
)
# These hand the estimator something, or hand it back.
_ENTANGLING = ("params", "fit_params", "return_estimator", "exploit_incremental_learning")


@dataclass(frozen=True, eq=False)
class Validation:
    """`call` is given the rows. `settings` has `cv=`: it is the search's constructor, or the CV
    call, which may stand in a function that `call` calls."""

    call: ast.Call
    settings: ast.Call
    estimator: ast.expr
    rows: ast.expr
    labels: ast.expr | None
    is_search: bool = False

    @property
    def place(self) -> ast.Call:
        """Where the estimator is given."""
        return self.settings if self.is_search else self.call


def is_search(program: Program, maker: ast.AST) -> bool:
    return program.library_name(maker, "sklearn").endswith("SearchCV")


def validations(program: Program, call: ast.Call) -> list[Validation]:
    if method(call) == "fit":
        search = expect(maker_of(program, receiver(call)), ast.Call, "a search")
        require(is_search(program, search) and is_spelled_out(call), "a search")
        require({k.arg for k in call.keywords} <= {"X", "y", "groups"}, "a plain fit")
        refit = argument(search, None, "refit")  # A function would be handed the results.
        require(not refit or isinstance(program.value(refit), ast.Constant), "a plain refit")
        labels = argument(call, 1, "y")
        return [Validation(call, search, _estimator(program, search), rows_of(call), labels, True)]
    require(program.library_name(call, "sklearn") in _FUNCTIONS, "a known CV")
    require(not argument(call, None, *_ENTANGLING), "an estimator that the CV keeps to itself")
    rows, labels = require(argument(call, 1, "X"), "rows"), argument(call, 2, "y")
    found = Validation(call, call, _estimator(program, call), rows, labels)
    return _forwarded(program, found) if isinstance(program.sole(rows), ast.arg) else [found]


def _estimator(program: Program, call: ast.Call) -> ast.expr:
    require(is_spelled_out(call), "arguments that are written out")
    scoring = argument(call, None, "scoring")
    if scoring and not isinstance(program.value(scoring), ast.Constant):
        # The user's own scorer would be handed the pipeline and raw rows.
        parts = [program.value(p) for p in ast.walk(program.value(scoring)) if type(p) is ast.Name]
        parts = [program.value(scoring), *parts]
        is_own = (
            isinstance(part, ast.Lambda) or isinstance(program.sole(part), ast.FunctionDef)
            for part in parts
        )
        is_made = "make_scorer" in program.code(parts[0])
        require(is_made or not any(is_own), "a scorer that only predicts")
    estimator = require(argument(call, 0, "estimator"), "an estimator")
    require(not is_search(program, maker_of(program, estimator)), "a CV that is not nested")
    return estimator


def _forwarded(program: Program, inner: Validation) -> list[Validation]:
    """A function that only hands its estimator and rows to a CV is that CV, at each call."""
    function = program.scope(inner.call)
    for given in (inner.estimator, inner.rows):
        parameter = expect(program.sole(given), ast.arg, "a parameter")
        others = (read for read in program.readers(parameter) if read is not given)
        is_own = program.home(parameter) is function
        require(is_own and all(is_shown(program, read) for read in others), "a mere handover")

    def passed(call: ast.Call, node: ast.expr | None) -> ast.expr | None:
        parameter = program.sole(node)
        if not isinstance(parameter, ast.arg):
            return node
        return require(program.argument_for(parameter, call), "an argument")

    return [
        Validation(
            call,
            inner.settings,
            require(passed(call, inner.estimator), "an estimator"),
            require(passed(call, inner.rows), "rows"),
            passed(call, inner.labels),
        )
        for call in require(program.calls_of(function), "every call of the function")
    ]


def has_own_folds(program: Program, validation: Validation) -> bool:
    """Whether the folds are drawn from whatever rows the CV is given."""
    calls = (validation.call, validation.settings)
    if any(argument(call, None, "groups") for call in calls):
        return False
    given = argument(validation.settings, None, "cv")
    folds = program.value(given) if given else None
    is_splitter = program.library_name(folds, "sklearn").endswith(("KFold", "ShuffleSplit"))
    is_sized = folds is not None and any(w in program.code(folds) for w in ("len(", ".shape"))
    return folds is None or isinstance(folds, ast.Constant) or (is_splitter and not is_sized)
