"""The record of what a program does with its data. Rules are queries over it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from leaklint.domain.accesses import Access
from leaklint.domain.conditions import Condition, Conditions, Cut
from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Fact, Kind, Marks, values_of
from leaklint.domain.handovers import Handover
from leaklint.domain.losses import Loss
from leaklint.domain.roles import Roles
from leaklint.domain.rows import Part, Rows, Source
from leaklint.domain.site import Site


@dataclass(frozen=True)
class Scheme:
    """How a split or CV deals out the rows. None is for what the code does not show."""

    name: str = ""
    shuffles: bool | None = None
    keeps_time_order: bool | None = None
    keeps_groups: bool | None = None
    seeded: bool | None = None
    spares_rows: bool = False  # some are never held out, such as those before a first forecast


@dataclass(frozen=True, eq=False)
class Event:
    serial: int
    site: Site
    path: Conditions
    callers: tuple[Site, ...]
    _: KW_ONLY
    loops: tuple[int, ...] = ()  # the identities of those around it, the innermost last
    fit_call: int = 0  # the serial of the outermost `fit` of an estimator of the user's around it


@dataclass(frozen=True, eq=False)
class Applied(Event):
    """Learned state met rows, as in `transform` or `fillna`."""

    facts: frozenset[Fact]
    rows: Rows


@dataclass(frozen=True, eq=False)
class Split(Event):
    cut: Cut
    tables: list[Data]  # grows when the indices that the split gave are used on a table
    scheme: Scheme
    drawn: bool = False  # only a sample, unless the rows that it left are put to use too
    labels: Data | None = None
    groups: Data | None = None


@dataclass(frozen=True, eq=False)
class Use(Event):
    """Data was put to a use that it matters for."""

    features: Data | None
    labels: Data | None = None
    subject: Site | None = None  # the expression that was passed

    @property
    def rows(self) -> Rows:
        data = self.features or self.labels
        return data.rows if data else Rows()


@dataclass(frozen=True, eq=False)
class Trained(Use):
    _: KW_ONLY
    model: Fact
    is_known: bool = True  # to be a model, and not only to have a `fit`
    regression: bool = False
    resumes_from: int | None = None  # when the weights that it goes on from were made
    losses: frozenset[Fact] = frozenset()  # the scores and forward passes that it learned by

    @cached_property
    def sees_answers(self) -> bool:
        """A surrogate or a student is given another model's output in their place."""
        if self.labels is None:
            return False
        are_residuals = bool(values_of(self.labels.marks, Kind.SCORE))
        return are_residuals or not self.labels.is_prediction


@dataclass(frozen=True, eq=False)
class Validated(Use):
    """A cross-validation that happens inside the call."""

    _: KW_ONLY
    scheme: Scheme
    estimator: Site | None = None
    groups: Data | None = None
    regression: bool = False


@dataclass(frozen=True, eq=False)
class Predicted(Use):
    _: KW_ONLY
    models: frozenset[Fact]
    restored: Rows | None = None  # stands for what a model that comes from a file was trained on


@dataclass(frozen=True, eq=False)
class Searched(Event):
    """An index, whose contents these marks tell of, was asked a query."""

    marks: Marks
    query: Data


class Scoring(Enum):
    METRIC = auto()
    BY_HAND = auto()  # predictions met other data in a way that may be a metric
    PERHAPS = auto()  # unknown code was given a model and rows
    MONITOR = auto()  # shown while training
    BY_NAME = auto()  # only the name of a variable says so


@dataclass(frozen=True, eq=False)
class Scored(Use):
    _: KW_ONLY
    predictions: Data
    how: Scoring = Scoring.METRIC
    truth: Data | None = None  # what the predictions were set against
    fact: Fact | None = None  # the one that marks the result

    @property
    def rows(self) -> Rows:
        return self.predictions.rows


class Choice(Enum):
    BEST = auto()
    CHECKPOINT = auto()
    STOP = auto()
    SCHEDULE = auto()


@dataclass(frozen=True, eq=False)
class Chose(Event):
    """The code acted on scores."""

    what: Choice
    scores: frozenset[Fact]

    @cached_property
    def is_by_library(self) -> bool:
        return any(fact.site == self.site for fact in self.scores)


@dataclass(frozen=True, eq=False)
class Reported(Event):
    """Scores were printed, logged, saved or returned."""

    marks: Marks


class Escape(Enum):
    WRITTEN = auto()
    RETURNED = auto()  # by a function that nothing calls
    LEFT = auto()  # in a variable, when the file ended
    UNREAD = auto()  # left in a variable that nothing has read


@dataclass(frozen=True, eq=False)
class Escaped(Use):
    """Data left the code that can be seen."""

    _: KW_ONLY
    how: Escape

    @property
    def is_left_over(self) -> bool:
        """A variable still held it at the end. It was handed to nobody."""
        return self.how in (Escape.LEFT, Escape.UNREAD)


@dataclass(frozen=True, eq=False)
class Saved(Event):
    """Objects with learned state were written to a file."""

    marks: Marks = NO_MARKS
    subject: Site | None = None


@dataclass(frozen=True, eq=False)
class Configured(Event):
    """A library object was built, or had its settings changed. Literal settings have values."""

    name: str
    owner: int  # the identity of the object
    settings: Mapping[str, object]
    complete: bool = True  # whether these are all of its settings


@dataclass(frozen=True, eq=False)
class Seeded(Event):
    """The global random seed was set."""


class Act(Enum):
    BINDS = auto()  # the variable `name` in `scope`, to `data` if that is a table
    ASSERTS = auto()
    CALLS_UNKNOWN = auto()  # `data` is what the call gave
    DRAWS_BY_CHANCE = auto()  # with no constant seed of its own
    DROPS_DUPLICATES = auto()
    FITS_STEP = auto()  # of the class `name`, alone or as a part of a pipeline
    FITS_MODEL = auto()
    MEASURES_SPREAD = auto()
    READS_FEATURE_NAMES = auto()
    READS_SHAPE = auto()
    RESTORES_INDEX = auto()  # as columns


class Note(NamedTuple):
    """Something that decides no finding, and that the audit page shows as evidence."""

    serial: int
    act: Act
    site: Site
    data: Data | None = None
    name: str = ""
    scope: int = 0


class Taking(NamedTuple):
    """The statement that first took the rows which meet a condition."""

    site: Site
    path: Conditions
    mask: Data | None  # None for a slice or a call
    is_for_a_row: bool | None = None  # whether it runs once for each of some rows


class Alias(NamedTuple):
    """A held-out name that training rows got as well, and the serials between which it holds."""

    name: str
    since: int
    callers: tuple[Site, ...]  # the outermost, if any
    until: float = math.inf


E = TypeVar("E", bound=Event)


@dataclass
class Trace:
    events: list[Event] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    accesses: list[Access] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)  # those that were loaded or have a name
    names: dict[Rows, str] = field(default_factory=dict)  # the first variable to hold these rows
    table_names: dict[Rows, str] = field(default_factory=dict)  # the same, but for single columns
    aliases: dict[Rows, Alias] = field(default_factory=dict)
    examined_from: float = math.inf  # the serial from which on uncalled functions were run
    roles: Roles = field(default_factory=Roles)
    taken: dict[Condition, Taking] = field(default_factory=dict)
    discarded: set[Condition] = field(default_factory=set)  # sides bound to `_`, or never taken
    # The branches on which each part came to be held under a name for training.
    for_training_if: dict[Part, tuple[Conditions, ...]] = field(default_factory=dict)
    permuted: dict[int, Rows] = field(default_factory=dict)  # by serial: one column was shuffled
    fold_loops: set[int] = field(default_factory=set)  # each pass of which is one fold
    loop_of: dict[Hashable, int] = field(default_factory=dict)  # by the term of its element
    shown: set[Fact] = field(default_factory=set)  # facts that reached a print or a plot
    reads: set[tuple[Path, ...]] = field(default_factory=set)  # the places that each may mean
    handovers: list[Handover] = field(default_factory=list)
    writes: dict[Path, list[Data]] = field(default_factory=dict)
    losses: list[Loss] = field(default_factory=list)  # but for those that a source tells of
    fit_calls: set[Any] = field(
        default_factory=set
    )  # those reached, whatever they turned out to be
    entered: set[tuple[Path, str]] = field(default_factory=set)  # functions, by file and name
    hands: set[Path] = field(default_factory=set)  # the files that had a hand in the data
    changed: tuple[tuple[Site, str], ...] = ()  # the settings that are not at their defaults
    _by_kind: dict[type[Event], list[Any]] = field(default_factory=dict, repr=False)

    def copy(self) -> Trace:
        return Trace(**{name: copy(value) for name, value in vars(self).items()})

    def of(self, kind: type[E]) -> list[E]:
        """The events of a kind. Ask only when the trace is complete."""
        if kind not in self._by_kind:
            self._by_kind[kind] = [event for event in self.events if isinstance(event, kind)]
        return self._by_kind[kind]

    def reported(self) -> set[Fact]:
        return {mark.fact for report in self.of(Reported) for mark in report.marks}

    def reported_scores(self) -> set[Fact]:
        """The scores whose values are given out, and not only what they picked."""
        return {fact for each in self.of(Reported) for fact in values_of(each.marks, Kind.SCORE)}
