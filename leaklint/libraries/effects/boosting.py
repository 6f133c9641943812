"""What the boosting libraries have beyond `fit` and `predict`."""

from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import Entries, Value
from leaklint.libraries.effects import models, scoring, splitting
from leaklint.libraries.effects.models import Model, Predicts
from leaklint.libraries.effects.stopping import Stopping

# Given an `eval_set`, it keeps the best iteration even if it does not stop there.
CATBOOST = Predicts(
    stops=Stopping(
        ("use_best_model", "early_stopping_rounds", "od_wait", "od_pval"), by_default=True
    )
)


class CatBoost(Model):
    def __init__(self, call: Call) -> None:
        super().__init__(call, CATBOOST)

    def method(self, call: Call) -> Value:
        if call.name in ("grid_search", "randomized_search"):
            rows, labels = call.get(2, "X"), call.get(3, "y")
            scheme = splitting.scheme_of(call.get(4, "cv"))
            score = scoring.of_rows(call, splitting.validate(call, self, rows, labels, scheme))
            self.fit(call, rows, labels)
            call.flow.memory.write(self, "marks", self.marks | convert.marks_of(score))
            return Entries(more=score)
        if call.name == "select_features":
            self.fit(call, call.get(1, "X"), call.get(2, "y"))
            return models.ranks_columns(call)
        if call.name == "eval_metrics" and (rows := call.get(1, "data")):
            return scoring.score(call, self.predict(call, rows), None)
        return super().method(call)
