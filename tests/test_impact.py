import ast
import json
import re
from pathlib import Path

import pytest
from command import places, run

import leaklint
from leaklint.core.codes import NAMES
from leaklint.core.impact import IMPACT_OF

HEAD = """\
import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("data.csv")
"""
SPLIT = """\
X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)
Ridge().fit(X_train, y_train).score(X_test, y_test)
"""
SCALE = 'X, y = StandardScaler().fit_transform(df[["a", "b"]]), df["y"]\n'
FILL = 'X, y = df[["a", "b"]].fillna(df["a"].mean()), df["y"]\n'
DUMMIES = 'X, y = pd.get_dummies(df[["a", "b"]]), df["y"]\n'
CV = "cross_val_score(Ridge(), X, y, cv=TimeSeriesSplit())\n"
BOTH = HEAD + SCALE + "X, y = SMOTE().fit_resample(X, y)\n" + SPLIT


def impacts(source):
    return [(found.code, found.impact) for found in leaklint.lint_source(source, "train.py")]


def test_every_rule_has_an_impact():
    assert set(NAMES) <= set(IMPACT_OF)


@pytest.mark.parametrize(
    ("code", "steps", "in_time"),
    [
        ("LK101", SCALE + SPLIT, "medium"),
        ("LK102", SCALE + CV, "medium"),
        ("LK105", FILL + SPLIT, "medium"),
        ("LK107", DUMMIES + SPLIT, "low"),
    ],
)
def test_time_order_raises_the_impact_of_a_fit(write, code, steps, in_time):
    assert impacts(HEAD + steps) == [(code, "low")]
    assert impacts(HEAD + 'df["b"] = df["a"].shift(1)\n' + steps) == [(code, in_time)]
    write({"pyproject.toml": '[tool.leaklint.contract]\ntime = "day"'})
    assert impacts(HEAD + steps) == [(code, in_time)]


def test_the_summary_counts_by_impact_and_names_the_place_to_start(write):
    write({"train.py": BOTH})
    assert run().stderr.splitlines()[:2] == [
        "Found 2 errors (1 file checked). Impact: 1 high, 1 low.",
        "Start at train.py:8:8. Learn more with `leaklint --explain LK104`.",
    ]


def test_each_format_carries_the_impact(write):
    write({"train.py": BOTH})

    def output(form):
        return run("--output-format", form).stdout

    assert [found["impact"] for found in json.loads(output("json"))] == ["low", "high"]
    results = json.loads(output("sarif"))["runs"][0]["results"]
    assert [result["properties"]["impact"] for result in results] == ["low", "high"]
    assert "= impact: high" in output("full")
    assert output("concise").endswith(" [high impact]\n")
    assert "[high impact]" in output("github").splitlines()[0]
    assert "high impact" in output("html")


def test_min_impact_leaves_out_the_rest_and_says_how_many(write):
    write({"train.py": BOTH, "low.py": HEAD + SCALE + SPLIT})
    assert places("--min-impact", "medium") == [("LK104", "train.py", None, 8)]
    for form in ("full", "json"):
        result = run("--min-impact", "high", "--output-format", form, "low.py")
        assert result.exit_code == 0
        assert "`min-impact` leaves out 1 finding: 1 low." in result.stderr


def test_the_option_overrides_the_setting(write):
    write({"train.py": BOTH, "pyproject.toml": '[tool.leaklint]\nmin-impact = "high"'})
    assert (len(places()), len(places("--min-impact", "low"))) == (1, 2)


def test_what_is_left_out_is_not_pruned_from_a_baseline(write):
    write({"train.py": BOTH})
    run("--write-baseline", "known.json")
    before = Path("known.json").read_text()
    run("--baseline", "known.json", "--min-impact", "high", "--prune-baseline")
    assert Path("known.json").read_text() == before


def test_the_place_to_start_is_a_leak_before_it_is_unread_code(write):
    write({"a.py": "f(", "train.py": BOTH})
    assert "Start at train.py:8:8" in run().stderr


def test_a_new_threshold_or_baseline_costs_no_new_analysis(write, monkeypatch):
    write({"train.py": BOTH})
    run("--write-baseline", "known.json")
    monkeypatch.setattr("leaklint.engine.linter.judge", None)
    result = run("--min-impact", "high", "--baseline", "known.json", "--fail-on", "error", "-j1")
    assert result.exit_code == 0


def test_each_leak_of_the_benchmark_is_of_the_rule_that_it_stands_for():
    folder = Path(__file__).parent.parent / "benchmarks" / "impact"
    rows = re.findall(r'\("(LK\d+)", .* p\.(\w+), p\.(\w+)\)', (folder / "__main__.py").read_text())
    source = (folder / "pairs.py").read_text(encoding="utf-8")
    functions = {n.name: n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)}
    found = leaklint.lint_source(source)
    # The others need more than their function: a caller, a file with no other score, a contract.
    rows = [row for row in rows if row[0] not in ("LK202", "LK203", "LK402")]
    assert len(rows) > 10
    for code, leaking, repaired in rows:
        for name, codes in ((leaking, {code}), (repaired, set())):
            lines = range(functions[name].lineno, functions[name].end_lineno + 1)
            assert {d.code for d in found if d.span.start.row in lines} == codes, name
