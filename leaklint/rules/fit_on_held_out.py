"""LK108."""

from collections.abc import Iterator

from leaklint.domain.facts import Kind
from leaklint.evidence import Evidence
from leaklint.evidence.leaks import Leak
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for crossing in evidence.crossings(Leak.FIT_ON_HELD_OUT):
        fact, boundary = crossing.fact, crossing.boundary
        train, test = wording.sides(evidence, boundary)
        held = wording.rows_named(evidence, fact.rows, "held-out")
        if boundary.is_served:
            model = "trained model" if fact.is_refit else "saved model"
            held = f"the rows ({wording.code(fact.subject, test)})" if fact.is_refit else held
            message = f"{wording.learner(fact)} learns anew from {held} that a {model} is given"
            help = (
                "Save what was learned in training beside the model, load it, and only apply it: "
                "`transform`, not `fit_transform`."
            )
        elif fact.learner:
            step, rows = wording.variable(fact.learner, "step"), wording.code(fact.subject, test)
            message = f"{wording.learner(fact)} is fitted on {held} alone"
            keep = (
                f"Pass in the one that was fitted on `{train}`"
                if fact.callers
                else f"Fit on `{train}` alone"
            )
            help = (
                f"{keep}, and only transform the held-out rows:\n"
                f"    {step}.transform({rows.strip('`')})"
            )
        elif fact.kind is Kind.CATEGORIES:
            message = f"{wording.code(fact.site)} numbers the categories of {held} alone"
            help = (
                f"The numbers may differ from those in `{train}`. Fit an `OrdinalEncoder` there "
                f"and only transform `{test}`, or write the categories out."
            )
        else:
            message = (
                f"{wording.code(fact.site)} is taken from {held} alone, and applied to the data"
            )
            help = f"Take it from `{train}`, and use that same value for `{test}`."
        yield wording.leak(evidence, crossing, message, help, "learns from held-out rows only")


RULE = Rule(
    code="LK108",
    level="error",
    summary="A transformer is fitted, or a statistic taken, on held-out rows alone.",
    why="""\
The held-out rows stand in for the future, where rows arrive one by one and nothing can be
fitted on them. Fitting on them also gives them another scale, or other category numbers, than
the model was trained with. A table that is only predicted, such as a competition's `test.csv`,
counts as held out, and so does a batch that is given to a model from a file, or to one that
was handed in with its transformer.""",
    leaking="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.fit_transform(X_test)
""",
    repaired="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.transform(X_test)
""",
    check=check,
)
