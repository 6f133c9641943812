"""`--fix` and `--diff`, as a user runs them. The repairs themselves are in test_fix_cases.py."""

import codecs
import json
import os
import runpy
import shutil
import stat
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from leaklint import lint_source
from leaklint.config.lookup import Config
from leaklint.fix import verify
from leaklint.frontends.cli import main

SAMPLES = Path(__file__).parent.parent / "samples"
LOAD = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
X = pd.read_csv("données.csv")  # déjà vu
scaler = StandardScaler()
"""
SCALE = "X = scaler.fit_transform(X)  # centré\n"
SPLIT = "a, b = train_test_split(X)\n"
MOVED = "a = scaler.fit_transform(a)  # centré\nb = scaler.transform(b)\n"
BEFORE, AFTER = LOAD + SCALE + SPLIT, LOAD + SPLIT + MOVED
NO_REPAIR = LOAD + "X = X - X.mean()\n" + SPLIT

posix = pytest.mark.skipif(os.name != "posix", reason="modes and links")


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


@pytest.fixture
def script(write):
    return write({"train.py": BEFORE}) / "train.py"


@pytest.fixture
def fixed(write):
    def fixed(content, name="train.py"):
        path = write({name: content}) / name
        run("--fix", name)
        return path.read_bytes()

    return fixed


def test_the_noise_experiment_falls_to_chance(write, capsys):
    def score():
        runpy.run_path("noise.py")
        return float(capsys.readouterr().out.split()[-1])

    write({"noise.py": (SAMPLES / "noise_selection" / "leaking.py").read_bytes()})
    assert score() == pytest.approx(0.92, abs=0.02)
    assert run("--fix", "noise.py").exit_code == 0
    assert run("noise.py").exit_code == 0
    assert score() == pytest.approx(0.47, abs=0.02)


def test_nothing_is_written_unless_asked_for(script):
    for arguments in ([], ["--diff"], ["--diff", "--fix"]):
        assert run(*arguments).exit_code == 1
        assert script.read_bytes() == BEFORE.encode()


def test_the_summary_warns_of_the_honest_score(script):
    result = run("--fix")
    assert (result.exit_code, script.read_bytes()) == (0, AFTER.encode())
    assert "Repaired 1 finding in 1 file." in result.stderr
    assert "the honest one, which is often lower" in result.stderr


def test_a_second_fix_changes_nothing(script):
    run("--fix")
    written = script.stat()
    assert "Repaired" not in run("--fix").stderr
    assert os.path.samestat(script.stat(), written)
    assert script.read_bytes() == AFTER.encode()


def test_what_has_no_repair_is_still_reported(script, write):
    root = write({"other.py": NO_REPAIR})
    result = run("--fix", "--output-format", "concise")
    assert result.exit_code == 1
    assert [line.split()[:2] for line in result.stdout.splitlines()] == [["other.py:6:9:", "LK105"]]
    assert (root / "other.py").read_bytes() == NO_REPAIR.encode()


def test_the_default_output_says_what_can_be_repaired(script, write):
    write({"other.py": NO_REPAIR})
    result = run()
    assert result.stdout.count("fix: Split first, and fit on the training side") == 1
    assert "1 finding can be repaired with `--fix`" in result.stderr
    assert "--fix" not in run("other.py").output


def test_the_json_has_the_edits(script, write):
    write({"other.py": NO_REPAIR})
    plain, repairable = json.loads(run("--output-format", "json").stdout)
    assert (plain["fix"], plain["no_fix"], repairable["no_fix"]) == (None, None, None)
    assert repairable["fix"]["message"] == "Split first, and fit on the training side"
    text, lines = BEFORE, BEFORE.splitlines(keepends=True)
    for edit in reversed(repairable["fix"]["edits"]):
        ends = edit["location"], edit["end_location"]
        start, end = (len("".join(lines[: at["row"] - 1])) + at["column"] - 1 for at in ends)
        text = text[:start] + edit["content"] + text[end:]
    assert text == AFTER


def test_the_diff_shows_the_repair(script):
    result = run("--diff")
    changes = [line for line in result.stdout.splitlines(keepends=True) if line[0] in "+-"]
    added = [f"+{line}" for line in MOVED.splitlines(keepends=True)]
    assert changes == ["--- train.py\n", "+++ train.py\n", f"-{SCALE}", *added]
    assert "Would repair 1 finding in 1 file." in result.stderr


def test_an_empty_diff_passes(write):
    write({"train.py": NO_REPAIR})
    result = run("--diff")
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr == "No finding has a repair.\n"


@pytest.mark.parametrize("command", [["patch", "-p0"], ["git", "apply", "-p0"]], ids=" ".join)
@pytest.mark.parametrize(
    ("name", "line_end", "code"),
    [
        ("train.py", "\n", "latin-1"),
        ("my jobs/my model é.py", "\r\n", "utf-8"),
        ("train.py", "\r", "utf-8"),
        pytest.param('a "b"\t.py', "\n", "utf-8", marks=posix),
    ],
)
def test_a_patch_applies(write, command, name, line_end, code):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    before, after = (
        f"# coding: {code}\n{text}"[:-1].replace("\n", line_end).encode(code)
        for text in (BEFORE, AFTER)
    )
    root = write({name: before})
    subprocess.run(command, input=run("--diff").stdout_bytes, check=True)
    assert (root / name).read_bytes() == after


def test_a_finding_says_why_it_has_no_repair(write):
    write({"train.py": LOAD + SCALE + "X[0] = 0\n" + SPLIT})
    reason = "`X` on line 7 may change the rows."
    assert f"= no fix: {reason}" in run().stdout
    (found,) = json.loads(run("--output-format", "json").stdout)
    assert (found["fix"], found["no_fix"]) == (None, reason)


def test_a_crash_in_a_repair_is_reported_beside_the_findings(script, monkeypatch):
    monkeypatch.setattr("leaklint.fix.repairs.split.split_first", lambda *_: 1 / 0)
    found = {d.code: d.message for d in lint_source(BEFORE, script)}
    assert found.keys() == {"LK101", "LK001"}
    assert "while planning repairs: ZeroDivisionError" in found["LK001"]


def test_so_is_one_in_the_check_of_a_repair(script, monkeypatch):
    monkeypatch.setattr("leaklint.fix.verification.holds", lambda *_: 1 / 0)
    result = run("--fix")
    assert (result.exit_code, script.read_bytes()) == (1, BEFORE.encode())
    assert "Internal error in leaklint: ZeroDivisionError" in result.stderr
    assert "LK101" in result.stdout


@pytest.mark.parametrize(
    ("script", "other"),
    [
        (BEFORE + "%run -i other.py\n", "print(X.mean())\n"),
        ("%run -i other.py\n" + BEFORE, "def report():\n    print(X)\n"),
        (BEFORE + "%run missing.ipynb\n", ""),
    ],
)
def test_a_file_that_shares_its_variables_is_left_alone(write, fixed, script, other):
    write({"other.py": other})
    assert fixed(script) == script.encode()


@pytest.mark.parametrize("line", ["%run other.py", "from other import *"])
def test_a_new_name_is_none_that_another_file_brings(write, fixed, line):
    write({"other.py": "scaler = 100\n"})
    load = LOAD.replace("scaler = StandardScaler()", line)
    assert b"scaler_2 = " in fixed(f"{load}X = StandardScaler().fit_transform(X)\n{SPLIT}")


def test_standard_input_goes_to_standard_output(script):
    assert run("--fix", "-", stdin=BEFORE).stdout == AFTER
    assert run("--fix", "-", stdin=NO_REPAIR).stdout == NO_REPAIR
    assert run("--fix", "--stdin-filename", "train.py", stdin=BEFORE).stdout == AFTER
    assert script.read_bytes() == BEFORE.encode()


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(lambda text: codecs.BOM_UTF8 + text.encode(), id="BOM"),
        pytest.param(lambda text: f"# coding: latin-1\n{text}".encode("latin-1"), id="Latin-1"),
        pytest.param(lambda text: text.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(lambda text: text.replace("\n", "\r").encode(), id="CR"),
        pytest.param(lambda text: text.replace("\n", "\r\n", 2).encode(), id="mixed line ends"),
        pytest.param(lambda text: text[:-1].encode(), id="no last line end"),
        pytest.param(lambda text: f"\f\n# \u2028 😀\n{text}".encode(), id="form feed"),
        pytest.param(lambda text: ("if 1:\n" + text).replace("\n", "\n\t").encode(), id="tabs"),
    ],
)
def test_the_way_a_script_is_saved_is_kept(fixed, saved):
    assert fixed(saved(BEFORE)) == saved(AFTER)


@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        ("", "from sklearn.pipeline import make_pipeline"),
        ("make_pipeline = 1\n", "from sklearn.pipeline import make_pipeline as sk_make_pipeline"),
        ("from sklearn.pipeline import make_pipeline as chain\n", "chain(scaler, SVC())"),
    ],
)
def test_a_pipeline_is_imported_once_under_a_free_name(fixed, imports, expected):
    imports += "from sklearn.svm import SVC\nfrom sklearn.model_selection import cross_val_score\n"
    text = fixed(LOAD + imports + SCALE + "cross_val_score(SVC(), X, y)\n").decode()
    assert expected in text
    assert text.count("sklearn.pipeline") == 1
    assert lint_source(text) == []


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"train.py": BEFORE.replace("# centré", "# leaklint: ignore[LK101]")}, []),
        ({"pyproject.toml": "[tool.leaklint.per-file-ignores]\n'train.py' = ['LK101']"}, []),
        ({}, ["--ignore", "LK101"]),
    ],
)
def test_a_finding_that_is_not_reported_is_not_repaired(script, write, files, options):
    write(files)
    before = script.read_bytes()
    assert run("--fix", *options).exit_code == 0
    assert script.read_bytes() == before


def test_a_finding_in_the_baseline_is_not_repaired(script):
    run("--write-baseline", "baseline.json")
    assert run("--fix", "--baseline", "baseline.json").exit_code == 0
    assert script.read_bytes() == BEFORE.encode()


def test_a_cached_finding_is_repaired(script):
    run()
    run("--fix")
    assert script.read_bytes() == AFTER.encode()


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        pytest.param(MOVED, True, id="the repair"),
        pytest.param(MOVED + "(", False, id="it does not parse"),
        pytest.param(MOVED.replace("(a)", "(X)[a.index]"), False, id="the finding stays"),
        pytest.param(MOVED.replace("r.transform", "r.fit_transform"), False, id="a new one comes"),
    ],
)
def test_the_result_is_checked(script, text, holds):
    (found,) = lint_source(BEFORE, script)
    *others, last = found.fix.edits
    assert MOVED[:-1] in last.text
    edit = replace(last, text=last.text.replace(MOVED[:-1], text))
    fix = replace(found.fix, edits=(*others, edit))
    assert verify(script, fix, Config(), Path.read_bytes) is holds


def test_a_repair_that_fails_the_check_is_not_written(script, monkeypatch):
    monkeypatch.setattr("leaklint.fix.verification.holds", lambda *_: False)
    result = run("--fix")
    assert (result.exit_code, script.read_bytes()) == (1, BEFORE.encode())
    assert "train.py was left alone. No repair passed the check" in result.stderr


@posix
def test_the_mode_is_kept_and_a_link_stays_a_link(script):
    script.chmod(0o750)
    Path("link.py").symlink_to("train.py")
    run("--fix", "link.py")
    assert Path("link.py").is_symlink()
    assert (script.read_bytes(), stat.S_IMODE(script.stat().st_mode)) == (AFTER.encode(), 0o750)


def test_a_hard_link_stays_one(script):
    os.link(script, "twin.txt")
    run("--fix")
    assert Path("twin.txt").read_bytes() == script.read_bytes() == AFTER.encode()


def test_a_read_only_file_is_left_alone(script):
    script.chmod(0o444)
    result = run("--fix")
    assert (result.exit_code, script.read_bytes()) == (1, BEFORE.encode())
    assert "train.py was left alone. It is read-only." in result.stderr


@posix
def test_a_reader_keeps_the_whole_old_content(script):
    with script.open("rb") as reader:
        run("--fix")
        assert reader.read() == BEFORE.encode()


def test_a_write_that_fails_leaves_no_trace(script, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    result = run("--fix", "--no-cache")
    assert (result.exit_code, script.read_bytes()) == (1, BEFORE.encode())
    assert "No space left on device" in result.stderr
    assert "Repaired" not in result.stderr
    assert list(script.parent.iterdir()) == [script]


def test_a_file_that_changed_meanwhile_is_left_alone(script, monkeypatch):
    theirs = f"{BEFORE}print(a)\n".encode()
    monkeypatch.setattr(os, "fsync", lambda _: script.write_bytes(theirs))
    result = run("--fix", "--no-cache")
    assert (result.exit_code, script.read_bytes()) == (1, theirs)
    assert "It changed while it was being repaired" in result.stderr
    assert list(script.parent.iterdir()) == [script]


def book(*sources, as_lines=True, **style):
    """A notebook with outputs, and with numbers and escapes that `json` would write otherwise."""
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [SCALE]}]
    for source in (text.removesuffix("\n") for text in sources):
        output = {"output_type": "stream", "name": "stdout", "text": [SCALE]}
        source = source.splitlines(keepends=True) if as_lines else source
        cells.append({"cell_type": "code", "source": source, "outputs": [output], "metadata": {}})
    text = json.dumps({"cells": cells, "metadata": {"x": "NUMBER"}, "nbformat": 4}, **style)
    return text.replace('"NUMBER"', "1.50E3").replace("read_csv", "read\\u005fcsv")


@pytest.mark.parametrize(
    "style",
    [
        {"indent": 1, "ensure_ascii": False},
        {"indent": "\t"},
        {"separators": (",", ":")},
        {"indent": 2, "as_lines": False},
    ],
    ids=["Jupyter", "escaped", "minified", "sources as strings"],
)
def test_a_notebook_changes_in_its_edited_sources_alone(fixed, style):
    before = book(LOAD, f"X.head()\n{SCALE}", f"import os\n{SPLIT}", **style)
    after = book(LOAD, "X.head()", f"import os\n{SPLIT}{MOVED}", **style)
    assert fixed(before, "train.ipynb") == after.encode()


def test_a_notebook_keeps_its_bom_its_line_ends_and_an_emptied_cell(fixed):
    def saved(*sources):
        return codecs.BOM_UTF8 + book(*sources, indent=1).replace("\n", "\r\n").encode()

    assert fixed(saved(LOAD, SCALE, SPLIT), "train.ipynb") == saved(LOAD, "", SPLIT + MOVED)


def test_magics_stay_where_they_are(fixed):
    before = book(f"%matplotlib inline\n{LOAD}", SCALE, f"%%time\n{SPLIT}!ls")
    after = book(f"%matplotlib inline\n{LOAD}", "", f"%%time\n{SPLIT}{MOVED}!ls")
    assert fixed(before, "train.ipynb") == after.encode()


@pytest.mark.parametrize(
    "cells",
    [
        pytest.param([f"%time {SCALE}", SPLIT], id="the step is under a line magic"),
        pytest.param([f"%%time\n{SCALE}", SPLIT], id="a cell magic would have no body"),
        pytest.param([SCALE, SPLIT, "%store X"], id="a magic reads the result"),
        pytest.param([SCALE, SPLIT, "X[:, 0] +"], id="a broken cell reads the result"),
    ],
)
def test_code_that_cannot_be_followed_stops_a_repair(fixed, cells):
    before = book(LOAD, *cells)
    assert "LK101" in [d.code for d in lint_source(before, "train.ipynb")]
    assert fixed(before, "train.ipynb") == before.encode()


@pytest.mark.parametrize("line", ["#@title Scale", "# @markdown Scale", "#| label: scale"])
def test_a_directive_stays_in_its_cell(fixed, line):
    after = book(LOAD, line, SPLIT + MOVED, indent=1)
    assert fixed(book(LOAD, f"{line}\n{SCALE}", SPLIT, indent=1), "train.ipynb") == after.encode()


def test_no_step_leaves_the_cells_that_are_exported(fixed):
    before = book(f"#| export\n{LOAD}", f"#| export\n{SCALE}", SPLIT)
    assert fixed(before, "train.ipynb") == before.encode()


def test_a_cell_in_another_language_may_read_the_result(write):
    notebook = json.loads(book(LOAD, SCALE, SPLIT, "%%R -i X"))
    notebook["cells"][-1]["metadata"] = {"vscode": {"languageId": "r"}}
    (found,) = lint_source(json.dumps(notebook), "train.ipynb")
    assert not found.fix
    assert "`X` is used by code that leaklint cannot follow" in found.no_fix


def test_a_broken_cell_stops_no_repair_that_it_has_no_part_in(fixed):
    before = book(LOAD, SCALE, SPLIT, "1 +", indent=1)
    after = book(LOAD, "", SPLIT + MOVED, "1 +", indent=1)
    assert fixed(before, "train.ipynb") == after.encode()


def test_the_diff_of_a_notebook_shows_cells(write):
    write({"train.ipynb": book(LOAD, SCALE, SPLIT)})
    lines = run("--diff").stdout.splitlines(keepends=True)
    assert [line for line in lines if line.startswith("---")] == [
        "--- train.ipynb:cell 3\n",
        "--- train.ipynb:cell 4\n",
    ]
    assert f"-{SCALE}" in lines


@pytest.mark.parametrize(
    ("other", "is_kept"),
    [("from train import Xs", True), ("import train\ntrain.Xs", True), ("import train", False)],
)
def test_a_result_that_another_file_imports_is_kept(write, fixed, other, is_kept):
    write({"use.py": other})
    repaired = fixed(f"{LOAD}Xs = scaler.fit_transform(X)\na, b = train_test_split(Xs)\n")
    assert b"a = scaler.fit_transform(a)" in repaired
    assert (b"Xs = scaler.transform(X)" in repaired) is is_kept
