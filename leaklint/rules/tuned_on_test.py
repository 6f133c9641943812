"""LK203."""

from collections.abc import Iterator

from leaklint.evidence import Evidence
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for score, choice in evidence.tunings:
        held = wording.rows_named(evidence, score.rows, "held-out")
        boundary = wording.boundary_step(score.boundary) if score.boundary else None
        rows = held if choice.rows.within(score.rows) else f"rows that include {held}"
        yield Finding(
            choice.site,
            f"`{wording.callee(choice.site)}` steers a choice by {rows}, and the result is then "
            "scored on those same rows",
            "Make the choice on a validation side or by cross-validation of the training rows, "
            "and score the held-out rows once, at the end.",
            "the choice is made by this score",
            wording.steps(choice.site, (score.event.site, "the result is scored here"), boundary),
            reaches=(score.boundary.site if score.boundary else score.event.site,),
        )


RULE = Rule(
    code="LK203",
    level="warning",
    summary="A choice is made by a score on held-out rows, which then score the result too.",
    why="""\
The best of many settings, thresholds or stopping points is partly the luckiest on the rows that
picked it. Those rows have become validation rows, and their score is too high. It is reported
when the code itself makes the choice and no untouched rows are scored. Scores that are only
printed for a person to compare are not reported.""",
    leaking="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
models = [SVC(C=c).fit(X_train, y_train) for c in (0.1, 1, 10)]
best = max(models, key=lambda model: model.score(X_test, y_test))
print(best.score(X_test, y_test))
""",
    repaired="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
best = GridSearchCV(SVC(), {"C": [0.1, 1, 10]}).fit(X_train, y_train)
print(best.score(X_test, y_test))
""",
    check=check,
)
