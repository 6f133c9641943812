"""The progress bar."""

import io

import pytest

from leaklint.engine import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("patience", "shown"), [(0, True), (float("inf"), False)])
def test_only_a_long_run_shows_a_bar(monkeypatch, patience, shown):
    monkeypatch.setattr(progress, "_PATIENCE", patience)
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    assert list(progress.with_progress("abc", 3)) == ["a", "b", "c"]
    assert ("3/3" in terminal.getvalue()) is shown
