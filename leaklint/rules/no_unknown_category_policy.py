"""LK502."""

from collections.abc import Iterator

from leaklint.domain.trace import Configured
from leaklint.evidence import Evidence
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    events = [e for e in evidence.trace.of(Configured) if e.name in _POLICIES]
    decided = {
        event.owner
        for event in events
        if {"handle_unknown", "inputCol", "inputCols"} & set(event.settings)
    }
    for event in events:
        if event.complete and event.owner not in decided:
            yield Finding(
                event.site,
                f"`{event.name}` has no policy for a category that the training rows lack",
                f"Pass `{_POLICIES[event.name]}`.",
                "has no `handle_unknown`",
            )


_POLICIES = {
    "OneHotEncoder": 'handle_unknown="ignore"',
    "OrdinalEncoder": 'handle_unknown="use_encoded_value", unknown_value=-1',
}


RULE = Rule(
    code="LK502",
    level="warning",
    summary="An encoder does not say what to do with a category that it has not seen.",
    why="""\
Once an encoder is fitted on the training rows alone, as it should be, a new category can turn
up in a fold or in production. By default that raises an error. Say what should happen, even if
an error is what you want.""",
    leaking="""\
encoder = OneHotEncoder()
""",
    repaired="""\
encoder = OneHotEncoder(handle_unknown="ignore")
""",
    check=check,
)
