"""Estimator objects: where each is made, every mention of it, and the fit behind a `transform`."""

import ast
from dataclasses import dataclass, replace

from leaklint.fix.reading.catalogue import (
    COMPOSITE,
    ENCODER,
    NEED_POSITIVES,
    STEPS,
    Columns,
    Traits,
)
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.syntax import (
    argument,
    is_spelled_out,
    method,
    reads_in,
    receiver,
    require,
)
from leaklint.fix.reading.tables import is_array
from leaklint.fix.reading.uses import is_shown

RESAMPLES = frozenset({"fit_resample", "fit_sample"})
FITS = RESAMPLES | {"fit", "fit_transform"}
APPLIES = RESAMPLES | {"transform", "fit_transform"}
_GIVE_THEMSELVES = ("fit", "set_output")


@dataclass(frozen=True)
class Step:
    """One application of a transformer or sampler. `fit` is `call` itself in `fit_transform`."""

    call: ast.Call
    fit: ast.Call
    maker: ast.Call
    traits: Traits

    @property
    def input(self) -> ast.expr:
        return rows_of(self.call)

    @property
    def labels(self) -> ast.expr | None:
        return argument(self.fit, 1, "y")

    @property
    def is_fused(self) -> bool:
        """Whether one expression fits and applies it."""
        return self.fit in (self.call, receiver(self.call))

    @property
    def subject(self) -> ast.expr:
        """The estimator, as the code that applies it spells it."""
        return receiver(self.fit if self.is_fused else self.call)


def rows_of(call: ast.Call) -> ast.expr:
    return require(argument(call, 0, "X", "raw_documents"), "the rows of a call")


def maker_of(program: Program, node: ast.expr) -> ast.expr:
    """The expression that made an estimator."""
    while method(node := program.value(node)) in _GIVE_THEMSELVES:
        node = receiver(node)
    return node


def mentions(program: Program, node: ast.expr) -> list[ast.expr]:
    """Each expression that is this estimator and is put to some use."""
    if name := program.holder(node):
        return [found for read in program.readers(name) for found in mentions(program, read)]
    call = program.called(node)
    if call and method(call) in _GIVE_THEMSELVES:
        return [node, *mentions(program, call)]
    return [] if isinstance(program.parent[node], ast.Expr) and method(node) else [node]


def fits_of(program: Program, maker: ast.expr) -> list[ast.Call]:
    """Every call that changes a step. Code that is handed the step could do so unseen."""
    found = []
    for mention in mentions(program, maker):
        name, call = program.attribute(mention), program.called(mention)
        is_saved = program.library_name(program.taker(mention), "joblib", "pickle") == "dump"
        is_safe = is_saved or _is_piped(program, mention) or _is_returned(program, mention, maker)
        require(name or is_safe or is_shown(program, mention), "a step kept at hand")
        is_set = not isinstance(getattr(program.parent[mention], "ctx", ast.Load()), ast.Load)
        require(name not in ("partial_fit", "set_params") and not is_set, "fixed settings")
        if name.startswith("fit"):
            found.append(require(call, "a fit that is called on the spot"))
    return found


def _is_returned(program: Program, mention: ast.AST, maker: ast.expr) -> bool:
    """Whether the function that made it is done with it."""
    while isinstance(program.parent[mention], ast.Tuple | ast.List | ast.Dict):
        mention = program.parent[mention]
    is_own = program.scope(mention) is program.scope(maker)
    return is_own and isinstance(program.parent[mention], ast.Return)


def _is_piped(program: Program, mention: ast.AST) -> bool:
    """Whether it only goes into a pipeline that a CV or a search copies."""
    pipes = (a for a in program.ancestors(mention) if isinstance(a, ast.Call))
    pipe = next(pipes, None)
    if not pipe or not program.library_name(pipe, "sklearn", "imblearn").endswith("ipeline"):
        return False
    takers = (program.taker(use) for use in mentions(program, pipe))
    names = (program.library_name(taker, "sklearn") for taker in takers)
    return all(name.startswith("cross_val") or name.endswith("SearchCV") for name in names)


def last_fit(program: Program, maker: ast.expr, at: ast.AST) -> ast.Call:
    """The fit whose state the step has at this place."""
    fits = [fit for fit in fits_of(program, maker) if fit is not at]
    require(all(program.scope(fit) is program.scope(maker) for fit in fits), "fits in one scope")
    fits.sort(key=program.takes_effect)
    moments = require(program.moments(at, program.scope(maker)), "a known order")
    found = {fit for moment in moments for fit in program.latest(fits, moment)}
    fit = found.pop() if len(found) == 1 else None
    return require(fit if isinstance(fit, ast.Call) else None, "one last fit")


def step_at(program: Program, call: ast.AST | None) -> Step | None:
    if not isinstance(call, ast.Call) or method(call) not in APPLIES:
        return None
    maker = maker_of(program, receiver(call))
    traits = traits_of(program, maker)
    if not traits or not isinstance(maker, ast.Call):
        return None
    fits_of(program, maker)
    if method(call) != "transform":
        fit = call
    elif isinstance(subject := receiver(call), ast.Call) and method(subject) == "fit":
        fit = subject
    else:
        fit = last_fit(program, maker, call)
    for each in (call, fit):
        names = {keyword.arg for keyword in each.keywords}
        require(is_spelled_out(each) and names <= {"X", "y", "raw_documents"}, "a plain call")
        require(len(each.args) <= 2, "a plain call")
    step = Step(call, fit, maker, traits)
    if method(call) == "fit_sample":  # In some versions it turns frames into arrays.
        require(all(is_array(program, given) for given in call.args), "arrays for `fit_sample`")
    return step


def traits_of(program: Program, maker: ast.expr) -> Traits | None:
    traits = STEPS.get(program.library_name(maker, "sklearn", "imblearn"))
    if not traits or not isinstance(maker, ast.Call) or not is_spelled_out(maker):
        return None

    def setting(*names: str, position: int | None = None, default: object = None) -> object:
        given = argument(maker, position, *names)
        return default if given is None else getattr(program.value(given), "value", given)

    counts = setting("sampling_strategy", "ratio", position=0 if traits.resamples else None)
    is_tolerant = traits is not ENCODER or setting("handle_unknown") not in (None, "error")
    is_plain = setting("copy", default=True) is True and not setting("prefit")
    if not (is_plain and is_tolerant and isinstance(counts, str | float | None)):
        return None
    # Held-out rows can fall below the least training value.
    if program.library_name(maker, "sklearn") == "MinMaxScaler" and not setting("clip"):
        is_named = any(name in program.text for name in NEED_POSITIVES)
        called = (program.library_name(call, "sklearn") for call in program.calls)
        if is_named and any(name in NEED_POSITIVES for name in called):
            return None
    if traits is COMPOSITE:
        return traits if _has_known_parts(program, maker) else None
    size = setting("n_components", position=0)
    if setting("add_indicator") or (traits.noun == "pca" and not isinstance(size, int | None)):
        traits = replace(traits, columns=Columns.LEARNED)
    if any("mutual_info" in read.id for read in reads_in(maker)):
        return replace(traits, random=True)
    return replace(traits, random=False) if isinstance(setting("random_state"), int) else traits


def _has_known_parts(program: Program, composite: ast.Call) -> bool:
    """Whether each estimator in a pipeline or a column transformer could be moved on its own."""

    def is_known(node: ast.expr) -> bool:
        node = program.value(node)
        if isinstance(node, ast.List | ast.Tuple):
            is_named = len(node.elts) > 1 and isinstance(node.elts[0], ast.Constant)
            if isinstance(node, ast.Tuple):  # (name, step, columns) or (step, columns)
                return bool(node.elts) and is_known(node.elts[is_named])
            return all(map(is_known, node.elts))
        traits = traits_of(program, node)
        return isinstance(node, ast.Constant) or (traits is not None and not traits.resamples)

    named = ("steps", "transformers", "transformer_list", "remainder")
    parts = [*composite.args, *(k.value for k in composite.keywords if k.arg in named)]
    is_grown = any(program.changes(r, program.value(r), r) for r in parts if type(r) is ast.Name)
    return not is_grown and all(map(is_known, parts))
