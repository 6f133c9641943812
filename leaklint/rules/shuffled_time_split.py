"""LK401."""

from collections.abc import Iterator

from leaklint.evidence import Evidence
from leaklint.evidence.features import lag_in
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    time = evidence.contract.time
    for boundary in evidence.boundaries:
        scheme = boundary.scheme
        # Holding out whole entities asks another question than a forecast does.
        if scheme.keeps_time_order is not False or (scheme.keeps_groups and time is None):
            continue
        lag = next(filter(None, map(lag_in, boundary.uses)), None)
        if lag:
            reason = f"{wording.code(lag.fact.site)} shows the rows to be in time order"
        elif time:
            reason = f"the contract orders the rows by `{time}`"
        else:
            continue
        yield Finding(
            boundary.site,
            f"`{wording.callee(boundary.site)}` trains on rows that are later than the ones it "
            f"holds out, and {reason}",
            "Use `TimeSeriesSplit` for the folds."
            if boundary.is_cv
            else "Sort by time and hold out the latest rows, with `shuffle=False` or a date.",
            "shuffles time" if scheme.shuffles else "ignores time",
            wording.steps(
                boundary.site, lag and (lag.fact.site, "this feature depends on the order")
            ),
        )


RULE = Rule(
    code="LK401",
    level="warning",
    summary="Time-ordered data goes through a shuffling split or a K-fold.",
    why="""\
A shuffle, or any K-fold, trains on later rows to predict earlier ones, with each test row's
neighbours in time among the training rows. A forecast never has that help. Data is time-ordered
when the contract names a time column, or when the features are built with lags, rolling windows
or time resampling. A date column alone is not enough.""",
    leaking="""\
days["yesterday"] = days["sales"].shift(1)
scores = cross_val_score(Ridge(), days[["yesterday"]], days["sales"], cv=5)
""",
    repaired="""\
days["yesterday"] = days["sales"].shift(1)
scores = cross_val_score(Ridge(), days[["yesterday"]], days["sales"], cv=TimeSeriesSplit())
""",
    check=check,
)
