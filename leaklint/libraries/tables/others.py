"""Libraries of which only a few names matter."""

from leaklint.domain.facts import Kind
from leaklint.libraries.effects import (
    applying,
    files,
    passing,
    reductions,
    reflection,
    splitting,
    transformers,
)
from leaklint.libraries.effects.transformers import Learns
from leaklint.libraries.table import LibraryTable, each

_PLOTTING = ("matplotlib", "pylab", "seaborn", "plotly", "altair", "bokeh", "missingno", "IPython")

TABLES = (
    LibraryTable(
        _PLOTTING,
        {
            **{f"{package}.*": passing.shows for package in _PLOTTING},
            "get_ipython": lambda call: reflection.Shell(),
        },
        methods=each("scatter bar barh imshow matshow annotate", passing.shows),
        aliases={"plt": "matplotlib.pyplot", "sns": "seaborn"},
    ),
    LibraryTable(
        ("joblib", "dill", "cloudpickle", "skops"),
        {
            "dump": files.saves(what=0, where=1),
            "load": files.restores,
            "delayed": passing.same,
            "Parallel": lambda call: reflection.Caller(),
        },
        aliases={"joblib": "joblib"},
    ),
    LibraryTable(("mlflow",), each("log_model save_model", files.saves(what=0, where=1))),
    LibraryTable(
        ("tqdm",),
        each("tqdm tqdm_notebook", passing.same),
        methods={"progress_apply": applying.applies, "progress_map": applying.maps},
    ),
    LibraryTable(
        ("optuna",), {"create_study": splitting.Study, "OptunaSearchCV": splitting.Search}
    ),
    LibraryTable(("hyperopt",), {"fmin": splitting.minimizes}),
    LibraryTable(("skopt",), {"BayesSearchCV": splitting.Search}),
    LibraryTable(("umap",), {"UMAP": Learns(mixes=True)}),
    LibraryTable(("boruta",), {"BorutaPy": Learns(Kind.SELECTION)}),
    LibraryTable(
        ("mlxtend",),
        {
            **each("SequentialFeatureSelector ExhaustiveFeatureSelector", Learns(Kind.SELECTION)),
            **each("minmax_scaling standardize", reductions.rescales()),
        },
    ),
    LibraryTable(
        ("sklearn_pandas",), {"CategoricalImputer": Learns(), "DataFrameMapper": Learns(mixes=True)}
    ),
    LibraryTable(("fancyimpute",), each("KNN SoftImpute IterativeImputer MICE", Learns())),
    LibraryTable(("missingpy",), each("MissForest KNNImputer", Learns())),
    LibraryTable(("gensim",), each("Word2Vec Doc2Vec FastText", transformers.trains_at_once)),
    LibraryTable(
        ("iterstrat",),
        each("MultilabelStratifiedKFold MultilabelStratifiedShuffleSplit", splitting.splitter()),
    ),
)
