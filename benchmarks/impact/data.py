"""Real data sets that ship with scikit-learn and statsmodels. A seed draws a part of one."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn import datasets as sk
from statsmodels import datasets as sm

ROWS = 400


@cache
def tables():
    def of(module, target, *left_out):
        frame = module.load_pandas().data
        return frame.drop(columns=[target, *left_out]), frame[target] > 0

    cancer, diabetes, digits = (
        load(return_X_y=True, as_frame=True)
        for load in (sk.load_breast_cancer, sk.load_diabetes, sk.load_digits)
    )
    return {
        "breast cancer": (cancer[0], cancer[1] == 0),
        "diabetes": (diabetes[0], diabetes[1] > diabetes[1].median()),
        "digits": (digits[0], digits[1] >= 5),
        "affairs": of(sm.fair, "affairs"),
        "election": of(sm.anes96, "vote", "PID"),
        "doctor's visits": of(sm.randhie, "mdvis"),
    }


@cache
def all_series():
    macro = sm.macrodata.load_pandas().data
    return {
        "CO2": sm.co2.load_pandas().data["co2"].dropna().to_numpy(),
        "sunspots": sm.sunspots.load_pandas().data["SUNACTIVITY"].to_numpy(),
        "sea temperature": sm.elnino.load_pandas().data.drop(columns="YEAR").to_numpy().ravel(),
        "unemployment": macro["unemp"].to_numpy(),
        "interest": macro["tbilrate"].to_numpy(),
    }


def table(name, random):
    X, y = tables()[name]
    rows = random.choice(len(X), ROWS, replace=False)
    return X.iloc[rows].astype(float).reset_index(drop=True), y.iloc[rows].reset_index(drop=True)


def with_gaps(name, random):
    X, y = table(name, random)
    return X.mask(random.random(X.shape) < 0.2), y


def imbalanced(name, random):
    """One positive row to five others."""
    X, y = table(name, random)
    rows = np.sort([*y.index[~y], *y.index[y][: (~y).sum() // 5]])
    return X.iloc[rows], y.iloc[rows]


def wide(name, random):
    """120 rows, with 2,000 features that are each a ratio of sums of random columns."""
    X, y = table(name, random)
    ranks = X.rank(pct=True).to_numpy()[:120]
    a, b, c, d = (ranks[:, random.integers(ranks.shape[1], size=2000)] for _ in range(4))
    return pd.DataFrame((a + b) / (c + d)), y[:120]


def with_category(name, random):
    """The category is the cell of a row in a grid over three columns, with up to 125 cells."""
    X, y = table(name, random)
    columns = random.choice(X.columns[X.nunique() > 1], 3, replace=False)
    bins = (X[columns].rank(pct=True) * 4.99).astype(int)
    return X.drop(columns=columns).assign(kind=(bins @ [1, 5, 25]).astype(str)), y


def series(name, random):
    """A stretch of it. The label is whether the value will be higher three steps later."""
    values = all_series()[name]
    size = min(ROWS, len(values) * 3 // 4)
    start = random.integers(len(values) - size - 3)
    now, later = values[start : start + size], values[start + 3 : start + size + 3]
    return pd.DataFrame({"value": now}), pd.Series(later > now)


def levels(name, random):
    """The same, with the next value for the label."""
    frame, _ = series(name, random)
    return frame[:-1].copy(), frame["value"][1:].reset_index(drop=True)


def firms(name, random):
    """Twenty years of each of eleven firms. The label is a high investment for the firm's value."""
    frame = sm.grunfeld.load_pandas().data
    rate = frame["invest"] / frame["value"]
    return frame[["firm", "value", "capital"]], rate > rate.median()
