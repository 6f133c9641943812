"""Runs over a project: whichever file is named gets every finding that it takes part in."""

import os
from pathlib import Path

import pytest
from command import places, run

from leaklint import lint_paths, lint_source

HELPER = "def prepare(X):\n    return X - X.mean()\n"
CALLER = """import pandas as pd
from helper import prepare
a, b = train_test_split(prepare(pd.read_csv("d.csv")))
"""
WRITER = 'import pandas as pd\nX = pd.read_csv("raw.csv")\n({}).to_csv("clean.csv")\n'
READER = 'import pandas as pd\na, b = train_test_split(pd.read_csv("clean.csv"))\n'


def told(*paths):
    return [(found.code, found.span.path.name) for found in lint_paths(paths)]


@pytest.mark.parametrize("marker", [{}, {"pyproject.toml": ""}])
@pytest.mark.parametrize("named", ["helper.py", "a.py", "b.py"])
def test_a_helper_and_each_caller_get_the_finding(write, marker, named):
    write({"helper.py": HELPER, "a.py": CALLER, "b.py": CALLER, **marker})
    assert told(named) == [("LK105", "helper.py")]


def test_a_finding_in_a_helper_is_one_and_lists_its_entry_points(write, notebook):
    write({"helper.py": HELPER, "a.py": CALLER, "jobs/b.ipynb": notebook(CALLER), ".git/x": ""})
    (found,) = lint_paths("helper.py")
    assert [path.name for path in found.entry_points] == ["a.py", "b.ipynb"]
    assert {step.span.path.name for step in found.related} == {"a.py", "b.ipynb"}


@pytest.mark.parametrize("named", ["make.py", "copy.py", "train.py"])
def test_a_writer_and_its_readers_get_the_finding(write, named):
    copy = 'import pandas as pd\npd.read_csv("clean.csv").to_parquet("final.parquet")'
    train = READER.replace('csv("clean.csv', 'parquet("final.parquet')
    write({"make.py": WRITER.format("X - X.mean()"), "copy.py": copy, "train.py": train})
    assert told(named) == [("LK105", "make.py")]


@pytest.mark.parametrize("leaking", ["a.py", "b.py", "z.py"])
def test_each_of_several_writers_counts(write, leaking):
    write(dict.fromkeys(("a.py", "b.py", "z.py"), WRITER.format("X.dropna()")))
    write({leaking: WRITER.format("X - X.mean()"), "train.py": READER})
    assert told(".") == told("train.py") == [("LK105", leaking)]


def test_a_folder_that_is_searched_once_gives_the_same_findings(write, leak):
    *start, split = leak.splitlines()
    files = {".git/HEAD": "", "lib/steps.py": "\n".join(start)}
    root = write({**files, "a.py": f"from lib.steps import *\n{split}"})
    for folder in (root, root / "lib"):
        once, twice = (lint_paths([folder] * count) for count in (1, 2))
        assert once == twice
        assert [found.code for found in once] == ["LK101"]


def test_a_cycle_of_saved_data_is_cut(write):
    step = 'import pandas as pd\nX = pd.read_csv("{}")\n(X - X.mean()).to_csv("{}")\n'
    write({"a.py": step.format("clean.csv", "b.csv"), "b.py": step.format("b.csv", "clean.csv")})
    write({"train.py": READER})
    assert told(".") == [("LK105", "a.py"), ("LK105", "b.py")]


def test_a_writers_own_leak_is_no_finding_of_its_reader(write, leak):
    write({"make.py": leak + 'pd.read_csv("r.csv").to_csv("clean.csv")', "train.py": READER})
    assert told("train.py") == []


@pytest.mark.parametrize(
    ("part", "use", "takes_part"),
    [
        ("def run():\n    print('hello')", "part.run()", False),
        ("def run(X):\n    X['c'] = X['y'] * 2", "part.run(X)", True),
        ("COLUMNS = ['a', 'b']", "X = X[part.COLUMNS]", True),
    ],
)
def test_an_import_takes_part_if_it_has_a_hand_in_the_data(write, leak, part, use, takes_part):
    script = leak.replace("X = Stand", f"import part\n{use}\nX = Stand")
    write({"part.py": part, "a.py": script})
    assert told("part.py") == [("LK101", "a.py")] * takes_part


def test_unsaved_text_has_its_place_in_the_project(write):
    write({"helper.py": "", "a.py": CALLER})
    assert [found.code for found in lint_source(HELPER, "helper.py")] == ["LK105"]


@pytest.mark.parametrize(
    "files",
    [
        {"helper.py": HELPER.rstrip() + "  # noqa: LK105"},
        {"pyproject.toml": 'tool.leaklint.exclude = ["helper.py"]'},
        {"pyproject.toml": 'tool.leaklint.per-file-ignores."helper.py" = ["LK105"]'},
    ],
)
def test_the_file_where_a_finding_stands_can_silence_it(write, files):
    write({"a.py": CALLER, "helper.py": HELPER} | files)
    assert told("a.py") == []


def test_the_importer_cannot_silence_a_helper(write):
    write({"a.py": CALLER + "# leaklint: ignore-file", "helper.py": HELPER})
    write({"pyproject.toml": 'tool.leaklint.per-file-ignores."a.py" = ["LK105"]'})
    assert told("a.py") == [("LK105", "helper.py")]


def test_a_helper_that_does_not_parse_fails_its_importer(write):
    write({"a.py": CALLER, "helper.py": "def prepare(X:\n"})
    assert told("a.py") == [("LK001", "helper.py")]


def test_a_syntax_error_is_reported_however_long_the_script(write):
    write({"long.py": "x = 1\n" * 5000 + "x = (\n"})
    assert told(".") == [("LK001", "long.py")]


def test_wrong_settings_elsewhere_in_the_project_cost_nothing(write, leak):
    write({".git/x": "", "a.py": leak, "other/pyproject.toml": "[", "other/b.py": "import a"})
    assert told("a.py") == [("LK101", "a.py")]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_module_behind_a_linked_folder_is_reported_once(write):
    root = write({"pyproject.toml": "", "lib/helper.py": HELPER, "lib/a.py": CALLER})
    write({"b.py": CALLER.replace("from helper", "from linked.helper")})
    (root / "linked").symlink_to("lib")
    assert [found.span.path for found in lint_paths(".")] == [root / "lib/helper.py"]


UNIT_TESTS = {
    "tests/test_a.py": "def test_it():\n{}",
    "a_test.py": "class TestIt:\n  def test_it(self):\n{}",
    "tests/checks.py": "import unittest\nclass It(unittest.TestCase):\n  def test_it(self):\n{}",
    "conftest.py": "import pytest\n@pytest.fixture\ndef sides():\n{}",
    "test_b.py": "if True:\n  @parametrize_with_checks([])\n  def test_it():\n{}",
    "model.py": "import pytest\ndef test_it():\n{}",
}


@pytest.mark.parametrize("name", UNIT_TESTS)
def test_a_unit_test_counts_only_if_it_is_asked_for(write, leak, name):
    write({name: UNIT_TESTS[name].format("    " + leak.replace("\n", "\n    "))})
    assert places() == places("--hook", name) == []
    assert len(places(name)) == 1
    write({"pyproject.toml": "tool.leaklint.lint-tests = true"})
    assert len(places()) == 1


def test_a_leak_that_only_a_unit_test_makes_is_left_out(write):
    test = "def test_it():\n    " + CALLER.replace("\n", "\n    ")
    write({"pyproject.toml": "", "helper.py": HELPER, "tests/test_helper.py": test})
    assert told(".") == told("helper.py") == []


def test_what_supports_unit_tests_is_left_out_though_a_module_imports_by_name(write, leak):
    loader = "from importlib import import_module\ndef load(name):\n    return import_module(name)"
    test = "import checks\ndef test_it():\n    pass"
    files = {"tests/checks.py": leak, "tests/test_it.py": test, "backend.py": loader}
    write({"pyproject.toml": "", **files})
    assert told(".") == []
    write({"backend.py": loader + "\nload('tests.checks')"})
    assert told(".") == [("LK101", "checks.py")]


@pytest.mark.parametrize("name", ["test.py", "test_model.py", "test/evaluate.py"])
@pytest.mark.parametrize("end", ["test_model()", "if __name__ == '__main__':\n    test_model()"])
def test_a_script_that_is_called_test_is_no_unit_test(write, leak, name, end):
    write({name: "def test_model():\n    " + leak.replace("\n", "\n    ") + "\n" + end})
    assert told(".") == [("LK101", Path(name).name)]


def test_an_internal_error_costs_one_file_only(write, leak, monkeypatch):
    from leaklint.engine import linter

    def judge(document, *rest, judge=linter.judge):
        return {"b.py": judge}[document.path.name](document, *rest)

    monkeypatch.setattr(linter, "judge", judge)
    write({"a.py": leak, "b.py": leak})
    first, second = lint_paths(".")
    assert (first.message, second.code) == ("Internal error in leaklint: KeyError: 'a.py'", "LK101")


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_files_that_cannot_be_opened_are_reported(write, tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    (tmp_path / "link.py").symlink_to("gone.py")
    assert [(found.span.path.name, found.message) for found in lint_paths(".")] == [
        ("link.py", "Cannot read the file: No such file or directory"),
        ("pipe.py", "Cannot read the file: Not a regular file"),
    ]


def test_show_files_and_settings(write, leak):
    root = write({"a.py": leak, "old.py": leak, "test_a.py": "def test_it(): pass"})
    write({"pyproject.toml": 'tool.leaklint = { exclude = ["old.py"], contract.target = "y" }'})
    assert run("--show-files").stdout == f"{root / 'a.py'}\n"
    shown = run("--show-settings", "--select", "LK101").stdout.splitlines()
    assert f"Settings path: {root / 'pyproject.toml'}" in shown
    assert {'rules = ["LK001", "LK101"]', 'contract.target = "y"'} <= set(shown)
