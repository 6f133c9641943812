"""No output lands on the user's files, and no file is taken for an option."""

import json
import os
import sys
from pathlib import Path

import pytest
from command import places, run

from leaklint.frontends import arguments
from leaklint.frontends.cli import main
from leaklint.report import FORMATS

WRITERS = [["-o"], ["--write-baseline"], ["--diff", "-o"], ["--fix", "-o"]]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("writer", WRITERS, ids=" ".join)
@pytest.mark.parametrize(
    "name",
    [
        *("a.py", "B.PY", "new.py", "a.py.", "n.ipynb", "tool", "named.txt", "link.txt", "hard"),
        *("pyproject.toml", "c.Yaml", "c.yml", "setup.cfg", "tox.ini", "params.json", "settings"),
    ],
)
def test_no_output_lands_on_the_users_files(write, leak, notebook, writer, name):
    write(dict.fromkeys(["a.py", "B.PY", "named.txt"], leak))
    write(dict.fromkeys(["pyproject.toml", "c.Yaml", "c.yml", "setup.cfg", "tox.ini"], "# mine"))
    write({"n.ipynb": notebook(leak), "tool": f"#!/usr/bin/env python\n{leak}"})
    write({"params.json": '{"depth": 3}'.encode("utf-16"), "settings": "[tool.leaklint]"})
    Path("link.txt").symlink_to("B.PY")
    Path("hard").hardlink_to("named.txt")
    before = contents()
    result = run(*writer, name, "--config", "settings", "a.py", "named.txt")
    assert (result.exit_code, f"will not write to {name}" in result.stderr) == (2, True)
    assert contents() == before


@pytest.mark.parametrize("writer", WRITERS[:3], ids=" ".join)
def test_a_hard_link_does_not_carry_the_output_to_a_script(write, leak, writer):
    write({"a.py": leak})
    Path("out").hardlink_to("a.py")
    run(*writer, "out")
    assert Path("a.py").read_text() == leak


def test_no_report_lands_on_a_baseline(write, leak):
    write({"a.py": leak})
    assert run("--write-baseline", "old.json", "-o", "./old.json").exit_code == 2
    assert run("--write-baseline", "old.json").exit_code == 0
    before = contents()
    assert "that is a baseline" in run("-o", "old.json").stderr
    assert contents() == before


@pytest.mark.parametrize("earlier", FORMATS)
def test_an_earlier_report_is_replaced(write, leak, earlier):
    write({"a.py": leak})
    run("--output-format", earlier, "-o", "report.json")
    assert run("--output-format", "concise", "-o", "report.json").exit_code == 1
    assert Path("report.json").read_text() == run("--output-format", "concise").stdout


def test_a_report_can_go_to_a_device(write, leak):
    write({"a.py": leak})
    assert run("-o", os.devnull).exit_code == 1


def test_a_diff_goes_to_the_output_file(write, leak):
    write({"a.py": leak})
    result = run("--diff", "-o", "out/fix.diff")
    assert (result.exit_code, result.stdout) == (1, "")
    assert Path("out/fix.diff").read_bytes() == run("--diff").stdout_bytes != b""


@pytest.mark.parametrize("options", [["--diff"], *(["--output-format", form] for form in FORMATS)])
def test_a_run_with_no_file_says_so(write, options):
    result = run(*options)
    assert (result.exit_code, result.stderr) == (0, "No Python scripts or notebooks to lint.\n")
    assert ("No Python scripts" in result.stdout) == (options[-1] in ("sarif", "github", "junit"))


def test_windows_expands_paths_and_no_option(write, leak, monkeypatch):
    class Windows:
        name, platform, environ, path = "nt", "win32", os.environ, os.path

    write(dict.fromkeys(["old_1.py", "old_2.py", "src/old_3.py", "src/a.py", "[b].py"], leak))
    write({"b.py": leak})
    monkeypatch.setattr("click.core.os", Windows)
    monkeypatch.setattr(arguments, "sys", Windows)
    words = ["--force-exclude", "--exclude", "old_*.py", "s*/*.py", "[b].py", "-o", "found.json"]
    monkeypatch.setattr(sys, "argv", ["leaklint", "--output-format", "json", *words])
    with pytest.raises(SystemExit):
        main(prog_name="leaklint")
    found = json.loads(Path("found.json").read_text())
    assert [Path(each["filename"]).name for each in found] == ["[b].py", "a.py"]


@pytest.mark.parametrize("name", ["-old.py", "--fix.py", "-o", "--fix", "--", "-", "--hook"])
def test_the_hook_takes_a_file_for_a_file(write, leak, name):
    write({name: f"#!/usr/bin/env python\n{leak}", "a.py": leak})
    before = contents()
    assert [place[1] for place in places("--hook", name, "a.py")] == [name, "a.py"]
    assert contents() == before


def test_the_hook_takes_options(write, leak):
    write({"-o": f"#!/usr/bin/env python\n{leak}", "report": "", "s.toml": "[tool.leaklint]"})
    options = ["--fail-on", "error", "--exit-zero", "-o", "report"]
    assert run("--hook", "--config", "s.toml", *options, "-o").exit_code == 0
    assert "-o:6:5" in Path("report").read_text()


def test_the_hook_and_the_search_take_the_same_files(write, leak):
    files = dict.fromkeys(["a.py", "venv/b.py", "site.wsgi", "SConstruct"], leak)
    files |= {"train": f"#!/usr/bin/env python\n{leak}", "run": "#!/bin/sh\n("}
    write(files)
    assert places("--hook", "--force-exclude", *files) == places()
    assert [place[1] for place in places()] == ["a.py", "train"]
    assert places("--hook", "--force-exclude", "run") == []
