"""What a script's text alone shows: whether a finding could start in it.

Every finding needs a boundary, a fit or the settings of an encoder, and code can make one only
with the words below. They are written out because the library tables are slow to import.
tests/test_relevance.py holds them against those tables.
"""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from pathlib import Path

from leaklint.core.lines import PROSE


class Stake(IntEnum):
    NONE = 0
    DATA = 1  # It may pickle data for a file that has a stake of its own.
    FINDINGS = 2


PACKAGES = """boruta catboost category_encoders cudf cuml dask datasets fancyimpute feature_engine
    gensim geopandas hyperopt imblearn iterstrat keras keras_preprocessing lightgbm mlflow mlxtend
    modin optuna pandas polars pyspark scikeras sklearn sklearn_pandas skopt statsmodels tensorflow
    tf_keras torch umap xgboost"""

_FORMATS = "csv|parquet|feather|pickle|excel|json|hdf|orc|stata|sql|ipc"
_PICKLES = (".pkl", ".pickle", ".p", ".pk", ".joblib", ".dill", ".sav")
_ARRAYS = ("numpy", "cupy", "jax")


_compiled = cache(re.compile)  # on first use, as most scripts show an early sign

# A sign is there if each of its patterns is. The first of them starts with plain text, which is
# found many times faster than a choice or a word's start.
_OF_FINDINGS = (
    # Rows that are named for training, and `train_test_split`.
    (r"rain", r"Train|(?<![a-z])(?:df|[xy])?train"),
    (r"RAIN", r"(?<![A-Z])(?:DF|[XY])?TRAIN"),
    # Models, whatever their library.
    (r"fit(?![a-z])", r"""(?:[.'"]|partial_)fit(?![a-z])|\bfit(?:_|\s*\()"""),
    (r"\.(?:predict|evaluate\s*\(|backward\s*\(\s*(?:\)|\w+\s*=|torch))",),
    # Names that are known without their import.
    (r"Split\b", r"(?:random|Shuffle|Series|Predefined)Split"),
    (r"KFold",),
    (r"Leave(?:One|P)(?:Out|Group)",),
    (r"cross_val",),
    (r"_curve", r"(?:learning|validation)_curve"),
    (r"permutation_test_score",),
    (r"olumn_?[Tt]ransformer",),
    (r"O(?:neHot|rdinal)Encoder",),
    (r"pd\.", r"\bpd\."),
    (r"gb\.", r"\b[xl]gb\."),
    (r"keras\.",),
    # A sample whose complement is taken, unlike that of `random.sample`.
    (r"\.sample\s*\(", r"\bfrac(?:tion)?\s*=|\.index\b(?!\s*\()"),
    # Tables and arrays that are saved, or the head or the tail of anything.
    (rf"\.(?:(?:to|write|sink)_(?:{_FORMATS})|csv|parquet|orc|save_to_disk)\s*\(",),
    (r"np\.save",),
    (r"save_npz",),
    *(
        (rf"{name}[\w.]*(?:\.save| as (?!np\b)| import (?:[*(]|.*save))", "save")
        for name in _ARRAYS
    ),
    (r"dump\s*\([^\n]*\[[^\]\n]*:",),
    # Code that is run by IPython.
    (r"%run",),
    (r"get_ipython",),
)
_OF_DATA = (
    (r"pickle", "dump|load"),
    (r"joblib",),
    (r"dill", r"\bdill\b"),
    (r"skops",),
    *((name,) for name in _ARRAYS),
    (r"np\.",),
    (r"pl\.(?:read|scan)_",),
)
_PACKAGE = rf"[ \t]+(?:{'|'.join(PACKAGES.split())})\b"
_OF_PACKAGES = (("import" + _PACKAGE,), ("from" + _PACKAGE,))

_SENTENCE = re.compile(r"(?:[^ /{]+ +){4}[^/{]*")


def stake_of(text: str) -> Stake:
    if _shows(text, _OF_PACKAGES):
        return Stake.FINDINGS
    if _shows(text, _OF_FINDINGS) and _shows(PROSE.sub(_without_sentences, text), _OF_FINDINGS):
        return Stake.FINDINGS
    return Stake.DATA if _shows(text, _OF_DATA) else Stake.NONE


def pickle_endings(files: Iterable[Path]) -> frozenset[str]:
    """What a script must spell to pickle into one of these. Saving in any other way is a sign."""
    return frozenset(file.suffix if file.suffix in _PICKLES else file.name for file in files)


def _shows(text: str, signs: Iterable[tuple[str, ...]]) -> bool:
    return any(all(_compiled(pattern).search(text) for pattern in sign) for sign in signs)


def _without_sentences(found: re.Match[str]) -> str:
    """A short string may name a file or a method. Comments and sentences name nothing."""
    return "" if found[0][0] == "#" or _SENTENCE.fullmatch(found[0]) else found[0]
