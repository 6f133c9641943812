"""One column: the facts on it, and the raw columns that it was computed from."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from leaklint.domain.facts import NO_MARKS, Influence, Kind, Marks, of_kind
from leaklint.domain.rows import Source

T = TypeVar("T")


class Named(NamedTuple):
    """A column as it was loaded (version 0) or as it was assigned."""

    name: str | int
    version: int = 0

    @property
    def key(self) -> Hashable:
        return self.name


class Remainder(NamedTuple):
    """All the columns of a source, or of its `piece`, but for those taken out."""

    source: Source
    piece: int = 0
    without: frozenset[Hashable] = frozenset()

    @property
    def key(self) -> Hashable:
        return self.source, self.piece

    @property
    def seen(self) -> set[Hashable]:
        """Those of these columns that the code has shown to exist."""
        read = self.source.pieces.get(self.piece, set()) if self.piece else self.source.columns
        return read - self.without


Origin = Named | Remainder


@dataclass(frozen=True)
class Family:
    """Columns whose names only the data knows, such as dummies. None has a name in `older`."""

    prefix: str
    serial: int
    older: frozenset[Hashable] = frozenset()

    def includes(self, name: str | int) -> bool:
        return name not in self.older and str(name).startswith(self.prefix)


Key = str | int | Family


class Period(NamedTuple):
    """A grouping key that is a stretch of time rather than an entity."""

    column: Hashable
    is_instant: bool = False  # the column itself, and no month or weekday that is made of it


class Dtype(Enum):
    UNKNOWN = auto()
    NUMBER = auto()
    TEXT = auto()
    FIXED = auto()  # categories that do not depend on which values occur
    TIME = auto()
    SIZE = auto()  # the length of each row


class Column(NamedTuple):
    marks: Marks = NO_MARKS
    origins: frozenset[Origin] = frozenset()  # may have been computed from these, in the same row
    holds: frozenset[Origin] = frozenset()  # surely was
    identity: Origin | None = None  # is this column, or a plain recoding of it
    dtype: Dtype = Dtype.UNKNOWN
    has_numbers: bool = False  # it surely holds those of its origins that are numbers

    @staticmethod
    def raw(origin: Origin) -> Column:
        origins = frozenset({origin})
        return Column(NO_MARKS, origins, origins, origin)

    @staticmethod
    def mixed(columns: Iterable[Column]) -> Column:
        """A column that is computed from all of these."""
        columns = list(columns)
        if len(columns) == 1:
            return columns[0]
        if not columns:
            return Column()
        marks, origins, holds, _, dtypes, _ = zip(*columns, strict=True)
        return Column(
            NO_MARKS.union(*marks),
            frozenset().union(*origins),
            frozenset().union(*holds),
            None,
            dtypes[0] if dtypes.count(dtypes[0]) == len(dtypes) else Dtype.UNKNOWN,
        )

    @property
    def keys(self) -> frozenset[Hashable]:
        return frozenset(origin.key for origin in self.origins)

    def marked(self, marks: Marks) -> Column:
        return self if marks <= self.marks else Column(self.marks | marks, *self[1:])

    def plus(self, other: Column) -> Column:
        """This column, with some of its values changed by way of the other."""
        if other is self:
            return self
        marks, origins = _union(self.marks, other.marks), _union(self.origins, other.origins)
        holds, has_numbers = _union(self.holds, other.holds), self.has_numbers and not other.origins
        return Column(marks, origins, holds, self.identity, self.dtype, has_numbers)

    def either(self, other: Column) -> Column:
        if other is self:
            return self
        return Column(
            _union(self.marks, other.marks),
            _union(self.origins, other.origins),
            _common(self.holds, other.holds),
            _same(self.identity, other.identity),
            self.dtype if self.dtype is other.dtype else Dtype.UNKNOWN,
        )

    def vague(self) -> Column:
        """This column, where it may or may not be present."""
        is_sure = self.holds or self.has_numbers
        return Column(self.marks, self.origins, dtype=self.dtype) if is_sure else self

    def if_number(self) -> Column:
        """This column, where it is present if it holds numbers."""
        is_sure = self.has_numbers or (bool(self.holds) and self.holds >= self.origins)
        return self.vague()._replace(has_numbers=is_sure)

    def detached(self) -> Column:
        """The marks alone, for values that no longer belong to the row they came from."""
        return Column(self.marks, dtype=self.dtype)

    def narrowed(self) -> Column:
        """Tie the facts that each column learned for itself to this column."""
        if not self.marks or all(mark.about is not None for mark in self.marks):
            return self
        keys = self.keys
        own = {m for m in self.marks if m.about is None and m.influence is not Influence.CHOICE}
        return self._replace(marks=self.marks - own | {m._replace(about=keys) for m in own})

    def member(self, name: str | int) -> Column:
        """The column called `name`, out of the many that this one stands for."""
        shifts = () if self.origins else of_kind(self.marks, Kind.LAG, Kind.LOOK_AHEAD)
        # What was shifted has the name of that column, and the values of other rows.
        named = Named(name, max((mark.fact.serial for mark in shifts), default=0))
        itself = frozenset({named})
        others = [origin for origin in self.origins if type(origin) is Named]
        return Column(self.marks, itself.union(others), itself, named, self.dtype)

    def without(self, names: Iterable[Hashable], identity: Origin | None = None) -> Column:
        """The many columns that this one stands for, less those called `names`."""
        gone = frozenset(names)

        def less(origins: frozenset[Origin]) -> frozenset[Origin]:
            return frozenset(
                [o for o in origins if isinstance(o, Named) and o.name not in gone]
                + [Remainder(*key, names | gone) for key, names in _absent(origins).items()]
            )

        origins = less(self.origins)
        holds = origins if self.holds == self.origins else less(self.holds)
        if any(isinstance(name, str) for name in gone):  # It may be any that is known by place.
            holds = frozenset(origin for origin in holds if not isinstance(origin.key, int))
        return Column(self.marks, origins, holds, identity, self.dtype)


def _same(first: Origin | None, second: Origin | None) -> Origin | None:
    """Two tables that were each given a column of one name have that column in common."""
    if isinstance(first, Named) and isinstance(second, Named) and first.name == second.name:
        return max(first, second, key=lambda origin: origin.version)
    return first if first == second else None


def _union(first: frozenset[T], second: frozenset[T]) -> frozenset[T]:
    """No copy where one holds the other, or wide tables would fill the memory with equal sets."""
    return first if second <= first else second if first <= second else first | second


def _absent(origins: frozenset[Origin]) -> dict[tuple[Source, int], frozenset[Hashable]]:
    """One remainder for each source, or every branch would multiply their number."""
    absent: dict[tuple[Source, int], frozenset[Hashable]] = {}
    for o in origins:
        if isinstance(o, Remainder):
            absent[o[:2]] = absent.get(o[:2], o.without) & o.without
    return absent


def _common(first: frozenset[Origin], second: frozenset[Origin]) -> frozenset[Origin]:
    if first == second:
        return first
    mine, theirs = _absent(first), _absent(second)
    remainders = (Remainder(*key, mine[key] | theirs[key]) for key in mine.keys() & theirs.keys())
    return (first & second).union(remainders)
