"""Models that are put around a model which is already trained, and leave its weights alone."""

from leaklint.domain.trace import Scoring
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import Value
from leaklint.libraries.effects import scoring
from leaklint.libraries.effects.estimators import FITS, Estimator, features_of, labels_of
from leaklint.libraries.effects.models import Model, Predicts


class Frozen(Estimator):
    """Its `fit` does nothing, and a clone of it is still trained."""

    @property
    def inner(self) -> Value:
        return self.setting(0, "estimator") or convert.unknown()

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
    is_trained = call.literal(None, "cv") == "prefit" or isinstance(call.first, Frozen)
    return ThresholdTuner(call) if is_trained else Model(call, Predicts())
