"""Metrics."""

from leaklint.domain.columns import Column
from leaklint.domain.data import Data
from leaklint.domain.facts import Kind, Mark, Marks, of_kind
from leaklint.domain.trace import Scored, Scoring
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import LibraryObject, Table, Value

_TRUTH = ("y_true", "y", "labels_true", "y1")
_PREDICTIONS = ("y_pred", "y_score", "y_prob", "y_proba", "probas_pred", "y2")


def score(
    call: Call, predictions: Data, truth: Data | None, how: Scoring = Scoring.METRIC
) -> Value:
    record = call.flow.record
    record.event(Scored, call.site, features=None, labels=truth, predictions=predictions, how=how)
    return of_rows(call, predictions)


def of_rows(call: Call, data: Data) -> Value:
    """A number that tells how well something did on these rows."""
    fact = call.flow.record.fact(Kind.SCORE, call.site, data.rows)
    return Table(Data.scalar(frozenset({Mark(fact)})))


def metric(call: Call) -> Value:
    truth, predictions = call.data(0, *_TRUTH), call.data(1, *_PREDICTIONS)
    if truth is None or predictions is None or not predictions.is_per_row:
        return Table(Data.scalar(convert.marks_of(*call.values)))
    if of_kind(truth.marks, Kind.MODEL) and not of_kind(predictions.marks, Kind.MODEL):
        truth, predictions = predictions, truth
    return score(call, predictions, truth)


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
