"""LK101."""

from collections.abc import Iterator

from leaklint.domain.facts import Fact
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Boundary
from leaklint.evidence.leaks import Leak
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for crossing in evidence.crossings(Leak.FIT_BEFORE_SPLIT):
        fact, boundary = crossing.fact, crossing.boundary
        yield wording.leak(
            evidence,
            crossing,
            f"{wording.learner(fact)} learns from {wording.code(fact.subject)}, which includes "
            f"{wording.held_out(evidence, boundary)}",
            _help(fact, boundary, *wording.sides(evidence, boundary)),
            "fitted on both sides of the split",
        )


def _help(fact: Fact, boundary: Boundary, train: str, test: str) -> str:
    if not wording.callee(fact.site).endswith(("fit", "fit_transform")):
        method = wording.callee(fact.site).rpartition(".")[2]
        return wording.first_split(boundary, f"give `{method}` the training rows alone.")
    if fact.callers:  # The tables of the two sides are out of this function's reach.
        advice = "fit it on the training rows alone, keep it, and `transform` the others with it."
        return wording.first_split(boundary, advice)
    if not (fact.learner and wording.variable(fact.subject, "")):  # it is given a part of a table
        advice = f"fit it on the rows of `{train}` alone, and only `transform` those of `{test}`."
        return wording.first_split(boundary, advice)
    step = wording.variable(fact.learner, "step")
    lines = [f"{step} = {fact.learner.text}"] if step != fact.learner.text else []
    lines += [f"{train} = {step}.fit_transform({train})", f"{test} = {step}.transform({test})"]
    advice = "fit on the training rows alone, and only transform the held-out rows:"
    return "\n    ".join([wording.first_split(boundary, advice), *lines])


RULE = Rule(
    code="LK101",
    level="error",
    summary="A transformer is fitted on rows from both sides of a split.",
    why="""\
A scaler, an imputer, a PCA or a vectorizer estimates something from the rows it is fitted on.
If the held-out rows are among them, the training data is shaped by the rows that will judge it,
and the score no longer tells how the model does on rows it has never met. Scaling the target
counts too. Steps that learn nothing, such as `Normalizer` or `PolynomialFeatures`, are not
reported.""",
    leaking="""\
X = StandardScaler().fit_transform(X)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
""",
    repaired="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.transform(X_test)
""",
    check=check,
)
