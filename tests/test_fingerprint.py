"""A finding keeps its fingerprint through edits that do not change it."""

from pathlib import Path

import pytest

from leaklint import Diagnostic, Position, Span
from leaklint.engine.fingerprint import fingerprint, numbered_fingerprints
from leaklint.engine.result import Report

CALL = "scale(df[['a', 'b#']], by=.5, axis=0)"


def found(code, before="", cell=None, rule="LK101", message="It leaks", name="a.py"):
    def end_of(text):
        lines = text.split("\n")
        return Position(len(lines), len(lines[-1]) + 1)

    span = Span(Path(name), cell, end_of(before), end_of(before + code))
    sources = {(span.path, cell): f"{before}{code}  # after\n"}
    return Diagnostic(rule, "a-name", "error", message, "", span), sources


@pytest.mark.parametrize(
    "edited",
    [
        found(CALL, before="\n\nif x:\n    X = "),
        found(CALL, cell=7),
        found(CALL, message="Said better"),
        found('scale(\r\n  df[["a", u"b#",]],  # why\n  by = (0.50),\\\n axis=0,\n)'),
    ],
)
def test_it_survives(edited):
    assert fingerprint(*edited) == fingerprint(*found(CALL))


@pytest.mark.parametrize(
    "other",
    [found(CALL, rule="LK102"), found(CALL.replace("#", "#c")), found(CALL.replace("df", "x"))],
)
def test_other_code_and_other_rules_differ(other):
    assert fingerprint(*other) != fingerprint(*found(CALL))


def test_stored_fingerprints_stay_valid():
    assert fingerprint(*found(CALL)) == "c8544ac05164bccd"


def test_repeats_are_numbered_within_their_file():
    each = [found(CALL, cell=1), found(CALL, cell=2), found(CALL, name="b.py")]
    sources = {place: text for _, of_one in each for place, text in of_one.items()}
    report = Report(tuple(diagnostic for diagnostic, _ in each), sources, 2)
    name = fingerprint(*each[0])
    assert numbered_fingerprints(report) == [f"{name}:1", f"{name}:2", f"{name}:1"]
