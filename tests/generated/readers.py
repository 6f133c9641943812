"""Programs in which other code reads a leaking step, one of its parts or its result.

Each prints lines that start with `check`. They hold whichever rows a step learns from, so a repair
must leave them as they are. One program in four has no such reader.
"""

import contextlib
import io
import warnings

from .draft import Draft
from .programs import Program

_IMPORTS = """\
import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from scipy.sparse import hstack
from sklearn.decomposition import NMF, PCA
from sklearn.experimental import enable_halving_search_cv
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, SelectPercentile
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, HalvingGridSearchCV, KFold
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from sklearn.preprocessing import PowerTransformer, RobustScaler, StandardScaler"""
_LOAD = [
    "X = np.array(np.random.default_rng(0).normal(size=(60, $width)))",
    "y = np.arange(60) % 2",
]
_SPLIT = "X_train, X_test, y_train, y_test = train_test_split($rows, y, random_state=0)"
_SCORE = "print(LogisticRegression().fit(X_train, y_train).score(X_test, y_test))"
_FOLDS = """\
for train, test in KFold(5).split(X):
    model = LogisticRegression().fit(X[train], y[train])
    print(model.score(X[test], y[test]))"""


def _scaler(draft):
    return draft.pick("StandardScaler()", "RobustScaler()")


def best_parameters(draft, reader):
    draft.write(*_LOAD, f"Z = {_scaler(draft)}.fit_transform(X)", width=4)
    draft.write("search = GridSearchCV(LogisticRegression(), {'C': [0.5]})", "search.fit(Z, y)")
    reader(
        ["search.best_params_.update(max_iter=500)"],
        ["search.best_params_.setdefault('max_iter', 500)"],
        ["best = search.best_params_", "best['max_iter'] = 500"],
    )
    draft.write("print('check', LogisticRegression(**search.best_params_))")


def _in_folds(draft, reader, check):
    draft.write("coefs = []", _FOLDS)
    kept = draft.pick("coefs.append(model.coef_[0])", "coefs += [model.coef_.ravel()]")
    if reader([f"print('check', {check})"]):
        draft.statements[-2] += f"\n    {kept}"


def vocabulary_of_each_fold(draft, reader):
    draft.write(
        "texts = np.array([' '.join(f'w{i}x{j}' for j in range(1 + i % 7)) for i in range(60)])",
        _LOAD[1],
        f"X = {draft.pick('CountVectorizer', 'TfidfVectorizer')}().fit_transform(texts)",
    )
    _in_folds(draft, reader, "np.mean(coefs, axis=0).ndim")


def columns_of_each_fold(draft, reader):
    selector = draft.pick("SelectKBest(k=4)", "SelectPercentile(percentile=2)")
    draft.write(*_LOAD, f"X = {selector}.fit_transform(X, y)", width=200)
    _in_folds(draft, reader, "np.ptp(np.sign(coefs), axis=0).max()")


def named_parameter(draft, reader):
    draft.write(*_LOAD, f"Z = {_scaler(draft)}.fit_transform(X)", width=4)
    resource = ", resource='max_iter', max_resources=9" if reader([]) else ""
    draft.write(f"search = HalvingGridSearchCV(LogisticRegression(), {{'C': [1, 2]}}{resource})")
    draft.write("search.fit(Z, y)", "print('check', search.best_score_ >= 0)")


def promised_range(draft, reader):
    draft.write(*_LOAD, "X = MinMaxScaler(feature_range=(0.01, 1)).fit_transform(X)", width=20)
    is_early = draft.chance(40) and reader(
        ["X = PowerTransformer(method='box-cox').fit_transform(X)"],
        ["X = NMF(2).fit_transform(X)"],
    )
    draft.write(_SPLIT, rows="X")
    if not is_early:
        reader(
            ["X_train, X_test = np.sqrt(X_train), np.sqrt(X_test)"],
            ["log = FunctionTransformer(np.log)", "X_test = log.transform(X_test)"],
            ["def root(rows):\n    return rows**0.5", "X_test = root(X_test)"],
            ["assert X_test.min() >= 0"],
        )
    draft.write(_SCORE)


def _fit_with_a_part(draft):
    whole = draft.pick(
        "make_pipeline($s, pca)", "Pipeline([('s', $s), ('p', pca)])", "make_union($s, pca)"
    )
    draft.write(*_LOAD, "pca = PCA(2)", f"prep = {whole}", width=4, s=_scaler(draft))
    draft.write("Z = prep.fit_transform(X)")


_OF_A_PART = (
    ["print('check', pca.components_.shape)"],
    ["def size():\n    return pca.n_components_", "print('check', size())"],
    ["parts = {'pca': pca}", "print('check', parts['pca'].n_components_)"],
)


def part_after_a_cv(draft, reader):
    _fit_with_a_part(draft)
    draft.write("print(cross_val_score(LogisticRegression(), Z, y).mean())")
    reader(*_OF_A_PART)


def part_before_a_split(draft, reader):
    _fit_with_a_part(draft)
    reader(*_OF_A_PART)
    draft.write(_SPLIT, _SCORE, rows="Z")


def overwritten_table(draft, reader):
    draft.write(
        "df = pd.DataFrame({'age': [1, 2, None, 4] * 15, 'debt': range(60), 'y': [0, 1] * 30})",
        "X = df[['age', 'debt']].copy()",
        "y = df['y']",
        f"X[['age']] = {draft.pick('SimpleImputer', 'KNNImputer')}().fit_transform(X[['age']])",
    )
    reader(["print('check', X.isna().sum().sum())"], ["print('check', X['age'].count())"])
    draft.write(_SPLIT, _SCORE, rows="X")


def index_of_resampled_rows(draft, reader):
    sampler = draft.pick("SMOTE", "RandomOverSampler")
    draft.write(_LOAD[0], "X, y = pd.DataFrame(X), pd.Series(np.arange(60) % 3 // 2)", width=4)
    draft.write(f"X, y = {sampler}(random_state=0).fit_resample(X, y)", _SPLIT, rows="X")
    reader(
        ["assert not set(X_train.index) & set(X_test.index)"],
        ["print('check', pd.concat([y_train, y_test]).index.is_unique)"],
    )
    draft.write(_SCORE)


def one_step_for_two_columns(draft, reader):
    draft.write(
        "df = pd.DataFrame({'a': ['good one', 'bad two'] * 30, 'b': ['aa bb cc dd'] * 60})",
        "df['y'] = [1, 0] * 30",
        "train, test = train_test_split(df, random_state=0)",
        f"words = {draft.pick('CountVectorizer', 'TfidfVectorizer')}()",
    )
    columns = "ab" if reader([]) else "a"
    for side in ("train", "test"):
        draft.write(*(f"{side}_{c} = words.fit_transform({side}['{c}'])" for c in columns))
    train, test = (", ".join(f"{side}_{c}" for c in columns) for side in ("train", "test"))
    draft.write(f"model = LogisticRegression().fit(hstack([{train}]), train['y'])")
    draft.write(f"print('check', model.score(hstack([{test}]), test['y']))")


SHAPES = [
    best_parameters,
    vocabulary_of_each_fold,
    columns_of_each_fold,
    named_parameter,
    promised_range,
    part_after_a_cv,
    part_before_a_split,
    overwritten_table,
    index_of_resampled_rows,
    one_step_for_two_columns,
]


def write_with_reader(rng, shape=None, is_read=None):
    draft = Draft(rng)
    is_read = draft.chance(75) if is_read is None else is_read

    def reader(*options):
        draft.write(*(draft.pick(*options) if is_read else ()))
        return is_read

    (shape or draft.pick(*SHAPES))(draft, reader)
    return Program((_IMPORTS, *draft.statements), is_notebook=draft.chance(25))


def checks(script):
    """Run a program with its real models."""
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()) as out:
        exec(script, {"__name__": "__main__"})
    return [line for line in out.getvalue().splitlines() if line.startswith("check")]
