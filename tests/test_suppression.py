"""Comments that silence findings."""

from pathlib import Path

import pytest

from leaklint import Diagnostic, Position, Span, lint_source
from leaklint.engine.suppression import suppressions
from leaklint.syntax.reading import read_document


def is_silenced(content, row, cell=None):
    path = Path("/a.py" if cell is None else "/a.ipynb")
    span = Span(path, cell, Position(row, 1), Position(row, 2))
    diagnostic = Diagnostic("LK001", "unreadable-input", "error", "", "", span)
    return any(found.covers(diagnostic) for found in suppressions(read_document(path, content)))


@pytest.mark.parametrize(
    ("comment", "silences"),
    [
        ("# leaklint: ignore[LK001]", True),
        ("#leaklint:ignore[LK101, LK001] and a reason", True),
        ("# leaklint: ignore[unreadable-input]", True),
        ("# leaklint: ignore[LK0]", True),
        ("# leaklint: ignore", True),
        ("# leaklint: ignore -- a reason", True),
        ("# type: ignore  # noqa: E501, LK001 a reason", True),
        ("# leaklint: ignore[LK101]", False),
        ("# leaklint: ignore[]", False),
        ("# leaklint: ignore[LK101", False),
        ("# leaklint: ignore LK101", False),
        ("# noqa", False),
        ("# noqa: LK0O1", False),
        ("# noqa: E501", False),
        ("; '# noqa: LK001'", False),
    ],
)
def test_forms(comment, silences):
    assert is_silenced(f"fit(X)  {comment}", 1) is silences


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        ("a\nfit(\n    X,\n)  # noqa: LK001\nb", [2, 3, 4]),
        ("a\nfor x in y:  # noqa: LK001\n    b", [2]),
        ("# leaklint: ignore[LK001]\n# because\nfit(\n)\nb", [3, 4]),
        ("a\r%time fit(X)  # noqa: LK001\rb", [2]),
        ("a\nb\n# leaklint: ignore-file[LK001]", [1, 2, 3, 4, 5]),
    ],
)
def test_reach(source, rows):
    assert [row for row in range(1, 6) if is_silenced(source, row)] == rows


def test_only_a_file_comment_reaches_other_cells(notebook):
    assert not is_silenced(notebook("a  # leaklint: ignore", "b"), 1, cell=2)
    assert is_silenced(notebook("# leaklint: ignore-file", "b"), 1, cell=2)


@pytest.mark.parametrize(
    ("comment", "options", "unused"),
    [
        ("# leaklint: ignore[LK101]", {}, True),
        ("# noqa: LK101", {}, True),
        ("# noqa: E501", {}, False),
        ("# leaklint: ignore[LK101]", {"ignore": ["LK101"]}, False),
    ],
)
def test_an_unused_comment_is_reported_on_request(leak, comment, options, unused):
    source = leak.replace("transform(X)", "transform(X)  # noqa: LK101") + f"x = 1  {comment}\n"
    assert lint_source(source, **options) == []
    found = lint_source(source, select=["LK1", "LK002"], **options)
    assert [(d.code, d.span.start.row) for d in found] == [("LK002", 7)] * unused
