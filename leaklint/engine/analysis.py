"""From the traces of a file to diagnostics: each rule's query is put to each trace."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from leaklint.config.lookup import Config
from leaklint.core.codes import NOT_TRACED, UNREADABLE
from leaklint.core.diagnostic import Diagnostic, Position, Related, Span
from leaklint.engine.result import ONLY_WHEN
from leaklint.evidence import Evidence
from leaklint.interp.interpreter import Abandoned
from leaklint.interp.runs.programs import Traced
from leaklint.interp.site import NodeSite
from leaklint.libraries.registry import Libraries
from leaklint.project.view import Project
from leaklint.rules import RULES, not_traced
from leaklint.rules.rule import Finding, Rule
from leaklint.syntax.document import Document


@dataclass(frozen=True, eq=False)
class Analysis:
    """`evidence` is of the default settings. A pass leaves what it has made in `attachments`."""

    document: Document
    modules: Project
    config: Config
    evidence: Evidence
    variations: tuple[Evidence, ...]
    diagnostics: tuple[Diagnostic, ...]
    attachments: tuple[object, ...] = ()


Pass = Callable[[Analysis], Analysis]


def judge(
    document: Document, project: Project, traced: Traced, codes: Collection[str], config: Config
) -> Analysis:
    """LK003 is always among the diagnostics, since the summary counts it."""
    contract = config.settings_for(document.path).contract_for(document.path)
    every = [Evidence(trace, contract) for trace in traced.traces]
    rules = (rule for code, rule in RULES.items() if code in codes or code == NOT_TRACED)
    found = [diagnostic for rule in rules for diagnostic in diagnose(rule, *every)]
    reached = {site.node for trace in traced.traces for site in trace.fit_calls}
    found += (
        _diagnostic(not_traced.RULE, [not_traced.never_reached(NodeSite(top, call, call))])
        for top, call in document.calls(Libraries.fitting)
        if call not in reached
    )
    found += map(_past_limit, traced.abandoned)
    return Analysis(document, project, config, every[0], tuple(every[1:]), tuple(found))


def diagnose(rule: Rule, *evidence: Evidence) -> Iterator[Diagnostic]:
    alike: dict[object, list[Finding]] = defaultdict(list)
    for each in evidence:
        for finding in rule.check(each):
            alike[finding.key or finding.site].append(_needing(_handed_on(finding, each), each))
    return (_diagnostic(rule, findings) for findings in alike.values())


def _handed_on(finding: Finding, evidence: Evidence) -> Finding:
    """Add the places at which what was learned went from one stage to the next."""
    steps = dict.fromkeys(finding.steps)
    for name, given, taken, _ in evidence.handovers.get(finding.site, ()):
        steps[given, f"handed on as `{name}`"] = steps[taken, f"`{name}` is taken up here"] = None
    return replace(finding, steps=tuple(steps))


def _needing(finding: Finding, evidence: Evidence) -> Finding:
    if not (changed := evidence.trace.changed):
        return finding
    return replace(
        finding,
        message=f"{finding.message}, when {' and '.join(text for _, text in changed)}",
        steps=(*finding.steps, *((site, f"{ONLY_WHEN} {text}") for site, text in changed)),
    )


def _diagnostic(rule: Rule, alike: list[Finding]) -> Diagnostic:
    """One cause is one finding. The first tells its story, and the others are its repeats."""
    first = alike[0]
    apart = {f.site.statement: f.site for f in reversed(alike)}
    repeats = _spans(
        s.span for s in reversed(apart.values()) if s.statement != first.site.statement
    )
    related = [Related(message, site.span) for site, message in first.steps]
    related += (Related("the same leak again", span) for span in repeats)
    return Diagnostic(
        rule.code,
        rule.name,
        rule.level,
        first.message,
        first.help,
        first.site.span,
        first.label,
        tuple(related),
        columns=tuple(sorted({name for finding in alike for name in finding.columns})),
        reaches=_spans(site.span for site in {s: None for f in alike for s in f.reaches}),
        repeats=_spans(s.span for s in {f.site: None for f in alike} if s != first.site),
        is_time_ordered=any(finding.is_time_ordered for finding in alike),
    )


def _spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    return tuple(dict.fromkeys(spans))


def _past_limit(abandoned: Abandoned) -> Diagnostic:
    rule, statement = RULES[UNREADABLE], abandoned.statement
    span = statement.span(statement.node)
    return Diagnostic(
        rule.code,
        rule.name,
        rule.level,
        f"This statement was not fully analysed: {abandoned.reason}",
        "Check it for leaks by hand, or make it simpler.",
        replace(span, end=Position(span.start.row, span.start.column + 1)),
    )
