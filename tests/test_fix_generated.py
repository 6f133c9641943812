"""Repairs hold in the experiment on generated programs. See tests/generated/repairs.py."""

from collections import Counter
from random import Random

import pytest
from generated.programs import write_program
from generated.readers import SHAPES, write_with_reader
from generated.repairs import Result, computes_the_same, try_repair, try_repair_with_reader


def test_repaired_programs_run_and_no_longer_react():
    results = Counter(try_repair(write_program(Random(seed))) for seed in range(40))
    assert results[Result.WHOLLY] >= 1


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.__name__)
def test_other_readers_keep_their_meaning(shape):
    for seed in range(6):
        try_repair_with_reader(write_with_reader(Random(seed), shape, is_read=True))
    twin = write_with_reader(Random(0), shape, is_read=False)
    assert try_repair_with_reader(twin) is Result.CHECKED


def test_the_experiment_notices_a_step_that_is_left_out():
    script = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
X, y = pd.read_csv("data.csv")[["debt"]], pd.read_csv("data.csv")["label"]
scaler = StandardScaler().fit(X[:40])
Ridge().fit(scaler.transform(X[:40]), y[:40]).predict(scaler.transform(X[40:]))
"""
    assert computes_the_same(script, script.replace(".fit(X[:40])", ".fit(X)"))
    assert not computes_the_same(script, script.replace("scaler.transform(X[40:])", "X[40:]"))
