"""LK305."""

from collections.abc import Hashable, Iterator

from leaklint.domain.columns import Period
from leaklint.domain.conditions import Interval, OnColumn
from leaklint.domain.facts import Fact, Kind
from leaklint.domain.landmarks import names_a_date
from leaklint.evidence import Evidence
from leaklint.evidence.features import feature_marks, is_time_ordered
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    reported = {crossing.fact.site.statement for crossing in evidence.all_crossings}
    for fit in evidence.uses.fits:
        if not is_time_ordered(fit, evidence.contract):
            continue
        for fact in (mark.fact for mark in feature_marks(fit, Kind.STATISTIC)):
            if fact.site.statement in reported or not _spans_all_dates(
                fact, evidence.contract.time
            ):
                continue
            yield Finding(
                fact.site,
                f"{wording.code(fact.site)} is taken for each "
                f"{wording.columns(fact.groups, 'group')} over all dates, later ones included, "
                f"and becomes a feature of {wording.code(fit.subject, 'a model')}",
                "Stop at each row's own date, with `cumsum` or `expanding` and then `shift`, or "
                "aggregate only the rows before a cut-off date.",
                "has no as-of cut",
                wording.steps(fact.site, wording.use_step(fit)),
                key=fact.site.statement,
                reaches=(fit.site,),
            )


def _spans_all_dates(fact: Fact, time: str | None) -> bool:
    if not fact.groups or any(key == time or _is_a_time(key) for key in fact.groups):
        return False
    # Any cut but one by equality may be a cut by date.
    conditions = fact.rows.conditions
    return all(isinstance(c.cut, OnColumn) and not isinstance(c.side, Interval) for c in conditions)


def _is_a_time(key: Hashable) -> bool:
    return isinstance(key, Period) or names_a_date(key, or_a_time=False)


RULE = Rule(
    code="LK305",
    level="warning",
    summary="On time-ordered data, an entity's total over all dates becomes a feature.",
    why="""\
A customer's total, mean or count over all dates is attached even to that customer's first
order, when none of it was known. Data is time-ordered when the contract names a time column, or
when the features are built with lags, rolling windows or time resampling. Where the aggregate
also spans a split, LK105 or LK106 is reported instead.""",
    leaking="""\
orders["last"] = orders.groupby("shopper")["amount"].shift(1)
orders["spent"] = orders.groupby("shopper")["amount"].transform("sum")
model = SVC().fit(orders[["last", "spent"]], orders["returned"])
""",
    repaired="""\
orders["last"] = orders.groupby("shopper")["amount"].shift(1)
orders["spent"] = orders.groupby("shopper")["amount"].cumsum()
model = SVC().fit(orders[["last", "spent"]], orders["returned"])
""",
    check=check,
)
