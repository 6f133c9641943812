"""Runs a program on a given table, with models that only note down what they are shown."""

import contextlib
import io
import warnings
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
import pandas as pd
import sklearn
from sklearn import ensemble, linear_model, metrics, model_selection, neighbors, svm

from . import data

# All other estimators run for real, so that they can serve as steps.
MODELS = (
    linear_model.LogisticRegression,
    linear_model.Ridge,
    ensemble.RandomForestClassifier,
    neighbors.KNeighborsClassifier,
    svm.SVR,
)
METRICS = ("accuracy_score", "mean_squared_error", "r2_score")


@dataclass
class Trial:
    """A fitted model meets some rows. Their labels are known if it is scored on them."""

    training: np.ndarray
    training_labels: np.ndarray
    shown: np.ndarray
    labels: np.ndarray | None = None


def run(code, table):
    """The trials of a compiled program, in order."""
    trials = []

    def fit(model, X, y):
        model.training_, model.classes_ = (_cells(X), _column(y)), np.unique(y)
        return model

    def predict(model, X):
        trials.append(Trial(*model.training_, _cells(X)))
        return np.zeros(len(trials[-1].shown))

    def metric(y_true, y_pred):
        trials[-1].labels = _column(y_true)
        return 0.0

    def score(model, X, y):
        return metric(y, predict(model, X))

    with contextlib.ExitStack() as stack:
        for context in (
            *(patch.multiple(model, fit=fit, predict=predict, score=score) for model in MODELS),
            patch.multiple(metrics, **dict.fromkeys(METRICS, metric)),
            patch.object(pd, "read_csv", lambda name: data.read(table, name)),
            patch.object(model_selection.StratifiedKFold, "split", _plain_folds),
            patch.object(model_selection.StratifiedShuffleSplit, "split", _plain_shuffles),
            sklearn.config_context(skip_parameter_validation=True),
            warnings.catch_warnings(action="ignore"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            stack.enter_context(context)
        np.random.seed(0)
        exec(code, {"__name__": "__main__"})
    return trials


def _cells(X):
    return np.array(X.toarray() if hasattr(X, "toarray") else X, dtype=object)


def _column(y):
    return np.array(y, dtype=float).ravel()


# Stratifying is no leak, but it would move the boundary whenever a label is changed.
def _plain_folds(cv, X, y=None, groups=None):
    plain = model_selection.KFold(cv.n_splits, shuffle=cv.shuffle, random_state=cv.random_state)
    return plain.split(X)


def _plain_shuffles(cv, X, y=None, groups=None):
    sizes = {"test_size": cv.test_size, "train_size": cv.train_size}
    return model_selection.ShuffleSplit(cv.n_splits, random_state=cv.random_state, **sizes).split(X)
