"""LK503."""

from collections.abc import Iterator

from leaklint.domain.trace import Seeded
from leaklint.evidence import Evidence
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    if evidence.trace.of(Seeded):
        return
    for boundary in evidence.boundaries:
        if boundary.scheme.shuffles and boundary.scheme.seeded is False:
            yield Finding(
                boundary.site,
                f"`{boundary.scheme.name}` has no seed, so each run holds out other rows",
                f"Give `{boundary.scheme.name}` a `random_state`.",
                "differs from run to run",
            )


RULE = Rule(
    code="LK503",
    level="warning",
    summary="A shuffling split has no seed.",
    why="""\
Without a seed, each run holds out other rows. The score cannot be reproduced, and a model that
was saved by one run may be scored on its own training rows by the next. A global seed that is
set anywhere in the program counts.""",
    leaking="""\
X_train, X_test = train_test_split(X)
""",
    repaired="""\
X_train, X_test = train_test_split(X, random_state=0)
""",
    check=check,
)
