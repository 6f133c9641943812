"""Accepted findings."""

import json
import ntpath
from pathlib import Path, PureWindowsPath

import pytest
from command import places, run

from leaklint.engine.baseline import storage

ENTRY = '{"version": 2, "findings": [{"file": "a", "rule": "LK101", "statement": "f()", %s}]}'
COLUMNS = """\
import pandas as pd
from sklearn.linear_model import Ridge
FEATURES = ["day"] + %r
df = pd.read_csv("sales.csv")
df["half"] = df["units"] / 2
Ridge().fit(df[FEATURES], df["units"])
"""
HELPER = """\
from sklearn.preprocessing import StandardScaler
def scaled(X):
    return StandardScaler().fit_transform(X)
"""
JOB = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from helper import scaled
train, test = train_test_split(scaled(pd.read_csv("data.csv")))
"""
SETTING = 'tool.leaklint.baseline = "old.json"\n'
SECOND = "Z = StandardScaler().fit_transform(Z)\nZ_train, Z_test = train_test_split(Z)\n"


@pytest.fixture
def accepted(write, leak):
    write({"src/a.py": leak})
    assert run("--write-baseline", "old.json").exit_code == 0


def test_only_new_findings_are_reported(accepted, write, leak):
    result = run("--baseline", "old.json")
    assert result.exit_code == 0
    assert "The baseline accepts 1 finding." in result.stderr
    write({"src/a.py": leak + SECOND})
    assert places("--baseline", "old.json") == [("LK101", "src/a.py", None, 7)]


def test_moved_and_reformatted_code_stays_accepted(accepted, write, leak):
    write({"src/a.py": "# A title\n\n" + leak.replace("transform(X)", "transform(\n    X\n)")})
    assert places("--baseline", "old.json") == []


def test_moved_cells_stay_accepted(write, leak, notebook):
    write({"a.ipynb": notebook(leak)})
    run("--write-baseline", "old.json")
    write({"a.ipynb": notebook({"cell_type": "markdown", "source": "A"}, *leak.splitlines())})
    assert places("--baseline", "old.json") == []


def test_a_copy_of_an_accepted_finding_is_new(accepted, write, leak):
    write({"src/a.py": leak + leak})
    assert places("--baseline", "old.json") == [("LK101", "src/a.py", None, 11)]


def test_the_setting_holds_from_any_folder(accepted, write, monkeypatch):
    write({"pyproject.toml": 'tool.leaklint.baseline = "old.json"'})
    monkeypatch.chdir("src")
    assert places() == []
    assert places("--no-baseline") == [("LK101", "a.py", None, 5)]


def test_an_unreadable_file_is_never_accepted(write):
    write({"a.py": "x = ("})
    assert run("--write-baseline", "old.json").exit_code == 1
    assert places("--baseline", "old.json") == [("LK001", "a.py", None, 1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ('{"version": 1, "findings": [["a.py"', "not valid JSON"),
        ('{"version": 1, "findings": [["a.py", 3]]}', "damaged"),
        ("[]", "damaged"),
        ('{"version": 2, "findings": [{"file": "a.py", "rule": "LK101"}]}', "`statement` must"),
        (ENTRY % '"columns": "a"', "`columns` has the wrong form"),
        (ENTRY % '"boundaries": ["a"]', "`boundaries` has the wrong form"),
        (ENTRY % '"reson": "a"', "`reson` is no key"),
        ('{"version": 99, "findings": []}', "version 99"),
    ],
)
def test_a_damaged_baseline_exits_with_2(write, content, cause):
    write({"a.py": "", "old.json": content})
    result = run("--baseline", "old.json")
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_failed_write_keeps_the_old_baseline(accepted, write, leak, monkeypatch, tmp_path):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    before = Path("old.json").read_bytes()
    write({"src/a.py": leak + SECOND})
    monkeypatch.setattr("os.fsync", fail)
    assert run("--write-baseline", "old.json").exit_code == 2
    assert Path("old.json").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.json", "src"]


def entries():
    return json.loads(Path("old.json").read_bytes())["findings"]


def news():
    found = json.loads(run("--baseline", "old.json", "--output-format", "json").stdout)
    return [each["message"].partition("(new since the baseline: ")[2][:-1] for each in found]


def give_reasons(*reasons):
    given = [entry | {"reason": why} for entry, why in zip(entries(), reasons, strict=True)]
    Path("old.json").write_text(json.dumps({"version": 2, "findings": given}))


def test_an_entry_says_what_was_accepted(write):
    write({"pyproject.toml": "", "helper.py": HELPER.replace("m(X)", "m(  # all\n X\n)")})
    write({"jobs/é.py": JOB})
    run("--write-baseline", "old.json")
    split = 'train_test_split(scaled(pd.read_csv("data.csv")))'
    [entry] = entries()
    assert entry.pop("statement").endswith("fit_transform(X)")
    assert entry == {
        "file": "helper.py",
        "rule": "LK101",
        "boundaries": [{"file": "jobs/é.py", "statement": split}],
        "entry_points": ["jobs/é.py"],
        "reason": "",
    }
    assert "é" in Path("old.json").read_text("utf-8")


@pytest.mark.parametrize("rule", ["LK302", "LK303"])
def test_a_further_column_is_new(write, rule):
    contract = 'contract.forbidden = ["half", "units"]' * (rule == "LK303")
    write({"pyproject.toml": f'[tool.leaklint]\nselect = ["{rule}"]\n{contract}'})
    program = COLUMNS.replace('df["units"] / 2', 'df["price"]') if contract else COLUMNS
    write({"a.py": program % ["half"]})
    run("--write-baseline", "old.json")
    write({"a.py": program % ["half", "units"]})
    assert news() == ["the column `units`"]
    run("--baseline", "old.json", "--prune-baseline")
    assert news() == ["the column `units`"]
    run("--write-baseline", "old.json")
    write({"a.py": program % ["units"]})
    assert news() == []
    run("--baseline", "old.json", "--prune-baseline")
    assert entries()[0]["columns"] == ["units"]


def test_a_further_boundary_is_new_even_if_it_is_written_alike(accepted, write, leak):
    write({"src/a.py": leak + "A, B = train_test_split(X)\n"})
    assert news() == ["the boundary `train_test_split(X)`"]


def test_a_reformatted_boundary_is_not_new(accepted, write, leak):
    write({"src/a.py": leak.replace("split(X)", "split(  # here\n    X,\n)")})
    assert news() == []


def test_a_further_entry_point_is_new(write):
    write({"helper.py": HELPER, "a.py": JOB})
    run("--write-baseline", "old.json")
    write({"b.py": JOB})
    [new] = news()
    assert new.endswith("` in b.py, the entry point b.py")


def test_equal_statements_keep_their_own_columns_and_reasons(write):
    write({"a.py": COLUMNS % ["half"] + COLUMNS % ["units"]})
    run("--write-baseline", "old.json")
    give_reasons("half", "units")
    write({"a.py": COLUMNS % ["units"] + COLUMNS % ["half"]})
    assert news() == []
    run("--write-baseline", "old.json")
    assert [e["columns"] for e in entries()] == [[e["reason"]] for e in entries()]


def test_stale_entries_are_counted_and_pruned(write, leak):
    write({"a.py": leak, "b.py": leak, "c.py": leak, "pyproject.toml": SETTING})
    run("--write-baseline", "old.json")
    give_reasons("", "", "A demo")
    Path("a.py").unlink()
    write({"b.py": "", "d.py": leak})
    assert "has 2 stale entries" in run().stderr
    result = run("--prune-baseline")
    assert (result.exit_code, "Pruned 2 stale entries" in result.stderr) == (1, True)
    assert [(entry["file"], entry["reason"]) for entry in entries()] == [("c.py", "A demo")]
    assert "stale" not in run().stderr


def test_pruning_needs_a_baseline(write, leak):
    write({"a.py": leak})
    assert run("--prune-baseline").exit_code == 2


REWRITINGS = [["--write-baseline", "old.json"], ["--baseline", "old.json", "--prune-baseline"]]


@pytest.mark.parametrize("rewriting", REWRITINGS)
@pytest.mark.parametrize("part", [["a"], ["a/x.py"], ["--exclude", "b"], ["--select", "LK3"]])
def test_what_lies_outside_the_part_is_kept(write, leak, rewriting, part):
    write({"pyproject.toml": "", "helper.py": HELPER, "a/x.py": JOB, "b/y.py": JOB, "b/z.py": leak})
    run("--write-baseline", "old.json")
    before = entries()
    assert "stale" not in run("--baseline", "old.json", *part).stderr
    assert run(*rewriting, *part).exit_code == 0
    assert entries() == before


@pytest.mark.parametrize("rewriting", REWRITINGS)
def test_a_part_drops_its_own_entry_point(write, rewriting):
    write({"pyproject.toml": "", "helper.py": HELPER, "a/x.py": JOB, "b/y.py": JOB})
    run("--write-baseline", "old.json")
    write({"a/x.py": ""})
    run(*rewriting, "a")
    [entry] = entries()
    assert entry["entry_points"] == [each["file"] for each in entry["boundaries"]] == ["b/y.py"]


@pytest.mark.parametrize("rewriting", REWRITINGS)
@pytest.mark.parametrize("now", ["x = (", "def test_nothing(): ..."])
def test_a_file_whose_findings_are_not_shown_keeps_its_entries(write, leak, rewriting, now):
    write({"test_a.py": leak})
    run("--write-baseline", "old.json")
    write({"test_a.py": now})
    run(*rewriting)
    assert len(entries()) == 1


def test_a_damaged_baseline_is_written_anew_unless_it_has_reasons(accepted):
    give_reasons("A demo")
    Path("old.json").write_text(damaged := Path("old.json").read_text()[:-1])
    result = run("--write-baseline", "old.json")
    assert (result.exit_code, Path("old.json").read_text()) == (2, damaged)
    assert "would lose its reasons" in result.stderr
    Path("old.json").write_text(damaged.replace("A demo", ""))
    assert run("--write-baseline", "old.json").exit_code == 0


def test_sarif_marks_accepted_findings_as_suppressed(accepted, write, leak):
    give_reasons("A demo")
    write({"src/a.py": leak + SECOND})
    [log] = json.loads(run("--baseline", "old.json", "--output-format", "sarif").stdout)["runs"]
    mark = {"kind": "external", "justification": "A demo"}
    assert [result["suppressions"] for result in log["results"]] == [[mark], []]


def test_a_file_on_another_drive_keeps_its_absolute_path(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr("os.path.relpath", ntpath.relpath)
        windows.setattr(storage, "Path", PureWindowsPath)
        folder, files = PureWindowsPath("C:/ml"), ["D:/src/a.py", "C:/ml/src/a.py"]
        names = [storage.name_from(folder, PureWindowsPath(file)) for file in files]
    assert names == ["D:/src/a.py", "src/a.py"]


@pytest.mark.parametrize("form", ["concise", "html"])
def test_a_new_caller_is_named_from_the_folder_of_the_baseline(write, form):
    job = "from lib.prep import scale\ntrain_test_split(scale(pd.read_csv('a.csv')))\n"
    helper = "def scale(X):\n    return StandardScaler().fit_transform(X)\n"
    write({"pyproject.toml": "", "lib/prep.py": helper, "jobs/daily.py": job})
    run("--write-baseline", "b.json")
    write({"jobs/weekly.py": job})
    shown = run("--baseline", "b.json", "--output-format", form).stdout
    assert "new since the baseline" in shown
    assert "the entry point jobs/weekly.py" in shown
