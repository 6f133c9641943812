"""SciPy."""

from leaklint.domain.data import Shape
from leaklint.domain.facts import Kind
from leaklint.libraries.disk import files
from leaklint.libraries.learning import functions, tuning
from leaklint.libraries.series import pieces, signals
from leaklint.libraries.series.signals import Smooths
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import joining, passing, reductions
from leaklint.libraries.tables.reductions import STATISTIC, Reduces

STUB = Stub(
    ("scipy",),
    functions={
        **each("stats.mode skew kurtosis iqr sem gmean hmean median_abs_deviation", STATISTIC),
        **each("trim_mean scoreatpercentile boxcox_normmax yeojohnson_normmax", Reduces(axis=None)),
        "linalg.svd": reductions.decomposes,
        "zscore": reductions.rescales(axis=1),
        **each("rankdata winsorize whiten", reductions.rescales()),
        **each("stats.boxcox yeojohnson", reductions.fits_power),
        **each("boxcox1p special.boxcox inv_boxcox expit logit", passing.entrywise),
        **each(
            """pearsonr spearmanr kendalltau pointbiserialr ttest_ind f_oneway mannwhitneyu kruskal
            chi2_contingency ks_2samp""",
            reductions.associates,
        ),
        **each("csr_matrix csc_matrix coo_matrix csr_array", passing.becomes(Shape.ARRAY)),
        "hstack": joining.stacks_columns,
        "vstack": joining.stacks,
        **each(
            """savgol_filter medfilt wiener hilbert gaussian_filter1d uniform_filter1d
            median_filter detrend ifft irfft""",
            Smooths(),
        ),
        "filtfilt": Smooths(series=2),
        "sosfiltfilt": Smooths(series=1),
        **each("signal.convolve fftconvolve", signals.convolves),
        **each("ndimage.rotate ndimage.shift ndimage.zoom gaussian_filter", pieces.alters),
        "kmeans2": functions.fits_and_applies(Kind.TRANSFORMER),
        "loadmat": files.loads(Shape.UNKNOWN),
        "load_npz": files.loads(Shape.ARRAY),
        "save_npz": files.saves(what=1, where=0, suffix=".npz"),
        **each(
            "minimize minimize_scalar differential_evolution dual_annealing basinhopping shgo",
            tuning.minimizes,
        ),
    },
    patterns={r"scipy\.stats\.\w+\.fit": Reduces(axis=None)},  # of a distribution
    methods=each("toarray todense tocsr tocsc tocoo", passing.becomes(Shape.ARRAY)),
)
