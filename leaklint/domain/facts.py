"""What was learned, from which rows, and how it has touched a value."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from leaklint.domain.conditions import Condition, Conditions
from leaklint.domain.rows import Rows
from leaklint.domain.siblings import Making
from leaklint.domain.site import Site


class Kind(Enum):
    TRANSFORMER = auto()
    STATISTIC = auto()
    ASSOCIATION = auto()  # a statistic between columns, such as a correlation
    CATEGORIES = auto()
    DUMMIES = auto()  # categories that name their own columns, so each side may make its own
    DISTINCT = auto()  # the values that occur; they become categories once they are numbered
    TARGET_ENCODING = auto()
    SELECTION = auto()
    SAMPLER = auto()
    SAMPLE = auto()  # a draw that is balancing only if it went by class
    MODEL = auto()
    SCORE = auto()
    EXAMPLES = auto()  # rows that are written into a text
    EMBEDDING = auto()  # by a frozen encoder, which learns nothing from the rows
    INDEX = auto()  # rows that can be retrieved
    LAG = auto()
    RUNNING = auto()  # a total or an extreme up to and with each row
    LOOK_AHEAD = auto()
    BACKFILL = auto()  # looks ahead only if the rows are in time order
    TWO_SIDED = auto()  # a filter or a decomposition, which does so too
    MADE = auto()  # rows were made from rows


class Influence(IntEnum):  # hashed with every mark, and an int hashes faster
    """How a fact has touched a value."""

    VALUE = auto()
    FILTER = auto()  # it decided which rows there are
    CHOICE = auto()  # it decided which columns there are
    LANDMARK = auto()  # an extreme that only gives a size, or a date to count from
    GUARD = auto()  # it decided which branch ran
    SIBLING = auto()  # it made these rows, several from each source
    WHOLE = auto()  # each row holds all the pieces of its source
    BEST = auto()  # a score that was compared with others of its kind, to keep the best


@dataclass(frozen=True, eq=False)
class Fact:
    """One act of learning. `serial` orders it among the other facts and events."""

    serial: int
    kind: Kind
    site: Site
    rows: Rows
    path: Conditions = ()  # the branches taken to get here
    callers: tuple[Site, ...] = ()  # the calls of the user's functions that led here
    subject: Site | None = None  # the expression that was learned from
    learner: Site | None = None  # the estimator that learned
    owner: int | None = None  # the identity of that estimator
    groups: tuple[Hashable, ...] = ()  # the keys of a grouped statistic
    counted: frozenset[Hashable] = frozenset()  # the columns whose values were counted
    statistic: str = ""  # the name of the reduction
    draw: Condition | None = None  # the rows that a sample took
    enclosed: bool = False  # learned inside the `fit` of a pipeline or of the user's transformer
    fit_call: int = 0  # the `fit` of an estimator of the user's that it was learned within
    is_refit: bool = False  # by a step that was handed in, and may have been fitted before
    example_in: int = 0  # the loop in each pass of which it learned from one file, window or past
    file_loop: int = 0  # the loop in one pass of which it learned from that pass's file
    is_up_to_its_row: bool = False  # taken anew for each row, over its past and itself
    making: Making | None = None
    is_curve: bool = False  # a score for each of many thresholds or epochs
    is_for_a_row: bool = False  # examples that are put together anew for each row that is asked


class Mark(NamedTuple):
    """A fact on a value. `about` has the columns it read; None means each column its own."""

    fact: Fact
    influence: Influence = Influence.VALUE
    about: frozenset[Hashable] | None = None


Marks = frozenset[Mark]
NO_MARKS: Marks = frozenset()

_FILTERING_KINDS = (Kind.TRANSFORMER, Kind.STATISTIC, Kind.SCORE, Kind.LAG)
_DRAWING_KINDS = (Kind.SAMPLER, Kind.SAMPLE)
_CHOOSING_KINDS = (Kind.MODEL, Kind.SELECTION, Kind.ASSOCIATION, Kind.SCORE)


def of_kind(marks: Iterable[Mark], *kinds: Kind) -> Marks:
    return frozenset(mark for mark in marks if mark.fact.kind in kinds)


def with_influence(marks: Iterable[Mark], *influences: Influence) -> Marks:
    return frozenset(mark for mark in marks if mark.influence in influences)


def values_of(marks: Iterable[Mark], kind: Kind) -> frozenset[Fact]:
    """The facts of a kind that went into the values themselves."""
    return frozenset(
        m.fact for m in marks if m.fact.kind is kind and m.influence is Influence.VALUE
    )


def are_alike(a: Fact, b: Fact) -> bool:
    """Whether they are of the same rows, or of two passes through the same code."""
    return a.rows == b.rows or (a.site, a.callers) == (b.site, b.callers)


def within_files(marks: Iterable[Mark], loop: int) -> Marks:
    """What each of this loop's files was prepared by, from its own values."""
    kinds = (Kind.STATISTIC, Kind.TRANSFORMER)
    return frozenset(m for m in marks if m.fact.file_loop == loop and m.fact.kind in kinds)


def row_draws(marks: Iterable[Mark]) -> Marks:
    """The marks that tell how the rows came to be."""
    return frozenset(
        m for m in marks if m.fact.kind in _DRAWING_KINDS or m.influence is Influence.SIBLING
    )


def as_filter(marks: Marks) -> Marks:
    """The marks of a mask or an index, as they pass to the rows that it picks."""
    filtering = of_kind(marks, *_FILTERING_KINDS)
    values = (
        Mark(m.fact, Influence.FILTER, m.about) for m in with_influence(filtering, Influence.VALUE)
    )
    return row_draws(marks).union(
        values, with_influence(filtering, Influence.FILTER, Influence.BEST)
    )


def as_choice(marks: Iterable[Mark]) -> Marks:
    """The marks of a list of names, as they pass to the columns that it picks."""
    return _deciding(marks, Influence.CHOICE)


def as_guard(marks: Iterable[Mark]) -> Marks:
    """The marks of a condition, as they pass to what its branch assigns."""
    return _deciding(marks, Influence.GUARD)


def _deciding(marks: Iterable[Mark], influence: Influence) -> Marks:
    chosen = (mark for mark in marks if _chooses(mark.fact))
    return frozenset(
        m if m.influence is Influence.BEST else m._replace(influence=influence) for m in chosen
    )


def _chooses(fact: Fact) -> bool:
    by_class = fact.kind is Kind.STATISTIC and bool(fact.groups or fact.rows.classes)
    return by_class or fact.kind in _CHOOSING_KINDS
