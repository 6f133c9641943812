"""Gives each finding of a rule with repairs its repair, or the reason why it has none."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from leaklint.core.codes import UNREADABLE
from leaklint.core.diagnostic import Diagnostic, Fix, Span
from leaklint.core.errors import INTERNAL_ERROR
from leaklint.domain.facts import Kind
from leaklint.engine.analysis import Analysis
from leaklint.engine.suppression import suppressions
from leaklint.evidence.crossings import Crossing, most_specific
from leaklint.rules import RULES
from leaklint.syntax.document import Document

REPAIRABLE = frozenset({"LK101", "LK102", "LK103", "LK104", "LK108"})
_STEPS = (Kind.TRANSFORMER, Kind.SELECTION, Kind.SAMPLER)


def propose(analysis: Analysis, document: Document) -> list[Diagnostic]:
    findings = list(analysis.diagnostics)
    try:
        plans = repairs(analysis, document)
    except Exception as error:  # The findings stand without their repairs.
        first = next(found for found in findings if found.code in REPAIRABLE)
        return [*findings, _internal_error(error, first.span)]
    return [_with(f, plans[f.span]) if f.code in REPAIRABLE else f for f in findings]


def repairs(analysis: Analysis, document: Document) -> dict[Span, Fix | str]:
    found = [finding for finding in analysis.diagnostics if finding.code in REPAIRABLE]
    plans: dict[Span, Fix | str] = {
        finding.span: "Only a transformer, a selector or a sampler is repaired."
        if finding.span.path == document.path
        else "The step is in another file than the code that runs it."
        for finding in found
    }
    comments = suppressions(document) if found else []
    own = (finding for finding in found if finding.span.path == document.path)
    wanted = {d.span for d in own if not any(comment.covers(d) for comment in comments)}
    crossings: dict[Span, list[Crossing]] = defaultdict(list)
    for many in analysis.evidence.crossings_by_boundary.values() if wanted else ():
        for crossing in most_specific(c for c in many if c.fact.learner and c.fact.kind in _STEPS):
            if (span := crossing.fact.site.span) in wanted:
                crossings[span].append(crossing)
    if not crossings or document.no_fix:
        return plans | dict.fromkeys(crossings, document.no_fix)
    from leaklint.fix.planner import plan
    from leaklint.fix.program import Program

    try:
        is_exported = partial(analysis.modules.is_read_elsewhere, document.path)
        program = Program(document, analysis.evidence.trace.accesses, is_exported)
    except SyntaxError:  # libcst also reads the syntax of later versions.
        return dict.fromkeys(plans, "The Python that runs leaklint is too old for this file.")
    return plans | plan(program, analysis.evidence, crossings)


def _with(finding: Diagnostic, plan: Fix | str) -> Diagnostic:
    return replace(finding, fix=plan) if isinstance(plan, Fix) else replace(finding, no_fix=plan)


def _internal_error(error: Exception, span: Span) -> Diagnostic:
    rule = RULES[UNREADABLE]
    message = f"{INTERNAL_ERROR}, while planning repairs: {type(error).__name__}: {error}"
    advice = "The findings stand. This is a bug in leaklint: please report it, with the file."
    return Diagnostic(rule.code, rule.name, rule.level, message, advice, span)
