"""Sets of rows. Everything rests on one question: may these two overlap?"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import product, starmap

from leaklint.domain.conditions import Condition, Conditions, Cut, OnColumn, contradict
from leaklint.domain.losses import Cause, Loss
from leaklint.domain.site import Site

# Past these, rows are widened to a superset: the oldest filters go, and parts are merged,
# at first only those on the same sides of each split.
MAX_CONDITIONS = 24
MAX_PARTS = 24


class Certainty(IntEnum):
    """How surely a source is a table of rows."""

    BLANK = 0  # an empty container, which takes on the rows that are written into it
    UNKNOWN = 1
    LOADED = 2


@dataclass(eq=False)
class Source:
    """Where rows come from. Different sources share no row, unless one is adrift."""

    serial: int
    certainty: Certainty = Certainty.UNKNOWN
    site: Site | None = field(default=None, repr=False)
    name: str = ""
    columns: set[Hashable] = field(default_factory=set, repr=False)  # that the code has read
    pieces: dict[int, set[Hashable]] = field(default_factory=dict, repr=False)  # the same, by piece
    # Parts that a variable holds on one branch, and more of these rows on another.
    narrowings: set[Part] = field(default_factory=set, repr=False)
    dates: set[Hashable] = field(default_factory=set, repr=False)  # that were parsed as such
    loss: Loss | None = field(default=None, repr=False)  # why their origin is not known
    size: Hashable = field(default=None, repr=False)  # where it is the numbers up to a count
    maker: str = field(default="", repr=False)  # the unknown function or class that gave it
    is_told_columns: bool = field(default=False, repr=False)  # by the arguments of that call
    is_published: bool = field(default=False, repr=False)  # a named part of a set on a hub
    file_loop: int = field(default=0, repr=False)  # in whose every pass it is another file
    is_archive: bool = field(default=False, repr=False)  # each key of which is a whole table
    is_drawn: bool = field(default=False, repr=False)  # as random numbers
    is_used: bool = field(default=False, repr=False)  # as rows, whatever its origin
    is_adrift: bool = field(default=False, repr=False)  # They may be the rows of any other source.


class Part:
    """The rows of one source that meet all of `conditions`, oldest first."""

    __slots__ = ("_hash", "_met", "conditions", "source")

    def __init__(self, source: Source, conditions: Conditions = ()) -> None:
        self.source = source
        self.conditions = conditions
        self._met = frozenset(conditions)
        self._hash = hash((source, self._met))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Part) or self._hash != other._hash:
            return False
        return self.source is other.source and self.conditions == other.conditions

    @property
    def sides(self) -> frozenset[Condition]:
        return frozenset(c for c in self.conditions if isinstance(c.cut, Cut))

    def where(self, *new: Condition) -> Part:
        # An older condition that the new ones contradict spoke of a column since overwritten.
        kept = tuple(old for old in self.conditions if not contradict((old,), new))
        kept += tuple(c for c in new if c not in kept)
        splits = tuple(c for c in kept[:-MAX_CONDITIONS] if isinstance(c.cut, Cut))
        return Part(self.source, splits[-MAX_CONDITIONS:] + kept[-MAX_CONDITIONS:])

    def overlaps(self, other: Part) -> bool:
        if self.source is not other.source:
            return False
        return not (self._met and contradict(self._met - other._met, other.beyond(self)))

    def within(self, other: Part) -> bool:
        return self.source is other.source and other._met <= self._met

    def beyond(self, other: Part) -> Conditions:
        """The conditions of this part that the other lacks."""
        extra = self._met - other._met
        return tuple(c for c in self.conditions if c in extra) if extra else ()


class Rows:
    """A union of parts. `conditions` are those that all parts share."""

    __slots__ = ("_hash", "certainty", "conditions", "parts", "sources")

    def __init__(self, parts: tuple[Part, ...] = ()) -> None:
        self.parts = parts
        self._hash = hash(parts)
        self.conditions: Conditions = parts[0].conditions if parts else ()
        if len(parts) == 1:
            self.sources: tuple[Source, ...] = (parts[0].source,)
            self.certainty = parts[0].source.certainty
            return
        self.sources = tuple({part.source: None for part in parts})
        self.certainty = max([source.certainty for source in self.sources] or [Certainty.BLANK])
        for part in parts[1:] if self.conditions else ():
            self.conditions = tuple(c for c in self.conditions if c in part._met)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rows) and self._hash == other._hash and self.parts == other.parts

    @staticmethod
    def of(source: Source) -> Rows:
        return Rows((Part(source),))

    @staticmethod
    def union(many: Iterable[Rows]) -> Rows:
        distinct = {rows: None for rows in many if rows.parts}
        if len(distinct) == 1 and len((only := next(iter(distinct))).parts) == 1:
            return only
        parts = list({part: None for rows in distinct for part in rows.parts})
        if len(parts) < 2:
            return Rows(tuple(parts))
        if len(parts) > MAX_PARTS:
            parts = _merged(parts, lambda part: (part.source, part.sides))
            is_few = len(parts) <= MAX_PARTS
            return Rows(tuple(parts if is_few else _merged(parts, lambda part: part.source)))
        kin: dict[Source, list[Part]] = {}
        for part in parts:
            kin.setdefault(part.source, []).append(part)
        return Rows(tuple(part for part in parts if not _is_covered(part, kin[part.source])))

    def __iter__(self) -> Iterator[Part]:
        return iter(self.parts)

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def classes(self) -> frozenset[Hashable]:
        """The columns on whose values these rows were picked."""
        cuts = (c.cut for c in self.conditions if not c.asks_if_missing)
        return frozenset(cut.column for cut in cuts if isinstance(cut, OnColumn))

    @property
    def is_never_given(self) -> bool:
        """They come from a name that nothing sets, such as the argument of an uncalled function."""
        return all(s.loss is not None and s.loss.cause is Cause.UNKNOWN_NAME for s in self.sources)

    def where(self, *conditions: Condition) -> Rows:
        return Rows(tuple(part.where(*conditions) for part in self))

    def ignoring(self, conditions: Conditions) -> Rows:
        return Rows(
            tuple(
                Part(part.source, tuple(c for c in part.conditions if c not in conditions))
                for part in self
            )
        )

    def only(self, sources: Iterable[Source]) -> Rows:
        wanted = set(sources)
        return Rows(tuple(part for part in self if part.source in wanted))

    def overlaps(self, other: Rows) -> bool:
        return any(starmap(Part.overlaps, product(self.parts, other.parts)))

    def within(self, other: Rows) -> bool:
        return bool(self.parts) and all(any(map(a.within, other.parts)) for a in self.parts)


def _is_covered(part: Part, kin: list[Part]) -> bool:
    return len(kin) > 1 and any(part.within(other) and not other.within(part) for other in kin)


def _merged(parts: list[Part], key: Callable[[Part], Hashable]) -> list[Part]:
    """For the parts that have the same key, one with the conditions that they share."""
    alike: dict[Hashable, list[Part]] = {}
    for part in parts:
        alike.setdefault(key(part), []).append(part)
    return [Part(same[0].source, Rows(tuple(same)).conditions) for same in alike.values()]
