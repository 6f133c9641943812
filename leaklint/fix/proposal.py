"""Attaches a repair to each finding that has a safe one."""

from dataclasses import replace

from leaklint.core.diagnostic import Diagnostic, Fix
from leaklint.domain.facts import Kind
from leaklint.engine.analysis import Analysis
from leaklint.engine.suppression import suppressions
from leaklint.syntax import Document

REPAIRABLE = frozenset({"LK101", "LK102", "LK103", "LK104", "LK108"})
_STEPS = (Kind.TRANSFORMER, Kind.SELECTION, Kind.SAMPLER)


def propose(analysis: Analysis, document: Document) -> list[Diagnostic]:
    try:
        fixes = {span: fix for fix in repairs(analysis, document) for span in fix.repairs}
    except Exception:  # The findings matter more than their repairs.
        fixes = {}
    return [
        replace(found, fix=fixes.get(found.span)) if found.code in REPAIRABLE else found
        for found in analysis.diagnostics
    ]


def repairs(analysis: Analysis, document: Document) -> list[Fix]:
    found = [
        d for d in analysis.diagnostics if d.code in REPAIRABLE and d.span.path == document.path
    ]
    if not found:
        return []
    facts = (crossing.fact for crossing in analysis.evidence.all_crossings)
    steps = {fact.site.span for fact in facts if fact.learner and fact.kind in _STEPS}
    found = [finding for finding in found if finding.span in steps]
    comments = suppressions(document) if found else []
    found = [d for d in found if not any(comment.covers(d) for comment in comments)]
    if not found:
        return []
    from leaklint.fix.planner import plan

    return plan(document, analysis.evidence, found)
