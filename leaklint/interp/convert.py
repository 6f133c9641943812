"""Views of any value as data, as facts, as column names or as a literal; and joins."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from leaklint.domain import algebra
from leaklint.domain.columns import Column, Family, Key, Remainder
from leaklint.domain.conditions import Symbol
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import NO_MARKS, Influence, Marks, within_files
from leaklint.domain.rows import Certainty, Source
from leaklint.domain.siblings import Piece
from leaklint.interp.memory import new_serial
from leaklint.interp.runs.limits import MAX_ALTERNATIVES, MAX_CONSTANTS
from leaklint.interp.values import (
    NONE,
    Const,
    Container,
    Either,
    Entries,
    External,
    Indexer,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
    options,
)

_MAX_NESTING = 3  # containers and instances can hold themselves
_HOLDERS = (Items, Entries, Either, Instance)


def unknown(name: str = "", certainty: Certainty = Certainty.UNKNOWN) -> Table:
    """A value of unknown origin, which starts a source."""
    return Table(Data.of(Source(new_serial(), certainty, name=name, is_adrift=True)))


def contents(value: Value) -> Iterator[Value]:
    """The value, or all that it holds if it holds other values."""
    seen: set[int] = set()
    pending = [value]
    while pending:
        current = pending.pop()
        if id(current) in seen:
            continue
        seen.add(id(current))
        if not isinstance(current, _HOLDERS):
            yield current
        elif isinstance(current, Either):
            pending += reversed(current.options)
        elif isinstance(current, Instance):
            pending += filter(None, [current.base, *current.state.values()])
        else:
            pending += reversed(current.members)


def marks_of(*values: Value | None) -> Marks:
    marks = NO_MARKS
    for value in values:
        if isinstance(value, Table):
            marks |= value.data.marks
        elif isinstance(value, (Const, LibraryObject)):
            marks |= value.marks
        elif isinstance(value, _HOLDERS):
            marks |= marks_of(*contents(value))
    return marks


def marked(value: Value, marks: Marks, depth: int = 2) -> Value:
    """A copy of the value that carries these facts too."""
    if not marks:
        return value
    match value:
        case Const():
            return replace(value, marks=value.marks | marks)
        case Table():
            return Table(value.data.marked(marks))
        case LibraryObject():
            return value.marked(marks)
        case Either():
            return Either(tuple(marked(option, marks, depth) for option in value.options))
        case Items() if depth:
            more = value.more and marked(value.more, marks, depth - 1)
            return Items((marked(item, marks, depth - 1) for item in value.items), more)
        case Entries() if depth:
            more = value.more and marked(value.more, marks, depth - 1)
            entries = {key: marked(v, marks, depth - 1) for key, v in value.entries.items()}
            return Entries(entries, more, value.state["more_keys"])
    return value


def as_data(value: Value | None, depth: int = _MAX_NESTING) -> Data | None:
    """The value as a table, or None if it holds neither rows nor facts."""
    if type(value) is Table:  # The commonest go first, as a `match` is slow.
        return value.data
    if type(value) is Const:
        return Data.scalar(value.marks) if value.marks else None
    match value:
        case Indexer():
            return value.table.data
        case Either():
            found = _all_data(value.options, depth)
            return reduce(algebra.either, found) if found else None
        case Items() if depth:
            return _items_as_data(value, depth - 1)
        case Entries() if depth:
            return _entries_as_data(value, depth - 1)
        case Instance() if depth:
            found = _all_data(filter(None, value.state.values()), min(depth - 1, 1))
            return algebra.combine(found).but(entry_at=None) if found else None  # It is one record.
    return None


def as_rows(value: Value | None) -> Data:
    """The value where data is expected. A container of literals is then a source of rows."""
    data = as_data(value)
    if isinstance(value, Container) and (data is None or not data.rows):
        return Data.of(value.source).marked(data.marks if data else NO_MARKS)
    return data or unknown().data


def _all_data(values: Iterable[Value], depth: int) -> list[Data]:
    return [data for value in values if (data := as_data(value, depth))]


def _items_as_data(items: Items, depth: int) -> Data | None:
    found = _all_data(items.members, depth)
    if not found:
        return None
    if loop := items.state.get("filled_in"):  # As a table, it has one file in each row.
        found = [data.without(within_files(data.marks, loop)) for data in found]
    owner = algebra.owner_of(found)
    if owner.content is Content.NAMES:
        return reduce(algebra.either, found).but(grain=Grain.SUMMARY)
    if words := [data for data in found if data.is_part]:  # and such entries as `vocab["<pad>"]`
        owner = algebra.owner_of(words) if items.more is not None else owner
    if owner.is_part:
        return algebra.combine(found, owner).but(is_part=False)
    if items.more is not None and owner.grain is Grain.ONE_ROW:  # one entry for each row
        rows = algebra.stacked([d for d in found if d.is_per_row])
        shape = Shape.ARRAY if owner.shape is Shape.FRAME else owner.shape
        extra = NO_MARKS.union(*(d.marks for d in found if not d.is_per_row))
        return rows.but(shape=shape, segments=()).marked(extra)
    if items.more is not None and owner.grain is Grain.ROWS:
        # Each entry is a whole table, such as all the frames of one video.
        found = [d if _is_copy(d) else d.recast(Influence.SIBLING, Influence.WHOLE) for d in found]
        owner = algebra.owner_of(found)
    if len(found) == 1:
        return owner
    return algebra.beside(found, family).but(shape=Shape.ARRAY)


def _is_copy(data: Data) -> bool:
    """Whether it is one example, such as an image from its file, that has copies beside it."""
    makings = [mark.fact.making for mark in data.marks if mark.influence is Influence.SIBLING]
    return bool(data.example_in and makings) and all(m and m.piece is Piece.COPY for m in makings)


def _entries_as_data(entries: Entries, depth: int) -> Data | None:
    """Keys are taken for column names, as in `fillna({"age": median})`."""
    found = {key: data for key, v in entries.entries.items() if (data := as_data(v, depth))}
    more, keys = as_data(entries.more, depth), as_data(entries.state["more_keys"], depth)
    parts = [*found.values(), *filter(None, [more, keys])]
    if not parts:
        return None
    owner = algebra.owner_of(parts)
    columns: dict[Key, Column] = {
        key if isinstance(key, str) else family(): algebra.spread(data, owner).flat
        for key, data in found.items()
    }
    rest = Column.mixed(d.flat for d in (more, keys) if d) if more or keys else None
    if more and keys and keys.content is Content.NAMES and not more.is_single:
        columns, rest = {**more.columns, **columns}, more.rest
    if more and keys and more.is_part and not found:  # The fields of a record make a whole row.
        owner = owner.but(is_part=False)
    return owner.but(
        columns=columns, rest=rest, shape=Shape.FRAME, content=Content.VALUES, dropped=frozenset()
    )


def family() -> Family:
    return Family("", new_serial())


def piece(data: Data, index: int) -> Data:
    """One of the values that are unpacked from data, such as the `y` of `X, y = load()`."""
    if data.columns or not isinstance(data.flat.identity, Remainder):
        return data.vague().but(shape=Shape.UNKNOWN)
    origin = data.flat.identity._replace(piece=hash((data.flat.identity.piece, index + 1)))
    return data.holding(Column.raw(origin).marked(data.marks), Shape.UNKNOWN)


def literal(value: Value | None, default: object = None) -> object:
    """The Python value of a literal, with tuples for lists; otherwise `default`."""
    if isinstance(value, Const):
        return value.value
    if not isinstance(value, Items) or value.more is not None:
        return default
    constants = tuple(item.value for item in value.items if isinstance(item, Const))
    return constants if len(constants) == len(value.items) else default


def symbol(value: Value) -> Hashable:
    """The literal, or a stand-in that is equal for values that are known to be the same."""
    if isinstance(value, Const):
        return value.value
    if isinstance(value, Table):
        data = value.data
        is_moving = data.grain is Grain.ONE_ROW and not data.is_opaque
        return Symbol(data.term, amount=data.amount, is_moving=is_moving)
    if isinstance(value, External):
        return Symbol(value.name)
    return Symbol(value.serial if isinstance(value, Container | Instance) else value)


def names_in(value: Value | None) -> list[str | int] | None:
    """The column names that a literal name or list of names gives."""
    if isinstance(value, Const) and type(value.value) is str:
        return [value.value]
    if isinstance(value, Table):
        is_list = value.data.content is Content.NAMES and value.data.grain is Grain.SUMMARY
        return value.data.names if is_list and value.data.flat.holds else None
    found = literal(value)
    names = found if isinstance(found, tuple) else (found,)
    labels = [name for name in names if isinstance(name, str | int) and not isinstance(name, bool)]
    return labels if len(labels) == len(names) else None


def join(values: Sequence[Value], depth: int = _MAX_NESTING) -> Value:
    """One value that stands for any of these."""
    distinct = list(dict.fromkeys(option for value in values for option in options(value)))
    if len(distinct) == 1:
        return distinct[0]
    constants = [value for value in distinct if isinstance(value, Const)]
    tables = _merged_tables([value for value in distinct if isinstance(value, Table)])
    others = _merged_holders([v for v in distinct if not isinstance(v, Const | Table)], depth)
    if len(constants) > MAX_CONSTANTS:
        tables, constants = [*tables, Table(Data.scalar(marks_of(*constants)))], []
    joined = [*tables, *others, *constants]
    return Either(tuple(joined)) if len(joined) > 1 else joined[0] if joined else NONE


def _merged_tables(tables: list[Table]) -> list[Value]:
    """Tables of the same rows are merged. Those of different rows stay apart while they can."""
    merged: list[Table] = []
    for table in tables:
        for index, other in enumerate(merged):
            if len(merged) >= MAX_ALTERNATIVES or _alike(table.data, other.data):
                merged[index] = Table(algebra.either(other.data, table.data))
                break
        else:
            merged.append(table)
    return list(merged)


def _alike(a: Data, b: Data) -> bool:
    if a.is_opaque or b.is_opaque or Grain.SUMMARY in (a.grain, b.grain):
        return True
    return a.rows.within(b.rows) or b.rows.within(a.rows)


def _merged_holders(values: list[Value], depth: int) -> list[Value]:
    """Too many lists, dicts or objects of one class become one that holds what any of them does."""
    if len(values) <= MAX_ALTERNATIVES or not depth:
        return values
    kinds: dict[object, list[Any]] = {}
    for value in values:
        kind: object = (Instance, value.cls) if isinstance(value, Instance) else value
        kind = type(value) if isinstance(value, Container) else kind
        kinds.setdefault(kind, []).append(value)
    groups = (
        [_merged(alike, depth - 1)] if len(alike) > MAX_ALTERNATIVES else alike
        for alike in kinds.values()
    )
    return [value for group in groups for value in group]


def _merged(alike: list[Any], depth: int) -> Value:
    def any_of(values: Iterable[Value | None]) -> Value | None:
        present = list(filter(None, values))
        return join(present, depth) if present else None

    def by_key(mappings: list[dict[Any, Any]]) -> dict[Any, Any]:
        keys = dict.fromkeys(key for mapping in mappings for key in mapping)
        return {key: any_of(mapping.get(key) for mapping in mappings) for key in keys}

    if isinstance(alike[0], Items):
        if len({len(items.items) for items in alike}) > 1:
            return Items(more=any_of(member for items in alike for member in items.members))
        columns = zip(*(items.items for items in alike), strict=True)
        return Items((join(c, depth) for c in columns), any_of(items.more for items in alike))
    if isinstance(alike[0], Entries):
        more, keys = (any_of(each.state[slot] for each in alike) for slot in ("more", "more_keys"))
        return Entries(by_key([each.entries for each in alike]), more, keys)
    merged = Instance(alike[0].cls)
    merged.state, merged.base = by_key([each.state for each in alike]), alike[-1].base
    return merged
