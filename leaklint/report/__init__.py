"""Output formats. Each is a function from a Report to text, and none of them prints."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from leaklint.engine.result import Report
from leaklint.report import json_format, text
from leaklint.report.text import summary

__all__ = ["FORMATS", "summary"]


@dataclass(frozen=True, eq=False)
class Format:
    findings: Callable[[Report], str]
    statistics: Callable[[Report], str]
    for_people: bool
    needs_audit: bool = False
    caveat: Callable[[Report, str], str] = lambda report, text: ""  # about the text, for its reader


def _late(module: str, name: str = "findings") -> Callable[..., str]:
    """A function of a module that is too slow to import for a run that does not need it."""
    return lambda *given: str(getattr(import_module(f"{__name__}.{module}"), name)(*given))


FORMATS = {
    "full": Format(text.full, text.statistics, for_people=True),
    "concise": Format(text.concise, text.statistics, for_people=True),
    "json": Format(json_format.findings, json_format.statistics, for_people=False),
    "json-lines": Format(
        json_format.in_lines(json_format.findings),
        json_format.in_lines(json_format.statistics),
        for_people=False,
    ),
    "sarif": Format(
        _late("sarif"), json_format.statistics, for_people=False, caveat=_late("sarif", "caveat")
    ),
    "gitlab": Format(_late("gitlab"), json_format.statistics, for_people=False),
    "junit": Format(_late("junit"), text.statistics, for_people=False),
    "github": Format(_late("github"), text.statistics, for_people=True),
    "html": Format(_late("page"), _late("page"), for_people=True, needs_audit=True),
}
