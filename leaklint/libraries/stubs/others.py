"""Libraries of which only a few names matter."""

from leaklint.domain.facts import Kind
from leaklint.libraries.disk import files, readers
from leaklint.libraries.learning import (
    explaining,
    functions,
    scoring,
    splitting,
    transformers,
    tuning,
)
from leaklint.libraries.learning.transformers import Learns
from leaklint.libraries.python import reflection
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import applying, dates, passing, reductions

_PLOTTING = ("matplotlib", "pylab", "seaborn", "plotly", "altair", "bokeh", "missingno", "IPython")
_RESAMPLES = functions.fits_and_applies(Kind.SAMPLER)

STUBS = (
    Stub(
        _PLOTTING,
        {
            **{f"{package}.*": passing.shows for package in _PLOTTING},
            **each("xlim ylim xticks yticks axis", passing.opaque),  # They show no result.
            "get_ipython": lambda call: reflection.Shell(),
        },
        methods={
            **each("scatter bar barh imshow matshow annotate", passing.shows),
            **each("set_xlim set_ylim set_xticks set_yticks", passing.opaque),
        },
        aliases={"plt": "matplotlib.pyplot", "sns": "seaborn"},
    ),
    Stub(
        ("joblib", "dill", "cloudpickle", "skops"),
        {
            "dump": files.saves(what=0, where=1),
            "load": files.restores,
            "delayed": passing.same,
            "Parallel": lambda call: reflection.Caller(),
        },
        aliases={"joblib": "joblib"},
    ),
    Stub(
        ("mlflow",),
        {
            **each("log_model save_model", files.saves(0, 1)),
            "load_model": files.restores,
            "evaluate": scoring.of_stored_model,
        },
    ),
    Stub(
        ("tqdm",),
        each("tqdm tqdm_notebook", passing.same),
        methods={"progress_apply": applying.applies, "progress_map": applying.maps},
    ),
    Stub(
        ("datetime", "dateutil"),
        {
            **each("datetime.datetime datetime.date fromisoformat strptime", dates.instant),
            **each("timedelta relativedelta", dates.stretch),
        },
        shadowed=True,
    ),
    Stub(("duckdb",), each("sql query", readers.query), methods=each("df fetchdf", passing.keeps)),
    Stub(("sqlalchemy",), {"text": passing.same}),
    Stub(("optuna",), {"create_study": tuning.Study, "OptunaSearchCV": splitting.Search}),
    Stub(("bayes_opt",), {"BayesianOptimization": tuning.BayesianOptimizer}),
    Stub(("hyperopt",), {"fmin": tuning.minimizes}),
    Stub(
        ("skopt",),
        {
            "BayesSearchCV": splitting.Search,
            **each("gp_minimize forest_minimize gbrt_minimize dummy_minimize", tuning.minimizes),
        },
    ),
    Stub(
        ("sksurv",),
        each(
            """concordance_index_censored concordance_index_ipcw cumulative_dynamic_auc
            brier_score integrated_brier_score""",
            scoring.of_predictions,
        ),
    ),
    Stub(
        ("shap",),
        {"datasets.*": files.dataset, "plots.*": passing.shows},
        patterns={
            r".*Explainer|shap\.explainers\.\w+": explaining.explains,
            r".*_plot": passing.shows,
        },
        shadowed=True,
    ),
    Stub(("umap",), {"UMAP": Learns(mixes=True)}),
    Stub(("boruta",), {"BorutaPy": Learns(Kind.SELECTION)}),
    Stub(
        ("skrebate",), each("ReliefF SURF SURFstar MultiSURF MultiSURFstar", Learns(Kind.SELECTION))
    ),
    Stub(("mrmr",), each("mrmr_classif mrmr_regression", transformers.selects), shadowed=True),
    Stub(
        ("tsfresh",),
        {
            **each("select_features extract_relevant_features", transformers.selects),
            "impute": functions.fits_in_place,
        },
    ),
    Stub(("hmmlearn",), each("GaussianHMM GMMHMM", Learns(mixes=True))),
    Stub(("smogn",), {"smoter": _RESAMPLES}),
    Stub(
        ("ImbalancedLearningRegression",),
        each("ro gn smote adasyn random_under cnn enn tomeklinks", _RESAMPLES),
    ),
    Stub(
        ("smote_variants",),
        patterns={r"smote_variants\.[\w.]*(?:SMOTE|ADASYN)\w*": Learns(Kind.SAMPLER)},
    ),
    Stub(("miceforest",), {"ImputationKernel": functions.Kernel}),
    Stub(
        ("impyute",),
        each("mean mode median mice em fast_knn", functions.fits_and_applies(Kind.TRANSFORMER)),
    ),
    Stub(
        ("mlxtend",),
        {
            **each("SequentialFeatureSelector ExhaustiveFeatureSelector", Learns(Kind.SELECTION)),
            "TransactionEncoder": Learns(Kind.DUMMIES, mixes=True),
            "minmax_scaling": reductions.rescales(),
            "standardize": reductions.standardizes,
        },
    ),
    Stub(
        ("sklearn_pandas",), {"CategoricalImputer": Learns(), "DataFrameMapper": Learns(mixes=True)}
    ),
    Stub(("fancyimpute",), each("KNN SoftImpute IterativeImputer MICE", Learns())),
    Stub(("missingpy",), each("MissForest KNNImputer", Learns())),
    Stub(
        ("gensim",),
        each(
            "Word2Vec Doc2Vec FastText TfidfModel LdaModel LdaMulticore LsiModel",
            transformers.trains_at_once,
        ),
    ),
    Stub(
        ("iterstrat",),
        each("MultilabelStratifiedKFold MultilabelStratifiedShuffleSplit", splitting.splitter()),
    ),
)
