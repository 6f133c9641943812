"""What the audit page shows of an experiment: plain data, which can be sent to another process."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from leaklint.config.contract import Contract
from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.engine.result import Sources


@dataclass(frozen=True)
class Remark:
    """Some words, with code in backticks, and the place that shows them to be true."""

    text: str
    span: Span | None = None


class State(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    UNSEEN = "unseen"


@dataclass(frozen=True)
class Check:
    """An item of the checklist as the trace leaves it. A finding of one of `rules` fails it."""

    title: str
    rules: tuple[str, ...]
    question: str
    is_practice: bool
    state: State
    remarks: tuple[Remark, ...]


class Lane(StrEnum):
    TRAINING = "training"
    HELD_OUT = "held-out"
    BOTH = "both"


class Stage(StrEnum):
    SOURCE = "source"
    STEP = "step"
    SPLIT = "split"
    MODEL = "model"
    SCORE = "score"


@dataclass(frozen=True)
class Node:
    """Alike steps, folded into one. `leaks` cross the boundary here; `flaws` do not."""

    stage: Stage
    lane: Lane
    heading: str
    entries: tuple[Remark, ...]
    leaks: tuple[Diagnostic, ...] = ()
    flaws: tuple[Diagnostic, ...] = ()


@dataclass(frozen=True)
class Lineage:
    """`training` and `held_out` caption the lanes. `held_out` is None if no row is."""

    title: str
    training: str
    held_out: str | None
    nodes: tuple[Node, ...]


@dataclass(frozen=True)
class Snippet:
    """Assertions, to paste after the statement at `span`, or else before it."""

    span: Span
    after: bool
    code: str


@dataclass(frozen=True)
class Silence:
    """What silenced a finding. `reason` is None where none can be given."""

    by: str
    reason: str | None = None
    span: Span | None = None


Key = tuple[str, Span]


def key_of(finding: Diagnostic) -> Key:
    return finding.code, finding.span


@dataclass(frozen=True)
class Experiment:
    """What the run of `path` does with one set of data, in whichever files.

    `findings` are those of every rule, silenced or not. `gaps` is code that was not read, and
    `breaks` is where the rows were not followed.
    """

    path: Path
    contract: Contract = field(default_factory=Contract)
    findings: tuple[Diagnostic, ...] = ()
    gaps: tuple[Remark, ...] = ()
    breaks: tuple[Remark, ...] = ()
    lineages: tuple[Lineage, ...] = ()
    checks: tuple[Check, ...] = ()
    snippets: tuple[Snippet, ...] = ()
    silences: Mapping[Key, Silence] = field(default_factory=dict)
    sources: Sources = field(default_factory=dict)

    def steps(self, *stages: Stage) -> list[Remark]:
        """What the pictures show at these stages, or else at all."""
        nodes = (node for lineage in self.lineages for node in lineage.nodes)
        return [e for node in nodes if node.stage in (stages or Stage) for e in node.entries]

    def spans(self) -> list[Span]:
        """Every place that is referred to."""
        remarks = [*self.gaps, *self.breaks, *self.steps()]
        remarks += (remark for check in self.checks for remark in check.remarks)
        return [
            *(remark.span for remark in remarks if remark.span),
            *(silence.span for silence in self.silences.values() if silence.span),
            *(snippet.span for snippet in self.snippets),
            *(finding.span for finding in self.findings),
            *(step.span for finding in self.findings for step in finding.related),
        ]


def reading_order(span: Span) -> tuple[Path, int, int, int]:
    return span.path, span.cell or 0, span.start.row, span.start.column


def by_text(remarks: Iterable[Remark]) -> list[list[Remark]]:
    """The same words, said of several places, are shown once."""
    alike: dict[str, list[Remark]] = {}
    for remark in remarks:
        alike.setdefault(remark.text, []).append(remark)
    return list(alike.values())
