"""Libraries of one field: brain signals, gene expression, climate, credit scoring."""

from leaklint.domain.data import Shape
from leaklint.domain.facts import Kind
from leaklint.libraries.disk import files
from leaklint.libraries.learning import functions, transformers
from leaklint.libraries.learning.transformers import Learns
from leaklint.libraries.series import labelled
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import passing

_HARMONIZES = functions.fits_and_applies(Kind.TRANSFORMER)
_OF_EACH_SERIES = Learns(None, mixes=True)

STUBS = (
    Stub(
        ("mne",),
        each("Vectorizer PSDEstimator FilterEstimator TemporalFilter", _OF_EACH_SERIES),
    ),
    Stub(
        ("pyriemann",),
        each(
            """Covariances BlockCovariances CrossSpectra CoSpectra Coherences TimeDelayCovariances
            Kernels Shrinkage""",
            _OF_EACH_SERIES,
        ),
    ),
    Stub(
        ("pyts",),
        each(
            """StandardScaler MinMaxScaler MaxAbsScaler RobustScaler PowerTransformer
            QuantileTransformer KBinsDiscretizer InterpolationImputer GramianAngularField
            MarkovTransitionField RecurrencePlot PiecewiseAggregateApproximation
            SymbolicAggregateApproximation SingularSpectrumAnalysis""",
            _OF_EACH_SERIES,
        ),
    ),
    Stub(
        ("tslearn",),
        {
            **each(
                "TimeSeriesResampler TimeSeriesImputer PiecewiseAggregateApproximation",
                _OF_EACH_SERIES,
            ),
            **each(
                "TimeSeriesScalerMeanVariance TimeSeriesScalerMinMax",
                Learns(fixed_by=transformers.unless("per_timeseries", False)),
            ),
        },
    ),
    Stub(("neuroCombat",), {"neuroCombat": _HARMONIZES}, shadowed=True),
    Stub(("neuroHarmonize",), {"harmonizationLearn": _HARMONIZES}),
    Stub(("combat",), {"pycombat": _HARMONIZES}, shadowed=True),
    Stub(
        ("xarray",),
        each(
            "open_dataset open_dataarray open_mfdataset open_zarr load_dataset load_dataarray",
            files.loads(Shape.ARRAY),
        ),
        methods=each("sel isel", labelled.selects),
    ),
    Stub(
        ("scorecardpy",),
        {
            "var_filter": transformers.selects,
            "woebin": functions.fits(Kind.TARGET_ENCODING),
            "woebin_ply": passing.edits,
        },
    ),
)
