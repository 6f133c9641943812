"""LK102."""

from collections.abc import Iterator

from leaklint.evidence import Evidence
from leaklint.evidence.leaks import Leak
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for crossing in evidence.crossings(Leak.FIT_OUTSIDE_CV):
        fact, boundary = crossing.fact, crossing.boundary
        yield wording.leak(
            evidence,
            crossing,
            f"{wording.learner(fact)} learns from {wording.code(fact.subject)}, which includes "
            f"{wording.held_out(evidence, boundary)}",
            wording.refit_in_folds(fact, boundary),
            "fitted on every fold",
        )


RULE = Rule(
    code="LK102",
    level="error",
    summary="A transformer is fitted on rows that are then cross-validated.",
    why="""\
Cross-validation holds out each fold in turn, so a transformer that was fitted beforehand has
seen every validation fold. This is so even when it was fitted on `X_train` alone: the test set
is safe, but the CV score, and any settings that are chosen by it, are not. Inside a pipeline,
the transformer is fitted afresh on the training rows of each fold.""",
    leaking="""\
X = StandardScaler().fit_transform(X)
scores = cross_val_score(SVC(), X, y)
""",
    repaired="""\
scores = cross_val_score(make_pipeline(StandardScaler(), SVC()), X, y)
""",
    check=check,
)
