"""The public Python API."""

import pytest

import leaklint


def test_a_leak_in_a_string(write, leak):
    (found,) = leaklint.lint_source(leak)
    assert (found.code, found.span.start) == ("LK101", leaklint.Position(5, 5))
    assert leaklint.lint_source(leak, ignore=["LK1"]) == []


def test_the_filename_decides_the_format_and_the_settings(write, notebook):
    write({"quiet/pyproject.toml": 'tool.leaklint.ignore = ["LK001"]'})
    (found,) = leaklint.lint_source(notebook("", "x = ("), "n.ipynb")
    assert found.span.cell == 2
    assert leaklint.lint_source(b"x = (", "quiet/a.py") == []


def test_paths(write):
    root = write({"a.py": "x = (", "b.py": "x = 1"})
    assert [found.span.path for found in leaklint.lint_paths(["a.py", "b.py"])] == [root / "a.py"]
    assert leaklint.lint_paths(root, select="LK001") == leaklint.lint_paths("a.py")


def test_mistakes_raise(write):
    with pytest.raises(FileNotFoundError):
        leaklint.lint_paths("gone")
    with pytest.raises(leaklint.ConfigError, match="Unknown rule"):
        leaklint.lint_source("", select=["nonsense"])
