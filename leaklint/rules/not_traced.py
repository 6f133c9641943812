"""LK003."""

from collections.abc import Iterator

from leaklint.core.codes import NOT_READ, PAST_BOUND
from leaklint.domain.losses import Cause
from leaklint.domain.site import Site
from leaklint.evidence import Evidence
from leaklint.evidence.coverage import untraced
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule

_BY_HAND = "Check by hand that nothing here learns from held-out rows."
_ADVICE = {
    Cause.UNKNOWN_CALL: "If that call splits or learns, declare it in `splitters` or "
    "`transformers`. Otherwise check by hand where these rows come from.",
    Cause.UNKNOWN_NAME: "Lint this together with the code that supplies the rows.",
}


def check(evidence: Evidence) -> Iterator[Finding]:
    for site, loss in untraced(evidence.trace, evidence.uses):
        message = (
            f"leaklint cannot follow the rows of `{wording.callee(site)}` to a load or a split"
        )
        yield Finding(
            site,
            f"{message}: {loss.detail}" if loss else message,
            _ADVICE.get(loss.cause, _BY_HAND) if loss else _BY_HAND,
            "trained on rows of unknown origin",
            ((loss.site, "the rows are lost here"),) if loss and loss.site != site else (),
        )
    for loss in evidence.trace.losses:
        if loss.cause in (Cause.BOUND, Cause.UNREAD_INPUT):
            message = f"leaklint stopped following the data here: {loss.detail}"
            label = PAST_BOUND if loss.cause is Cause.BOUND else NOT_READ
            yield Finding(loss.site, message, loss.advice or _BY_HAND, label)


def never_reached(site: Site) -> Finding:
    message = f"No trace reaches `{wording.callee(site)}`, so its rows are not known"
    return Finding(site, message, _BY_HAND, "never reached")


RULE = Rule(
    code="LK003",
    level="warning",
    summary="The rows of a training call cannot be followed back to a load or a split.",
    why="""\
Where leaklint loses the rows it finds nothing, which is not the same as there being nothing to
find. This rule stands on each training call that no trace reaches, or whose rows come from code
that leaklint does not know, and names the step at which it lost them. It also marks each place
where a bound on its work made it stop following data. Whether or not the rule is on, the closing
summary counts these places, and `--trace` shows what was understood.""",
    leaking="""\
from warehouse import fetch

X, y = fetch("loans")
model = SVC().fit(X, y)
""",
    repaired="""\
loans = pd.read_parquet("loans.parquet")
model = SVC().fit(loans.drop(columns="repaid"), loans["repaid"])
""",
    check=check,
)
