"""The output formats, on made-up diagnostics."""

import json
from dataclasses import replace
from pathlib import Path

import click

from leaklint import Diagnostic, Position, Related, Span
from leaklint.core.diagnostic import Edit, Fix
from leaklint.engine.result import Report
from leaklint.report import FORMATS, summary


def span(name, cell, row, column, end_row, end_column):
    return Span(Path.cwd() / name, cell, Position(row, column), Position(end_row, end_column))


def finding(place, *related, code="LK101", level="error", help="Split first."):
    steps = tuple(Related(*step) for step in related)
    return Diagnostic(code, "a-name", level, "It leaks", help, place, "fitted here", steps)


def show(form, diagnostic, sources):
    by_path = {(Path.cwd() / name, cell): text for (name, cell), text in sources.items()}
    return click.unstyle(FORMATS[form].findings(Report((diagnostic,), by_path, 1)))


def test_a_frame_follows_the_data_across_cells_and_files():
    diagnostic = finding(
        span("prep.py", None, 10, 5, 10, 11),
        ("loaded", span("prep.py", None, 1, 5, 1, 11)),
        ("returned", span("prep.py", None, 12, 1, 12, 2)),
        ("split here", span("n.ipynb", 3, 1, 8, 6, 2)),
        help="Split first:\n    a, b = split(X)",
    )
    sources = {
        ("prep.py", None): "X = load()" + "\n" * 9 + "X = fit(X)\nlog(X)\nX",
        ("n.ipynb", 3): "a, b = split(\n    X,\n    1,\n    2,\n    3,\n)",
    }
    expected = """\
error[LK101]: It leaks
  --> prep.py:10:5
   |
 1 | X = load()
   |     ------ loaded
...
10 | X = fit(X)
   |     ^^^^^^ fitted here
11 | log(X)
12 | X
   | - returned
   |
  ::: n.ipynb:cell 3:1:8
   |
 1 |   a, b = split(
   |  ________-
 2 | |     X,
...  |
 6 | | )
   | |_- split here
   |
   = impact: low
   = help: Split first:
               a, b = split(X)

"""
    assert show("full", diagnostic, sources) == expected


def test_marks_over_several_lines_nest():
    diagnostic = finding(
        span("a.py", None, 2, 9, 3, 11),
        ("applied here", span("a.py", None, 1, 1, 4, 2)),
        ("read here", span("a.py", None, 3, 9, 3, 10)),
    )
    source = "X = fill(\n    X, (fit(\n        X)),\n)"
    expected = """\
1 | /   X = fill(
2 | |       X, (fit(
  | |  _________^
3 | | |         X)),
  | | |__________^ fitted here
  | |           - read here
4 | |   )
  | |___- applied here
"""
    assert expected in show("full", diagnostic, {("a.py", None): source})


def test_a_repair_is_announced():
    place = span("a.py", None, 1, 1, 1, 2)
    fixable = replace(finding(place), fix=Fix("Move the fit", (Edit(place, "y\n"),)))
    assert "  = help: Split first.\n  = fix: Move the fit\n" in show("full", fixable, {})
    assert json.loads(show("json", fixable, {}))[0]["fix"] == {
        "applicability": "unsafe",
        "message": "Move the fit",
        "edits": [
            {
                "content": "y\n",
                "filename": "a.py",
                "cell": None,
                "location": {"row": 1, "column": 1},
                "end_location": {"row": 1, "column": 2},
            }
        ],
    }
    told = click.unstyle(summary(Report((fixable, finding(place)), {}, 1)))
    assert "1 finding can be repaired with `--fix`" in told
    assert "--fix" not in summary(Report((finding(place),), {}, 1))


def test_carets_line_up_under_tabs_and_wide_characters():
    text = show(
        "full", finding(span("a.py", None, 1, 7, 1, 12)), {("a.py", None): "\t数据 = f(数据)"}
    )
    assert "1 |     数据 = f(数据)\n  |            ^^^^^^^ fitted here\n" in text


def test_a_long_line_is_cut_around_the_finding():
    source = "a" * 5000 + "fit(X)" + "b" * 5000
    text = show("full", finding(span("a.py", None, 1, 5001, 1, 5007)), {("a.py", None): source})
    code, carets = text.splitlines()[3:5]
    assert len(code) < 200
    assert code.index("fit(X)") == carets.index("^^^^^^")


def test_control_characters_never_reach_the_terminal():
    nasty = "\x1b]0;title\x07\x9b\u202e\udcff"
    place = span(f"{nasty}.py", None, 1, 1, 1, 2)
    diagnostic = Diagnostic("LK101", "a", "error", nasty, nasty, place, nasty)
    for form in FORMATS:
        text = show(form, diagnostic, {(f"{nasty}.py", None): nasty})
        assert text.replace("\n", "").isprintable()
        assert "title" in text


def test_concise():
    text = show("concise", finding(span("n.ipynb", 4, 2, 5, 2, 9)), {})
    assert text == "n.ipynb:cell 4:2:5: LK101 It leaks [low impact]\n"


def test_json():
    diagnostic = finding(span("n.ipynb", 4, 2, 5, 2, 9), ("split", span("a.py", None, 1, 2, 3, 4)))
    assert json.loads(show("json", diagnostic, {})) == [
        {
            "code": "LK101",
            "name": "a-name",
            "level": "error",
            "impact": "low",
            "message": "It leaks",
            "help": "Split first.",
            "filename": "n.ipynb",
            "cell": 4,
            "location": {"row": 2, "column": 5},
            "end_location": {"row": 2, "column": 9},
            "related": [
                {
                    "message": "split",
                    "filename": "a.py",
                    "cell": None,
                    "location": {"row": 1, "column": 2},
                    "end_location": {"row": 3, "column": 4},
                }
            ],
            "fix": None,
            "no_fix": None,
            "entry_points": [],
        }
    ]


def test_statistics_and_summary():
    place = span("a.py", None, 1, 1, 1, 2)
    warning = finding(place, code="LK301", level="warning")
    report = Report((finding(place), warning, warning), {}, 3)
    counts = click.unstyle(FORMATS["full"].statistics(report))
    assert counts == "2  LK301  a-name\n1  LK101  a-name\n"
    assert [row["count"] for row in json.loads(FORMATS["json"].statistics(report))] == [2, 1]
    assert click.unstyle(summary(report)).startswith("Found 1 error and 2 warnings (3 files")
