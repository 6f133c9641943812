"""LK403."""

from collections.abc import Iterator
from itertools import product

from leaklint.domain.bounds import date_of
from leaklint.domain.conditions import Condition, OnColumn, OnPosition, lies_after
from leaklint.domain.landmarks import is_dated, names_a_date, names_an_age
from leaklint.domain.trace import Predicted, Taking, Trained
from leaklint.evidence import Evidence
from leaklint.evidence.features import is_time_ordered
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for use in evidence.trace.of(Predicted):
        trainings = filter(None, map(evidence.uses.trainings.get, use.models))
        for fit in sorted(trainings, key=lambda fit: fit.serial):
            if not is_time_ordered(fit, evidence.contract) or fit.rows.overlaps(use.rows):
                continue
            for later, earlier in product(fit.rows.conditions, use.rows.conditions):
                taking = evidence.trace.taken.get(later)
                if taking and _is_later(later, earlier) and _is_by_time(later, taking, evidence):
                    yield _finding(evidence, fit, use, taking)


def _is_later(first: Condition, second: Condition) -> bool:
    is_turned = isinstance(first.cut, OnPosition) and first.cut.runs_backward
    return lies_after(second, first) if is_turned else lies_after(first, second)


def _is_by_time(condition: Condition, taking: Taking, evidence: Evidence) -> bool:
    if isinstance(condition.cut, OnPosition):
        return condition.cut.runs_forward or condition.cut.runs_backward
    if any(map(date_of, condition.side)) or taking.mask is None:
        return taking.mask is not None
    if isinstance(condition.cut, OnColumn) and names_an_age(condition.cut.column):
        return False
    keys, time = taking.mask.flat.keys, evidence.contract.time
    return time in keys if time else is_dated(taking.mask) or any(map(names_a_date, keys))


def _finding(evidence: Evidence, fit: Trained, use: Predicted, taking: Taking) -> Finding:
    return Finding(
        taking.site,
        f"{wording.learner(fit.model)} learns from "
        f"{wording.rows_named(evidence, fit.rows, 'training')}, which are later than "
        f"{wording.rows_named(evidence, use.rows, 'held-out')}",
        "Train on the earlier period, and hold out the later one.",
        "takes the later rows for training",
        wording.steps(taking.site, wording.use_step(fit), (use.site, "run on earlier rows here")),
        reaches=(use.site,),
    )


RULE = Rule(
    code="LK403",
    level="warning",
    summary="On time-ordered data, the training side lies after the held-out side.",
    why="""\
A model that has learned from later rows knows where a trend went, and the lags in those rows
hold the very values that it is then asked for. A forecast never has that help. It is reported
when masks on a date, or slices of rows that are still in their order, prove which side is the
later one.""",
    leaking="""\
days["yesterday"] = days["sales"].shift(1)
train, test = days[days["date"] >= "2024-01-01"], days[days["date"] < "2024-01-01"]
model = Ridge().fit(train[["yesterday"]], train["sales"])
print(model.score(test[["yesterday"]], test["sales"]))
""",
    repaired="""\
days["yesterday"] = days["sales"].shift(1)
train, test = days[days["date"] < "2024-01-01"], days[days["date"] >= "2024-01-01"]
model = Ridge().fit(train[["yesterday"]], train["sales"])
print(model.score(test[["yesterday"]], test["sales"]))
""",
    check=check,
)
