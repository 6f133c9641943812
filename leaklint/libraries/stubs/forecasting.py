"""Forecasting libraries: Prophet, pmdarima, sktime, darts, skforecast and Nixtla's."""

from leaklint.domain.data import Shape
from leaklint.libraries.disk import files
from leaklint.libraries.learning import splitting
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.learning.transformers import Learns
from leaklint.libraries.series import forecasting, time
from leaklint.libraries.series.forecasting import Forecasts
from leaklint.libraries.stub import Effects, Stub, each
from leaklint.libraries.tables import passing

_OF_A_SERIES = Forecasts()
_LEARNS, _FIXED = Learns(frames=True), Learns(None, frames=True)
_IN_TIME = splitting.splitter(in_time=True)

_PROPHET: Effects = {
    **each("Prophet NeuralProphet", Forecasts(target="y")),
    "cross_validation": forecasting.backtests(),
}

_PMDARIMA: Effects = {
    "auto_arima": forecasting.trains,
    **each("ARIMA AutoARIMA Pipeline", _OF_A_SERIES),
    "train_test_split": forecasting.splits_in_order,
    **each("cross_val_score cross_val_predict cross_validate", forecasting.backtests()),
    **each("RollingForecastCV SlidingWindowForecastCV", _IN_TIME),
    "smape": forecasting.metric,
    "datasets.*": forecasting.loads,
}

_SKTIME: Effects = {
    "forecasting.*": _OF_A_SERIES,
    **each("classification.* regression.*", Predicts()),
    "ForecastingHorizon": passing.scalar,
    "temporal_train_test_split": forecasting.splits_in_order,
    **each(
        """ExpandingWindowSplitter SlidingWindowSplitter SingleWindowSplitter CutoffSplitter
        ExpandingGreedySplitter TemporalTrainTestSplitter""",
        _IN_TIME,
    ),
    "evaluate": forecasting.backtests(series=2),
    **each(
        """BoxCoxTransformer Detrender Deseasonalizer ConditionalDeseasonalizer STLTransformer
        TabularToSeriesAdaptor""",
        _LEARNS,
    ),
    **each(
        """LogTransformer ExponentTransformer SqrtTransformer CosineTransformer Differencer
        ScaledLogitTransformer""",
        _FIXED,
    ),
    # They read the calendar, earlier rows, or each series by itself.
    **each(
        """FourierFeatures DateTimeFeatures HolidayFeatures CountryHolidaysTransformer TimeSince
        SeasonalDummiesOneHot Lag WindowSummarizer ColumnSelect Catch22 SummaryTransformer
        TSFreshFeatureExtractor Tabularizer ColumnConcatenator PAA SAX""",
        Learns(None, mixes=True, frames=True, picks_columns=True),
    ),
    **each(
        """mean_absolute_error mean_squared_error median_absolute_error median_squared_error
        mean_absolute_percentage_error median_absolute_percentage_error mean_absolute_scaled_error
        mean_squared_percentage_error mean_squared_scaled_error""",
        forecasting.metric,
    ),
    **each(
        """MeanAbsoluteError MeanSquaredError MedianAbsoluteError MeanAbsolutePercentageError
        MeanSquaredPercentageError MeanAbsoluteScaledError MeanSquaredScaledError""",
        lambda call: forecasting.Metric(),
    ),
    **each(
        "load_airline load_lynx load_shampoo_sales load_solar load_macroeconomic", forecasting.loads
    ),
}

_DARTS: Effects = {
    "models.*": _OF_A_SERIES,
    "metrics.*": forecasting.metric,
    **each("Scaler BoxCox", _LEARNS),
    **each("Diff Mapper InvertibleMapper MissingValuesFiller", _FIXED),
    **each(
        "from_dataframe from_group_dataframe from_series from_values from_xarray",
        forecasting.series_from(0, "df", "pd_series", "values", "xa"),
    ),
    "from_times_and_values": forecasting.series_from(1, "values"),
    "from_csv": files.loads(Shape.UNKNOWN),
    "fill_missing_values": time.fills_backward,
    "train_test_split": forecasting.splits_in_order,
    "datasets.*": forecasting.Published,
}

_SKFORECAST: Effects = {
    **each(
        """ForecasterRecursive ForecasterDirect ForecasterAutoreg ForecasterAutoregDirect
        ForecasterAutoregCustom ForecasterRecursiveMultiSeries ForecasterAutoregMultiSeries
        ForecasterDirectMultiVariate ForecasterAutoregMultiVariate ForecasterSarimax ForecasterStats
        ForecasterRnn ForecasterEquivalentDate ForecasterRecursiveClassifier Sarimax""",
        _OF_A_SERIES,
    ),
    **each(
        """backtesting_forecaster backtesting_forecaster_multiseries backtesting_sarimax
        backtesting_stats""",
        forecasting.backtests(results=2),
    ),
    **each(
        """grid_search_forecaster random_search_forecaster bayesian_search_forecaster
        grid_search_forecaster_multiseries random_search_forecaster_multiseries
        bayesian_search_forecaster_multiseries grid_search_sarimax random_search_sarimax
        grid_search_stats random_search_stats""",
        forecasting.searches,
    ),
    "fetch_dataset": files.loads(Shape.FRAME),
}

_NIXTLA: Effects = {
    **each("StatsForecast NeuralForecast", Forecasts(target="y")),
    **each("MLForecast AutoMLForecast", Forecasts(target="y", takes_all=True)),
    **each("evaluate mae mse rmse mape smape mase rmsse", forecasting.scores_table),
}

STUBS = (
    Stub(("prophet", "fbprophet", "neuralprophet"), _PROPHET, shadowed=True),
    Stub(("pmdarima",), _PMDARIMA, shadowed=True),
    Stub(("sktime",), _SKTIME, shadowed=True),
    Stub(
        ("darts",),
        _DARTS,
        methods={
            **each("split_after split_before", forecasting.splits_in_order),
            **each("drop_after drop_before", forecasting.drops_end),
            **each("pd_dataframe pd_series to_dataframe univariate_component", passing.keeps),
        },
        shadowed=True,
    ),
    Stub(("skforecast",), _SKFORECAST, shadowed=True),
    Stub(
        ("statsforecast", "mlforecast", "neuralforecast", "utilsforecast"), _NIXTLA, shadowed=True
    ),
)
