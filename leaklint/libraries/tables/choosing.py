"""Reductions of scores: a total of errors, or the best of several scores."""

from leaklint.domain.data import Content, Data, Window
from leaklint.domain.facts import Fact, Influence, Kind, of_kind, values_of
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores
from leaklint.interp.values import Items, Table, Value
from leaklint.libraries.tables import passing


def of_scores(call: Call, data: Data, over_rows: bool) -> Data | None:
    """None if these are neither scores nor errors."""
    if not values_of(data.marks, Kind.SCORE) or data.window is not Window.ALL:
        return None
    if data.is_prediction:
        return scores.added_up(call.flow, data) if over_rows else None
    if not call.name.endswith(("max", "min")):
        return None
    is_place = "arg" in call.name or "idx" in call.name
    if _reads_a_curve(data, is_place):
        return None
    given = call.first
    is_list = isinstance(given, Items) and (given.more is not None or len(given.items) > 1)
    best = scores.best_of(call.flow, call.site, data.marks, is_list)
    kept = (
        m
        for m in of_kind(data.marks, Kind.SCORE)
        if not is_place or m.influence is not Influence.VALUE
    )
    return Data.scalar(best.union(kept)) if best else None


def _reads_a_curve(data: Data, is_place: bool) -> bool:
    """One rate where another meets a bar is a metric, and so is the Kolmogorov-Smirnov statistic.
    Only what weighs the rates against each other has a best threshold."""
    facts = values_of(data.marks, Kind.SCORE)
    is_repeated = len({(fact.site, fact.callers) for fact in facts}) < len(facts)
    if is_repeated or not all(map(_is_over_thresholds, facts)):
        return False
    is_one_rate = data.flat.identity is not None or data.content is Content.MASK
    return is_one_rate or (not is_place and all(fact.statistic == "roc_curve" for fact in facts))


def distance(call: Call) -> Value:
    """`abs`. How far a rate is from a bar, or from another, only tells where to read its curve."""
    found = passing.entrywise(call)
    facts = values_of(convert.marks_of(found), Kind.SCORE)
    if isinstance(found, Table) and facts and all(map(_is_over_thresholds, facts)):
        return Table(found.data.recast(Influence.VALUE, Influence.GUARD))
    return found


def _is_over_thresholds(score: Fact) -> bool:
    return score.statistic.endswith(("_curve", "_thresholds"))
