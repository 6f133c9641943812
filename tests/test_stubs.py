"""The library tables against the installed libraries: a missing or mistyped name fails."""

import importlib
import pkgutil
import warnings
from functools import cache
from inspect import signature

import imblearn
import numpy as np
import pandas as pd
import pytest
import scipy
import sklearn
from imblearn.utils.testing import all_estimators as imblearn_estimators
from pandas.core.groupby.base import reduction_kernels, transformation_kernels
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401
from sklearn.feature_extraction import image
from sklearn.linear_model import LogisticRegression
from sklearn.utils import all_estimators, get_tags

from leaklint.config.contract import Declarations
from leaklint.domain.facts import Kind
from leaklint.libraries import stubs
from leaklint.libraries.learning import boosting
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.learning.transformers import Learns
from leaklint.libraries.registry import Libraries

# They need a `fit`, but it only reads the number of columns, or draws random numbers.
FITTED_WITHOUT_ROWS = """PolynomialFeatures RBFSampler SkewedChi2Sampler PolynomialCountSketch
    GaussianRandomProjection SparseRandomProjection"""
# What pandas has dropped, and real notebooks still use.
RETIRED_FROM_PANDAS = """append as_matrix backfill clip_lower clip_upper iteritems ix mad pad sort
    applymap value_counts read_gbq"""
FROM_DASK = "compute"


@cache
def public_names(package):
    """What the package's public modules export, with the methods of their classes."""
    names = set()
    modules = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    with warnings.catch_warnings(action="ignore"):
        for name in [package.__name__, *(module.name for module in modules)]:
            if "._" not in name and not name.endswith(("conftest", "tests", "keras", "tensorflow")):
                exported = vars(importlib.import_module(name))
                names |= set(exported)
                names |= {m for c in exported.values() if isinstance(c, type) for m in dir(c)}
    return names


def unknown(entries, known):
    names = {entry.rpartition(".")[2] for entry in entries}
    return sorted(names - set(known) - {"*"})


def made(name):
    """An estimator with its default settings, or around a model if it needs an argument."""
    kind = dict(all_estimators())[name]
    needs = [p for p in signature(kind).parameters.values() if p.default is p.empty]
    return kind(*[LogisticRegression() for _ in needs])


def test_every_name_is_in_scikit_learn():
    known = public_names(sklearn) | set(dict(all_estimators())) | set(image.__all__)
    assert unknown(stubs.sklearn.FUNCTIONS, known) == []


def test_no_retired_name_is_still_in_scikit_learn():
    assert set(stubs.sklearn.RETIRED) & set(dict(all_estimators())) == set()


def test_every_estimator_that_transforms_or_predicts_has_an_entry():
    verbs = ("transform", "fit_transform", "predict", "fit_predict")
    useful = [name for name, kind in all_estimators() if any(hasattr(kind, v) for v in verbs)]
    assert unknown(useful, stubs.sklearn.FUNCTIONS) == []


def test_what_has_no_state_is_what_scikit_learn_says():
    entries = stubs.sklearn.TRANSFORMERS.items()
    stateless = {name: e.kind is None for name, e in entries if isinstance(e, Learns)}
    said = {name: not get_tags(made(name)).requires_fit for name in stateless}
    assert {n for n in stateless if stateless[n] != said[n]} == set(FITTED_WITHOUT_ROWS.split())


def test_the_models_are_the_estimators_that_classify_or_regress():
    supervised = {name for name, _ in all_estimators(["classifier", "regressor"])}
    assert set(stubs.sklearn.MODELS) == supervised


def test_every_splitter_has_an_entry():
    exported = vars(sklearn.model_selection).items()
    splitters = [n for n, kind in exported if hasattr(kind, "split") and isinstance(kind, type)]
    concrete = [name for name in splitters if not name.startswith("Base")]
    assert unknown(concrete, stubs.sklearn.BOUNDARIES) == []


def test_imbalanced_learn():
    entries = stubs.imblearn.STUB.functions
    assert unknown(entries, public_names(imblearn)) == []
    for name, kind in imblearn_estimators():
        if name != "Pipeline" and hasattr(kind, "fit_resample"):
            assert entries[name].kind is Kind.SAMPLER
        elif name != "Pipeline" and hasattr(kind, "predict"):
            assert isinstance(entries[name], Predicts)


def pandas_objects():
    frame = pd.DataFrame({"a": [1.0]}, index=pd.to_datetime(["2020-01-01"]))
    return frame, frame["a"], frame.index, frame.groupby("a"), pd.Categorical(["a"])


def test_every_function_is_in_pandas():
    known = [*dir(pd), *dir(pd.DataFrame), *dir(pd.api.indexers), *RETIRED_FROM_PANDAS.split()]
    assert unknown(stubs.pandas.FUNCTIONS, known) == []


def test_every_method_is_in_pandas():
    accessors = (pd.Series.str, pd.Series.cat, pandas_objects()[0].resample("D"))
    known = [name for each in (*pandas_objects(), *accessors) for name in dir(type(each))]
    known += [*dir(accessors[0]), *dir(accessors[1]), *RETIRED_FROM_PANDAS.split(), FROM_DASK]
    entries = [name.rstrip("=") for name in (*stubs.pandas.METHODS, *stubs.pandas.ATTRIBUTES)]
    assert unknown(entries, known) == []


def test_all_that_pandas_computes_over_a_group_has_an_entry():
    assert unknown(reduction_kernels | transformation_kernels, stubs.pandas.METHODS) == []


@pytest.mark.parametrize(
    ("table", "modules", "retired"),
    [
        (stubs.numpy, "numpy numpy.linalg numpy.random numpy.lib.stride_tricks", "in1d row_stack"),
        (stubs.scipy, "scipy.stats scipy.stats.mstats scipy.special scipy.sparse scipy.linalg", ""),
    ],
)
def test_every_function_is_in_numpy_and_scipy(table, modules, retired):
    known = [name for module in modules.split() for name in dir(importlib.import_module(module))]
    known += [*dir(np.random.Generator), *dir(scipy.optimize), *dir(scipy.cluster.vq)]
    known += [*dir(scipy.signal), *dir(scipy.ndimage), *dir(scipy.io), *dir(scipy.fft)]
    assert unknown(table.STUB.functions, [*known, *retired.split()]) == []


FEATURE_ENGINE = """creation datetime discretisation encoding imputation outliers pipeline
    preprocessing scaling selection text timeseries.forecasting transformation wrappers"""
SMALL_TABLES = [
    *("mne.decoding", "pyriemann.estimation", "tslearn.preprocessing tslearn.piecewise", "xarray"),
    "pyts.preprocessing pyts.image pyts.approximation pyts.decomposition",
    *("neuroCombat", "neuroHarmonize", "combat.pycombat", "scorecardpy", "hmmlearn.hmm", "smogn"),
    *("ImbalancedLearningRegression", "miceforest", "impyute.imputation.cs", "pykalman"),
    "tsfresh tsfresh.utilities.dataframe_functions",
]


def table_of(modules):
    package = modules.split()[0].partition(".")[0]
    return next(table for table in stubs.STUBS if package in table.packages)


# The libraries below are not needed to develop leaklint, and are checked where they are installed.
OPTIONAL = [
    (
        stubs.boosters.XGBOOST,
        "xgboost xgboost.callback",
        "SparkXGBClassifier SparkXGBRegressor SparkXGBRanker",
    ),
    (stubs.boosters.LIGHTGBM, "lightgbm", ""),
    (stubs.boosters.CATBOOST, "catboost", ""),
    (stubs.polars.STUB, "polars polars.expr.name polars.expr.whenthen", ""),
    (
        stubs.pyspark.STUB,
        """pyspark.sql pyspark.sql.functions pyspark.ml pyspark.ml.feature pyspark.ml.tuning
        pyspark.ml.classification pyspark.ml.regression pyspark.ml.clustering
        pyspark.ml.evaluation""",
        "OneHotEncoderEstimator lead to_spark",
    ),
    (
        stubs.statsmodels.STUB,
        """statsmodels.api statsmodels.formula.api statsmodels.tsa.api patsy
        statsmodels.tools.eval_measures statsmodels.miscmodels.ordinal_model
        statsmodels.othermod.betareg statsmodels.tsa.forecasting.theta statsmodels.distributions
        statsmodels.tsa.seasonal statsmodels.tsa.filters.api statsmodels.nonparametric.api""",
        "",
    ),
    (
        stubs.encoders.CATEGORY_ENCODERS,
        "category_encoders category_encoders.wrapper category_encoders.glmm",
        "",
    ),
    (
        stubs.encoders.FEATURE_ENGINE,
        " ".join(f"feature_engine.{module}" for module in FEATURE_ENGINE.split()),
        "",
    ),
    *((table_of(modules), modules, "") for modules in SMALL_TABLES),
]


@pytest.mark.parametrize(
    ("table", "modules", "elsewhere"), OPTIONAL, ids=[each[0].packages[0] for each in OPTIONAL]
)
def test_every_name_is_in_an_optional_library(table, modules, elsewhere):
    known = set(elsewhere.split())
    for module in map(pytest.importorskip, modules.split()):
        classes = [value for value in vars(module).values() if isinstance(value, type)]
        known.update(dir(module), *map(dir, classes))
    assert unknown([*table.functions, *table.methods, *table.attributes], known) == []


def test_every_explainer_and_plot_of_shap_has_an_entry():
    shap = pytest.importorskip("shap")
    names = [name for name in dir(shap) if name.endswith(("Explainer", "_plot"))]
    library = Libraries(Declarations())
    assert len(names) > 10
    assert [name for name in names if not library.function(f"shap.{name}")] == []


def test_every_window_of_polars_has_an_entry():
    names = dir(pytest.importorskip("polars").Expr)
    windows = [name for name in names if name.startswith(("rolling_", "ewm_", "cum_"))]
    assert unknown(windows, stubs.polars.STUB.methods) == []


def test_every_encoder_has_an_entry():
    encoders = pytest.importorskip("category_encoders").__all__
    assert unknown(encoders, stubs.encoders.CATEGORY_ENCODERS.functions) == []


def test_lightgbm_stops_early_under_all_its_aliases():
    aliases = pytest.importorskip("lightgbm").basic._ConfigAliases.get("early_stopping_round")
    assert set(boosting.LIGHTGBM.stops.settings) == aliases
