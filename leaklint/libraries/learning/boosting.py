"""What the boosting libraries have beyond `fit` and `predict`."""

from collections.abc import Callable

from leaklint.domain.facts import Kind, of_kind
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import tables
from leaklint.interp.values import Const, Entries, Table, Value
from leaklint.libraries.learning import models, scoring, splitting
from leaklint.libraries.learning.models import Model, Predicts
from leaklint.libraries.learning.stopping import Callback, Stopping, Watched, settings_of

LIGHTGBM = Predicts(
    stops=Stopping(
        ("early_stopping_round", "early_stopping_rounds", "early_stopping", "n_iter_no_change"),
        every=True,
    )
)
# Given an `eval_set`, it keeps the best iteration even if it does not stop there.
CATBOOST = Predicts(
    stops=Stopping(
        ("use_best_model", "early_stopping_rounds", "od_wait", "od_pval"), by_default=True
    )
)


class Booster(Model):
    def method(self, call: Call) -> Value:
        if call.name == "get_booster":
            return self
        if call.name == "eval" and (rows := call.get(1, "data")):
            return scoring.score(call, self.predict(call, rows), None)
        if call.name != "refit":
            return super().method(call)
        refitted = self.copy()  # It keeps its trees, and learns their leaves anew.
        given = call.but(kwargs={"init_model": self})
        refitted.fit(given, call.get(1, "data"), call.get(2, "label"))
        return refitted

    def fit(self, call: Call, rows: Value | None, given_labels: Value | None) -> None:
        earlier = of_kind(convert.marks_of(call.get(None, "init_model", "xgb_model")), Kind.MODEL)
        record = call.flow.record
        folds = record.trace.fold_loops.intersection(record.loops[-1:])
        if any(mark.fact.serial > loop for mark in earlier for loop in folds):  # the last fold's
            self.state.update(resumes=True, since=0)
        super().fit(call, rows, given_labels)
        call.flow.memory.write(self, "marks", self.state["marks"] | earlier)


class _Dart(Stopping):
    """It cannot stop early, whatever it is told."""

    def read(self, watched: list[Watched], callback: Callback) -> list[Watched]:
        return []


class LightGBM(Booster):
    def __init__(self, call: Call) -> None:
        super().__init__(call, LIGHTGBM)

    def fit(self, call: Call, rows: Value | None, given_labels: Value | None) -> None:
        settings = settings_of(*call.args, **{**self.settings, **call.kwargs})
        is_dart = Const("dart") in map(settings.get, ("boosting", "boosting_type", "boost"))
        self.spec = Predicts(stops=_Dart()) if is_dart else LIGHTGBM
        super().fit(call, rows, given_labels)


class XGBoost(Booster):
    def __init__(self, call: Call) -> None:
        super().__init__(call, Predicts(stops=Stopping(("early_stopping_rounds",))))

    def fit(self, call: Call, rows: Value | None, given_labels: Value | None) -> None:
        """Only a keyword makes it stop. An entry in the dict of parameters does not."""
        kwargs = {name: value for name, value in call.kwargs.items() if name != "params"}
        super().fit(call.but(args=[], kwargs=kwargs), rows, given_labels)


class CatBoost(Booster):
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


def trains(kind: Callable[[Call], Booster], rows: int = 1, watched: str = "") -> Effect:
    """A function that takes settings and rows, and gives a trained model.

    `rows` is the position of the training set, and `watched` the keyword of the fourth argument.
    """

    def effect(call: Call) -> Value:
        model = kind(call.having())
        if watched and (sets := call.get(3)):
            call = call.but(kwargs={watched: sets, **call.kwargs})
        model.fit(call, call.get(rows, "dtrain", "train_set", "pool"), None)
        return model

    return effect


def cross_validates_pool(call: Call) -> Value:
    if call.literal(None, "type") == "TimeSeries":
        in_time = splitting.splitter(in_time=True)(call.having())
        call = call.but(kwargs={"folds": in_time, **call.kwargs})
    return splitting.cross_validates_bundle(rows=0)(call)


def sets_label(call: Call) -> Value:
    if isinstance(table := call.args[0], Table):
        tables.overwrite(call.flow, table, table.data.but(labels=call.data(1, "label")))
    return table
