"""A cached result is used only while all that it rested on is unchanged."""

import os
import pickle
from pathlib import Path

import pytest
from command import places, run, spawn

from leaklint.config.lookup import Config
from leaklint.engine.cache import DiskCache
from leaklint.engine.executor import RunOptions
from leaklint.engine.linter import Linter
from leaklint.engine.runner import run_paths

SPLITS = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from steps import prepare
X_train, X_test = train_test_split(prepare(pd.read_csv("data.csv")))
"""
LEARNS = "def prepare(X):\n    return X - X.mean()\n"
FIXED = "def prepare(X):\n    return X - 1234567\n"  # as long as the other


@pytest.fixture
def linted(monkeypatch, cache_folder):
    """Lint the folder, and return the report with the names of the files that took work."""
    names, results = [], Linter.results

    def noted(linter, passes):
        for result in results(linter, passes):
            names.append(result.path.name)
            yield result

    def linted():
        names.clear()
        return run_paths([Path()], Config(), RunOptions(cache=DiskCache(cache_folder))), sorted(
            names
        )

    monkeypatch.setattr(Linter, "results", noted)
    return linted


def entries(folder):
    return [path for path in folder.iterdir() if len(path.name) == 32]


def test_a_second_run_does_no_work_and_reports_the_same(write, leak, notebook, linted):
    write({"a.py": leak, "b.ipynb": notebook(leak, "x = (")})
    (first, cold), (second, warm) = linted(), linted()
    assert (cold, warm) == (["a.py", "b.ipynb"], [])
    assert first == second


def test_only_the_changed_file_is_linted_again(write, leak, linted):
    write({"a.py": leak, "b.py": leak})
    linted()
    write({"b.py": "\n" + leak})
    assert linted()[1] == ["b.py"]


def test_an_edit_to_a_module_counts_whatever_its_size_and_time(write):
    write({"a.py": SPLITS, "steps.py": LEARNS})
    assert places("a.py") == [("LK105", "steps.py", None, 2)]
    before = Path("steps.py").stat()
    write({"steps.py": FIXED})
    os.utime("steps.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert places("a.py") == []


def test_a_module_that_appears_or_goes_counts(write):
    write({"a.py": SPLITS})
    assert places("a.py") == []
    write({"steps.py": LEARNS})
    assert places("a.py") == [("LK105", "steps.py", None, 2)]
    Path("steps.py").unlink()
    assert places("a.py") == []


def test_an_edit_to_the_writer_of_the_data_counts(write):
    writer = 'import pandas as pd\nX = pd.read_csv("raw.csv")\n({}).to_csv("data.csv")\n'
    write({"a.py": SPLITS, "make.py": writer.format("X - X.mean()")})
    assert places() == [("LK105", "make.py", None, 3)]
    write({"make.py": writer.format("X - 1")})
    assert places() == []


def test_settings_and_options_count(write, leak):
    write({"a.py": leak})
    assert places("--ignore", "LK101") == []
    assert places() == [("LK101", "a.py", None, 5)]
    write({"pyproject.toml": 'tool.leaklint.stateless = ["StandardScaler"]'})
    assert places() == []


def test_another_version_uses_nothing(write, leak, linted, monkeypatch):
    write({"a.py": leak})
    linted()
    monkeypatch.setattr("leaklint.engine.cache.__version__", "99")
    assert linted()[1] == ["a.py"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: b"",
        lambda entry: entry[: len(entry) // 2],
        lambda entry: entry.replace(b"LK101", b"LK102"),
        lambda entry: b"\xff" * 100,
        lambda entry: pickle.dumps([]),
    ],
)
def test_a_damaged_entry_is_made_anew(write, leak, linted, cache_folder, damage):
    write({"a.py": leak})
    report, _ = linted()
    (entry,) = entries(cache_folder)
    entry.write_bytes(damage(entry.read_bytes()))
    assert (linted(), linted()) == ((report, ["a.py"]), (report, []))


def test_a_folder_that_cannot_be_written_only_costs_time(write, leak):
    write({"a.py": leak, "in the way": ""})
    assert places("--cache-dir", "in the way/cache") == [("LK101", "a.py", None, 5)]


def test_the_default_folder_hides_itself_from_git(write, leak, monkeypatch):
    root = write({"pyproject.toml": "", "src/a.py": leak})
    monkeypatch.delenv("LEAKLINT_CACHE_DIR")
    monkeypatch.chdir("src")
    run("--no-cache")
    assert not (root / ".leaklint_cache").exists()
    run()
    assert (root / ".leaklint_cache" / ".gitignore").read_text() == "*\n"


def test_runs_can_share_a_cache(write, leak, cache_folder):
    write({f"{number}.py": leak for number in range(10)})
    outputs = {process.communicate() for process in [spawn() for _ in range(3)]}
    assert outputs == {spawn("--no-cache").communicate()}
    assert len(entries(cache_folder)) == 10
