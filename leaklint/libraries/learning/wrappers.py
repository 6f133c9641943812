"""Models that keep an earlier training: their own, or that of a model within them."""

from leaklint.domain.data import Data
from leaklint.domain.trace import Scoring
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import Table, Value
from leaklint.libraries.learning import scoring
from leaklint.libraries.learning.estimators import FITS, Estimator, features_of, labels_of
from leaklint.libraries.learning.models import Model, Predicts
from leaklint.libraries.learning.transformers import Transformer


class Frozen(Estimator):
    """Its `fit` does nothing, and a clone of it is still trained."""

    @property
    def inner(self) -> Value:
        return self.setting(0, "estimator") or convert.unknown()

    def columns_seen(self, call: Call, data: Data) -> Data:
        """No fold learns it anew."""
        if not isinstance(self.inner, Transformer):
            return data
        return convert.as_rows(call.invoke_method(self.inner, "transform", [Table(data)]))

    def method(self, call: Call) -> Value:
        if call.name in FITS:
            return self
        if call.name == "score" and (rows := features_of(call)):
            predictions = convert.as_rows(call.invoke_method(self, "predict", [rows]))
            return scoring.score(call, predictions, convert.as_data(labels_of(call)))
        name = "transform" if call.name == "fit_transform" else call.name
        result = call.flow.call_method(self.inner, call.without_receiver().but(name=name))
        return convert.marked(result, self.marks)


class ThresholdTuner(Frozen):
    """Its `fit` only picks the threshold that scores best on the rows that it is given."""

    def method(self, call: Call) -> Value:
        if call.name in FITS and (rows := features_of(call)):
            predictions = convert.as_rows(call.invoke_method(self.inner, "predict", [rows]))
            truth = convert.as_data(labels_of(call))
            score = scoring.score(call, predictions, truth, Scoring.MONITOR)
            call.flow.memory.write(self, "marks", convert.marks_of(score))
        return super().method(call)


def tunes_threshold(call: Call) -> Value:
    return ThresholdTuner(call) if _is_trained(call) else Model(call, Predicts())


def fixes_threshold(call: Call) -> Value:
    return Frozen(call) if _is_trained(call) else Model(call, Predicts())


class Calibrator(Model):
    def fit(self, call: Call, rows: Value | None, given_labels: Value | None) -> None:
        super().fit(call, rows, given_labels)
        inner = self.setting(0, "estimator", "base_estimator")
        trained = convert.marks_of(inner.inner if isinstance(inner, Frozen) else inner)
        call.flow.memory.write(self, "marks", self.state["marks"] | trained)


def calibrates(call: Call) -> Value:
    return (Calibrator if _is_trained(call) else Model)(call, Predicts())


def _is_trained(call: Call) -> bool:
    return call.literal(None, "cv") == "prefit" or isinstance(call.first, Frozen)


def may_resume(call: Call) -> Value:
    """With `warm_start`, an ensemble keeps its members, and a network its weights."""
    return Model(call, Predicts(resumes=call.literal(None, "warm_start") is True))
