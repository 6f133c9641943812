"""`%load_ext leaklint` in a real IPython shell, whose cells really run."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

LOAD = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
X = pd.read_csv("data.csv")
"""
SCALE = "X = StandardScaler().fit_transform(X)"
SPLIT = "X, X_test = train_test_split(X)"
ON = "%load_ext leaklint"


@pytest.fixture
def run(write, capsys, monkeypatch):
    """Run cells, and return what the last one wrote to standard error."""
    root = write({"data.csv": "a\n" + "1\n2\n" * 20})
    monkeypatch.setenv("IPYTHONDIR", str(root / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, colors="nocolor")

    def run(*cells):
        for cell in cells:
            capsys.readouterr()
            shell.run_cell(cell, store_history=True)
        output = capsys.readouterr()
        assert "Error in callback" not in output.out + output.err
        return output.err

    yield run
    InteractiveShell.clear_instance()


def test_the_cell_that_completes_a_leak_gets_the_warning(run):
    assert run(ON, LOAD, SCALE) == ""
    warning = run(SPLIT)
    assert warning.startswith("error[LK101]")
    assert "--> In [3]:1:5" in warning
    assert "::: In [4]:1:13" in warning


def test_a_finding_is_told_once(run):
    assert "LK101" in run(ON, LOAD, SCALE, SPLIT)
    assert run("X.shape") == ""


def test_the_order_is_that_in_which_the_cells_ran(run):
    assert run(ON, LOAD, SPLIT, SCALE) == ""
    assert run(LOAD, SCALE, LOAD, SPLIT) == ""
    assert "--> In [10]" in run(LOAD, SCALE, SPLIT)


def test_cells_from_before_the_extension_count(run):
    assert "--> In [2]" in run(LOAD, SCALE, SPLIT, ON)


def test_the_rest_of_the_loading_cell_counts(run):
    assert "--> In [2]" in run(f"{ON}\n{LOAD}", SCALE, SPLIT)


@pytest.mark.parametrize(
    "cell", [f"{SCALE}\n(", f"1 / 0\n{SCALE}", f"\n\npass\nif 1 / 0:\n {SCALE}"]
)
def test_code_that_did_not_run_does_not_count(run, cell):
    assert run(ON, LOAD, cell) == ""
    assert run(SPLIT) == ""


def test_what_ran_before_an_error_counts(run):
    assert "--> In [3]:3:5" in run(ON, LOAD, f"\n\n{SCALE}\n1 / 0", SPLIT)


@pytest.mark.parametrize("magic", ["%%time", "%%capture"])
def test_the_body_of_a_cell_magic_counts_once(run, magic):
    warning = run(ON, LOAD, "", SCALE, f"{magic}\n{SPLIT}")
    assert warning.count("error[LK101]") == 1
    assert "::: In [4]:2:13" in warning


def test_comments_silence(run):
    assert run(ON, LOAD, f"{SCALE}  # leaklint: ignore[LK101]", SPLIT) == ""


def test_the_notebooks_own_settings_apply(run, write):
    write({"pyproject.toml": "[tool.leaklint.per-file-ignores]\n'eda.ipynb' = ['LK101']"})
    assert run("__session__ = 'work/eda.ipynb'", ON, LOAD, SCALE, SPLIT) == ""
    write({"pyproject.toml": ""})
    assert "LK101" in run("pass")


def test_wrong_settings_are_told_once(run, write):
    write({"pyproject.toml": "[tool.leaklint]\nselct = []"})
    assert "Did you mean `select`?" in run(ON)
    assert run("pass") == ""


def test_it_can_be_unloaded_and_reloaded(run):
    assert run(ON, "%unload_ext leaklint", LOAD, SCALE, SPLIT) == ""
    assert run("%reload_ext leaklint").count("error[LK101]") == 1


def test_the_kernel_keeps_its_recursion_limit(run):
    before = sys.getrecursionlimit()
    assert run(ON, "import sys; sys.setrecursionlimit(1234)") == ""
    after = sys.getrecursionlimit()
    sys.setrecursionlimit(before)
    assert after == 1234


def test_cells_that_run_again_unchanged_do_not_repeat_their_finding(run):
    assert "LK101" in run(ON, LOAD, SCALE, SPLIT)
    assert [run(cell) for cell in (LOAD, SCALE, SPLIT)] == ["", "", ""]
    assert "LK101" in run(LOAD, SCALE.replace("()", "(with_std=False)"), SPLIT)


MODEL = "from sklearn.linear_model import Ridge\ny = list(range(40))"
SIDES = "X, X_test, y, y_test = train_test_split(X, y)"
OWN_SCORE = "model = Ridge().fit(X, y)\nprint(model.score(X, y))"


def test_a_training_score_waits_for_the_test_score(run):
    assert run(ON, LOAD, MODEL, SIDES, OWN_SCORE) == ""
    assert [run(cell) for cell in ("1", "model.score(X_test, y_test)", "2", "3")] == [""] * 4


def test_it_does_not_wait_for_ever(run):
    run(ON, LOAD, MODEL, SIDES, OWN_SCORE)
    assert ["LK202" in run(cell) for cell in "1234"] == [False, False, True, False]


def test_nor_where_no_rows_are_held_out(run):
    assert "LK202" in run(ON, LOAD, MODEL, OWN_SCORE)
