"""Scores, recognised by use, and what the code does with them.

Predictions that meet the labels give errors: values for each row, with the facts of both the model
and the score. Once they are added up, only the score's fact is left.
"""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

from leaklint.domain.columns import Column
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.facts import (
    NO_MARKS,
    Fact,
    Influence,
    Kind,
    Mark,
    Marks,
    are_alike,
    of_kind,
    values_of,
    with_influence,
)
from leaklint.domain.rows import Certainty, Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Choice, Chose, Predicted, Reported, Scored, Scoring
from leaklint.interp import convert
from leaklint.interp.values import Table, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_MEASURE = re.compile(
    r"(?<![a-z])(acc(s|y|us?|u?[ar]{2}\w*|(train|test|val|dev)\w*)?|perf(s|orm\w*)?|loss|f1|auc"
    r"|auroc|auprc|r?mse|mae|mape|m?iou|dice|psnr|ssim|bleu|rouge|ppl|recall|precision|ndcg|mrr"
    r"|score|metrics?|err(or)?|top\d|hits?|hr|[wce]er|kappa|uar|concordance|gini|qini|auuc)(?![a-z])"
)


@lru_cache(maxsize=4096)
def names_a_measure(name: str) -> bool:
    return bool(_MEASURE.search(name.lower()))


def record(
    flow: Interpreter,
    site: Site,
    predictions: Data,
    truth: Data | None,
    how: Scoring,
    curve: str = "",
) -> Marks:
    """`curve` names a metric that gives a score for each of many thresholds or epochs."""
    is_forecast = truth is not None and _builds_on_history(flow, predictions, truth)
    if truth and (is_forecast or truth.rows.certainty > predictions.rows.certainty):
        if is_forecast or predictions.rows.certainty is Certainty.BLANK:  # It was given no rows.
            models = values_of(predictions.marks, Kind.MODEL)
            flow.record.event(Predicted, site, features=truth, models=models)
        predictions = predictions.but(rows=truth.rows)
    if predictions.rows.certainty is Certainty.LOADED:  # not the padding that was joined to them
        known = (
            p for p in predictions.rows if p.conditions or p.source.certainty is Certainty.LOADED
        )
        predictions = predictions.but(rows=Rows(tuple(known)))
    fact = flow.record.fact(
        Kind.SCORE, site, predictions.rows, is_curve=bool(curve), statistic=curve
    )
    labels = None if how is Scoring.BY_HAND else truth  # There, it may be anything.
    if predictions.grain is Grain.ONE_ROW and (loop := _over_batches(flow)):
        flow.record.rounds[fact] = loop
    fields = {"labels": labels, "truth": truth, "predictions": predictions, "fact": fact}
    flow.record.scores[fact] = flow.record.event(Scored, site, features=None, how=how, **fields)
    return frozenset({Mark(fact)})


def _builds_on_history(flow: Interpreter, forecast: Data, truth: Data) -> bool:
    """A forecast has no rows of its own, but a level or a season that is added to it has."""
    if forecast.rows.sources != truth.rows.sources or forecast.rows.overlaps(truth.rows):
        return False
    models = values_of(forecast.marks, Kind.MODEL)
    runs = (event for event in flow.record.trace.events if isinstance(event, Predicted))
    return bool(models) and not any(models & run.models and run.rows != truth.rows for run in runs)


def _over_batches(flow: Interpreter) -> int | None:
    """The innermost loop over rows, or the one over the batches that those rows are of."""
    found, dealt = None, set[Rows]()
    for loop in reversed(flow.repeats_for()):
        rows = (data for data in loop.dealt if data.grain is Grain.ONE_ROW)
        own = {data.rows for data in rows if data.content is not Content.POSITIONS}
        if found and dealt.isdisjoint(own):
            break
        found, dealt = (loop.serial, own) if own else (found, dealt)
    return found


def _round(flow: Interpreter, score: Fact) -> int:
    """The batches of one pass through the rows make one score, and are no alternatives."""
    return flow.record.rounds.get(score, score.serial)


def compared(flow: Interpreter, site: Site, a: Data | None, b: Data | None, result: Data) -> Data:
    """The result of setting two values against each other: errors, if one is a prediction."""
    if not (a and b and a.is_per_row and b.is_per_row) or a.is_prediction == b.is_prediction:
        return result
    predictions, truth = (a, b) if a.is_prediction else (b, a)
    is_blank = truth.is_opaque and truth.rows.certainty is Certainty.BLANK
    if is_blank or truth.content is Content.POSITIONS or values_of(truth.marks, Kind.SCORE):
        return result
    if any(frame.function and flow.library.predicts(frame.function) for frame in flow.frames):
        return result  # An ensemble weighs its members for each row, and has no labels of it.
    earlier = {mark for mark in predictions.marks if is_by_hand(flow, mark)}
    marks = record(flow, site, predictions, truth, Scoring.BY_HAND)
    marks |= of_kind(predictions.marks, Kind.MODEL)
    errors = Column((result.marks - earlier) | marks)
    return result.holding(errors).but(content=result.content, term=result.term)


def is_by_hand(flow: Interpreter, mark: Mark) -> bool:
    event = flow.record.scores.get(mark.fact)
    return event is not None and event.how is Scoring.BY_HAND and mark.influence is Influence.VALUE


def added_up(flow: Interpreter, data: Data) -> Data | None:
    """The score, if these are errors or scores."""
    if not flow.record.scores or not any(is_by_hand(flow, mark) for mark in data.marks):
        return None
    return Data.scalar(of_kind(data.marks, Kind.SCORE))


# Choices


def better(flow: Interpreter, site: Site, first: Value, second: Value) -> Marks:
    """The marks of having compared two values, if both are scores on the same rows."""
    if not flow.record.last_score or any(_is_of_a_row(flow, each) for each in (first, second)):
        return NO_MARKS
    mine, theirs = (values_of(convert.marks_of(each), Kind.SCORE) for each in (first, second))
    apart = ((a, b) for a, b in product(mine, theirs) if _round(flow, a) != _round(flow, b))
    pairs = [(a, b) for a, b in apart if are_alike(a, b)]
    if not pairs or (mine == theirs and not any(fact.is_curve for fact in mine)):
        return NO_MARKS
    return _best(flow, site, frozenset(fact for pair in pairs for fact in pair))


def _is_of_a_row(flow: Interpreter, value: Value) -> bool:
    """An error, unless it is a network's for a whole batch."""
    if not (isinstance(value, Table) and value.data.is_per_row):
        return False
    if not value.data.is_prediction:  # They may have been joined to those of other rows.
        return value.data.grain is Grain.ROWS and any(part.sides for part in value.data.rows)
    return _are_errors(value) or not any(m.fact in flow.record.passes for m in value.data.marks)


def best_of(flow: Interpreter, site: Site, marks: Marks, is_list: bool = False) -> Marks:
    """The marks of having taken an extreme, if these are several scores."""
    facts = values_of(marks, Kind.SCORE)
    places = {(fact.site, fact.callers) for fact in facts}
    is_repeated = len({(fact.site, fact.callers, _round(flow, fact)) for fact in facts}) > len(
        places
    )
    is_list &= len({flow.record.rounds.get(fact) for fact in facts} - {None}) != 1
    if facts and (is_list or is_repeated or any(fact.is_curve for fact in facts)):
        return _best(flow, site, facts)
    return NO_MARKS


def at_an_end(flow: Interpreter, site: Site, found: Value, key: Value) -> Value:
    """The first or the last of a ranking is its best. A whole ranking is left to the reader."""
    if convert.literal(key) not in (0, -1):
        return found
    ranked = of_kind(convert.marks_of(found), Kind.SCORE)
    marks = frozenset(Mark(mark.fact) for mark in ranked)
    return convert.marked(found, best_of(flow, site, marks, is_list=len(marks) > 1))


def _best(flow: Interpreter, site: Site, facts: frozenset[Fact]) -> Marks:
    flow.record.event(Chose, site, what=Choice.BEST, scores=facts)
    return frozenset(Mark(fact, Influence.BEST) for fact in facts)


def chose(flow: Interpreter, site: Site, what: Choice, marks: Marks | None = None) -> None:
    """Something is done that scores decided on: these, or those of the current branch."""
    if marks is None:
        marks = frozenset(mark for mark in flow.guards if mark.influence is not Influence.VALUE)
    if facts := frozenset(mark.fact for mark in of_kind(marks, Kind.SCORE)):
        flow.record.event(Chose, site, what=what, scores=facts)


def report(flow: Interpreter, site: Site, *values: Value) -> None:
    if not flow.record.last_score:
        return
    parts = (part for value in values for part in convert.contents(value))
    each = (of_kind(convert.marks_of(part), Kind.SCORE) for part in parts if not _are_errors(part))
    # A word that a comparison has picked does not make the best of the scores beside it.
    marks = NO_MARKS.union(*(marks for marks in each if values_of(marks, Kind.SCORE)))
    if marks:
        better = with_influence(flow.guards, Influence.BEST) if flow.record.loops else NO_MARKS
        flow.record.event(Reported, site, marks=marks | better)


def _are_errors(value: Value) -> bool:
    return isinstance(value, Table) and value.data.grain is Grain.ROWS and value.data.is_prediction
