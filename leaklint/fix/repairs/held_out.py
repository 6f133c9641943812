"""Steps that were fitted on the held-out rows alone."""

import ast
from collections.abc import Collection

from leaklint.domain.data import Shape
from leaklint.domain.facts import Fact
from leaklint.domain.trace import Predicted, Use
from leaklint.fix.chains import Leak, outputs
from leaklint.fix.draft import Draft
from leaklint.fix.readers import Readers
from leaklint.fix.source import method, receiver, require
from leaklint.fix.steps import last_fit, rows_of, step_of
from leaklint.fix.tables import columns_of, shape_of
from leaklint.libraries.refit import Columns


def reuse_fit(draft: Draft, leak: Leak) -> None:
    """Keep what the same object has just learned from the training side, of the same columns."""
    program, fit = draft.program, leak.fit
    step = step_of(program, fit)
    never = "This object was not last fitted on the training side."
    own = [f for f in leak.evidence.trace.facts if f.owner in {each.owner for each in leak.facts}]
    require(len(own) > len(leak.facts), never)
    earlier = last_fit(program, step.estimator, fit)
    trained = [fact for fact in own if program.call_at(fact.site.span) is earlier]
    sides = [(b.train, b.held) for b in leak.boundaries]
    is_training = (
        any(f.rows.overlaps(a) and not f.rows.overlaps(b) for a, b in sides) for f in trained
    )
    require(trained and all(is_training), never)

    rows = rows_of(earlier), rows_of(fit)
    # Texts and arrays have no names to differ in, and one model takes both by position.
    is_array = step.refit.columns is Columns.SAME and {shape_of(program, r) for r in rows} == {
        Shape.ARRAY
    }
    is_nameless = is_array or step.refit.noun == "vectorizer"
    is_only = len(own) == len(trained) + len(leak.facts) and _meet(leak, trained)
    is_alike = (is_nameless and is_only) or len({columns_of(program, r) for r in rows}) == 1
    require(is_alike, "{} may have other columns than the last fit had.", rows[1])
    Readers(program, [step], leak.facts, [receiver(earlier)]).check()

    statement, name = program.statement(fit), program.code(receiver(fit))
    if method(fit) == "fit_transform":
        draft.replace(fit, f"{name}.transform({program.code(rows[1])})")
    elif isinstance(statement, ast.Expr) and statement.value is fit:
        draft.remove(statement)
    else:
        draft.replace(fit, name)


def _meet(leak: Leak, trained: list[Fact]) -> bool:
    """Whether a model that was trained on the earlier result is run on this one."""

    def carries(use: Use | None, facts: Collection[Fact]) -> bool:
        return bool(use and use.features and any(m.fact in facts for m in use.features.marks))

    evidence = leak.evidence
    runs = (use for use in evidence.trace.of(Predicted) if carries(use, leak.facts))
    return any(carries(evidence.uses.trainings.get(m), trained) for use in runs for m in use.models)


def skip_sampler(draft: Draft, leak: Leak) -> None:
    """`X_test, y_test = sampler.fit_resample(X_test, y_test)` goes."""
    program, fit, statement = draft.program, leak.fit, draft.program.statement(leak.fit)
    step, names = step_of(program, fit), outputs(statement)
    is_plain = step.labels and len(names) == 2 and getattr(statement, "value", None) is fit
    require(is_plain, "The resampled rows and labels have no names of their own.")
    Readers(program, [step], leak.facts, [statement]).check()
    given = [program.code(rows_of(fit)), program.code(step.labels or fit)]
    if [name.id for name in names] == given:
        draft.remove(statement)
    else:
        draft.replace(fit, ", ".join(given))
