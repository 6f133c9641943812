"""The one table that every program reads, and the ways in which the judge changes it."""

import numpy as np
import pandas as pd

ROWS, TRAINING_ROWS, CLASSES = 60, 45, 9
UNLABELLED = "unlabelled.csv"

_rng = np.random.default_rng(3)
_gaps = np.arange(ROWS) % 3 == 1

# Each row has its own pair of labels, so two runs, one with each, spell out which rows went where.
_labels, SECOND_LABELS = np.divmod(_rng.permutation(CLASSES**2)[:ROWS], CLASSES)
ROW_OF_LABELS = {pair: row for row, pair in enumerate(zip(_labels, SECOND_LABELS, strict=True))}

STUB = pd.DataFrame(
    {
        "age": np.where(_gaps, np.nan, _rng.uniform(10, 20, ROWS)),
        "income": _rng.uniform(10, 20, ROWS),
        "debt": _rng.uniform(10, 20, ROWS),
        "height": _rng.uniform(10, 20, ROWS),
        "city": np.resize(list("bcdebcb"), ROWS),  # uneven, or their counts would be one constant
        "port": np.where(_gaps, None, np.resize(list("pqrstuv"), ROWS)),
        "year": 2017 + np.arange(ROWS) * 4 // ROWS,  # never changed, as masks cut on it
        "label": _labels,
    }
)
HAS_GAPS = frozenset(np.flatnonzero(_gaps))


def read(table, name):
    """What `pd.read_csv(name)` gives a program."""
    if name == "train.csv":
        return table[:TRAINING_ROWS].copy()
    test = table[TRAINING_ROWS:].reset_index(drop=True)
    if name == UNLABELLED:
        return test.drop(columns="label")
    return test if name == "test.csv" else table.copy()


def changed(rows, *, raised, city, port):
    """The table with `rows` so far off that any statistic, category or ranking of columns moves.

    The `raised` columns come to predict the label. Gaps stay, or `dropna` would move the boundary.
    """
    table, rng = STUB.copy(), np.random.default_rng(0)
    for column in ("age", "income", "debt", "height"):
        values = rng.uniform(*((200, 260) if column in raised else (2, 8)), len(rows))
        values[0] = 0.5
        table.loc[rows, column] = values
    table.loc[rows, ["city", "port", "label"]] = city, port, CLASSES - 1
    return table.mask(STUB.isna())
