"""Joins each experiment with what the run reported, which decides its checklist and verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from leaklint.core.codes import NOT_TRACED, UNREADABLE, UNUSED
from leaklint.core.diagnostic import Diagnostic
from leaklint.core.impact import IMPACT_OF, IMPACTS, Impact, rank
from leaklint.engine.result import Report
from leaklint.report.audit.model import (
    Check,
    Experiment,
    Key,
    Remark,
    Silence,
    Stage,
    State,
    key_of,
    reading_order,
)
from leaklint.rules import RULES
from leaklint.rules.rule import Rule

_VERDICTS = ("error", "unread", "warning", "silenced", "unfollowed", "clean", "empty")
_NO_LEAKS = (UNREADABLE, UNUSED, NOT_TRACED)

Judged = tuple[Check, list[Diagnostic]]


@dataclass(frozen=True)
class Section:
    """`reported` has the findings that the run kept, and `accepted` the baseline's reasons."""

    audit: Experiment
    reported: frozenset[Key]
    accepted: Mapping[Key, str]

    def is_reported(self, finding: Diagnostic) -> bool:
        return key_of(finding) in self.reported

    def silence(self, finding: Diagnostic) -> Silence:
        if (key := key_of(finding)) in self.accepted:
            return Silence("the baseline", self.accepted[key])
        return self.audit.silences.get(key) or Silence("the choice of files for this run")

    @cached_property
    def findings(self) -> list[Diagnostic]:
        """The costliest first. The first of each rule leads, so no rule is folded away by repeats.

        A rule that is off by default speaks only in the checklist, unless it was asked for.
        """
        found = [d for d in self.audit.findings if self.is_reported(d) or RULES[d.code].default]
        found.sort(key=lambda d: (not self.is_reported(d), -rank(d.impact)))
        first = {finding.code: finding for finding in reversed(found)}
        return sorted(found, key=lambda finding: first[finding.code] is not finding)

    @cached_property
    def gaps(self) -> list[Remark]:
        unread = (Remark(d.message, d.span) for d in self.audit.findings if d.code == UNREADABLE)
        return list(dict.fromkeys([*self.audit.gaps, *unread]))

    @cached_property
    def files(self) -> list[Path]:
        """Those that its rows go through, in that order."""
        spans = [step.span for step in self.audit.steps() if step.span]
        spans += (finding.span for finding in self.findings)
        return list(dict.fromkeys([*(span.path for span in spans), self.audit.path]))

    @cached_property
    def data(self) -> list[str]:
        return list(dict.fromkeys(step.text for step in self.audit.steps(Stage.SOURCE)))

    @cached_property
    def checks(self) -> list[Judged]:
        """Each item, with the findings that fail it. A silenced finding fails it too."""
        return [self._judged(check) for check in self.audit.checks]

    @cached_property
    def checklist(self) -> dict[str, list[Judged]]:
        """By sign. An item of which the code shows nothing new is left out."""
        groups: dict[str, list[Judged]] = {
            s: [] for s in ("fails", "doubt", "holds", "shown", "advice")
        }
        for check, failing in self.checks:
            sign: str = check.state
            if check.state is State.UNSEEN:
                news = tuple(r for r in check.remarks if r not in self.audit.breaks)
                check, sign = replace(check, remarks=news), "shown" if check.question else "doubt"
            if check.remarks or failing:
                is_advice = check.is_practice and check.state is not State.HOLDS
                groups["advice" if is_advice else sign].append((check, failing))
        return groups

    @cached_property
    def impact(self) -> Impact | None:
        leaks = (d for d in self.findings if self.is_reported(d) and d.code not in _NO_LEAKS)
        return max((finding.impact for finding in leaks), key=rank, default=None)

    @cached_property
    def verdict(self) -> str:
        leaks = (finding for finding in self.findings if finding.code not in _NO_LEAKS)
        kinds: set[str] = {d.level if self.is_reported(d) else "silenced" for d in leaks}
        kinds |= {"unread"} if self.gaps else set()
        kinds |= {"unfollowed"} if self.audit.breaks else set()
        kinds.add("clean" if self.audit.lineages else "unfollowed" if self.findings else "empty")
        return min(kinds, key=_VERDICTS.index)

    @property
    def is_loose_end(self) -> bool:
        return self.verdict == "unfollowed" and not (self.audit.lineages or self.findings)

    def _judged(self, check: Check) -> Judged:
        if failing := [finding for finding in self.audit.findings if finding.code in check.rules]:
            return replace(check, state=State.FAILS, remarks=()), failing
        if check.state is State.HOLDS and self.gaps:
            return replace(check, state=State.UNSEEN, remarks=()), []
        return check, []


def sections(report: Report) -> list[Section]:
    """The worst first. What belongs to no experiment stands under its file."""
    every = [each for each in report.attachments if isinstance(each, Experiment)]
    experiments = list(_whole([each for each in every if each.lineages]))
    audits = [*experiments, *_rest(report, every, experiments)]
    sources = {place: text for audit in every for place, text in audit.sources.items()}
    sources |= report.sources
    told = {key_of(finding): finding for finding in report.diagnostics}
    accepted = {key_of(each.diagnostic): each.reason for each in report.accepted}
    found, reported = [], frozenset(told)
    for audit in _with_losses(audits, report.untraced):
        unique = {key_of(d): _as_told(d, told.get(key_of(d)), audit) for d in audit.findings}
        findings = tuple(sorted(unique.values(), key=lambda d: (*reading_order(d.span), d.code)))
        found.append(
            Section(replace(audit, findings=findings, sources=sources), reported, accepted)
        )
    impacts = (*reversed(IMPACTS), None)
    return sorted(
        found,
        key=lambda s: (
            s.is_loose_end,
            impacts.index(s.impact),
            _VERDICTS.index(s.verdict),
            s.audit.path,
        ),
    )


def _whole(experiments: Sequence[Experiment]) -> Iterator[Experiment]:
    """A stage that prepares data is a part of the experiment that reads its output."""
    stages = (Stage.SPLIT, Stage.MODEL, Stage.SCORE)
    shown = [{step.span for step in each.steps() if step.span} for each in experiments]
    kept: list[int] = []
    for index in sorted(range(len(experiments)), key=lambda index: -len(shown[index])):
        own = experiments[index]
        anchors = {step.span for step in own.steps(*stages) if step.span}
        wider = (shown[other] for other in kept if experiments[other].path != own.path)
        if not any(anchors <= spans and any(s.path == own.path for s in spans) for spans in wider):
            kept.append(index)
    return (experiments[index] for index in sorted(kept))


def _rest(
    report: Report, every: Sequence[Experiment], experiments: Sequence[Experiment]
) -> Iterable[Experiment]:
    """One for each other file, and for each file with a finding that no experiment has."""
    placed = {key_of(finding) for each in experiments for finding in each.findings}
    entries = {each.path for each in experiments}
    taking_part = {step.span.path for each in experiments for step in each.steps() if step.span}
    rest = {
        each.path: Experiment(each.path, gaps=each.gaps)
        for each in every
        if each.path not in entries and (each.gaps or each.path not in taking_part)
    }
    told = {remark for each in experiments for remark in each.gaps}
    silences = {key: silence for each in every for key, silence in each.silences.items()}
    standing = defaultdict(list)
    for found in (*(finding for each in every for finding in each.findings), *report.diagnostics):
        if key_of(found) not in placed and Remark(found.message, found.span) not in told:
            standing[found.span.path].append(found)
    for path, findings in standing.items():
        own = {key: silences[key] for key in map(key_of, findings) if key in silences}
        rest[path] = replace(
            rest.get(path, Experiment(path)), findings=tuple(findings), silences=own
        )
    return rest.values()


def _with_losses(audits: Sequence[Experiment], losses: Iterable[Diagnostic]) -> list[Experiment]:
    """A lost training belongs to the experiments that draw it, or else to all of its files."""
    found = list(audits)
    drawn = [{step.span for step in audit.steps()} for audit in audits]
    for lost in losses:
        paths = {lost.span.path, *lost.entry_points}
        near = [i for i, a in enumerate(found) if a.path in paths]
        if not near:
            near = [len(found)]
            found.append(Experiment(lost.span.path))
            drawn.append(set())
        for index in [i for i in near if lost.span in drawn[i]] or near:
            breaks = (*found[index].breaks, Remark(lost.message, lost.span))
            found[index] = replace(found[index], breaks=breaks)
    return found


def _as_told(own: Diagnostic, told: Diagnostic | None, audit: Experiment) -> Diagnostic:
    """Only the run knows the level, and what is new since the baseline."""
    if told is None:
        return own
    if told.span.path == audit.path:
        return told
    is_same_story = told.message.startswith(own.message)
    return replace(own, level=told.level, message=told.message if is_same_story else own.message)


@dataclass(frozen=True)
class Tally:
    """A rule's findings, each counted once. `sections` has a count for each, by its index."""

    rule: Rule
    reported: int
    silenced: int
    sections: Counter[int]


def by_rule(shown: Sequence[Section]) -> list[Tally]:
    places: dict[str, dict[Key, bool]] = defaultdict(dict)
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for index, section in enumerate(shown):
        for finding in section.findings:
            places[finding.code][key_of(finding)] = section.is_reported(finding)
            counts[finding.code][index] += 1
    return [
        Tally(RULES[code], sum(kept.values()), len(kept) - sum(kept.values()), counts[code])
        for code, kept in sorted(places.items(), key=lambda p: (-rank(IMPACT_OF[p[0]]), p[0]))
    ]
