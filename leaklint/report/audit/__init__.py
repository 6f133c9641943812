"""Can this metric be trusted? Pictures, a checklist and assertions, from the trace of one file."""

from dataclasses import replace

from leaklint.core.codes import NOT_TRACED, UNREADABLE
from leaklint.engine.analysis import Analysis, diagnose
from leaklint.report.audit.assertions import snippets
from leaklint.report.audit.checklist import checks
from leaklint.report.audit.lineage import experiments
from leaklint.report.audit.model import FileAudit, Remark
from leaklint.report.audit.study import Study
from leaklint.rules import RULES

__all__ = ["FileAudit", "examine"]


def examine(analysis: Analysis) -> FileAudit:
    """Every rule is run, because one that is switched off must not make an item hold."""
    evidence, document = analysis.evidence, analysis.document
    rules = (rule for code, rule in RULES.items() if code != NOT_TRACED)
    findings = tuple(d for rule in rules for d in diagnose(rule, evidence, *analysis.variations))
    gaps = (
        *(Remark(problem.message, problem.span) for problem in document.problems),
        *(Remark(d.message, d.span) for d in analysis.diagnostics if d.code == UNREADABLE),
    )
    audit = FileAudit(document.path, findings, gaps)
    study = Study(evidence, findings)
    if pictures := experiments(study):
        audit = replace(audit, experiments=pictures, checks=checks(study), snippets=snippets(study))
    return replace(audit, sources=analysis.modules.sources(audit.spans()))
