"""The samples run, cost what their README says, and get exactly the findings they mark."""

import contextlib
import functools
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import joblib
import pandas as pd
import pytest
import yaml

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
FILES = sorted([*SAMPLES.glob("*/*.py"), *SAMPLES.glob("*/*.ipynb")])
TOPICS = [path.parent.name for path in FILES if path.stem == "leaking"]
README = (SAMPLES / "README.md").read_text(encoding="utf-8")

# The least that each leak adds to the score, or takes off the error.
COSTLY = {
    "best_epoch": 0.02,
    "denoised_forecast": 0.4,
    "entity_overlap": 0.05,
    "few_shot": 0.05,
    "look_ahead": 0.1,
    "noise_selection": 0.4,
    "passthrough": 0.2,
    "retrieval": 0.1,
    "shuffled_time": 0.8,
    "smote": 0.1,
    "target_encoding": 0.1,
    "tuned_on_test": 0.03,
}


class Run(NamedTuple):
    scores: dict[str, float]
    variables: dict[str, Any]


def sample(topic, side):
    (path,) = (SAMPLES / topic).glob(f"{side}.*")
    return path


def code_cells(path):
    """Pairs of cell number and source, numbered as findings are: a script's one cell is None."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return [(None, text)]
    cells = enumerate(json.loads(text)["cells"], 1)
    return [(n, "".join(cell["source"])) for n, cell in cells if cell["cell_type"] == "code"]


def marks(path):
    """The code, cell and line of each `# LK103: ...` comment."""
    return [
        (match[1], cell, row)
        for cell, source in code_cells(path)
        for row, line in enumerate(source.splitlines(), 1)
        if (match := re.search(r"# (LK\d{3}): ", line))
    ]


def execute(path, folder, seed=None):
    variables = {"__name__": "__main__"}
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as output:
        for _, source in code_cells(path):
            if seed is not None:
                source = re.sub(r"(random_state=|default_rng\()\d+", rf"\g<1>{seed}", source)
            exec(compile(source, str(path), "exec"), variables)
    printed = (line.split(": ") for line in output.getvalue().splitlines())
    return Run({metric: float(value) for metric, value in printed}, variables)


@functools.cache
def run(topic, side, seed=None):
    with tempfile.TemporaryDirectory() as folder:
        return execute(sample(topic, side), folder, seed)


def scores(topic, seed=None):
    """The metric that both sides print, the leaking score and the honest one."""
    ((metric, leaking),) = run(topic, "leaking", seed).scores.items()
    return metric, leaking, run(topic, "repaired", seed).scores[metric]


def flattery(topic, seed=None):
    metric, leaking, honest = scores(topic, seed)
    return honest - leaking if metric.endswith("error") else leaking - honest


def readme_table():
    rows = re.findall(r"^\| \[(\w+)\]\(\1\) \| (.+) \|$", README, re.MULTILINE)
    return {topic: cells.split(" | ") for topic, cells in rows}


def quoted(figure):
    """A figure of the README, with room for other versions of the libraries."""
    return pytest.approx(float(figure), abs=0.02, rel=0.03)


def test_noise_scores_high_only_when_selected_outside_the_folds():
    _, leaking, honest = scores("noise_selection")
    assert (leaking, honest) == pytest.approx((0.915, 0.467), abs=0.002)


@pytest.mark.parametrize(("topic", "least"), COSTLY.items())
def test_costly_leak_flatters_the_score(topic, least):
    assert flattery(topic) >= least


@pytest.mark.parametrize("topic", [topic for topic in TOPICS if topic not in COSTLY])
def test_cheap_leak_hardly_moves_the_score(topic):
    assert abs(flattery(topic)) < 0.005


def test_global_dummies_have_columns_that_only_test_rows_fill():
    variables = run("get_dummies", "leaking").variables
    assert (variables["X_test"].any() & ~variables["X_train"].any()).any()


@pytest.mark.parametrize(("side", "apart"), [("leaking", False), ("repaired", True)])
def test_only_the_repair_keeps_patients_apart(side, apart):
    variables = run("entity_overlap", side).variables
    train, test = (set(variables[name]["patient_id"]) for name in ("train", "test"))
    assert train.isdisjoint(test) == apart


@pytest.mark.parametrize(("side", "ordered"), [("leaking", False), ("repaired", True)])
def test_only_the_repair_trains_on_the_past(side, ordered):
    variables = run("shuffled_time", side).variables
    assert (variables["train"]["date"].max() < variables["test"]["date"].min()) == ordered


def test_pattern_beats_its_baseline_and_saves_a_pipeline_for_raw_rows(tmp_path):
    printed = execute(sample("pattern_to_copy", "train"), tmp_path).scores
    figures = re.search(r"(\S+) in CV and (\S+) on the test set", " ".join(README.split()))
    assert printed["Baseline ROC AUC"] == 0.5
    assert printed["CV ROC AUC"] == quoted(figures[1])
    assert printed["Test ROC AUC"] == quoted(figures[2])

    pipeline = joblib.load(tmp_path / "churn_pipeline.joblib")
    raw = pd.DataFrame(
        {"tenure": [2, 70], "spend": float("nan"), "plan": "monthly", "region": "unheard of"}
    )
    newcomer, veteran = pipeline.predict_proba(raw)[:, 1]
    assert newcomer > veteran


@pytest.mark.parametrize(("side", "place"), [("leaking", 1), ("repaired", 2)])
def test_the_stages_of_the_project_give_the_readme_score(side, place, tmp_path):
    folder = shutil.copytree(SAMPLES / "staged_project" / side, tmp_path / side)
    for stage in yaml.safe_load((folder / "dvc.yaml").read_text())["stages"].values():
        command = [sys.executable, *stage["cmd"].split()[1:]]
        printed = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    figures = re.search(r"ROC AUC of (\S+), and the repair (\d\.\d+)", " ".join(README.split()))
    assert float(printed.split()[-1]) == quoted(figures[place])


def test_readme_lists_every_pair():
    assert sorted(readme_table()) == sorted(TOPICS)


@pytest.mark.parametrize("topic", TOPICS)
def test_readme_gives_the_rule_and_the_scores(topic):
    _, rule, metric, leaking, honest = readme_table()[topic]
    assert [code for code, _, _ in marks(sample(topic, "leaking"))] == [rule]
    assert scores(topic) == (metric, quoted(leaking), quoted(honest))


@pytest.mark.parametrize("topic", ["best_epoch", "shuffled_time", "tuned_on_test"])
def test_readme_gives_the_mean_gap_where_the_seed_matters(topic):
    figure = re.search(rf"`{topic}`[^`]+ averages (\d+\.\d+)", README)[1]
    gap = mean(flattery(topic, seed) for seed in range(10))
    assert gap == pytest.approx(float(figure), rel=0.25)


@pytest.mark.parametrize("side", ["leaking", "repaired"])
def test_notebooks_store_no_outputs(side):
    notebooks = [json.loads(path.read_bytes()) for path in SAMPLES.glob(f"*/{side}.ipynb")]
    assert notebooks
    assert not any(cell.get("outputs") for notebook in notebooks for cell in notebook["cells"])


def test_findings_are_the_marked_lines_of_the_leaking_samples():
    command = [sys.executable, "-m", "leaklint", "--output-format", "json", "--no-cache", "samples"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    assert result.stdout, result.stderr

    found = [
        (ROOT / finding["filename"], finding["code"], finding["cell"], finding["location"]["row"])
        for finding in json.loads(result.stdout)
    ]
    leaking = [*(path for path in FILES if path.stem == "leaking"), *SAMPLES.glob("*/leaking/*.py")]
    marked = [(path, *mark) for path in leaking for mark in marks(path)]
    assert sorted(found) == sorted(marked)
    assert result.returncode == 1
