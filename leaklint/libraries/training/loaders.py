"""Data sets and the loaders that deal them out in batches."""

from collections.abc import Hashable
from dataclasses import dataclass

from leaklint.domain.conditions import Symbol
from leaklint.domain.data import Data, Shape
from leaklint.domain.facts import Kind, of_kind
from leaklint.domain.roles import part_for, role_of_part
from leaklint.domain.rows import Certainty, Source
from leaklint.interp import convert
from leaklint.interp.library import UNKNOWN, Call, Effect
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import datasets, indexing, storing, tables
from leaklint.interp.values import (
    NONE,
    Const,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
    options,
)
from leaklint.libraries.tables import joining

_PART = ("split", "image_set", "subset", "set", "mode", "stage")


def part_of(call: Call, part: object) -> Table:
    """The same part of a published set is the same rows, wherever it is stored."""
    record, key = call.flow.record, (call.name, part if part is not UNKNOWN else new_serial())
    if key not in record.loaded:
        name = f"{call.name} {part}" if isinstance(part, str) else call.name
        record.loaded[key] = Source(new_serial(), Certainty.LOADED, call.site, name)
        record.trace.sources.append(record.loaded[key])
    return Table(Data.of(record.loaded[key], Shape.UNKNOWN))


def _part_asked_for(call: Call) -> object:
    """By keyword, or by a flag or a role's name among the arguments that follow the folder."""
    if call.get(None, "train", *_PART):
        return call.literal(None, "train", *_PART)
    given = [convert.literal(value) for value in call.args[1:]]
    named = (word for word in given if isinstance(word, str) and role_of_part(word))
    return next(named, next((flag for flag in given[:2] if isinstance(flag, bool)), None))


def published(call: Call) -> Value:
    part = _part_asked_for(call)
    if isinstance(part, tuple):
        return Items(part_of(call, each) for each in part)
    if part is None and (call.args[1:] or "name" in call.kwargs or not call.complete):
        return part_of(call, UNKNOWN)
    return part_of(call, "test" if part is False else "train" if part in (True, None) else part)


def transformed(load: Effect) -> Effect:
    """A data set whose `transform` may hold statistics, as a `Normalize` does."""

    def effect(call: Call) -> Value:
        marks = of_kind(convert.marks_of(*call.values[1:]), Kind.STATISTIC)
        return convert.marked(load(call), marks)

    return effect


def graphs(call: Call) -> Value:
    """A published set that has no parts, unless it is asked for one."""
    is_whole = _part_asked_for(call) is None
    return part_of(call, UNKNOWN) if is_whole else published(call)


def pairs(call: Call) -> Value:
    """The features and labels of a training part, and those of a test part."""
    parts = (part_of(call, part).data for part in ("train", "test"))
    return Items(
        Items(Table(convert.piece(p, i).but(shape=Shape.ARRAY)) for i in (0, 1)) for p in parts
    )


def batches(call: Call) -> Value:
    given = call.get(0, "dataset")
    if isinstance(given, Items) and given.more and (example := datasets.as_table(given.more)):
        data = example
    else:
        data = call.rows(given)
    if isinstance(given, Instance) and not datasets.has_examples(given):
        data = data.but(blur=given.serial)  # Its base class picks the examples.
    samplers = [s for s in options(call.get(None, "sampler", "batch_sampler")) if s != NONE]
    if samplers:
        return Table(_picked(call, data, convert.join(samplers)))
    return Table(data.but(term=data.term))


def extended(call: Call) -> Value:
    """The constructor, as a subclass of the user's calls it."""
    if isinstance(call.first, Instance):
        call.first.base = batches(call.without_receiver())
    return NONE


def _picked(call: Call, data: Data, positions: Value) -> Data:
    key = indexing.Axes((Table(call.rows(positions)), indexing.ALL))
    return convert.as_rows(indexing.read(call.flow, call.site, Table(data), key))


def subset(call: Call) -> Value:
    whole = call.rows(call.get(0, "dataset"))
    picked = Table(_picked(call, whole, call.get(1, "indices") or NONE))
    picked.whole = whole
    return picked


def next_batch(call: Call) -> Value:
    return Table(tables.one_row(call.input))


def dataset(call: Call) -> Value:
    """The data set of a loader has its rows, and that of a subset has all the rows. Of anything
    else, this is a column."""
    data = call.input
    if isinstance(call.first, Table) and call.first.whole:
        return Table(call.first.whole)
    if data.shape is Shape.FRAME or data.is_opaque:
        return indexing.read(call.flow, call.site, call.args[0], Const(call.name))
    return call.args[0]


def indices(call: Call) -> Value:
    """Those of a subset, within its data set. Of anything else, this is a column."""
    if isinstance(call.first, Table) and call.first.whole:
        return Table(tables.positions_of(call.input))
    return indexing.read(call.flow, call.site, call.args[0], Const(call.name))


def sets_examples(call: Call) -> Value:
    """A data set is given other examples, or another mode. Of a table, this sets a column."""
    holder, value = call.args
    assert isinstance(holder, Table)
    if holder.data.shape is Shape.FRAME or holder.data.is_opaque:
        storing.write(call.flow, call.site, holder, Const(call.name), value)
        return NONE
    given = convert.as_data(value)
    is_taken = given and given.rows != holder.data.rows and given.rows.within(holder.data.rows)
    rows = given.rows if given and is_taken else convert.unknown().data.rows
    if isinstance(word := convert.literal(value), str) and (role := role_of_part(word)):
        rows = rows.where(part_for(role))
    if is_taken or not given:
        tables.overwrite(call.flow, holder, holder.data.but(rows=rows))
    return NONE


def concatenates(call: Call) -> Value:
    given = call.get(0, "datasets") or NONE
    members = given.members if isinstance(given, Items) else [given]
    return Table(joining.stack(call, [call.rows(member) for member in members or [given]]))


@dataclass(frozen=True)
class Generator(LibraryObject):
    """Of random numbers. Two with one seed are equal, and so make the same split."""

    seed: Hashable = None

    def method(self, call: Call) -> Value:
        is_seeded = call.name == "manual_seed"
        return Generator(convert.literal(call.get(1))) if is_seeded else convert.unknown()


def chunks(call: Call) -> Value:
    """Of a batch, such as the support and the query part of a task."""
    data, count = call.input, call.literal(1, "chunks")
    is_of_rows = call.literal(2, "dim", default=0) == 0 and not data.is_prediction
    if count != 2 or not is_of_rows or not data.is_per_row:
        return call.passed_through()
    half = Symbol(call.site)
    return Items(Table(tables.row_slice(data, *ends)) for ends in ((None, half), (half, None)))
