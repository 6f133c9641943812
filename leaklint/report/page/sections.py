"""Joins each file's audit with what the run reported, which decides the checklist and verdict."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from leaklint.core.codes import NOT_TRACED, UNREADABLE, UNUSED
from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.engine.result import Report
from leaklint.report.audit.model import Check, FileAudit, Remark, State, reading_order
from leaklint.rules import RULES
from leaklint.rules.rule import Rule

_VERDICTS = ("error", "unread", "warning", "silenced", "clean", "empty")


@dataclass(frozen=True)
class Section:
    """`reported` has the rule and place of each finding that the run kept."""

    audit: FileAudit
    reported: frozenset[tuple[str, Span]]

    def is_reported(self, finding: Diagnostic) -> bool:
        return (finding.code, finding.span) in self.reported

    @cached_property
    def findings(self) -> list[Diagnostic]:
        """The first of each rule leads, so that no rule is folded away behind another's repeats.

        A rule that is off by default speaks only in the checklist, unless it was asked for.
        """
        found = [d for d in self.audit.findings if self.is_reported(d) or RULES[d.code].default]
        first = {finding.code: finding for finding in reversed(found)}
        return sorted(found, key=lambda finding: first[finding.code] is not finding)

    @cached_property
    def gaps(self) -> list[Remark]:
        unread = (Remark(d.message, d.span) for d in self.audit.findings if d.code == UNREADABLE)
        return list(dict.fromkeys([*self.audit.gaps, *unread]))

    @cached_property
    def checks(self) -> list[tuple[Check, list[Diagnostic]]]:
        """Each item, with the findings that fail it. A silenced finding fails it too."""
        return [self._judged(check) for check in self.audit.checks]

    @cached_property
    def states(self) -> Counter[State]:
        return Counter(check.state for check, _ in self.checks)

    @property
    def verdict(self) -> str:
        kinds = {
            d.level if self.is_reported(d) else "silenced"
            for d in self.findings
            if d.code not in (UNREADABLE, UNUSED, NOT_TRACED)
        }
        kinds |= {"unread"} if self.gaps else set()
        return min(
            kinds | {"clean" if self.audit.experiments or self.findings else "empty"},
            key=_VERDICTS.index,
        )

    def _judged(self, check: Check) -> tuple[Check, list[Diagnostic]]:
        if failing := [finding for finding in self.audit.findings if finding.code in check.rules]:
            return replace(check, state=State.FAILS, remarks=()), failing
        if check.state is State.HOLDS and self.gaps:
            doubt = Remark("Some of the code could not be read or followed", self.gaps[0].span)
            return replace(check, state=State.UNSEEN, remarks=(doubt,)), []
        return check, []


def sections(report: Report) -> list[Section]:
    """The worst first. A finding shows under each file that reaches it, and where it stands."""
    every = [each for each in report.attachments if isinstance(each, FileAudit)]
    audits = {audit.path: audit for audit in sorted(every, key=lambda a: len(a.experiments))}
    for lost in report.untraced:
        for path in audits.keys() & {lost.span.path, *lost.entry_points}:
            gaps = (*audits[path].gaps, Remark(lost.message, lost.span))
            audits[path] = replace(audits[path], gaps=gaps)
    standing: dict[Path, list[Diagnostic]] = defaultdict(list)
    for finding in report.diagnostics:
        standing[finding.span.path].append(finding)
    for audit in every:
        for finding in audit.findings:
            if finding.span.path in audits:
                standing[finding.span.path].append(finding)
    sources = {place: text for audit in every for place, text in audit.sources.items()}
    sources |= report.sources
    told = {(finding.code, finding.span): finding for finding in report.diagnostics}
    reported = frozenset(told)
    found = []
    for path in sorted({*audits, *standing}):
        audit = audits.get(path, FileAudit(path))
        unique = {(d.code, d.span): d for d in (*standing[path], *audit.findings)}
        # Only the run knows all its entry points, and what is new since the baseline.
        unique |= {key: told[key] for key in unique if key in told and key[1].path == path}
        findings = tuple(sorted(unique.values(), key=lambda d: (*reading_order(d.span), d.code)))
        found.append(Section(replace(audit, findings=findings, sources=sources), reported))
    return sorted(found, key=lambda section: _VERDICTS.index(section.verdict))


@dataclass(frozen=True)
class Tally:
    """A rule's findings, each counted once. `files` has a count for each section, by its index."""

    rule: Rule
    reported: int
    silenced: int
    files: Counter[int]


def by_rule(files: list[Section]) -> list[Tally]:
    places: dict[str, dict[Span, bool]] = defaultdict(dict)
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for index, section in enumerate(files):
        for finding in section.findings:
            places[finding.code][finding.span] = section.is_reported(finding)
            counts[finding.code][index] += 1
    return [
        Tally(RULES[code], sum(kept.values()), len(kept) - sum(kept.values()), counts[code])
        for code, kept in sorted(places.items())
    ]
