"""Objects that learn from rows in `fit`, and change rows in `transform`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from leaklint.domain.columns import Column, Dtype
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import NO_MARKS, Influence, Kind, Mark, Marks, as_choice
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Act
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import selection, tables
from leaklint.interp.values import NONE, Items, Table, Value
from leaklint.libraries.learning.estimators import FITS, Estimator, features_of, labels_of
from leaklint.libraries.refit import Refit
from leaklint.libraries.tables import categories, reductions
from leaklint.libraries.training import folders

_FITS_AND_APPLIES = frozenset({"fit_transform", "fit_predict", "complete"})
_RESAMPLES = frozenset({"fit_resample", "fit_sample", "sample"})
_APPLIES = frozenset(
    {"transform", "inverse_transform", "predict", "predict_proba", "decision_function", "__call__"}
    | {"score_samples", "texts_to_sequences", "texts_to_matrix", "infer_vector", "doc2bow"}
)
_RATES = frozenset({"decision_function", "score_samples"})
_OF_FITTED_ROWS = frozenset({"labels_", "embedding_", "negative_outlier_factor_"})


@dataclass(frozen=True, eq=False)
class Learns:
    """The table's entry for a transformer class. With no `kind`, it has no state."""

    kind: Kind | None = Kind.TRANSFORMER
    mixes: bool = False  # an output column depends on several input columns
    frames: bool = False  # it gives a frame for a frame
    picks_columns: bool = False  # it may leave any out, in a way that is not known
    is_handed_in: bool = False
    fixed_by: Callable[[Estimator], bool] = lambda estimator: False
    refit: Refit | None = None

    def __call__(self, call: Call) -> Value:
        return Transformer(call, self)


def selects(call: Call) -> Value:
    """A function that chooses columns by their labels, and gives them or their names."""
    rows = call.get(0, "X") or call.first
    data, subject = convert.as_rows(rows), call.site_of(rows)
    fact = call.flow.record.fact(Kind.SELECTION, call.site, data.rows, subject=subject)
    chosen = data.vague().marked(frozenset({Mark(fact, Influence.CHOICE)}))
    return Table(selection.names_of(chosen) if call.name.startswith("mrmr") else chosen)


def given(name: str) -> Callable[[Estimator], bool]:
    """A setting that writes out what would otherwise be learned."""
    return lambda estimator: (
        convert.literal(estimator.setting(None, name) or NONE, 1) not in (None, "auto")
    )


def set_to(name: str, value: object) -> Callable[[Estimator], bool]:
    return lambda estimator: convert.literal(estimator.setting(None, name)) == value


def turned_off(*names: str) -> Callable[[Estimator], bool]:
    return lambda estimator: all(set_to(name, False)(estimator) for name in names)


def unless(name: str, value: object) -> Callable[[Estimator], bool]:
    return lambda estimator: not set_to(name, value)(estimator)


class Transformer(Estimator):
    def __init__(self, call: Call, spec: Learns) -> None:
        super().__init__(call)
        self.spec = spec

    @property
    def is_sampler(self) -> bool:
        return self.spec.kind is Kind.SAMPLER

    def method(self, call: Call) -> Value:
        if call.name == "sample" and not self.is_sampler:  # A mixture draws new rows.
            return call.without_receiver().passed_through()
        rows = features_of(call) or call.get(1, "y")
        if rows is None or call.name not in FITS | _FITS_AND_APPLIES | _RESAMPLES | _APPLIES:
            return super().method(call)
        data = convert.as_rows(rows)
        if call.name not in _APPLIES:
            self.fit(call, data, rows)
        if call.name in FITS:
            return self
        if call.name in _RESAMPLES:
            sides = (data, convert.as_rows(labels_of(call)))
            return Items(Table(side.marked(self.marks).but(segments=())) for side in sides)
        result = self.apply(call, data)
        if call.name in _RATES:  # How odd each row is, is a model's output and no longer data.
            output = call.flow.record.fact(Kind.MODEL, call.site, Rows())
            result = result.holding(Column(result.marks | {Mark(output)}))
        return Table(result)

    def attribute(self, call: Call) -> Value:
        seen: Data | None = self.state.get("seen")
        if seen and call.name in _OF_FITTED_ROWS:
            return Table(seen.holding(seen.flat.vague().marked(self.marks)))
        if call.name.startswith(("n_", "explained_variance_ratio")):  # These only describe it.
            return Table(Data.scalar(self.marks).recast(Influence.VALUE, Influence.LANDMARK))
        return super().attribute(call)

    def fit(self, call: Call, data: Data, rows: Value) -> None:
        kind, read = self.spec.kind, self._read(call, data)
        data.take_for_rows()
        marks = NO_MARKS
        has_fixed_levels = kind is Kind.CATEGORIES and read.flat.dtype is Dtype.FIXED
        if kind is None or self.spec.fixed_by(self):
            settings = (v for v in self.settings.values() if not isinstance(v, Estimator))
            marks = categories.numbered(convert.marks_of(*settings))
        elif data.grain is not Grain.ONE_ROW and data.rows and not has_fixed_levels:
            call.flow.record.note(Act.FITS_STEP, call.site, name=self.name)
            sites = {"subject": call.site_of(rows), "learner": call.site_of(self)}
            loop = tables.example_loop(call.flow, data)
            fields = {"owner": self.serial, "example_in": loop, **sites}
            fields["is_refit"] = self.spec.is_handed_in
            fact = call.flow.record.fact(kind, call.site, data.rows, **fields)
            marks = frozenset({Mark(fact, about=reductions.about(read))})
        self.set_fitted(call, marks, goes_on=call.name in ("partial_fit", "fit_on_texts"))
        call.flow.memory.write(self, "seen", data)

    def _columns(self) -> Value | None:
        """The columns that its settings confine it to."""
        found = self.setting(None, "cols", "variables", "inputCol", "inputCols")
        return None if found == NONE else found

    def _read(self, call: Call, data: Data) -> Data:
        names = self._columns()
        return (
            selection.pick_columns(call.flow, data, names) if names and not data.is_single else data
        )

    def learned(self) -> Value:
        return Table(Data.scalar(self.marks | self._marks()))

    def _marks(self) -> Marks:
        if self.spec.kind is Kind.SELECTION and "seen" not in self.state:  # of a prefitted model
            return as_choice(convert.marks_of(*self.args, *self.settings.values()))
        marks: Marks = self.state["marks"]
        return marks

    def apply(self, call: Call, data: Data) -> Data:
        marks, names = self._marks(), self._columns()
        call.flow.record.applied(call.site, marks, data)
        if self.spec.kind is Kind.SELECTION:
            return data.vague().marked(marks)
        changed = self._read(call, data).marked(marks)
        if output := self.setting(None, "outputCol", "outputCols"):
            return tables.store_columns(
                call.flow, data, output, changed.holding(changed.flat), False
            )
        if names and not data.is_single:
            return self._within(call, data, names, changed)
        shape = data.shape if self.spec.frames or data.shape is Shape.SERIES else Shape.ARRAY
        if self.spec.mixes:
            shape = Shape.FRAME if self.spec.frames else Shape.ARRAY
            # A preprocessor picks what it likes from each row.
            if self.spec.picks_columns or self.setting(None, "preprocessor"):
                changed = changed.vague()
            return changed.holding(changed.flat._replace(dtype=Dtype.NUMBER), shape)
        return changed.each(self._retyped, shape=shape, content=Content.VALUES)

    def _within(self, call: Call, data: Data, names: Value, changed: Data) -> Data:
        if self.spec.mixes:
            return selection.drop_columns(data, names).assign(
                call.flow.record.family(), changed.flat, 0
            )
        return tables.store_columns(call.flow, data, names, changed, weak=False)

    def _retyped(self, column: Column) -> Column:
        return column if "Imputer" in self.name else column._replace(dtype=Dtype.NUMBER)

    def columns_seen(self, call: Call, data: Data) -> Data:
        return data.vague() if self.spec.kind is Kind.SELECTION or self.spec.frames else data


class Batcher(Transformer):
    """Serves features and labels in batches. It learns only if one of `flags` is set."""

    def __init__(self, call: Call, flags: str) -> None:
        learns = any(call.literal(None, flag) is True for flag in flags.split())
        super().__init__(call, Learns(Kind.TRANSFORMER if learns else None))

    def method(self, call: Call) -> Value:
        if call.name in FITS:
            return super().method(call)
        is_flow = call.name.startswith("flow")
        return folders.flows(call) if is_flow else call.without_receiver().passed_through()


class Wrapper(Estimator):
    """A transformer that calls a function of the user's."""

    def method(self, call: Call) -> Value:
        rows, function = features_of(call), self.setting(0, "func")
        if rows is None or call.name in FITS:
            return self if call.name in FITS else super().method(call)
        is_forward = function not in (None, NONE) and call.name != "inverse_transform"
        return call.invoke(function, rows) if function and is_forward else rows

    def columns_seen(self, call: Call, data: Data) -> Data:
        return data.vague()


class Vocabulary(Transformer):
    """Of words or topics. It may be trained later on, and is applied by a look-up."""

    def method(self, call: Call) -> Value:
        names = {"train": "fit", "__getitem__": "transform", "lookup_indices": "transform"}
        return super().method(call.but(name=names.get(call.name, call.name)))


def trains_at_once(call: Call) -> Value:
    """A class that is given its rows when it is built."""
    learner = Vocabulary(call.having(), Learns(mixes=True))
    if rows := call.get(0, "sentences", "documents", "corpus", "iterator"):
        learner.fit(call, convert.as_rows(rows), rows)
    return learner
