"""What leaklint reports: plain data, shared by the command line, the API and the editor."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from leaklint.core.impact import IMPACT_IN_TIME_ORDER, IMPACT_OF, Impact

Level = Literal["error", "warning"]


@dataclass(frozen=True, order=True)
class Position:
    """Rows and columns count from 1. Columns count code points."""

    row: int
    column: int


@dataclass(frozen=True)
class Span:
    """A range of source, end excluded. In a notebook, rows count within the cell."""

    path: Path
    cell: int | None
    start: Position
    end: Position


@dataclass(frozen=True)
class Related:
    """Another place on the path of a leak."""

    message: str
    span: Span


@dataclass(frozen=True)
class Edit:
    """Put `text`, whose lines end in a line feed, in the place of `span`."""

    span: Span
    text: str


@dataclass(frozen=True)
class Fix:
    """A repair within one file. The findings of one chain of steps share one.

    `edits` are in reading order and do not overlap. `repairs` says where those findings stand.
    """

    title: str
    edits: tuple[Edit, ...]
    repairs: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Diagnostic:
    """One finding. `label` captions its own span; `related` follows the data from there.

    Four fields give its extent: the `columns` that leak, where the rule names any; each
    split or cross-validation that it `reaches`; the other places at which the same cause `repeats`;
    and the `entry_points`, other than its own file, whose runs lead to it.
    """

    code: str
    name: str
    level: Level
    message: str
    help: str
    span: Span
    label: str = ""
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    columns: tuple[str, ...] = ()
    reaches: tuple[Span, ...] = ()
    repeats: tuple[Span, ...] = ()
    entry_points: tuple[Path, ...] = ()
    no_fix: str = ""  # why it has no repair, if its rule has any
    is_time_ordered: bool = False  # whether the data that leaks is, which can raise the impact

    @property
    def impact(self) -> Impact:
        raised = IMPACT_IN_TIME_ORDER.get(self.code) if self.is_time_ordered else None
        return raised or IMPACT_OF[self.code]

    @property
    def details(self) -> dict[str, object]:
        """What a kind of finding adds to these fields, for the JSON."""
        return {}

    @property
    def spans(self) -> tuple[Span, ...]:
        """Every place that it speaks of."""
        return (self.span, *(step.span for step in self.related), *self.reaches, *self.repeats)
