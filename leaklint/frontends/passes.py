"""What a front end may ask of each finished trace. Each is imported only where it runs."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leaklint.engine.analysis import Analysis


def repairs(analysis: Analysis) -> Analysis:
    from leaklint.fix.proposal import propose

    return replace(analysis, diagnostics=tuple(propose(analysis, analysis.document)))


def audit(analysis: Analysis) -> Analysis:
    from leaklint.report.audit import examine

    return replace(analysis, attachments=(*analysis.attachments, *examine(analysis)))


def held_out(analysis: Analysis) -> Analysis:
    """Attaches the path of a program that holds rows out."""
    paths = [analysis.document.path] if analysis.evidence.boundaries else []
    return replace(analysis, attachments=(*analysis.attachments, *paths))


def steps(analysis: Analysis) -> Analysis:
    from leaklint.report.steps import steps_of

    return replace(analysis, attachments=(*analysis.attachments, *steps_of(analysis)))
