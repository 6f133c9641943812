"""Runs over several files. A scripted analysis stands in, so that only the runner is on trial."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from leaklint import Diagnostic, Position, Span, lint_paths
from leaklint.project.signs import Stake


@pytest.fixture(autouse=True)
def calls(monkeypatch):
    """Obey lines like `# reads data`, and record which earlier files each call was given."""
    calls = []

    def analyse(document, *, earlier, **_):
        calls.append((document.path.stem, [writer.path.stem for writer in earlier]))
        orders = [line.split()[1:] for line in document.cells[0].source.splitlines()]

        def paths(verb):
            return frozenset(Path.cwd() / order[1] for order in orders if order[:1] == [verb])

        if paths("crashes"):
            raise KeyError("oops")
        spans = [Span(path, None, Position(1, 1), Position(1, 2)) for path in paths("blames")]
        found = [Diagnostic("LK001", "", "error", document.path.stem, "", s) for s in spans]
        return SimpleNamespace(diagnostics=found, reads=paths("reads"), writes=paths("writes"))

    monkeypatch.setattr("leaklint.engine.linter.analyse", analyse)
    monkeypatch.setattr("leaklint.engine.linter.propose", lambda analysis, _: analysis.diagnostics)
    monkeypatch.setattr("leaklint.engine.relevance.stake_of", lambda text: Stake.FINDINGS)
    return calls


def told(*paths):
    return [(found.span.path.name, found.message) for found in lint_paths(paths)]


def test_a_finding_in_a_helper_is_reported_once_whatever_the_order(write):
    write({"a.py": "# blames helper.py", "b.py": "# blames helper.py", "helper.py": "x"})
    assert told("a.py", "b.py") == told("b.py", "a.py") == [("helper.py", "a")]


@pytest.mark.parametrize(
    "files",
    [
        {"helper.py": "x  # noqa: LK001"},
        {"pyproject.toml": 'tool.leaklint.exclude = ["helper.py"]'},
        {"pyproject.toml": 'tool.leaklint.per-file-ignores."helper.py" = ["LK001"]'},
    ],
)
def test_the_file_where_a_finding_stands_can_silence_it(write, files):
    write({"a.py": "# blames helper.py", "helper.py": "x"} | files)
    assert told("a.py") == []


def test_the_importer_cannot_silence_a_helper(write):
    write({"a.py": "# blames helper.py\n# leaklint: ignore-file", "helper.py": "x"})
    write({"pyproject.toml": 'tool.leaklint.per-file-ignores."a.py" = ["LK001"]'})
    assert told("a.py") == [("helper.py", "a")]


def test_readers_of_saved_data_run_again_after_its_writers(write, calls):
    write({"a.py": "# reads two", "b.py": "# reads one\n# writes two", "c.py": "# writes one"})
    write({"alone.py": "# writes own\n# reads own"})
    lint_paths(".")
    assert calls[4:] == [("a", ["c", "b"]), ("b", ["c"])]


def test_a_cycle_of_saved_data_is_cut(write, calls):
    write({"a.py": "# reads one\n# writes two", "b.py": "# reads two\n# writes one"})
    lint_paths(".")
    assert calls[2:] == [("a", ["b"]), ("b", ["a"])]


def test_an_internal_error_costs_one_file_only(write):
    write({"a.py": "# crashes now", "b.py": "# blames b.py"})
    assert told(".") == [("a.py", "Internal error in leaklint: KeyError: 'oops'"), ("b.py", "b")]


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_files_that_cannot_be_opened_are_reported(write, tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    (tmp_path / "link.py").symlink_to("gone.py")
    assert told(".") == [
        ("link.py", "Cannot read the file: No such file or directory"),
        ("pipe.py", "Cannot read the file: Not a regular file"),
    ]
