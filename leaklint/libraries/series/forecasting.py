"""Forecasters, which learn a series from its own past, and the backtests that refit them."""

from __future__ import annotations

from dataclasses import dataclass

from leaklint.domain import algebra
from leaklint.domain.columns import Column
from leaklint.domain.conditions import Cut, Symbol
from leaklint.domain.data import Data, Shape, new_term
from leaklint.domain.facts import Kind, Mark, of_kind
from leaklint.domain.rows import Certainty, Rows
from leaklint.domain.trace import Scheme, Split, Validated
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import selection, tables
from leaklint.interp.values import NONE, Const, Items, LibraryObject, Table, Value
from leaklint.libraries.disk import files
from leaklint.libraries.learning import scoring
from leaklint.libraries.learning.models import Model, Predicts
from leaklint.libraries.series import time

_SERIES = ("y", "series", "df", "endog", "data")
_EXOGENOUS = ("exog", "X", "exogenous", "X_df", "past_covariates", "future_covariates")
_FORECASTS = ("predict", "forecast", "get_forecast", "get_prediction", "simulate", "fit_predict")
_BACKTESTS = ("historical_forecasts", "backtest", "cross_validation", "residuals")
_GOES_ON = ("append", "extend", "apply", "update", "add_seasonality", "add_country_holidays")


@dataclass(frozen=True)
class Forecasts:
    """The table's entry for a forecaster. With a `target`, the series is that column of a table,
    whose other columns are features if it `takes_all`, or else once they are added."""

    target: str | None = None
    takes_all: bool = False
    built_on_series: bool = False

    def __call__(self, call: Call) -> Value:
        return Forecaster(call, self)


class Forecaster(Model):
    def __init__(self, call: Call, kind: Forecasts) -> None:
        super().__init__(call, Predicts())
        self.kind = kind
        self.regressors: list[str | int] = []
        self.given = call.but(args=[self, *call.args]) if kind.built_on_series else None

    @property
    def is_regression(self) -> bool:
        return True

    def method(self, call: Call) -> Value:
        name = call.name
        if name == "fit":
            self.learn(call, self.given or call)
        elif name in _BACKTESTS:
            return self._backtest(call)
        elif name.startswith(_FORECASTS):
            if name == "fit_predict" or (name == "forecast" and self.kind.target):
                self.learn(call, call)
            return Table(self.forecast(call, call.get(None, *_EXOGENOUS)))
        elif name.endswith(("_regressor", "_regressors")):
            self.regressors += convert.names_in(call.get(1, "name", "names")) or ()
        elif name == "make_future_dataframe":
            return Table(_future().but(shape=Shape.FRAME))
        elif name == "split_df":
            return splits_in_order(call.without_receiver())
        elif name == "preprocess":
            return Table(time.marked(call, Kind.LAG, convert.as_rows(call.get(1, "df"))))
        elif name == "clone":
            return self.cloned()
        elif name == "append" and call.literal(3, "refit") is True and not call.flow.record.loops:
            refitted = self.copy()
            parts = (
                convert.as_rows(part) for part in (self.state.get("series"), call.get(1, "endog"))
            )
            refitted.learn(call, call.having(refitted, Table(algebra.stacked(list(parts)))))
            return refitted
        elif name not in _GOES_ON:
            return super().method(call)
        return self

    def attribute(self, call: Call) -> Value:
        history = self.state.get("series")
        if call.name == "fittedvalues" and history:
            return Table(self.predict(call, history))
        return super().attribute(call)

    def _sides(self, call: Call, given: Call) -> tuple[Table, Table]:
        """Its features, which are the series' own past and any others, and its labels."""
        tables_given = (value for value in given.args[1:] if not isinstance(value, Const))
        value = given.get(None, *_SERIES) or next(tables_given, None) or self.state.get("series")
        data = series = convert.as_rows(value)
        others = [found for name in _EXOGENOUS if (found := given.data(None, name))]
        if self.kind.built_on_series and (found := given.data(2)) and found.is_table:
            others.append(found)
        if self.kind.target:
            target = str(given.literal(None, "target_col", default=self.kind.target))
            call.flow.record.saw_columns(data, target, "ds", "unique_id")
            series = data.column(target)
            others.append(
                data.drop([target]) if self.kind.takes_all else data.select(self.regressors)
            )
        # The series is the label too, which may be built from later rows.
        own = series.marks - of_kind(series.marks, Kind.LOOK_AHEAD, Kind.BACKFILL)
        past = time.marked(call, Kind.LAG, series.holding(Column(own), Shape.ARRAY))
        features = algebra.beside([past, *others], call.flow.record.family).but(rows=data.rows)
        table = Table(features.but(shuffle=data.shuffle))
        if node := given.nodes.get(id(value)):
            call.nodes[id(table)] = node
        return table, Table(series)

    def learn(self, call: Call, given: Call) -> None:
        features, labels = self._sides(call, given)
        self.fit(call, features, labels)
        call.flow.memory.write(self, "series", features)

    def forecast(self, call: Call, exogenous: Value | None = None) -> Data:
        """It has no rows until it is set against the values that came true."""
        marks = of_kind(self.marks, Kind.MODEL, Kind.SCORE)
        if not of_kind(marks, Kind.MODEL):  # trained out of sight
            marks |= {Mark(call.flow.record.fact(Kind.MODEL, call.site, Rows()))}
        if (known := convert.as_data(exogenous)) and known.is_table:
            self.predict(call, Table(known))
        return _future().holding(Column(marks))

    def _backtest(self, call: Call) -> Value:
        if call.literal(None, "retrain") is False:
            forecast = self.forecast(call)
        else:
            forecast = self.refitted(call, call)
        if call.name == "backtest":
            return Table(Data.scalar(convert.marks_of(scoring.of_rows(call, forecast))))
        return Table(forecast)

    def refitted(self, call: Call, given: Call) -> Data:
        """Forecasts of the later rows, each by a model that knows only the rows before it."""
        features, labels = self._sides(call, given)
        scheme = Scheme(call.name, False, keeps_time_order=True, seeded=True, spares_rows=True)
        call.flow.record.event(
            Validated,
            call.site,
            features=features.data,
            labels=labels.data,
            subject=call.site_of(features),
            scheme=scheme,
            estimator=call.site_of(self),
            regression=True,
        )
        unseen = call.flow.record.fact(Kind.MODEL, call.site, Rows())
        return _future().holding(Column(frozenset({Mark(unseen)})))


def _future() -> Data:
    return convert.unknown(certainty=Certainty.BLANK).data


def trains(call: Call) -> Value:
    """A function that is given a series, and gives a fitted forecaster."""
    forecaster = Forecaster(call.having(), Forecasts())
    forecaster.learn(call, call.but(args=[forecaster, *call.args]))
    return forecaster


def _forecaster(call: Call) -> tuple[Forecaster, Call]:
    """The first argument, and the call as that of its method."""
    model = call.get(0, "forecaster", "model", "estimator")
    found = model if isinstance(model, Forecaster) else Forecaster(call.having(), Forecasts())
    return found, call.but(args=[found, *call.args[1:]])


def backtests(series: int = 1, results: int = 1) -> Effect:
    """A function of a forecaster and a series. With no series, it takes the one that was fitted."""

    def effect(call: Call) -> Value:
        model, given = _forecaster(call)
        rows = given.get(series, *_SERIES) or model.state.get("series")
        plain = Forecaster(call.having(), Forecasts())
        forecast = plain.refitted(call, given.but(args=[model, rows or convert.unknown()]))
        return Table(forecast) if results == 1 else Items([Table(Data.scalar()), Table(forecast)])

    return effect


def searches(call: Call) -> Value:
    """Backtests many settings, and refits the forecaster with the best on the whole series."""
    model, given = _forecaster(call)
    model.refitted(call, given)
    if call.literal(None, "return_best") is not False:
        model.learn(call, given)
    return Items(more=Table(Data.scalar())) if call.name.startswith("bayes") else convert.unknown()


def scores_table(call: Call) -> Value:
    """A metric of one table, which has the forecasts beside the truth."""
    if len(call.args) > 1 and isinstance(call.args[1], Table):  # an older one, of two arrays
        return metric(call)
    data = call.input
    if not of_kind(data.marks, Kind.MODEL):
        return Table(Data.scalar())
    forecast = data.holding(Column(of_kind(data.marks, Kind.MODEL, Kind.SCORE)))
    return scoring.score(call, forecast, data.column("y"))


def metric(call: Call) -> Value:
    truth = call.get(0, "actual_series", "y_true")
    forecast = call.get(1, "pred_series", "y_pred")
    return scoring.metric(call.having(truth or NONE, forecast or NONE))


class Metric(LibraryObject):
    def method(self, call: Call) -> Value:
        return metric(call.without_receiver())


def splits_in_order(call: Call) -> Value:
    """The earlier and the later part of each series."""
    values = call.args[:1] if call.name.startswith("split") else call.args
    values = values or [call.kwargs[name] for name in (*_SERIES, "X") if name in call.kwargs]
    given = [convert.as_rows(value) for value in values if not isinstance(value, Const)]
    cut, scheme = Cut(), Scheme(call.name, False, keeps_time_order=True, seeded=True)
    given = given or [convert.unknown().data]
    call.flow.record.event(Split, call.site, cut=cut, tables=list(given), scheme=scheme)
    sides = (data.but(rows=data.rows.where(cut.side(n))) for data in given for n in (0, 1))
    return Items(map(Table, sides))


def drops_end(call: Call) -> Value:
    at = convert.symbol(call.get(1, "split_point") or NONE) or Symbol(new_term())
    bounds = (None, at) if call.name == "drop_after" else (at, None)
    return Table(tables.row_slice(call.input, *bounds))


def series_from(position: int, *keywords: str) -> Effect:
    """Builds a series from a table, or from some of its columns."""

    def effect(call: Call) -> Value:
        data, names = convert.as_rows(call.get(position, *keywords)), call.get(None, "value_cols")
        if call.name == "from_dataframe":
            names = call.get(2, "value_cols")
        chosen = (
            selection.pick_columns(call.flow, data, names) if names not in (None, NONE) else data
        )
        return Table(chosen.but())

    return effect


def loads(call: Call) -> Value:
    """A series that comes with a library."""
    return Table(Data.of(files.source_of(call, None, ()), Shape.UNKNOWN))


class Published(LibraryObject):
    """The same, where an object has to be asked for it."""

    def __init__(self, call: Call) -> None:
        self._series = loads(call)

    def method(self, call: Call) -> Value:
        return self._series
