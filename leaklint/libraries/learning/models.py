"""Objects that are trained on rows, and then predict and are scored on rows."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import cast

from leaklint.domain.columns import Column
from leaklint.domain.conditions import Cut
from leaklint.domain.data import Content, Data, Grain, Shape, new_term
from leaklint.domain.facts import NO_MARKS, Fact, Kind, Mark, Marks, of_kind
from leaklint.domain.rows import Certainty, Rows
from leaklint.domain.trace import Act, Choice, Predicted, Scheme, Split, Trained
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import datasets, scores, selection, tables
from leaklint.interp.values import NONE, Const, Function, Items, LibraryObject, Table, Value
from leaklint.libraries.disk import files
from leaklint.libraries.learning import scoring, stopping, transformers
from leaklint.libraries.learning.estimators import FITS, Estimator, features_of, labels_of
from leaklint.libraries.learning.stopping import Stopping, Watched
from leaklint.libraries.training import checkpoints, epochs, monitoring

_PREDICTS = re.compile(r"(?:staged_|inplace_)?(?:predict(?:_\w+)?|decision_function)|__call__")
SCORES = frozenset({"score", "evaluate", "evaluate_generator", "test_on_batch"})
_RESTARTS = frozenset({"set_weights", "load_weights", "load_state_dict"})
_BEST_SCORES = frozenset({"best_score", "best_score_", "get_best_score", "best_loss"})
# These repeat what the model was given, or drew by chance.
_UNLEARNED = frozenset(
    {"feature_names_in_", "feature_names_", "feature_name_", "n_features_in_"}
    | {"estimators_features_", "estimators_samples_"}
)
_ITSELF = frozenset({"booster_", "fitted_pipeline_"})
_WEIGHTS = frozenset({"get_weights", "state_dict"})
# The features and the labels in one table.
ByColumn = Callable[["Model", Call, Data], tuple[Data, Data | None]]


def is_predicting(method: str) -> bool:
    return _PREDICTS.fullmatch(method) is not None


def is_of_models(method: str) -> bool:
    return method in FITS or method in SCORES or is_predicting(method)


@dataclass(frozen=True, eq=False)
class Predicts:
    """The table's entry for a model class."""

    resumes: bool = False  # a second `fit` goes on from the first, as a network's does
    by_column: ByColumn | None = None
    picks_columns: bool = False  # it may leave any out, in a way that is not known
    stops: Stopping = field(default_factory=Stopping)

    def __call__(self, call: Call) -> Value:
        return Model(call, self)


def named_columns(model: Model, call: Call, data: Data) -> tuple[Data, Data | None]:
    """Spark's way: settings name the column of features and that of labels."""
    features = model.setting(None, "featuresCol", "features_col") or Const("features")
    label = model.setting(None, "labelCol", "label_col") or Const("label")
    columns = (selection.pick_columns(call.flow, data, name) for name in (features, label))
    return next(columns), next(columns).but(shape=Shape.SERIES)


@dataclass(frozen=True)
class Layer(LibraryObject):
    """A part of a network that changes its input by statistics which it was given."""

    given: Marks

    @property
    def marks(self) -> Marks:
        return self.given


def layer(call: Call) -> Value:
    row = Table(tables.one_row(convert.unknown().data))
    values = [call.invoke(v, row) if isinstance(v, Function) else v for v in call.values]
    return Layer(of_kind(convert.marks_of(*values), Kind.STATISTIC))


def normalization(call: Call) -> Value:
    """A layer that learns its statistics, unless it is given them."""
    is_given = call.get(1, "mean") not in (None, NONE)
    return layer(call) if is_given else transformers.Learns()(call)


class Model(Estimator):
    def __init__(self, call: Call, spec: Predicts) -> None:
        super().__init__(call)
        self.spec = spec
        self.state["since"] = self.serial
        if file := call.get(None, "model_file"):
            self.state["restored"] = _file_of(file, call)
        if spec.resumes:
            self._take_in(call)

    @property
    def is_regression(self) -> bool:
        pattern = r"Regress|SVR|Ridge(CV)?$|Lasso|ElasticNet|^OLS"
        return "Logistic" not in self.name and re.search(pattern, self.name) is not None

    @property
    def marks(self) -> Marks:
        layers: Marks = self.state.get("layers") or NO_MARKS
        return super().marks | layers

    def _take_in(self, call: Call) -> None:
        """A network holds the fitted preprocessing layers that it is built from."""
        layers = of_kind(convert.marks_of(*call.values), Kind.TRANSFORMER)
        chosen = of_kind(convert.marks_of(*call.values), Kind.SCORE)  # such as a tuner's sizes
        call.flow.memory.write(self, "tuned", self.state["tuned"] | chosen)
        parts = convert.contents(Items(call.values))
        layers |= convert.marks_of(*(part for part in parts if isinstance(part, Layer)))
        call.flow.memory.write(self, "layers", (self.state.get("layers") or NO_MARKS) | layers)

    def method(self, call: Call) -> Value:
        name, rows = call.name, features_of(call)
        if name in FITS or name == "fit_transform":
            call = stopping.by_keyword(call) if self.spec.resumes or not self.name else call
            self.fit(call, rows, labels_of(call))
            return self._transformed(rows) if name == "fit_transform" else self
        if rows and (is_predicting(name) or self._rates_each(call, rows)):
            return Table(self.predict(call, rows))
        if name in SCORES and rows:
            predictions = self.predict(call, rows)
            return scoring.score(call, predictions, convert.as_data(labels_of(call)))
        if name == "transform" and rows:
            return self.annotated(call, rows) if self.spec.by_column else self._transformed(rows)
        if name == "add":
            self._take_in(call.without_receiver())
        if name in _WEIGHTS:  # To save them, however copied or unpacked, is to save the model.
            return Items(more=self.copy())
        if name in _BEST_SCORES:
            return self._best_score()
        if name == "load_model":
            call.flow.memory.write(self, "restored", _file_of(call.get(1), call))
        if name in _RESTARTS:
            self.restore(call, call.get(1, "filepath"))
        return super().method(call)

    def _rates_each(self, call: Call, rows: Value) -> bool:
        """Given no labels, a model that learned from some scores each row, as a scorecard does."""
        if call.name != "score" or len(call.values) > 2 or not call.complete:
            return False
        own = (e for e in call.flow.record.trace.events if isinstance(e, Trained))
        is_supervised = any(e.labels for e in own if e.model.owner == self.serial)
        return is_supervised and self.inputs(call, rows)[1] is None

    def restore(self, call: Call, where: Value | None) -> None:
        """Weights are put in, which may be those that a checkpoint kept."""
        found = convert.contents(checkpoints.recall(call, where) or NONE)
        marks = convert.marks_of(*(each for each in found if isinstance(each, Model)))
        if not of_kind(marks, Kind.MODEL):
            call.flow.memory.write(self, "since", new_serial())
        marks = marks or checkpoints.chosen_by(call, where)
        call.flow.memory.write(self, "marks", of_kind(marks, Kind.MODEL, Kind.SCORE))

    def assigned(self, call: Call) -> None:
        if call.name == "stop_training":
            scores.chose(call.flow, call.site, Choice.STOP)

    def attribute(self, call: Call) -> Value:
        if call.name.startswith("oob_"):
            scoring.out_of_bag(call, self.marks)
        if call.name in _BEST_SCORES:
            return self._best_score()
        if call.name in _ITSELF:
            return self
        if call.name in _UNLEARNED:
            return Table(Data.scalar())
        if call.name == "history" and (history := self.state.get("history")):
            return cast(Value, history)
        return super().attribute(call)

    def _best_score(self) -> Value:
        """That of the round at which it stopped."""
        return Table(Data.scalar(epochs.as_best(of_kind(self.state["marks"], Kind.SCORE))))

    def _generated(self, call: Call, rows: Value | None) -> Data | None:
        """What a generator of batches gives. Only a network takes one."""
        batches = rows.more if isinstance(rows, Items) and not rows.items else None
        is_network = self.spec.resumes or call.name.endswith("_generator")
        return datasets.as_table(batches) if batches and is_network else None

    def inputs(self, call: Call, rows: Value | None) -> tuple[Data, Data | None]:
        data = self._generated(call, rows) or call.rows(rows)
        if self.spec.by_column:
            return self.spec.by_column(self, call, data)
        data = data.marked(self.state.get("layers") or NO_MARKS)
        return data.vague() if self.spec.picks_columns else data, data.labels

    def fit(self, call: Call, rows: Value | None, given_labels: Value | None) -> None:
        record = call.flow.record
        features, labels = self.inputs(call, rows)
        if given_labels and not isinstance(given_labels, Const):
            labels = convert.as_rows(given_labels)
        features, labels = _weighted(call, features), labels and _weighted(call, labels)
        record.note(Act.FITS_MODEL, call.site, name=self.name)
        watched = stopping.watched_by(call)
        if not watched and call.literal(None, "validation_split") not in (0, None):
            cut = record.seeded_cuts.setdefault((Model, features.rows), Cut())  # the last rows
            scheme = Scheme("validation_split", False, True, False, True)
            record.event(Split, call.site, cut=cut, tables=[features], scheme=scheme, labels=labels)
            watched = [Watched(Table(features.but(rows=features.rows.where(cut.side(1)))))]
            features = features.but(rows=features.rows.where(cut.side(0)))
            labels = labels and labels.but(rows=labels.rows.where(cut.side(0)))
        if chosen := of_kind(convert.marks_of(call.get(None, "epochs")), Kind.SCORE):
            call.flow.memory.write(self, "tuned", self.state["tuned"] | chosen)
        train = partial(self.train_on, call, rows, features, labels)
        monitoring.Monitor(call, self, watched).run(train, features.rows)

    def train_on(self, call: Call, rows: Value | None, features: Data, labels: Data | None) -> None:
        record = call.flow.record
        features.take_for_rows()
        sites = {"subject": call.site_of(rows), "learner": call.site_of(self)}
        fact = record.fact(Kind.MODEL, call.site, features.rows, owner=self.serial, **sites)
        resumes = self.spec.resumes or call.name == "partial_fit" or self.state.get("resumes")
        record.event(
            Trained,
            call.site,
            features=features,
            labels=labels,
            subject=call.site_of(rows),
            model=fact,
            is_known=bool(self.name) or self.spec.resumes,
            regression=self.is_regression,
            resumes_from=self.state["since"] if resumes else None,
        )
        self.set_fitted(call, frozenset({Mark(fact)}), goes_on=bool(resumes))

    def predict(self, call: Call, rows: Value) -> Data:
        features, _ = self.inputs(call, rows)
        if self._generated(call, rows) and not any(part.sides for part in features.rows):
            features = features.but(blur=new_term())  # It may keep to bounds that are not seen.
        marks = of_kind(self.marks, Kind.MODEL, Kind.SCORE)
        if not of_kind(marks, Kind.MODEL):  # trained out of sight
            marks |= {Mark(call.flow.record.fact(Kind.MODEL, call.site, Rows()))}
        models = frozenset(mark.fact for mark in of_kind(marks, Kind.MODEL))
        subject = call.site_of(rows)
        fields = {"subject": subject, "restored": self.state.get("restored")}
        call.flow.record.event(Predicted, call.site, features=features, models=models, **fields)
        grain = Grain.ROWS if features.grain is Grain.GROUPS else features.grain
        return features.holding(Column(marks)).but(grain=grain, labels=None)

    def annotated(self, call: Call, rows: Value, name: str = "prediction") -> Value:
        predictions = self.predict(call, rows).flat
        return Table(convert.as_rows(rows).assign(name, predictions, new_serial()))

    def _transformed(self, rows: Value | None) -> Value:
        """A model that projects its input, as a discriminant analysis does, is a transformer."""
        data = convert.as_rows(rows)
        facts: list[Fact] = [mark.fact for mark in of_kind(self.marks, Kind.MODEL)]
        marks = frozenset(Mark(replace(fact, kind=Kind.TRANSFORMER)) for fact in facts)
        return Table(data.holding(data.flat.vague().marked(marks), Shape.ARRAY))


def _weighted(call: Call, data: Data) -> Data:
    """A mask that is given as the weights leaves rows out of the loss, as for a graph's nodes."""
    weights = call.get(None, "sample_weight")
    if (mask := convert.as_data(weights)) and mask.content is Content.MASK:
        return data.but(rows=data.rows.where(*mask.truth))
    if weights and (site := call.site_of(weights)) and site.text.endswith("mask"):
        return tables.subset(data, convert.symbol(weights))
    return data


def _file_of(path: Value | None, call: Call) -> Rows:
    return Rows.of(files.source_of(call, path, ()))


def on_unknown_object(call: Call) -> Value:
    """Whatever has `fit` and `predict` is a model. What its `transform` does is not known."""
    holder = call.args[0]
    if not isinstance(holder, Table):
        return call.without_receiver().passed_through()
    model, is_restored = holder.state.get("model"), holder.data.rows.certainty is Certainty.LOADED
    is_refitted = call.name == "fit_transform" or (call.name == "fit" and len(call.values) == 2)
    if model is None and is_restored and is_refitted:
        model = transformers.Transformer(call.having(name=""), transformers.Learns(frames=True))
        call.flow.memory.write(holder, "model", model)
    if not (is_of_models(call.name) or isinstance(model, transformers.Transformer)):
        return call.without_receiver().passed_through()
    if model is None and call.name in SCORES and _is_metric(call, holder.data):
        return call.without_receiver().passed_through()
    if model is None:
        spec = Predicts(picks_columns=holder.data.picks_columns)
        model = Model(call.having(name=""), spec)
        is_trained = is_restored or _came_with_its_step(call)
        model.state["restored"] = holder.data.rows if is_trained else None
        call.flow.memory.write(holder, "model", model)
    if node := call.nodes.get(id(holder)):
        call.nodes[id(model)] = node
    result = call.flow.call_method(model, call.without_receiver())
    return holder if result is model else result


def _came_with_its_step(call: Call) -> bool:
    """Both were handed in, and the model is used at once: it was trained on that step's output."""
    refits = {mark for mark in convert.marks_of(features_of(call)) if mark.fact.is_refit}
    if not refits or call.name in FITS:
        return False
    unknown = (n for n in call.flow.record.trace.notes if n.act is Act.CALLS_UNKNOWN)
    return not any(note.data and refits & note.data.marks for note in unknown)  # It may train.


def _is_metric(call: Call, holder: Data) -> bool:
    """It is given predictions, or it scores straight after it was built, with no training."""
    made = (s.loss.site.text.partition("(")[0] for s in holder.rows.sources if s.loss)
    is_new = any(name.rpartition(".")[2][:1].isupper() for name in made)
    return is_new or bool(of_kind(convert.marks_of(*call.values), Kind.MODEL))


def ranks_columns(call: Call) -> Value:
    """Importances that are measured with a model on some rows and their labels."""
    rows = call.get(1, "X")
    site = call.site_of(rows)
    fact = call.flow.record.fact(
        Kind.SELECTION, call.site, convert.as_rows(rows).rows, subject=site
    )
    return Table(Data.scalar(frozenset({Mark(fact)})))
