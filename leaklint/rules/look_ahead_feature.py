"""LK304."""

from collections.abc import Iterator

from leaklint.domain.columns import Named
from leaklint.domain.facts import Fact, Kind
from leaklint.domain.trace import Use
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Boundary
from leaklint.evidence.features import feature_marks, is_time_ordered
from leaklint.evidence.sight import is_held_only
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule

_HELP = {
    Kind.LOOK_AHEAD: "Build features from earlier rows only: a positive shift, a trailing window, "
    "a backward merge.",
    Kind.BACKFILL: "Fill gaps from the past, with `ffill`.",
    Kind.TWO_SIDED: "Compute it anew for each forecast, from the window or the history that is "
    "known by then, or use a one-sided filter such as `lfilter` or `ewm`.",
}


def check(evidence: Evidence) -> Iterator[Finding]:
    for fit in evidence.uses.fits:
        if evidence.uses.may_be_no_model(fit):
            continue
        in_time = is_time_ordered(fit, evidence.contract)
        kinds = [Kind.LOOK_AHEAD, *([Kind.BACKFILL, Kind.TWO_SIDED] * in_time)]
        chains: dict[object, Fact] = {}  # `interpolate().bfill()` is one cause.
        for mark in feature_marks(fit, *kinds):
            fact, model = mark.fact, wording.code(fit.subject, "a model")
            first = chains.setdefault((fact.kind, mark.about, fact.site.statement), fact)
            if _may_be_the_label(fact, fit):
                continue
            if fact.kind is not Kind.TWO_SIDED:
                boundary = None
                does = f"reads {wording.columns(mark.about, 'values')} from later rows"
            elif boundary := _spanned(fact, fit, evidence):
                does = (
                    f"computes each value of {wording.code(fact.subject, 'the series')} from later "
                    f"ones too, among them {wording.held_out(evidence, boundary)}"
                )
            else:
                continue
            cut = wording.boundary_step(boundary) if boundary else None
            yield Finding(
                fact.site,
                f"{wording.code(fact.site)} {does}, and becomes a feature of {model}",
                _HELP[fact.kind],
                "looks ahead",
                wording.steps(fact.site, cut, wording.use_step(fit)),
                key=first.site.span,
                columns=tuple(name for name in mark.about or () if isinstance(name, str)),
                reaches=(fit.site,),
            )


def _may_be_the_label(fact: Fact, fit: Use) -> bool:
    """Where columns are picked by position or by computed names, the label's seems to be too."""
    features, labels = fit.features, fit.labels
    if not (features and labels and any(mark.fact is fact for mark in labels.marks)):
        return False
    bearers = [c for c in features.all_columns if any(mark.fact is fact for mark in c.marks)]
    if fact.kind is Kind.TWO_SIDED and len(bearers) == len(features.all_columns):
        return False  # a smoothed series, forecast from its own past
    is_by_position = not labels.flat.holds and labels.name is None
    # Names that are given to a whole table at once do not tell which column each went to.
    told = (c for c in bearers if c.holds != {c.identity} or c.holds == c.origins)
    sure = [origin for c in told for origin in (c.origins if c.has_numbers else c.holds)]
    is_assigned = any(isinstance(origin, Named) and origin.version for origin in sure)
    return is_by_position or (fact.kind is Kind.LOOK_AHEAD and not is_assigned)


def _spanned(fact: Fact, fit: Use, evidence: Evidence) -> Boundary | None:
    """The boundary of this training whose two sides were filtered together."""
    for boundary in evidence.boundaries:
        if fit.rows.overlaps(boundary.train) and is_held_only(fact, boundary) is False:
            return boundary
    return None


RULE = Rule(
    code="LK304",
    level="error",
    summary="A feature is read from later rows.",
    why="""\
A negative shift, a centred window and a forward `merge_asof` all read rows that have not
happened when the prediction is made. On time-ordered data, so do `bfill` and `interpolate`, and a
decomposition or two-sided filter (EMD, VMD, wavelets, STL, `filtfilt`, `savgol_filter`) that runs
over both sides of the boundary. Filtering each window alone is sound.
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
