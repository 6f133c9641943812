"""LK304."""

from collections.abc import Iterator

from leaklint.domain.facts import Kind
from leaklint.evidence import Evidence
from leaklint.evidence.features import feature_marks, is_time_ordered
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for fit in evidence.uses.fits:
        kinds = [Kind.LOOK_AHEAD, *([Kind.BACKFILL] * is_time_ordered(fit, evidence.contract))]
        labels = {mark.fact for mark in fit.labels.marks} if fit.labels else set()
        for mark in feature_marks(fit, *kinds):
            fact = mark.fact
            # Where columns are cut out by position, the label's column seems to be on both sides.
            if (
                fact in labels
                and fit.labels
                and not fit.labels.flat.holds
                and fit.labels.name is None
            ):
                continue
            yield Finding(
                fact.site,
                f"{wording.code(fact.site)} reads {wording.columns(mark.about, 'values')} from "
                f"later rows, and becomes a feature of {wording.code(fit.subject, 'a model')}",
                "Fill gaps from the past, with `ffill`."
                if fact.kind is Kind.BACKFILL
                else "Build features from earlier rows only: a positive shift, a trailing window, "
                "a backward merge.",
                "looks ahead",
                wording.steps(fact.site, wording.use_step(fit)),
                columns=tuple(name for name in mark.about or () if isinstance(name, str)),
                reaches=(fit.site,),
            )


RULE = Rule(
    code="LK304",
    level="error",
    summary="A feature is read from later rows.",
    why="""\
A negative shift, a centred window and a forward `merge_asof` all read rows that have not
happened when the prediction is made. On time-ordered data, so do `bfill` and `interpolate`.
Building the label this way is what a forecast is, and is not reported.""",
    leaking="""\
days["trend"] = days["load"].rolling(7, center=True).mean()
scores = cross_val_score(Ridge(), days[["trend"]], days["price"], cv=TimeSeriesSplit())
""",
    repaired="""\
days["trend"] = days["load"].rolling(7).mean()
scores = cross_val_score(Ridge(), days[["trend"]], days["price"], cv=TimeSeriesSplit())
""",
    check=check,
)
