""" "Nothing found" and "nothing understood" never read alike."""

import pytest
from command import run

from leaklint import lint_paths, lint_source

LOADED = "df = pd.read_csv('a.csv')\nSVC().fit(df[['a']], df['y'])\n"
FETCHED = "from warehouse import fetch\nX, y = fetch('loans')\nSVC().fit(X, y)\n"


@pytest.mark.parametrize(
    ("source", "row", "cause", "lost_at"),
    [
        (FETCHED, 3, "what `fetch` gives", [2]),
        ("def train(X, y):\n    SVC().fit(X, y)", 2, "gives `train` its argument `X`", [1]),
        ("print(1)\nSVC().fit(X, y)", 2, "nothing in sight sets `X`", [2]),
        ("if False:\n    SVC().fit(X, y)", 2, "No trace reaches `SVC().fit`", []),
        ("import torch\nloss = acme.loss()\nloss.backward()", 3, "which model", []),
    ],
)
def test_the_step_that_lost_the_rows_is_named(source, row, cause, lost_at):
    (found,) = lint_source(source, select=["LK003"])
    assert (found.span.start.row, cause in found.message) == (row, True)
    assert [step.span.start.row for step in found.related] == lost_at


@pytest.mark.parametrize(
    "source",
    [LOADED, "a, b = train_test_split(X)\nSVC().fit(a, y)", "StandardScaler().fit(X)", "x = 1"],
)
def test_rows_from_a_load_or_a_split_are_traced(source):
    assert lint_source(source, select=["LK003"]) == []


def test_a_call_that_any_entry_point_follows_is_traced(write):
    write({"lib.py": "def train(X, y):\n    SVC().fit(X, y)\n"})
    assert len(lint_paths(".", select=["LK003"])) == 1
    write({"a.py": "from lib import train\ndf = pd.read_csv('a.csv')\ntrain(df[['a']], df['y'])"})
    assert lint_paths(".", select=["LK003"]) == lint_paths("lib.py", select=["LK003"]) == []


def test_the_summary_counts_them_and_the_status_stays(write):
    write({"a.py": LOADED, "b.py": FETCHED})
    assert run("a.py").stderr == "No leaks found in 1 file.\n"
    result = run("b.py")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "1 training call could not be traced" in result.stderr


def test_the_audit_page_is_not_green(write):
    write({"b.py": FETCHED})
    assert "cannot follow the rows" in run("--output-format", "html").stdout


def test_trace_prints_the_steps_by_line(write, leak):
    write({"a.py": leak + "m = SVC().fit(X_train, y)\nm.score(X_test, y)\n" + FETCHED})
    result = run("--trace", "a.py")
    steps = [line.split(":")[1::2] for line in result.stdout.splitlines()[1:]]
    assert [(int(row), text.split()[0]) for row, text, *_ in steps] == [
        (4, "loaded"),
        (5, "learned"),
        (6, "split"),
        (7, "trained"),
        (8, "predicted"),
        (8, "scored"),
        (10, "lost"),
        (11, "trained"),
        (11, "leaklint"),
    ]


def test_a_table_that_lies_too_deep_in_an_array_is_a_loss():
    source = "rows = np.load('a.npy'){}\ntrain, test = train_test_split(rows)"
    assert lint_source(source.format("[0]" * 3), select=["LK003"]) == []
    (found,) = lint_source(source.format("[0]" * 4), select=["LK003"])
    assert (found.span.start.row, "too deep" in found.message) == (2, True)
