"""NumPy."""

from leaklint.domain.data import Shape
from leaklint.interp.values import Const
from leaklint.libraries.disk import files, readers
from leaklint.libraries.learning import scoring, splitting
from leaklint.libraries.python import containers
from leaklint.libraries.series import pieces, shuffling, signals, time
from leaklint.libraries.stub import Effects, Stub, each
from leaklint.libraries.tables import (
    applying,
    categories,
    choosing,
    columns,
    dates,
    in_place,
    joining,
    layouts,
    ordering,
    passing,
    reductions,
    rows,
)
from leaklint.libraries.tables.reductions import COUNT, STATISTIC, Reduces

_DISTRIBUTIONS = """normal standard_normal uniform random rand randn randint integers binomial
    poisson gamma beta exponential lognormal random_sample multivariate_normal geometric zipf
    logistic laplace pareto weibull chisquare triangular standard_t dirichlet multinomial"""
_UNIFORM = "uniform random rand random_sample"

FUNCTIONS: Effects = {
    **each(
        """mean average median std var min max amin amax ptp sum prod argmax argmin nanmean
        nanmedian nanstd nanvar nanmin nanmax nansum nanargmax nanargmin""",
        STATISTIC,
    ),
    **each("percentile quantile nanpercentile nanquantile norm", Reduces(axis=2)),
    **each("histogram histogram_bin_edges polyfit lstsq", Reduces(axis=None)),
    "svd": reductions.decomposes,
    "count_nonzero": COUNT,
    **each("corrcoef cov", reductions.associates),
    **each("any all", reductions.holds_for_rows),
    "unique": categories.unique,
    **each("cumsum cumprod", time.accumulates),
    **each("diff ediff1d", time.differences_along),
    "searchsorted": ordering.searches,
    "datetime64": dates.instant,
    "timedelta64": dates.stretch,
    "roll": time.shifts,
    **each("sin cos", passing.wave),
    **each("abs absolute fabs", choosing.distance),
    **each(
        """log log1p log2 log10 expm1 sqrt cbrt square power sign tan
        tanh arcsin arccos arctan arctan2 arcsinh floor ceil round around rint reciprocal add
        subtract multiply divide true_divide mod hypot radians dot matmul
        select digitize float32 float64 int32 int64""",
        in_place.with_out(passing.entrywise),
    ),
    "exp": passing.exponential,
    **each("minimum maximum fmin fmax", containers.extreme),
    **each("clip nan_to_num", in_place.with_out(passing.edits)),
    **each("copyto putmask place", in_place.edits),
    **each("isnan isinf", passing.is_missing),
    "isfinite": passing.is_present,
    **each("isclose logical_and logical_or", passing.tests),
    **each("logical_not invert", passing.negates),
    **each("isin in1d", passing.is_among),
    "where": rows.chooses_by_mask,
    **each("nonzero flatnonzero argwhere", rows.finds),
    **each("argsort argpartition", rows.orders),
    **each("array asarray asanyarray ascontiguousarray matrix", passing.becomes(Shape.ARRAY)),
    **each(
        "copy reshape ravel squeeze expand_dims atleast_2d pad triu tril",
        passing.keeps,
    ),
    **each("transpose swapaxes", layouts.transposes),
    "sort": ordering.sorts,
    "flipud": pieces.flips,
    **each("flip fliplr rot90", pieces.alters),
    "sliding_window_view": pieces.Slides((1, "window_shape")),
    "convolve": signals.convolves,
    **each("gradient ifft irfft", signals.Smooths()),
    **each(
        "zeros ones empty full zeros_like ones_like empty_like full_like eye identity",
        passing.blank,
    ),
    **each("arange linspace logspace", rows.counts_up),
    "shape": rows.shape,
    "size": rows.length,
    "concatenate": joining.concatenates,
    **each("vstack row_stack", joining.stacks),
    **each("hstack column_stack dstack", joining.stacks_columns),
    "stack": joining.layers,
    **each("append union1d", joining.appends),
    **each("split array_split vsplit", rows.cuts_at),
    "bincount": scoring.tallies,
    "delete": rows.deletes,
    "take": rows.takes,
    **each("repeat tile", rows.repeats),
    "setdiff1d": columns.difference,
    "apply_along_axis": applying.along_axis,
    "vectorize": passing.same,
    **each("loadtxt genfromtxt fromfile", readers.array(Shape.ARRAY)),
    "load": readers.array(Shape.UNKNOWN),
    "save": files.saves(what=1, where=0, suffix=".npy"),
    "savetxt": files.saves(what=1, where=0),
    **each("savez savez_compressed", files.saves_many),
    **each(_DISTRIBUTIONS, passing.generated),
    **each(_UNIFORM, shuffling.draws_numbers),
    "permutation": rows.permutes,
    "choice": rows.chooses,
    "shuffle": shuffling.in_place,
    "seed": splitting.seeds,
    **each("default_rng RandomState iinfo finfo", passing.opaque),
}

METHODS: Effects = {
    **each("reshape ravel flatten view", passing.keeps),
    "swapaxes": layouts.transposes,
    "ptp": STATISTIC,
    "nonzero": rows.finds,
    # Those of a random generator
    **each(_DISTRIBUTIONS, rows.of_generator(passing.generated)),
    **each(_UNIFORM, rows.of_generator(shuffling.draws_numbers)),
    "permutation": rows.of_generator(rows.permutes),
    "choice": rows.of_generator(rows.chooses),
}

STUB = Stub(
    ("numpy", "cupy"),
    FUNCTIONS,
    METHODS,
    constants={
        "c_": joining.Stacker(joining.stacks_columns),
        "r_": joining.Stacker(joining.stacks),
        "newaxis": Const(None),
    },
    aliases={"np": "numpy"},
)
