"""The experiment: run a program again with other held-out rows, and see what reacts.

The judge is given the text alone. The program reads its table with `pd.read_csv` (see data.py) and
fits one of the models in recording.py. Held-out rows are those that the model is then shown.
"""

from enum import Enum

import numpy as np
import pandas as pd

from . import data
from .recording import run


class Reaction(Enum):
    NONE = "nothing reacts to the held-out rows"
    HELD_OUT = "held-out rows react to each other"
    TRAINING = "the training data reacts to the held-out rows"
    BOUNDARY = "the labels decide which rows are held out"


def judge(script):
    code = compile(script, "<program>", "exec")
    trials = run(code, data.STUB)
    relabelled = run(code, data.STUB.assign(label=data.SECOND_LABELS))
    tests = [i for i, trial in enumerate(trials) if not _same(trial.shown, trial.training)]
    if not tests:
        raise ValueError("No model is shown held-out rows.")
    reactions = set()
    # The folds between are alike. The two ends differ where a CV is followed by a final test.
    for index in {tests[0], tests[-1]}:
        rows = _held_out_rows(trials[index], relabelled[index])
        reactions.add(_experiment(code, index, trials[index], rows) if rows else Reaction.BOUNDARY)
    return max(reactions, key=list(Reaction).index)


def _held_out_rows(trial, relabelled):
    """The rows of the table that a trial shows, or None if they depend on the labels."""
    if trial.labels is None:
        return list(range(data.TRAINING_ROWS, data.ROWS))
    if len(trial.labels) != len(relabelled.labels):
        return None
    pairs = zip(_classes(trial), _classes(relabelled), strict=True)
    rows = [data.ROW_OF_LABELS.get(pair) for pair in pairs]
    return None if None in rows else rows


def _classes(trial):
    """The held-out labels as the table has them, should the program have rescaled them."""
    seen = np.unique([*trial.training_labels, *trial.labels])
    return np.searchsorted(seen, trial.labels) if len(seen) == data.CLASSES else trial.labels


def _experiment(code, index, before, rows):
    # A few held-out rows stay as they are. They can only change through the others.
    with_gaps = [row for row in rows if row in data.HAS_GAPS]
    witnesses = with_gaps[:2] + [row for row in rows if row not in data.HAS_GAPS][:1]
    places = [rows.index(row) for row in witnesses]
    others = [row for row in rows if row not in witnesses]
    reaction = Reaction.NONE
    for trials in _changed_runs(code, others):
        after = trials[index]
        if not _same(before.training, after.training):
            return Reaction.TRAINING
        if not _same(before.training_labels, after.training_labels):
            return Reaction.TRAINING
        if len(after.shown) != len(rows) or not _same(before.shown[places], after.shown[places]):
            reaction = Reaction.HELD_OUT
    return reaction


def _changed_runs(code, rows):
    try:
        yield run(code, data.changed(rows, raised=("age", "income"), city="cc", port="rr"))
        # Only a new first category moves the code of "b". A scaler undoes it, as all codes move.
        yield run(code, data.changed(rows, raised=("age", "income"), city="a", port="rr"))
    except ValueError:  # an encoder refuses the new category
        yield run(code, data.changed(rows, raised=("age", "income"), city="b", port="p"))
    yield run(code, data.changed(rows, raised=("debt", "height"), city="e", port="v"))


def _same(a, b):
    if a.shape != b.shape:
        return False
    differ = (a != b) & ~(pd.isna(a) & pd.isna(b))
    try:
        return np.allclose(a[differ].astype(float), b[differ].astype(float), rtol=1e-9, atol=1e-9)
    except ValueError:  # text differs
        return False
