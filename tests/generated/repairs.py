"""Holds repairs against the experiment: `python -m tests.generated.repairs COUNT`."""

import contextlib
from collections import Counter
from enum import Enum
from random import Random
from unittest.mock import patch

import click
import numpy as np
import pandas as pd
from imblearn.over_sampling import RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn import decomposition, feature_selection, impute, preprocessing

from leaklint import lint_source
from leaklint.config.lookup import Config
from leaklint.fix.proposal import REPAIRABLE
from leaklint.frontends.repairing import repaired
from leaklint.syntax.reading import read_document

from . import data
from .agreement import compare
from .judge import Reaction
from .programs import Program, write_program
from .readers import checks, write_with_reader
from .recording import run

_LEARNERS = (
    preprocessing.StandardScaler,
    preprocessing.MinMaxScaler,
    preprocessing.RobustScaler,
    preprocessing.MaxAbsScaler,
    impute.SimpleImputer,
    decomposition.PCA,
    feature_selection.SelectKBest,
)


class Result(Enum):
    CLEAN = "have no finding"
    REFUSED = "are left alone"
    PARTLY = "are repaired, but keep another finding"
    WHOLLY = "are repaired, and no longer react to the held-out rows"
    CHECKED = "are repaired, and pass their own checks"


def try_repair(program):
    """Raises if the repaired program fails, still reacts, or computes something else."""
    if not (new := _repaired(program)):
        return Result.REFUSED if _findings(program) else Result.CLEAN
    assert computes_the_same(program.script, new.script), f"It computes something else:\n{new}"
    reaction, fault = compare(new)
    if _findings(new):
        return Result.PARTLY
    assert reaction is Reaction.NONE, f"{fault}\n{new}"
    return Result.WHOLLY


def try_repair_with_reader(program):
    """Raises if the repaired program fails, or one of its checks comes out otherwise."""
    assert _findings(program)
    if not (new := _repaired(program)):
        return Result.REFUSED
    assert checks(program.script) == checks(new.script), f"A check has changed:\n{new}"
    return Result.CHECKED


def _repaired(program):
    path = program.filename
    content, count = repaired(path, program.source.encode(), Config())
    if not count:
        found = _findings(program)
        assert not any(d.fix for d in found), "A repair is announced, and not made."
        assert all(d.no_fix for d in found if d.code in REPAIRABLE), "A refusal has no reason."
        return None
    cells = tuple(cell.source.removesuffix("\n") for cell in read_document(path, content).cells)
    return Program(cells, program.is_notebook)


def _findings(program):
    return lint_source(program.source, program.filename, ignore=["LK301"])


def computes_the_same(old, new):
    """A repair may only change which rows a step learns from.

    So where the steps learn the same from any rows, the models must be shown the same numbers.
    """
    with _steps_that_ignore_their_rows():
        before, after = (_shown_to_models(script) for script in (old, new))
    return len(before) == len(after) and all(
        a.shape == b.shape and np.allclose(a, b, equal_nan=True)
        for a, b in zip(before, after, strict=True)
    )


def _shown_to_models(script):
    trials = run(compile(script, "<program>", "exec"), data.STUB)
    tables = (table for trial in trials for table in vars(trial).values())
    return [table.astype(float) for table in tables if table is not None]


@contextlib.contextmanager
def _steps_that_ignore_their_rows():
    def blind(fit):
        def fit_on_noise(step, X, y=None):
            noise = np.random.default_rng(0).uniform(5, 25, (20, np.shape(X)[1]))
            rows = pd.DataFrame(noise, columns=X.columns) if hasattr(X, "columns") else noise
            return fit(step, rows, np.arange(20.0))

        return fit_on_noise

    def fit_transform(step, X, y=None):
        return step.fit(X, y).transform(X)

    with contextlib.ExitStack() as stack:
        for kind in _LEARNERS:
            methods = {"fit": blind(kind.fit), "fit_transform": fit_transform}
            stack.enter_context(patch.multiple(kind, **methods))
        for kind in (RandomOverSampler, RandomUnderSampler):
            stack.enter_context(patch.object(kind, "fit_resample", lambda _, X, y: (X, y)))
        yield


@click.command()
@click.argument("count", type=click.IntRange(1))
@click.option("--start", default=0, help="The first seed.")
def main(count, start):
    """Repair COUNT generated programs, and print each repair that is wrong."""
    results = Counter()
    for seed in range(start, start + count):
        has_reader = seed % 5 == 0
        program = (write_with_reader if has_reader else write_program)(Random(seed))
        try:
            results[(try_repair_with_reader if has_reader else try_repair)(program)] += 1
        except Exception as error:
            print(f"# Seed {seed}.\n{program}# {type(error).__name__}: {error}", flush=True)
    for result in Result:
        print(f"{results[result]:6} {result.value}")
    print(f"{count - results.total():6} are repaired wrongly")
    raise SystemExit(results.total() < count)


if __name__ == "__main__":
    main()
