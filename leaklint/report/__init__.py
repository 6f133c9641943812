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


def _late(module: str) -> Callable[[Report], str]:
    """The `findings` of a module that is too slow to import for a run that does not need it."""
    return lambda report: str(import_module(f"{__name__}.{module}").findings(report))


FORMATS = {
    "full": Format(text.full, text.statistics, for_people=True),
    "concise": Format(text.concise, text.statistics, for_people=True),
    "json": Format(json_format.findings, json_format.statistics, for_people=False),
    "sarif": Format(_late("sarif"), json_format.statistics, for_people=False),
    "github": Format(_late("github"), text.statistics, for_people=True),
    "html": Format(_late("page"), _late("page"), for_people=True, needs_audit=True),
}
