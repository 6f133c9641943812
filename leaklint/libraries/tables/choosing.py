"""Reductions of scores: a total of errors, or the best of several scores."""

from leaklint.domain.data import Data, Window
from leaklint.domain.facts import Influence, Kind, of_kind, values_of
from leaklint.interp.library import Call
from leaklint.interp.rows import scores
from leaklint.interp.values import Items


def of_scores(call: Call, data: Data, over_rows: bool) -> Data | None:
    """None if these are neither scores nor errors."""
    if not values_of(data.marks, Kind.SCORE) or data.window is not Window.ALL:
        return None
    if data.is_prediction:
        return scores.added_up(call.flow, data) if over_rows else None
    if not call.name.endswith(("max", "min")):
        return None
    is_place = "arg" in call.name or "idx" in call.name
    if not is_place and all(f.statistic == "roc_curve" for f in values_of(data.marks, Kind.SCORE)):
        return None  # The Kolmogorov-Smirnov statistic is a metric, and picks no threshold.
    given = call.first
    is_list = isinstance(given, Items) and (given.more is not None or len(given.items) > 1)
    best = scores.best_of(call.flow, call.site, data.marks, is_list)
    kept = (
        m
        for m in of_kind(data.marks, Kind.SCORE)
        if not is_place or m.influence is not Influence.VALUE
    )
    return Data.scalar(best.union(kept)) if best else None
