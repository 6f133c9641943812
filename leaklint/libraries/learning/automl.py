"""AutoML tools. Most take one table and the name of its target, and tune on rows they watch."""

from __future__ import annotations

from dataclasses import replace

from leaklint.domain import algebra
from leaklint.domain.conditions import Cut
from leaklint.domain.data import Data, Shape
from leaklint.domain.facts import Kind
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Scheme, Split
from leaklint.interp import convert
from leaklint.interp.library import UNKNOWN, Call
from leaklint.interp.rows import selection, tables
from leaklint.interp.values import NONE, Const, Items, Table, Value
from leaklint.libraries.disk import files
from leaklint.libraries.learning import scoring, splitting
from leaklint.libraries.learning.estimators import features_of
from leaklint.libraries.learning.models import Model, Predicts
from leaklint.libraries.learning.stopping import Stopping, Watched
from leaklint.libraries.learning.transformers import Learns, Transformer
from leaklint.libraries.tables import columns, reductions
from leaklint.libraries.training.monitoring import Monitor

_TUNES = Stopping((), by_default=True)
_SCORED = ("data", "test_data")
_SCORES = ("evaluate", "leaderboard", "model_performance")
# On the rows that the tool has held out by itself.
_OWN_SCORES = ("leaderboard", "best_loss", "best_result", "cross_validation_metrics_summary")


def table(call: Call) -> Value:
    """The tool's own kind of table, made from a frame or read from a file."""
    data = call.data(0, "data", "python_obj")
    is_given = data is not None and not data.is_opaque and data.is_table
    return (
        columns.frame(call.having(*call.values[:1])) if is_given else files.loads(Shape.FRAME)(call)
    )


def _around_target(model: Model, call: Call, data: Data) -> tuple[Data, Data | None]:
    target, listed, ignored = (model.state.get(key) for key in ("target", "features", "ignored"))
    if target is None:
        return data, data.labels
    names = convert.names_in(target)
    if not names or not isinstance(names[0], str):  # by position, or not known
        return data.vague(), data.holding(data.flat.vague())
    call.flow.record.saw_columns(data, *names)
    features = selection.pick_columns(call.flow, data, listed) if listed else data
    features = selection.drop_columns(features, ignored) if ignored else features
    return features.drop(names), data.column(names[0])


class Tool(Model):
    def __init__(self, call: Call, stops: Stopping = _TUNES) -> None:
        super().__init__(call, Predicts(by_column=_around_target, stops=stops))

    def aim(self, call: Call, **columns: Value | None) -> None:
        for key, value in columns.items():
            call.flow.memory.write(self, key, None if value == NONE else value)

    def method(self, call: Call) -> Value:
        rows = call.get(1, *_SCORED)
        if call.name in _SCORES and rows and not isinstance(rows, Const):
            return scoring.score(call, self.predict(call, rows), None)
        if call.name in _OWN_SCORES or call.literal(None, "xval") or call.literal(None, "valid"):
            scoring.out_of_bag(call, self.marks)
        return super().method(call)

    def attribute(self, call: Call) -> Value:
        if call.name in _OWN_SCORES:
            scoring.out_of_bag(call, self.marks)
        return self if call.name in ("leader", "model") else super().attribute(call)


class AutoGluon(Tool):
    def method(self, call: Call) -> Value:
        if call.name == "calibrate_decision_threshold" and (rows := call.get(1, "data")):
            Monitor(call.having(), self, [Watched(rows)]).run(lambda: None, Rows())
        if call.name != "fit":
            return super().method(call)
        learner = self.setting(None, "learner_kwargs")
        ignored = getattr(learner, "entries", {}).get("ignored_columns")
        self.aim(call, target=self.setting(0, "label"), ignored=ignored)
        given = (call.get(1, "train_data"), call.get(2, "tuning_data") or NONE)
        rows, tuning = (_read(call, value) for value in given)
        self.fit(call.but(kwargs={**call.kwargs, "tuning_data": tuning}), rows, None)
        return self


def _read(call: Call, value: Value | None) -> Value:
    is_path = isinstance(convert.literal(value), str)
    return table(call.having(value)) if value and is_path else value or NONE


class Flaml(Tool):
    def method(self, call: Call) -> Value:
        if call.name != "fit" or (rows := call.get(None, "dataframe")) is None:
            return super().method(call)
        self.aim(call, target=call.get(None, "label"))
        self.fit(call, rows, None)
        return self


class H2O(Tool):
    """Its AutoML ranks by `leaderboard_frame`, and any model may stop by `validation_frame`."""

    def __init__(self, call: Call) -> None:
        stops = Stopping(("stopping_rounds",), by_default=call.name == "H2OAutoML")
        super().__init__(call, stops)

    def method(self, call: Call) -> Value:
        validation = self.state.get("validation")
        if validation and call.literal(None, "valid") is True and not call.get(1, *_SCORED):
            return scoring.score(call, self.predict(call, validation), None)
        if call.name != "train":
            return super().method(call)
        ignored = call.get(None, "ignored_columns")
        self.aim(call, features=call.get(1, "x"), target=call.get(2, "y"), ignored=ignored)
        watched = call.get(None, "leaderboard_frame", "validation_frame") or NONE
        self.fit(call.but(kwargs={"eval_set": watched}), call.get(3, "training_frame"), None)
        self.aim(call, validation=call.get(None, "validation_frame"))
        if convert.literal(self.setting(None, "nfolds") or NONE, UNKNOWN) not in (None, 0):
            scoring.out_of_bag(call, self.marks)
        return self


def grid(call: Call) -> Value:
    """A grid search trains copies of its model, which is given as an object or as a class."""
    model = call.get(0, "model")
    return model.cloned() if isinstance(model, H2O) else H2O(call)


class H2OEncoder(Transformer):
    """Of the target. It adds a column with the suffix `_te` for each that it is given."""

    def __init__(self, call: Call) -> None:
        super().__init__(call, Learns(Kind.TARGET_ENCODING, frames=True))

    def method(self, call: Call) -> Value:
        if call.name == "train" and (rows := call.get(3, "training_frame")):
            if names := convert.names_in(call.get(1, "x")):
                inputs = Items(map(Const, names))
                outputs = Items(Const(f"{name}_te") for name in names)
                self.settings = {**self.settings, "inputCols": inputs, "outputCols": outputs}
            return super().method(call.having(self, rows, name="fit"))
        rows = call.get(1, "frame") if call.name == "transform" else None
        return super().method(call.having(self, rows) if rows else call)


def imputes(call: Call) -> Value:
    """H2O fills the gaps of a frame in place, or those of one of its columns."""
    frame, name = call.args[0], call.get(1, "column")
    if not isinstance(frame, Table) or frame.data.is_opaque or call.get(None, "values", "value"):
        return call.passed_through()
    names = convert.names_in(name)
    part = selection.pick_columns(call.flow, frame.data, name) if name and names else frame.data
    filled = convert.as_rows(reductions.rescales()(call.having(Table(part))))
    whole = (
        tables.store_columns(call.flow, frame.data, name, filled, False)
        if name and names
        else filled
    )
    tables.overwrite(call.flow, frame, whole)
    return frame


class Experiment(Tool):
    """PyCaret's: `setup` holds rows out, and each later call works on what it was given."""

    def method(self, call: Call) -> Value:
        train, held = self.state.get("train"), self.state.get("held")
        if call.name == "setup":
            return self._set_up(call)
        if not (isinstance(train, Table) and isinstance(held, Table)):
            return call.without_receiver().passed_through()
        if call.name in _CROSS_VALIDATING:
            if call.literal(None, "cross_validation") is not False:
                features, labels = self.inputs(call, train)
                truth = Table(labels) if labels else None
                splitting.validate(call, NONE, Table(features), truth, self._folds())
            return self._trained(call, train)
        if call.name == "finalize_model":
            return self._trained(call, Table(algebra.stacked([train.data, held.data])))
        model = call.get(1, "estimator")
        if call.name == "predict_model" and isinstance(model, Model):
            if rows := call.get(2, "data"):
                return model.annotated(call, rows, "prediction_label")
            return scoring.score(call, model.predict(call, held), None)
        return model or convert.unknown()

    def _set_up(self, call: Call) -> Value:
        data, test = convert.as_rows(features_of(call)), call.data(None, "test_data")
        self.settings = call.kwargs
        target = call.get(2, "target") or Const(-1)
        self.aim(call, target=target, ignored=call.get(None, "ignore_features"))
        if test is None:
            cut, shuffles = Cut(), call.literal(None, "data_split_shuffle") is not False
            seeded = not shuffles or "session_id" in call.kwargs
            scheme = Scheme("setup", shuffles, not shuffles, False, seeded)
            features, labels = self.inputs(call, Table(data))
            record = call.flow.record
            record.event(Split, call.site, cut=cut, tables=[features], scheme=scheme, labels=labels)
            data, test = (data.but(rows=data.rows.where(cut.side(side))) for side in (0, 1))
        self.aim(call, train=Table(data), held=Table(test))
        return self

    def _folds(self) -> Scheme:
        strategy = self.setting(None, "fold_strategy")
        name = convert.literal(strategy)
        if name not in ("timeseries", "groupkfold"):
            return splitting.scheme_of(strategy)
        in_time = name == "timeseries"
        return replace(splitting.K_FOLD, keeps_time_order=in_time, keeps_groups=not in_time)

    def _trained(self, call: Call, rows: Table) -> Value:
        model = Tool(call.having())
        model.aim(call, target=self.state["target"], ignored=self.state["ignored"])
        model.fit(call.having(), rows, None)
        return model


_CROSS_VALIDATING = (
    "create_model",
    "compare_models",
    "tune_model",
    "ensemble_model",
    "blend_models",
    "stack_models",
    "calibrate_model",
)
EXPERIMENT_CALLS = ("setup", "finalize_model", "predict_model", *_CROSS_VALIDATING)


def on_current_experiment(call: Call) -> Value:
    made = (access.value for access in reversed(call.flow.record.trace.accesses))
    latest = (
        None if call.name == "setup" else next((v for v in made if type(v) is Experiment), None)
    )
    return call.flow.call_method(latest or Experiment(call.having()), call)
