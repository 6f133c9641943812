"""An abstract table: its rows, and the facts on each of its columns."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from itertools import count
from typing import Any, NamedTuple

from leaklint.domain.amounts import Amount
from leaklint.domain.columns import Column, Family, Key, Named, Remainder
from leaklint.domain.conditions import Condition, Conditions, OnColumn, negation
from leaklint.domain.facts import NO_MARKS, Fact, Influence, Kind, Marks
from leaklint.domain.rows import Certainty, Rows, Source
from leaklint.domain.siblings import Shuffle

new_term = count().__next__


class Grain(IntEnum):
    """What one entry stands for. In an operation, the finest operand gives its rows."""

    SUMMARY = 0  # all the rows at once, as a mean does
    GROUPS = 1
    ONE_ROW = 2  # any single row, as in the body of a loop
    ROWS = 3


class Shape(Enum):
    UNKNOWN = auto()
    FRAME = auto()
    SERIES = auto()
    ARRAY = auto()
    ACROSS = auto()  # an array whose rows run along its second axis, as a series' modes do


class Content(Enum):
    """What the entries are, which decides what they do as a subscript."""

    VALUES = auto()
    MASK = auto()
    POSITIONS = auto()
    NAMES = auto()  # of the columns that this data lists
    NEW_NAMES = auto()  # computed from such names


class Window(Enum):
    """The rows over which the next reduction runs."""

    ALL = auto()
    GROUP = auto()
    MOVING = auto()


class Order(Enum):
    """What has become of the order in which the rows were loaded."""

    KEPT = auto()
    BACKWARD = auto()  # the latest come first
    BY_VALUE = auto()  # a column that was sorted by itself
    UNKNOWN = auto()


class Stream(NamedTuple):
    """A data set that is read anew in each epoch, as those of `tf.data` are."""

    reshuffle: Shuffle | None = None  # what gives it another order each time


class Move(NamedTuple):
    """A column of dates or periods was moved by a constant step."""

    column: Hashable
    is_forward: bool


class Turn(NamedTuple):
    """A table was transposed, so what runs down it now runs along each of `rows`."""

    serial: int
    rows: Rows

    def was_along_rows(self, fact: Fact) -> bool:
        """A side of a split has its examples in rows, however it is turned afterwards."""
        is_earlier = fact.kind is Kind.STATISTIC and fact.serial < self.serial
        return is_earlier and fact.rows == self.rows and not self.rows.conditions


@dataclass(frozen=True, eq=False)
class Data:
    """Anything that is not provably something else: a frame, a column, a mean, a mask."""

    rows: Rows
    columns: Mapping[Key, Column] = field(default_factory=dict)
    rest: Column | None = None  # stands for all other columns; None if there are none
    dropped: frozenset[Hashable] = frozenset()  # names that neither `rest` nor a family has
    index: tuple[tuple[Key, Column], ...] = ()  # columns that were set aside to label the rows
    shape: Shape = Shape.UNKNOWN
    grain: Grain = Grain.ROWS
    content: Content = Content.VALUES
    window: Window = Window.ALL
    order: Order = Order.KEPT
    is_ranked: bool = False  # sorted by a score, so that the best is at one end
    example_in: int = 0  # the loop in each pass of which all this is one window or image
    entry_at: Hashable = None  # the code that took it for one row, which it may not be
    keys: tuple[Hashable, ...] = ()  # what the rows are grouped by
    entities: tuple[Hashable, ...] = ()  # columns of which each value is known to occur once
    formed: frozenset[Fact] = frozenset()  # the aggregations that created these rows
    segments: tuple[Rows, ...] = ()  # the tables that were stacked, while still in order
    segment_keys: tuple[Hashable, ...] = ()  # what those tables are called in the index
    is_part: bool = False  # one of the pieces of a single row, such as a word of its text
    labels: Data | None = None  # bundled with these rows, as a library's dataset object has them
    blur: int = 0  # stands for the last unknown call, which may have left any of these rows out
    shuffle: Shuffle | None = None  # what put the rows in a random order
    stream: Stream | None = None
    turn: Turn | None = None
    amount: Amount | None = None  # its value, if it is a size or a position that was computed
    numbered: tuple[Rows, Rows] | None = None  # a table, and the rows of it that a loop looks up
    moved: Move | None = None
    renumbered: Rows | None = None  # the rows that it had when its index was last reset
    of_keys: Marks = NO_MARKS  # what is on its columns only since they are grouped by it
    blanked: tuple[tuple[Hashable, Conditions], ...] = ()  # columns, and where they were emptied
    predicate: Conditions = ()  # where this is true, if it is a mask
    term: int = field(default_factory=new_term)  # equal for values computed in the same way
    _flat: Column | None = None
    _marks: Marks | None = None

    @staticmethod
    def of(source: Source, shape: Shape = Shape.UNKNOWN) -> Data:
        return _EMPTY.but(rows=Rows.of(source), rest=Column.raw(Remainder(source)), shape=shape)

    @staticmethod
    def scalar(marks: Marks = NO_MARKS, rows: Rows | None = None) -> Data:
        return _SCALAR.but(rows=rows or _SCALAR.rows, rest=Column(marks))

    def but(self, **changes: Any) -> Data:
        """A new value, derived from this one."""
        fields = self.__dict__.copy()
        fields["predicate"], fields["term"] = (), new_term()
        if "columns" in changes or "rest" in changes:
            fields["_flat"] = fields["_marks"] = fields["amount"] = None
        fields |= changes
        new = object.__new__(Data)
        object.__setattr__(new, "__dict__", fields)
        return new

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns.values(), self.rest] if self.rest else list(self.columns.values())

    @property
    def flat(self) -> Column:
        """All the columns as one. A `cached_property` would take a lock."""
        if (flat := self._flat) is None:
            if not self.columns and self.rest:
                return self.rest
            flat = self.__dict__["_flat"] = Column.mixed(self.all_columns)
        return flat

    @property
    def marks(self) -> Marks:
        """Not by way of `flat`, which also has to gather the origins of every column."""
        if (marks := self._marks) is None:
            marks = self.__dict__["_marks"] = NO_MARKS.union(*[c.marks for c in self.all_columns])
        return marks

    @property
    def learned(self) -> Marks:
        """The marks, less those of the aggregations that created these very rows, and of the
        statistics that ran along each of them while the table still lay on its side."""
        if not (self.formed or self.turn):
            return self.marks
        return frozenset(
            m
            for m in self.marks
            if m.fact not in self.formed and not (self.turn and self.turn.was_along_rows(m.fact))
        )

    @property
    def name(self) -> str | int | None:
        """The name of the only column."""
        if self.rest is None and len(self.columns) == 1:
            (key,) = self.columns
            return None if isinstance(key, Family) else key
        return None

    @property
    def names(self) -> list[str | int] | None:
        """All the names in order, if they are known."""
        names = [key for key in self.columns if not isinstance(key, Family)]
        return names if self.rest is None and len(names) == len(self.columns) else None

    @property
    def is_single(self) -> bool:
        return self.shape is Shape.SERIES and len(self.columns) + (self.rest is not None) <= 1

    @property
    def is_per_row(self) -> bool:
        return self.grain >= Grain.ONE_ROW

    @property
    def is_table(self) -> bool:
        """Whether it has many entries, each of which could be a model's example."""
        return self.grain in (Grain.ROWS, Grain.GROUPS)

    @property
    def is_opaque(self) -> bool:
        """Whether nothing shows this to be data at all, rather than a path or a setting."""
        return (
            self.rows.certainty is not Certainty.LOADED
            and self.shape in (Shape.UNKNOWN, Shape.SERIES)
            and self.content is Content.VALUES
            and not self.rows.conditions
            and not self.marks
            and not any(source.is_used for source in self.rows.sources)
        )

    def take_for_rows(self) -> None:
        """An unknown value is rows once it is used as such. A field of it says nothing of it."""
        origin = self.rest.identity if self.rest and not self.columns else None
        if isinstance(origin, Remainder) and not origin.piece and self.grain is Grain.ROWS:
            origin.source.is_used = True

    @property
    def is_prediction(self) -> bool:
        """A loaded column whose gaps a model has filled is still data."""
        columns = self.all_columns
        return bool(columns) and all(
            any(m.fact.kind is Kind.MODEL and m.influence is Influence.VALUE for m in column.marks)
            and not self._is_loaded(column)
            for column in columns
        )

    def _is_loaded(self, column: Column) -> bool:
        if isinstance(column.identity, Named):
            return column.identity.version == 0
        return self.shape is Shape.FRAME and any(type(o) is Remainder for o in column.origins)

    @property
    def picks_columns(self) -> bool:
        """Whether this is an unknown object that was told which columns to work on."""
        return self.is_opaque and any(source.is_told_columns for source in self.rows.sources)

    @property
    def cut(self) -> Hashable:
        """What a comparison of this value cuts the rows by."""
        identity = self.flat.identity
        return OnColumn(identity.key) if identity else self.term

    @property
    def filled_rows(self) -> Rows:
        """Those in which the only column has not been emptied, as hidden labels are."""
        masks = (mask for name, mask in self.blanked if name == self.name)
        return (
            self.rows.where(*(c for mask in masks for c in negation(mask)))
            if self.blanked
            else self.rows
        )

    @property
    def truth(self) -> Conditions:
        return self.predicate or (Condition(self.cut),)

    def each(self, change: Callable[[Column], Column], **changes: Any) -> Data:
        columns = self.columns and {key: change(column) for key, column in self.columns.items()}
        return self.but(columns=columns, rest=self.rest and change(self.rest), **changes)

    def marked(self, marks: Marks) -> Data:
        return self.each(lambda column: column.marked(marks)) if marks else self

    def without(self, marks: Marks) -> Data:
        if not marks:
            return self
        return self.each(lambda column: column._replace(marks=column.marks - marks))

    def recast(self, old: Influence, new: Influence | None) -> Data:
        """The marks of one role in another, or gone."""
        before = frozenset(mark for mark in self.marks if mark.influence is old)
        if not before:
            return self
        after = frozenset(mark._replace(influence=new) for mark in before) if new else NO_MARKS
        return self.each(lambda column: column._replace(marks=column.marks - before | after))

    def vague(self) -> Data:
        """Some of these columns; which ones is not known."""
        return self.each(Column.vague)

    def reversed(self) -> Data:
        """A table may be turned round to put it in order. A column is, to read it backward."""
        turned = Order.BACKWARD if self.order is Order.KEPT and self.is_single else Order.UNKNOWN
        return self.but(order=Order.KEPT if self.order is Order.BACKWARD else turned)

    def upright(self) -> Data:
        """Among the rows that were transposed, what has been learned since is each row's own."""
        if not self.turn or self.rows != self.turn.rows:
            return self.but(turn=None)
        serial, rows = self.turn
        own = frozenset(m for m in self.marks if m.fact.serial > serial and m.fact.rows == rows)
        return self.without(own).but(turn=None)

    def holding(self, column: Column, shape: Shape = Shape.SERIES) -> Data:
        """The same rows, with `column` in place of all the columns."""
        return self.but(
            columns={}, rest=column, dropped=frozenset(), shape=shape, content=Content.VALUES
        )

    def find(self, name: str | int) -> Column | None:
        if name in self.columns:
            return self.columns[name]
        if name in self.dropped:
            return None
        rest = self.rest
        # With no prefix to go by, the name is more likely that of a column which was loaded.
        found = [
            column.detached() if rest and not key.prefix else column.vague()
            for key, column in self.columns.items()
            if type(key) is Family and key.includes(name)
        ]
        if rest:
            found.insert(0, rest.member(name))
        if not found:
            return None
        return found[0].plus(Column.mixed(found[1:])) if found[1:] else found[0]

    def select(self, names: Iterable[str | int], shape: Shape | None = None) -> Data:
        columns = {name: self._named(name) for name in names}
        return self.but(columns=columns, rest=None, dropped=frozenset(), shape=shape or self.shape)

    def column(self, name: str | int) -> Data:
        columns, term = {name: self._named(name).narrowed()}, hash((self.term, name))
        return self.but(
            columns=columns, rest=None, dropped=frozenset(), shape=Shape.SERIES, term=term
        )

    def _named(self, name: str | int) -> Column:
        # A name that is not there shows that the columns were lost track of.
        return self.find(name) or self.shared.member(name)

    def drop(self, names: Iterable[Hashable]) -> Data:
        gone = frozenset(names)
        if self.rest is None and (absent := gone - self.columns.keys()):
            folded = {str(name).lower() for name in absent}  # A database may change their case.
            gone |= {key for key in self.columns if isinstance(key, str) and key.lower() in folded}
        columns = {key: column for key, column in self.columns.items() if key not in gone}
        rest = self.rest and self.rest.without(gone)
        return self.but(columns=columns, rest=rest, dropped=self.dropped | gone)

    def assign(self, key: Key, column: Column, version: int) -> Data:
        if not isinstance(key, Family):
            # A column that is computed from its own earlier values is still that column.
            known = column.origins if isinstance(key, str) else column.holds  # Places recur.
            own = [o for o in known if o[0] == key and type(o) is Named]
            named = max(own, key=lambda origin: origin.version, default=Named(key, version))
            origins = column.origins | {named}
            holds = origins if column.holds == column.origins else column.holds | {named}
            column = Column(column.marks, origins, holds, named, column.dtype)
        rest = self.rest and self.rest.without([key], self.rest.identity)
        blanked = tuple(each for each in self.blanked if each[0] != key)
        return self.but(columns={**self.columns, key: column}, rest=rest, blanked=blanked)

    @property
    def shared(self) -> Column:
        """The facts that are on every column."""
        marks = [column.marks for column in self.all_columns]
        return Column(marks[0].intersection(*marks) if marks else NO_MARKS)


# Copying these is quicker than filling in the defaults.
_EMPTY = Data(Rows())
_SCALAR = Data(Rows(), shape=Shape.SERIES, grain=Grain.SUMMARY)
