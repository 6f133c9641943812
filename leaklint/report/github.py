"""Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request."""

from leaklint.core.diagnostic import Diagnostic
from leaklint.engine.result import Report
from leaklint.report.repository import Places
from leaklint.report.terminal import printable
from leaklint.report.text import NO_FILES, story

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def findings(report: Report) -> str:
    if not report.file_count:
        return f"::warning title=leaklint::{NO_FILES}\n"
    places = Places(report.sources)
    # GitHub shows only the first ten errors and warnings of a step.
    return "".join(_command(diagnostic, places) for diagnostic in report.by_impact())


def _command(diagnostic: Diagnostic, places: Places) -> str:
    place = places.of(diagnostic.span)
    properties = {
        "title": f"leaklint {diagnostic.code} ({diagnostic.name})",
        "file": place.path.as_posix(),
        "line": place.start.row,
        "endLine": place.end.row,
    }
    if place.start.row == place.end.row:  # GitHub refuses columns on several lines.
        properties |= {"col": place.start.column, "endColumn": place.end.column}
    listed = ",".join(f"{key}={_escape(str(v), _IN_PROPERTY)}" for key, v in properties.items())
    return f"::{diagnostic.level} {listed}::{_escape(story(diagnostic), _IN_MESSAGE)}\n"


def _escape(text: str, escapes: dict[str, str]) -> str:
    return printable(text.translate(str.maketrans(escapes)))
