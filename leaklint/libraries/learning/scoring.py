"""Metrics."""

import libcst as cst

from leaklint.domain.columns import Column
from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Kind, Mark, Marks, of_kind
from leaklint.domain.trace import Scored, Scoring, Trained
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.memory import Mutable
from leaklint.interp.rows import scores
from leaklint.interp.values import Items, LibraryObject, Table, Value
from leaklint.libraries.tables.reductions import Reduces

_TRUTH = ("y_true", "y", "labels_true", "y1")
_PREDICTIONS = ("y_pred", "y_score", "y_prob", "y_proba", "probas_pred", "y2")


def score(
    call: Call,
    predictions: Data,
    truth: Data | None,
    how: Scoring = Scoring.METRIC,
    is_curve: bool = False,
) -> Value:
    curve = call.name if is_curve or how is Scoring.MONITOR else ""
    return Table(Data.scalar(scores.record(call.flow, call.site, predictions, truth, how, curve)))


def of_rows(call: Call, data: Data) -> Value:
    """A number that tells how well something did on these rows."""
    fact = call.flow.record.fact(Kind.SCORE, call.site, data.rows)
    return Table(Data.scalar(frozenset({Mark(fact)})))


def metric(call: Call, is_curve: bool = False) -> Value:
    labels, predictions = call.get(0, *_TRUTH), call.data(1, *_PREDICTIONS)
    truth = convert.as_rows(labels) if isinstance(labels, Items) else convert.as_data(labels)
    if truth is None or predictions is None or not predictions.is_per_row:
        return Table(Data.scalar(convert.marks_of(*call.values)))
    if of_kind(truth.marks, Kind.MODEL) and not of_kind(predictions.marks, Kind.MODEL):
        truth, predictions = predictions, truth
    found = score(call, predictions, truth, is_curve=is_curve)
    if loop := _over_targets(call, labels):
        call.flow.record.rounds.update({mark.fact: loop for mark in convert.marks_of(found)})
    return found


def _over_targets(call: Call, labels: Value | None) -> int | None:
    """The loop that takes each class or label in turn, as in `y == k` and `y[:, k]`."""
    site, loops = call.site_of(labels), call.flow.frame.loops
    match site and site.node:
        case (
            cst.Comparison(comparisons=[cst.ComparisonTarget(comparator=cst.Name(value=name))])
            | cst.Subscript(slice=[*_, cst.SubscriptElement(slice=cst.Index(cst.Name(value=name)))])
        ) if loops:
            key = call.flow.lookup(name)
            is_rows = isinstance(key, Table) and key.data.is_table and not key.data.is_opaque
            if not is_rows and key in convert.contents(loops[-1].element):
                return loops[-1].serial
    return None


def of_predictions(call: Call) -> Value:
    """A metric that also takes other rows, or a grid of times. It gives numbers, and no data."""
    given = (data for value in call.values if (data := convert.as_data(value)) and data.is_per_row)
    predictions = next((data for data in given if data.is_prediction), None)
    return score(call, predictions, None) if predictions else Table(Data.scalar())


def loss(call: Call) -> Value:
    """A loss or a metric of networks, whichever of its arguments holds the predictions."""
    given = [d for value in call.values if (d := convert.as_data(value)) and d.is_per_row]
    predictions = next((data for data in given if data.is_prediction), None)
    if predictions is None:
        return call.passed_through()
    truth = next((data for data in given if not data.is_prediction), None)
    return Table(
        Data.scalar(scores.record(call.flow, call.site, predictions, truth, Scoring.BY_HAND))
    )


def tallies(call: Call) -> Value:
    """`bincount(classes * labels + predictions)` is a confusion matrix."""
    data = call.input
    if data.is_per_row and data.is_prediction and data.flat.origins:
        return score(call, data, data, Scoring.BY_HAND)
    return Reduces(axis=None)(call)


class Criterion(Mutable, LibraryObject):
    """A loss or a metric as an object, which may keep a running total."""

    def __init__(self, call: Call) -> None:
        super().__init__(total=None)

    def method(self, call: Call) -> Value:
        if call.name in ("compute", "result") and len(call.values) == 1:
            return self.state["total"] or convert.unknown()
        if len(call.values) < 2 or call.name in ("to", "cuda"):
            return self
        result = loss(call.without_receiver())
        call.flow.memory.write(self, "total", result)
        return result


def loss_or_criterion(call: Call) -> Value:
    """Any name in a module of losses or metrics: a class or a function."""
    return Criterion(call) if call.name[:1].isupper() and not call.data(1) else loss(call)


def scores_model(call: Call) -> Value:
    """A function of a model, features and labels."""
    model, rows = call.get(0, "estimator"), call.get(1, "X")
    if model is None or rows is None:
        return convert.unknown()
    return call.invoke_method(model, "score", [rows, *filter(None, [call.get(2, "y", "y_true")])])


def out_of_bag(call: Call, model: Marks) -> None:
    unseen = convert.unknown().data.holding(Column(model))
    call.flow.record.event(
        Scored, call.site, features=None, predictions=unseen, how=Scoring.PERHAPS
    )


def of_stored_model(call: Call) -> Value:
    """An evaluation that loads its model by itself."""
    rows = call.rows(call.get(1, "data")).rows
    if not any(
        event.rows == rows for event in call.flow.record.trace.events if type(event) is Trained
    ):
        out_of_bag(call, NO_MARKS)
    return call.passed_through()


class Evaluator(LibraryObject):
    """Scores a table that has a column of predictions."""

    def method(self, call: Call) -> Value:
        data = call.data(1, "dataset")
        if call.name == "evaluate" and data:
            return score(call, data.column("prediction"), None)
        return self


class Scorer(LibraryObject):
    """A metric that is called with a model, features and labels."""

    def method(self, call: Call) -> Value:
        return scores_model(call.without_receiver())
