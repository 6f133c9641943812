"""LK401."""

from collections.abc import Iterator

from leaklint.domain.facts import Fact
from leaklint.domain.landmarks import names_a_date
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Boundary
from leaklint.evidence.features import lag_in
from leaklint.evidence.siblings import dealing_site, parted_siblings, shuffle_before
from leaklint.rules import sibling_words, wording
from leaklint.rules.rule import Finding, Rule

_BY_ORDER = "this feature depends on the order"


def check(evidence: Evidence) -> Iterator[Finding]:
    time = evidence.contract.time
    for boundary in evidence.boundaries:
        scheme, shuffle = boundary.scheme, shuffle_before(boundary)
        # Holding out whole entities asks another question than a forecast does.
        by_ids = boundary.split and any(not names_a_date(key) for key in boundary.parting_columns)
        is_by_entity = (scheme.keeps_groups or by_ids) and not time
        if not (shuffle or scheme.keeps_time_order is False) or is_by_entity:
            continue
        site = dealing_site(boundary)
        who = wording.code(shuffle.site) if shuffle else f"`{wording.callee(site)}`"
        does = (
            "shuffles the rows before they are cut, so the model trains on later rows than it is "
            "tested on"
            if shuffle
            else "trains on rows that are later than the ones it holds out"
        )
        made = parted_siblings(boundary)
        windows = next((fact for fact in made if fact.making and fact.making.shows_time), None)
        lag = next(filter(None, map(lag_in, boundary.uses)), None)
        if windows:
            message = f"{who} deals {sibling_words.overlapping(windows)}"
            step = sibling_words.step(windows)
        elif lag:
            shown = f"{wording.code(lag.fact.site)} shows the rows to be in time order"
            message, step = f"{who} {does}, and {shown}", (lag.fact.site, _BY_ORDER)
        elif time:
            message, step = f"{who} {does}, and the contract orders the rows by `{time}`", None
        else:
            continue
        yield Finding(
            site,
            message,
            _help(boundary, windows, bool(shuffle)),
            "shuffles time" if scheme.shuffles or shuffle else "ignores time",
            wording.steps(
                site, step, sibling_words.shuffle_step(shuffle), wording.boundary_step(boundary)
            ),
        )


def _help(boundary: Boundary, windows: Fact | None, is_by_hand: bool) -> str:
    if is_by_hand:
        return "Cut the rows while they are in time order, and shuffle only the training side."
    if boundary.is_cv:
        gap = ", with a `gap` as long as one window" if windows else ""
        return f"Use `TimeSeriesSplit` for the folds{gap}."
    if windows:
        series = wording.code(windows.subject, "the series")
        return f"Cut {series} at one point in time first, then make the windows of each side."
    return "Sort by time and hold out the latest rows, with `shuffle=False` or a date."


RULE = Rule(
    code="LK401",
    level="warning",
    summary="Time-ordered data goes through a shuffling split or a K-fold.",
    why="""\
A shuffle, or any K-fold, trains on later rows to predict earlier ones, with each test row's
neighbours in time among the training rows. A forecast never has that help. Data is time-ordered
when the contract names a time column, when the features are built with lags, rolling windows or
time resampling, or when the rows are overlapping windows of one series. A date column alone is not
enough. A shuffle by hand before a cut counts, and shuffling the training side does not.""",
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
