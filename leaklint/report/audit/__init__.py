"""Can this metric be trusted? Pictures, a checklist and assertions, for each experiment."""

from collections.abc import Iterator
from dataclasses import replace

from leaklint.core.codes import NOT_TRACED, UNREADABLE
from leaklint.engine.analysis import Analysis, diagnose
from leaklint.project.index import closure
from leaklint.report.audit.assertions import snippets
from leaklint.report.audit.checklist import checks
from leaklint.report.audit.experiments import studies
from leaklint.report.audit.following import breaks
from leaklint.report.audit.lineage import lineages
from leaklint.report.audit.model import Experiment, Remark
from leaklint.report.audit.silencing import silences
from leaklint.rules import RULES

__all__ = ["examine"]


def examine(analysis: Analysis) -> Iterator[Experiment]:
    """Every rule is run, because one that is switched off must not make an item hold.

    A run with no experiment gives one with no picture, which holds whatever else was found.
    """
    every, document = (analysis.evidence, *analysis.variations), analysis.document
    rules = (rule for code, rule in RULES.items() if code != NOT_TRACED)
    findings = tuple(d for rule in rules for d in diagnose(rule, *every))
    run = closure([document.path], analysis.modules.index.imported) | analysis.evidence.trace.hands
    read = (each for path, each in analysis.modules.documents.items() if path in run)
    gaps = (
        *(Remark(problem.message, problem.span) for each in read for problem in each.problems),
        *(Remark(d.message, d.span) for d in analysis.diagnostics if d.code == UNREADABLE),
    )
    whole = Experiment(document.path, analysis.evidence.contract, findings, gaps)
    found: list[Experiment] = []
    for evidence in every:  # At its default settings, a program may train nothing.
        found = found or [
            replace(
                whole,
                findings=tuple(study.findings),
                lineages=pictures,
                breaks=breaks(study),
                checks=checks(study),
                snippets=snippets(study),
            )
            for study in studies(evidence, findings)
            if (pictures := lineages(study))
        ]
    placed = {id(finding) for experiment in found for finding in experiment.findings}
    if (rest := tuple(d for d in findings if id(d) not in placed)) or not found:
        found.append(replace(whole, findings=rest))
    for experiment in found:
        experiment = replace(experiment, silences=silences(analysis, experiment.findings))
        yield replace(experiment, sources=analysis.modules.sources(experiment.spans()))
