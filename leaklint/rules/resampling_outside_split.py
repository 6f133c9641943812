"""LK104."""

from collections.abc import Iterator

from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Form
from leaklint.evidence.crossings import Crossing
from leaklint.evidence.leaks import Leak
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    crossings = evidence.crossings(Leak.RESAMPLING)
    of_features = {each.boundary for each in crossings if not _is_of_labels_alone(each)}
    for crossing in crossings:
        fact, boundary = crossing.fact, crossing.boundary
        if _is_of_labels_alone(crossing) and boundary in of_features:
            continue
        held = wording.held_out(evidence, boundary)
        train, test = wording.sides(evidence, boundary)
        if fact.making:
            yield wording.leak(
                evidence,
                crossing,
                f"{wording.code(fact.site)} adds altered copies of rows that include {held}, so "
                "an example and its copies land on both sides",
                "Augment inside each fold, its training rows only."
                if boundary.is_cv
                else wording.first_split(boundary, "augment the training side only."),
                "copies held-out rows",
            )
            continue
        name = wording.variable(fact.subject, "")
        rows = f"`{name}`, which includes {held}" if name else f"rows that include {held}"
        if crossing.held_only:
            rows, help = held, f"Resample `{train}` only, and score on `{test}` as it is."
        elif boundary.form is Form.CV:
            help = (
                "Resample inside each fold, by cross-validating imbalanced-learn's pipeline:\n"
                f"    imblearn.pipeline.{wording.pipeline(fact, boundary)}"
            )
        else:
            help = wording.first_split(boundary, f"resample `{train}` only.")
        yield wording.leak(
            evidence,
            crossing,
            f"{wording.learner(fact)} resamples {rows}",
            help,
            "adds or removes held-out rows",
        )


def _is_of_labels_alone(crossing: Crossing) -> bool:
    """Labels that are repeated in a call of their own only keep up with their rows."""
    features = crossing.use.features
    return features is not None and crossing.mark not in features.learned


RULE = Rule(
    code="LK104",
    level="error",
    summary="Rows are resampled before a split or CV, or on the held-out side.",
    why="""\
Oversampling puts copies, or blends of neighbours, on both sides of the boundary, so the model
is tested on rows it has all but seen. Any resampling of the held-out rows also changes the
share of each class, and with it what the score measures. This covers imbalanced-learn's
samplers, balancing by hand, repeated rows and augmented copies. A subsample that ignores the class
is not reported.""",
    leaking="""\
X, y = SMOTE().fit_resample(X, y)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
""",
    repaired="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
X_train, y_train = SMOTE().fit_resample(X_train, y_train)
""",
    check=check,
)
