"""What a script's text alone shows: whether a finding could start in it.

Every finding needs a boundary, a fit or the settings of an encoder, and code can make one only
with the words below. They are written out because the library stubs are slow to import.
tests/test_relevance.py holds them against those stubs.
"""

import re
from functools import cache, lru_cache

from leaklint.core.lines import PROSE

_PACKAGES = """autogluon autosklearn bayes_opt boruta catboost category_encoders cudf cuml darts
    dask datasets dgl equinox fancyimpute fastai fbprophet feature_engine flaml flax gensim
    geopandas h2o hydra hyperopt ignite imblearn iterstrat jax keras keras_preprocessing keras_tuner
    kerastuner lightgbm lightning lightning_fabric medmnist mlflow mlforecast mlxtend modin mrmr
    neuralforecast neuralprophet ogb optax optbinning optuna pandas patsy pmdarima polars prophet
    pycaret pyspark pytorch_lightning scikeras skforecast sklearn sklearn_pandas skopt skorch
    skrebate skrub sksurv sktime statsforecast statsmodels tensorflow tensorflow_datasets tf_keras
    torch_geometric torchaudio torchmetrics torchtext torchvision tpot tsfresh umap utilsforecast
    xgboost"""
_OF_LANGUAGE = """accelerate annoy anthropic bm25s chromadb cohere dspy faiss groq hnswlib
    huggingface_hub langchain langchain_anthropic langchain_aws langchain_chroma langchain_classic
    langchain_community langchain_core langchain_google_genai langchain_groq langchain_huggingface
    langchain_mistralai langchain_ollama langchain_openai langchain_pinecone langchain_qdrant
    langchain_text_splitters litellm llama_cpp llama_index mistralai ollama openai peft pinecone
    qdrant_client rank_bm25 sentence_transformers setfit together tokenizers transformers trl
    unsloth vllm"""
PACKAGES = frozenset((*_PACKAGES.split(), *_OF_LANGUAGE.split()))

WORKFLOWS = frozenset({"airflow", "dagster", "kedro", "metaflow", "prefect"})

_FORMATS = "csv|parquet|feather|pickle|excel|json|hdf|orc|stata|sql|ipc"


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
    (r"\.post\s*\(", r"""['"](?:messages|prompt|inputs)['"]\s*:"""),
    (r"generate_content",),
    # Names that are known without their import.
    (r"Split\b", r"(?:random|Shuffle|Series|Predefined)Split"),
    (r"KFold",),
    (r"random_split",),
    (r"Subset",),
    (r"backward\s*\(", r"import torch|from torch"),
    (r"Leave(?:One|P)(?:Out|Group)",),
    (r"cross_val",),
    (r"_curve", r"(?:learning|validation)_curve"),
    (r"CurveDisplay", r"(?:Learning|Validation)CurveDisplay"),
    (r"permutation_test_score",),
    (r"olumn_?[Tt]ransformer",),
    (r"O(?:neHot|rdinal)Encoder",),
    (r"pd\.", r"\bpd\."),
    (r"gb\.", r"\b[xl]gb\."),
    (r"keras\.",),
    # A sample whose complement is taken, unlike that of `random.sample`.
    (r"\.sample\s*\(", r"\bfrac(?:tion)?\s*=|\.index\b(?!\s*\()"),
    # The head or the tail of anything, where that is saved.
    (r"dump\s*\([^\n]*\[[^\]\n]*:",),
    (r"save\w*\s*\([^\n]*\[[^\]\n]*:",),
    (rf"\.to_(?:{_FORMATS})\s*\(",),
    (r"np\.save",),
    # Code that is run by IPython.
    (r"%run",),
    (r"get_ipython",),
)
_SAVES = re.compile(
    rf"\.(?:(?:to|write|sink)_(?:{_FORMATS})|csv|parquet|orc)\s*\(|(?:dump|save\w*)\s*\("
)
_FITS = re.compile(r"\.fit|_split\(|\.backward\(|cross_val|import pandas|from (?:sk|imb)learn")
_STAGES = re.compile(r"_pipelines?\(|@(?:\w+\.)?(?:\w*asset|job|flow|dag)\b|DAG\(|FlowSpec")
_SETTINGS = re.compile(r"yaml|toml|onfig[pP]arser|OmegaConf|hydra|params_show|\.json\b|catalog\.")
_REGISTRY = re.compile(
    r"def register|Registry\(|__init_subclass__|__subclasses__|^\w.*= (?:\{\}|\[\]|dict\(\))",
    re.MULTILINE,
)
_SENTENCE = re.compile(r"(?:[^ /{]+ +){4}[^/{]*")


def shows_learning(text: str) -> bool:
    return _shows(text) and _shows(PROSE.sub(_without_sentences, text))


def shows_fitting(text: str) -> bool:
    return bool(_FITS.search(text))


def shows_stages(text: str) -> bool:
    return bool(_STAGES.search(text))


def shows_settings(text: str) -> bool:
    return bool(_SETTINGS.search(text))


@lru_cache(maxsize=512)
def shows_registry(text: str) -> bool:
    return bool(_REGISTRY.search(text))


def shows_saving(text: str) -> bool:
    return bool(_SAVES.search(text))


def _shows(text: str) -> bool:
    return any(all(_compiled(pattern).search(text) for pattern in sign) for sign in _OF_FINDINGS)


def _without_sentences(found: re.Match[str]) -> str:
    """A short string may name a file or a method. Comments and sentences name nothing."""
    return "" if found[0][0] == "#" or _SENTENCE.fullmatch(found[0]) else found[0]
