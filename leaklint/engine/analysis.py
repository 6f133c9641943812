"""From a document to diagnostics: trace it once, then put each rule's query to the trace."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from leaklint.config.contract import Contract, Declarations
from leaklint.core.diagnostic import Diagnostic, Position, Related
from leaklint.evidence import Evidence
from leaklint.interp.interpreter import Abandoned, Interpreter
from leaklint.interp.modules import Modules
from leaklint.libraries.registry import Libraries
from leaklint.rules import RULES, unreadable_input
from leaklint.rules.rule import Finding, Rule
from leaklint.syntax import Document
from leaklint.syntax.limits import with_room

# Each call or bracket in the user's code takes a dozen frames of the interpreter.
_RECURSION_LIMIT = 5000


@dataclass(frozen=True, eq=False)
class Analysis:
    """`reads` and `writes` are the data files whose paths the code shows."""

    diagnostics: tuple[Diagnostic, ...]
    reads: frozenset[Path]
    writes: frozenset[Path]
    evidence: Evidence


def analyse(
    document: Document,
    *,
    codes: Collection[str],
    contract: Contract,
    declared: Declarations,
    modules: Modules,
    earlier: Sequence[Document] = (),
    short_cut: bool = True,
) -> Analysis:
    """`earlier` are the programs that write the data which this one reads."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    with closing(Interpreter(Libraries(declared), modules, short_cut)) as flow:
        depth = max((cell.parsed.depth for cell in document.cells), default=0)
        trace, abandoned = with_room(depth, lambda: flow.trace(document, earlier)), flow.abandoned
    evidence = Evidence(trace, contract)
    found = [d for code, rule in RULES.items() if code in codes for d in diagnose(rule, evidence)]
    found += map(_past_limit, abandoned[:1])
    return Analysis(tuple(found), frozenset(trace.reads), frozenset(trace.writes), evidence)


def diagnose(rule: Rule, evidence: Evidence) -> Iterator[Diagnostic]:
    alike: dict[object, list[Finding]] = defaultdict(list)
    for finding in rule.check(evidence):
        alike[finding.key or finding.site].append(finding)
    for finding, *others in alike.values():
        reaches = dict.fromkeys(site for each in (finding, *others) for site in each.reaches)
        yield Diagnostic(
            rule.code,
            rule.name,
            rule.level,
            finding.message,
            finding.help,
            finding.site.span,
            finding.label,
            tuple(Related(message, site.span) for site, message in finding.steps),
            columns=tuple(sorted({name for each in (finding, *others) for name in each.columns})),
            reaches=tuple(site.span for site in reaches),
        )


def _past_limit(abandoned: Abandoned) -> Diagnostic:
    rule, statement = unreadable_input.RULE, abandoned.statement
    span = statement.span(statement.node)
    return Diagnostic(
        rule.code,
        rule.name,
        rule.level,
        f"This statement was not fully analysed: {abandoned.reason}",
        "Check it for leaks by hand, or make it simpler.",
        replace(span, end=Position(span.start.row, span.start.column + 1)),
    )
