"""Accepted findings."""

import json
from pathlib import Path

import pytest
from command import places, run

STORED = Path(__file__).parent / "cases" / "stored"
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


@pytest.mark.parametrize("stored", sorted(STORED.glob("baseline-*.json")), ids=lambda p: p.stem)
@pytest.mark.parametrize("saved", [bytes, lambda b: b"\xef\xbb\xbf" + b.replace(b"\n", b"\r\n")])
def test_every_released_format_opens_whole(write, stored, saved):
    program = (STORED / "accepted.py").read_bytes()
    write({"accepted.py": program, "old.json": saved(stored.read_bytes())})
    assert len(places()) == len(json.loads(stored.read_bytes())["findings"]) > 1
    assert places("--baseline", "old.json") == []
