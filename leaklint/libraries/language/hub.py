"""Hugging Face data sets: named parts, and the expressions that slice and add them."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable

from leaklint.domain import algebra
from leaklint.domain.data import Content, Data, Shape
from leaklint.domain.roles import Claim, role_of
from leaklint.domain.rows import Certainty, Rows, Source
from leaklint.interp import containers, convert
from leaklint.interp.library import Call
from leaklint.interp.memory import Mutable, new_serial
from leaklint.interp.rows import indexing, tables
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Table, Value, options
from leaklint.libraries.disk import files, paths
from leaklint.libraries.stub import words
from leaklint.libraries.tables import expressions, passing

_USUAL_PARTS = ("train", "validation", "test")
_FORMATS = words("arrow audiofolder csv imagefolder json pandas parquet text webdataset xml")
_SLICED = re.compile(r"([\w.-]+)(?:\[(-?\d{1,12}%?)?:(-?\d{1,12}%?)?\])?(?:\(\w+\))?")
_KEEP_PARTS = words(
    """map filter shuffle sort cast cast_column class_encode_column flatten flatten_indices
    remove_columns rename_column rename_columns select_columns with_format with_transform"""
)
Loader = Callable[[Hashable], Data]


class Parts(Mutable, LibraryObject):
    """A dict of parts whose keys the code does not show. Any that it asks for is there."""

    def __init__(self, load: Loader, known: dict[Hashable, Value]) -> None:
        super().__init__(known=Entries(known))
        self._load = load

    def _part(self, key: Value) -> Value:
        name, known = convert.symbol(key), self.state["known"].entries
        if name not in known:  # It has been through the same steps as the others.
            fresh = self._load(name)
            like = convert.as_data(next(iter(known.values()), None)) or fresh
            known[name] = Table(like.but(rows=fresh.rows))
        part: Value = known[name]
        return part

    def attribute(self, call: Call) -> Value:
        return convert.unknown(call.name)

    def method(self, call: Call) -> Value:
        known, name, key = self.state["known"], call.name, call.get(1) or NONE
        if name in ("__getitem__", "get", "pop"):
            found = convert.join([self._part(option) for option in options(key)])
            if name == "pop":
                containers.remove(call.flow, known, key)
            return found
        if name == "__setitem__":
            for option in options(key):
                entries = {**known.entries, convert.symbol(option): call.args[2]}
                call.flow.memory.write(known, "entries", entries)
            return NONE
        if name in ("__iter__", "keys"):  # The repeat leaves open which keys there are.
            return Items(known.keys.items, Const("train") if name == "keys" else None)
        own = call.without_receiver()
        if name in _KEEP_PARTS:
            changed = {k: call.flow.call_method(part, own) for k, part in known.entries.items()}
            return Parts(self._load, changed)
        return call.flow.call_method(known, own) if name in ("values", "items") else NONE


def loads(call: Call) -> Value:
    given, split = call.get(3, "data_files") or NONE, call.get(4, "split") or NONE
    by_part = given if isinstance(given, Entries) else Entries({"train": given})
    is_listed = given != NONE and by_part.more is None and not isinstance(given, Table)

    def load(part: Hashable) -> Data:
        where = by_part.entries.get(part) if given != NONE else None
        return _from_files(call, where, part) if where else _named_part(call, part, given)

    names: list[Hashable] = list(by_part.entries) if is_listed else list(_USUAL_PARTS)
    if isinstance(split, Items):
        return Items(_evaluated(each, load, names) for each in split.members)
    if split != NONE:
        return convert.join([_evaluated(each, load, names) for each in options(split)])
    known: dict[Hashable, Value] = {name: Table(load(name)) for name in names}
    return Entries(known) if is_listed else Parts(load, known)


def _from_files(call: Call, where: Value, part: Hashable) -> Data:
    """The same rows as any other reader gets from them."""
    found = []
    for path in where.members if isinstance(where, Items) and where.members else [where]:
        found.append(convert.as_rows(files.loads(Shape.ARRAY)(call.having(path))))
    data = algebra.stacked(found).but(shape=Shape.ARRAY)
    if part != "train":  # which is what the library calls any file
        _claim(call, data, part)
    return data


def _named_part(call: Call, part: Hashable, given: Value) -> Data:
    record, path = call.flow.record, call.get(0, "path") or NONE
    config = (call.get(place, name) or NONE for place, name in ((1, "name"), (2, "data_dir")))
    key = (*map(convert.symbol, (path, *config, given)), part)
    if key not in record.loaded:
        text = convert.literal(path)
        named = (paths.last_part(each) for each in (text, part) if isinstance(each, str))
        source = Source(new_serial(), Certainty.LOADED, call.site, " ".join(named))
        source.is_published = given == NONE and text not in _FORMATS
        record.trace.sources.append(source)
        record.loaded[key] = source
        _claim(call, Data(Rows.of(source)), part)
    return Data.of(record.loaded[key], Shape.ARRAY)


def _claim(call: Call, data: Data, part: Hashable) -> None:
    if isinstance(part, str) and (role := role_of(f"{part} set")):
        call.flow.record.trace.roles.add(data.rows, Claim(role, part))


def _evaluated(split: Value, load: Loader, names: list[Hashable]) -> Value:
    """The rows of an expression such as `train[:10%]+test`."""
    text = convert.literal(split)
    terms = text.replace(" ", "").split("+") if isinstance(text, str) else []
    matches = [match for term in terms if (match := _SLICED.fullmatch(term))]
    if not terms or len(matches) < len(terms):
        return Table(load(convert.symbol(split)))
    found = [
        tables.row_slice(load(name), _bound(match[2]), _bound(match[3]))
        for match in matches
        for name in (names if match[1] == "all" else [match[1]])
    ]
    return Table(algebra.stacked(found))


def _bound(text: str | None) -> float | None:
    if text is None or not text.endswith("%"):
        return int(text) if text else None
    share = int(text[:-1])
    return None if share == 100 else share % 100 / 100


def selects(call: Call) -> Value:
    """`select` picks rows by their positions here, and columns in other libraries."""
    data, key = call.input, call.get(1, "indices") or NONE
    found, numbers = convert.as_data(key), convert.literal(key)
    if isinstance(numbers, tuple) and numbers and all(type(each) is int for each in numbers):
        return Table(tables.row_slice(data, min(numbers), max(numbers) + 1))
    if found is None or (found.content is not Content.POSITIONS and data.shape is not Shape.ARRAY):
        return expressions.selects(call)
    if not found.rows.conditions and (size := next((s.size for s in found.rows.sources), None)):
        return Table(tables.row_slice(data, None, size))
    positions = Table(found.but(content=Content.POSITIONS, term=found.term))
    return indexing.read(
        call.flow, call.site, Table(data), indexing.Axes((positions, indexing.ALL))
    )


def samples(call: Call) -> Value:
    """A few rows of each class."""
    return Table(tables.subset(call.input))


def with_templates(call: Call) -> Value:
    """Made-up rows, one kind for each label, under any that it is given."""
    return call.get(0, "dataset") or Table(
        Data.of(Source(new_serial(), Certainty.LOADED, call.site, call.name))
    )


def generated(call: Call) -> Value:
    """`from_generator`."""
    generator, given = call.get(0, "generator") or NONE, call.get(None, "gen_kwargs")
    named = {str(k): v for k, v in given.entries.items()} if isinstance(given, Entries) else {}
    examples = call.flow.call(generator, call.but(args=[], kwargs=named))
    return passing.becomes(Shape.ARRAY)(call.having(examples))
