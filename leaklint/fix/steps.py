"""Estimators: what each is made of, who mentions it, and the fit behind a `transform`."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from leaklint.domain.accesses import Access
from leaklint.fix.program import Program
from leaklint.fix.source import argument, is_loaded, is_plain, method, receiver, require
from leaklint.interp import convert
from leaklint.interp.values import Bound, Const, External, Function, Instance, Table, Value
from leaklint.libraries.learning.estimators import Estimator
from leaklint.libraries.learning.pipelines import Composite, Router
from leaklint.libraries.learning.transformers import Transformer
from leaklint.libraries.refit import Columns, Refit
from leaklint.libraries.stub import words
from leaklint.libraries.stubs.sklearn import NEED_RANGE

APPLIES = words("transform fit_transform fit_resample")
_KEYWORDS = words("X y raw_documents")
_ABOUT_COLUMNS = ("cat", "monoton", "interaction_c", "feature_", "warm_start", "**")


@dataclass(frozen=True)
class Step:
    """One application of a transformer or sampler. `fit` is `call` itself in `fit_transform`."""

    call: ast.Call
    fit: ast.Call
    estimator: Estimator
    refit: Refit

    @property
    def labels(self) -> ast.expr | None:
        return argument(self.fit, 1, "y")

    @property
    def resamples(self) -> bool:
        return method(self.call) == "fit_resample"

    @property
    def learns(self) -> bool:
        return any(isinstance(p, Transformer) and p.spec.kind for p in parts(self.estimator))

    @property
    def is_fused(self) -> bool:
        """Whether one expression fits and applies it."""
        return self.fit in (self.call, receiver(self.call))

    @property
    def subject(self) -> ast.expr:
        """The estimator, as the code that applies it spells it."""
        return receiver(self.fit if self.is_fused else self.call)


def rows_of(call: ast.Call) -> ast.expr:
    return require(argument(call, 0, "X", "raw_documents"), "The call's rows are not written out.")


def parts(value: object) -> Iterator[Value]:
    """The value, with all that it holds or was made from."""
    pending, seen = [value] if isinstance(value, Value) else [], set()
    while pending:
        for part in convert.contents(pending.pop()):
            if id(part) not in seen:
                seen.add(id(part))
                yield part
                if isinstance(part, Estimator):
                    pending += [*part.args, *part.settings.values()]
                elif isinstance(part, Bound):
                    pending.append(part.receiver)


def holding(estimators: Iterable[Value]) -> Callable[[Access], bool]:
    """Whether a variable gives access to one of these."""
    serials = {each.serial for each in estimators if isinstance(each, Estimator)}

    def holds(access: Access) -> bool:
        if access.data or isinstance(access.value, External | Const):
            return False
        return any(isinstance(p, Estimator) and p.serial in serials for p in parts(access.value))

    return holds


def mentions(program: Program, estimator: Estimator) -> list[ast.Name]:
    """Each read of a step, of one of its parts, or of something that holds either."""
    holds = holding(members(estimator))
    program.require_in_sight(holds, exported=False)
    return program.holders(holds)


def members(estimator: Value) -> list[Value]:
    """What fitting it fits. A model that a selector is given is only copied."""
    inner = estimator.steps if isinstance(estimator, Composite) else []
    return [estimator, *(member for step in inner for member in members(step))]


def only_reads(program: Program, mention: ast.AST) -> bool:
    """Whether this use of a step leaves it as it is."""
    name = program.attribute(mention)
    is_state = name.endswith("_") and is_loaded(program.parent[mention])
    is_query = name.startswith(("transform", "inverse_transform", "get_"))
    return is_state or is_query or program.function(program.taker(mention), "builtins") == "print"


def last_fit(program: Program, estimator: Estimator, at: ast.Call) -> ast.Call:
    """The fit whose state the step has at this call."""
    scope, statement = program.scope(at), program.statement(at)
    fits = (c for c in program.calls if method(c).startswith("fit") and program.scope(c) is scope)
    earlier = (c for c in fits if program.end(c) <= program.start(at))
    own = (c for c in earlier if estimator in program.values(receiver(c)))
    fit = require(max(own, key=program.end, default=None), "The step is fitted in another place.")
    made = program.statement(fit)
    require(made is statement or program.precedes(made, at), "The step's fit may not have run.")
    for mention in mentions(program, estimator):
        if is_between(program, mention, fit, at) and not program.within(mention, at):
            require(only_reads(program, mention), "{} may change the step.", mention)
    return fit


def is_between(program: Program, name: ast.Name, since: ast.AST, until: ast.AST) -> bool:
    if program.scope(name) is program.scope(since) is program.scope(until):
        return program.end(since) <= program.start(name) < program.reach(since, until)
    last = program.period([until, *program.loops(until)][-1]).stop
    first, times = program.period(since).start, program.times(name)
    return not times or any(first < time < last for time in times)


def step_of(program: Program, call: ast.Call, fit: ast.Call | None = None) -> Step:
    found = program.values(receiver(call))
    unknown = "{} is not known to take rows that it has not seen."
    refit, *others = {_refit(value) for value in found} or {None}
    refit, estimator = require(None if others else refit, unknown, receiver(call)), found[0]
    assert isinstance(estimator, Estimator)
    if not fit and method(call) == "transform":
        subject = receiver(call)
        is_fused = isinstance(subject, ast.Call) and method(subject) == "fit"
        fit = subject if is_fused else last_fit(program, estimator, call)  # type: ignore[assignment]
    step = Step(call, fit or call, estimator, refit)
    for each in (call, step.fit):
        is_known = method(each) in {*APPLIES, "fit"} and is_plain(each, 2, _KEYWORDS)
        require(is_known, "{} is no plain fit or transform.", each)
    return step


def _refit(step: Value) -> Refit | None:
    """What the stubs say of a step, as its settings leave it."""
    if not isinstance(step, Estimator) or "**" in step.settings:
        return None

    def setting(*names: str, position: int | None = None, default: object = None) -> object:
        given = step.setting(position, *names)
        return default if given is None else convert.literal(given, given)

    if isinstance(step, Composite):
        rest = [step.settings["remainder"]] if "remainder" in step.settings else []
        inner = [part for part in (*step.steps, *rest) if not isinstance(part, Const)]
        found = [refit for part in inner if (refit := _refit(part))]
        is_bounded = any(refit.bounded for refit in found)
        is_unfit = any(r.noun == "sampler" for r in found) or (is_bounded and needs_range(step))
        if not found or len(found) < len(inner) or is_unfit:
            return None
        columns = max(Columns.NEW if isinstance(step, Router) else 0, *(r.columns for r in found))
        return Refit("preprocessor", Columns(columns), any(r.random for r in found), is_bounded)
    if not isinstance(step, Transformer) or not (refit := step.spec.refit):
        return None
    counts = setting("sampling_strategy", "ratio", position=0 if step.is_sampler else None)
    is_tolerant = not refit.tolerant_if or setting(refit.tolerant_if) not in (None, "error")
    is_pure = setting("copy", default=True) is True and not setting("prefit")
    is_square = "precomputed" in map(convert.literal, parts(step))
    if is_square or not (is_tolerant and is_pure and isinstance(counts, str | float | None)):
        return None
    size = setting("n_components", position=0)
    if setting("add_indicator") or (refit.columns is Columns.NEW and not isinstance(size, int)):
        refit = replace(refit, columns=Columns.LEARNED if step.spec.kind else refit.columns)
    scorers = (part for part in parts(step) if isinstance(part, External | Function))
    by_chance = any("mutual_info" in getattr(p, "name", "mutual_info") for p in scorers)
    is_random = by_chance or (refit.random and not isinstance(setting("random_state"), int))
    return replace(refit, random=is_random, bounded=refit.bounded and not setting("clip"))


def needs_range(estimator: Value) -> bool:
    names = (getattr(part, "name", convert.literal(part)) for part in parts(estimator))
    return any(str(name).rpartition(".")[2] in NEED_RANGE for name in names)


def takes(estimator: Value, any_range: bool, any_columns: bool) -> bool:
    """Whether an estimator is known to work whatever the range, or the columns, of its rows."""
    if not isinstance(estimator, Estimator) or (any_range and needs_range(estimator)):
        return False
    for part in parts(estimator):
        if isinstance(part, Function | Instance) or (isinstance(part, Table) and part.inputs):
            return False
        if not isinstance(part, Estimator):
            continue
        if part.name == "FunctionTransformer" or (
            isinstance(part, Transformer) and not _refit(part)
        ):
            return False
        is_network = getattr(getattr(part, "spec", None), "resumes", False)
        named = (key for key in part.settings if key.startswith(_ABOUT_COLUMNS))
        if any_columns and (is_network or isinstance(part, Router) or any(named)):
            return False
    return True
