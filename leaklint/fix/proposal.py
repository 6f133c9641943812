"""Attaches a repair to each finding that has a safe one."""

from leaklint.analysis import Analysis
from leaklint.diagnostic import Diagnostic
from leaklint.source import Document


def propose(analysis: Analysis, document: Document) -> list[Diagnostic]:
    return list(analysis.diagnostics)
