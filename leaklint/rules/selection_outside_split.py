"""LK103."""

from collections.abc import Iterator

from leaklint.domain.facts import Kind
from leaklint.evidence import Evidence
from leaklint.evidence.leaks import Leak
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for crossing in evidence.crossings(Leak.SELECTION):
        fact, boundary = crossing.fact, crossing.boundary
        train, _ = wording.sides(evidence, boundary)
        if not boundary.is_cv:
            help = wording.first_split(
                boundary, f"choose from `{train}` alone, and keep those columns on both sides."
            )
        elif fact.kind is Kind.SELECTION:
            help = wording.refit_in_folds(fact, boundary)
        else:
            help = "Let each fold choose, with `SelectKBest` or `SelectFromModel` in a pipeline."
        yield wording.leak(
            evidence,
            crossing,
            f"{wording.learner(fact)} chooses columns of {wording.code(fact.subject)} with the "
            f"labels of {wording.held_out(evidence, boundary)}",
            help,
            "sees the held-out labels",
        )


RULE = Rule(
    code="LK103",
    level="error",
    summary="Columns are chosen with the labels of held-out rows.",
    why="""\
Among many columns, some agree with the labels by chance. Choosing columns with all the labels
keeps just those that agree on the held-out rows too, so pure noise can score far above chance.
This covers selectors such as `SelectKBest`, and choices that the code makes from correlations
with the target or from a model's importances. Columns that a person typed in are not reported.""",
    leaking="""\
X = SelectKBest(k=20).fit_transform(X, y)
scores = cross_val_score(LogisticRegression(), X, y)
""",
    repaired="""\
model = make_pipeline(SelectKBest(k=20), LogisticRegression())
scores = cross_val_score(model, X, y)
""",
    check=check,
)
