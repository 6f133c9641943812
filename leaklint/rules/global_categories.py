"""LK107."""

from collections.abc import Iterator

from leaklint.domain.facts import Kind
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Form
from leaklint.evidence.leaks import Leak
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for crossing in evidence.crossings(Leak.CATEGORIES):
        fact, boundary = crossing.fact, crossing.boundary
        train, test = wording.sides(evidence, boundary)
        who = wording.code(fact.learner, f"`{wording.callee(fact.site)}`")
        encoder = (
            '`OneHotEncoder(handle_unknown="ignore")`'
            if fact.kind is Kind.DUMMIES or "onehot" in who.lower()
            else "an encoder with a policy for unknown categories"
        )
        yield wording.leak(
            evidence,
            crossing,
            f"{who} learns the categories of {wording.code(fact.subject)}, which includes "
            f"{wording.held_out(evidence, boundary)}",
            f"Put {encoder} in a pipeline with the model, or write the categories out."
            if boundary.form is Form.CV
            else f"Fit {encoder} on `{train}` and only transform `{test}`, "
            "or write the categories out.",
            "sees the held-out categories",
        )


RULE = Rule(
    code="LK107",
    level="warning",
    summary="A feature's categories are learned from both sides of a split or CV.",
    why="""\
`get_dummies`, `factorize`, `.cat.codes` and the encoders take their columns and numbers from
the categories that occur. With the held-out rows among them, the model never meets an unknown
category, as it will in production. The score rarely moves much, which is why this is a warning.
Encoding the target's classes, and categories that are written out in the code, are not
reported.""",
    leaking="""\
X = pd.get_dummies(X)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
""",
    repaired="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
encoder = OneHotEncoder(handle_unknown="ignore")
X_train = encoder.fit_transform(X_train)
X_test = encoder.transform(X_test)
""",
    check=check,
)
