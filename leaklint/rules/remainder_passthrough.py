"""LK301."""

from collections.abc import Iterator

from leaklint.domain.trace import Configured
from leaklint.evidence import Evidence
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for event in evidence.trace.of(Configured):
        for name, value in event.settings.items():
            if name.rpartition("__")[2] == "remainder" and value == "passthrough":
                yield Finding(
                    event.site,
                    f"`{wording.callee(event.site)}` passes every column that is not listed to "
                    "the model, identifiers and future values included",
                    'Leave `remainder` at "drop", and list the columns that go through unchanged:\n'
                    '    ("keep", "passthrough", [...])',
                    'sets remainder="passthrough"',
                )


RULE = Rule(
    code="LK301",
    level="warning",
    summary="A column transformer lets every unlisted column through to the model.",
    why="""\
With `remainder="passthrough"`, whatever column the table has, or gains later, becomes a
feature: an identifier, a timestamp, something that is recorded after the outcome. Listing the
columns makes each of them a decision.""",
    leaking="""\
prepare = ColumnTransformer([("scale", StandardScaler(), ["age"])], remainder="passthrough")
""",
    repaired="""\
routes = [("scale", StandardScaler(), ["age"]), ("keep", "passthrough", ["vip"])]
prepare = ColumnTransformer(routes)
""",
    check=check,
)
