"""`tf.data`, and the published sets of TensorFlow."""

import re

from leaklint.domain.data import Data, Shape, Stream
from leaklint.domain.siblings import Shuffle
from leaklint.interp import convert, loops
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import datasets, tables
from leaklint.interp.values import NONE, Entries, Items, Table, Value
from leaklint.libraries.series import shuffling
from leaklint.libraries.tables import applying, joining
from leaklint.libraries.training import folders, loaders

_PART = re.compile(r"(\w+)(?:\[(-?\d+%?)?:(-?\d+%?)?\])?")


def opens(effect: Effect) -> Effect:
    """The effect, whose results are streams."""
    return lambda call: _streamed(effect(call))


def _streamed(value: Value) -> Value:
    if isinstance(value, Table):
        return Table(value.data.but(stream=Stream()))
    return Items(map(_streamed, value.items), value.more) if isinstance(value, Items) else value


def generated(call: Call) -> Value:
    examples = loops.elements(call.flow, call.invoke(call.get(0, "generator") or NONE))
    data = datasets.as_table(convert.join(examples.members))
    return Table(data) if data else convert.unknown()


def zips(call: Call) -> Value:
    data = datasets.as_table(Items(call.args) if call.args[1:] else call.first or NONE)
    return Table(data) if data else convert.unknown()


def takes(call: Call) -> Value:
    count = call.get(1, "count") or NONE
    high = None if convert.literal(count) == -1 else convert.symbol(count)
    return Table(tables.row_slice(call.input, None, high))


def shuffles(call: Call) -> Value:
    shuffling.by_chance(call)
    data = call.input
    repeats = call.literal(3, "reshuffle_each_iteration") in (None, True)
    if repeats and not (data.stream and data.stream.reshuffle):
        data = data.but(stream=Stream(Shuffle(call.site, data.rows)))
    return Table(shuffling.shuffled(call, data))


def caches(call: Call) -> Value:
    """It keeps the order of the first pass. A part that is cached alone has a pass of its own."""
    data = call.input
    reshuffle = data.stream and data.stream.reshuffle
    return Table(data.but(stream=Stream()) if reshuffle and reshuffle.rows == data.rows else data)


def collects(call: Call) -> Value:
    return Table(call.input.but(stream=None))


def _example(data: Data) -> list[Value]:
    fields = [data.but(labels=None), *filter(None, [data.labels])]
    return [Table(tables.one_row(field.but(rows=data.rows))) for field in fields]


def maps(call: Call) -> Value:
    """The function gets the features and the labels apart, and gives both."""
    data, function = call.input, call.get(1, "map_func") or NONE
    result = call.invoke(function, *_example(data))
    if not (isinstance(result, Items) and result.items[1:]):
        return Table(applying.collected(call, data, result, data).but(labels=None))
    features, labels = (
        applying.collected(call, data, value, default)
        for value, default in zip(result.items, (data, data.labels or data), strict=False)
    )
    return Table(features.but(labels=labels.but(labels=None), shape=Shape.ARRAY))


def filters(call: Call) -> Value:
    return Table(tables.subset(call.input))


def concatenates(call: Call) -> Value:
    data = joining.stack(call, [call.input, call.rows(call.get(1, "dataset"))])
    return Table(data.but(stream=call.input.stream, labels=data.labels or call.input.labels))


def published(call: Call) -> Value:
    """`tfds.load`, whose parts are written as in `"train[:80%]+test"`."""
    named = call.but(name=str(call.literal(0, "name")))
    asked = call.literal(None, "split")
    if asked is None:
        names = ("train", "validation", "test")
        result: Value = Entries({name: _parts(named, name) for name in names})
    elif isinstance(asked, tuple):
        result = Items(_parts(named, each) for each in asked)
    else:
        result = _parts(named, asked)
    return Items([result, convert.unknown()]) if call.literal(None, "with_info") else result


def _parts(call: Call, text: object) -> Value:
    pieces = str(text).replace("all", "train+test").replace(" ", "").split("+")
    found = [match for piece in pieces if (match := _PART.fullmatch(piece))]
    if not isinstance(text, str) or len(found) < len(pieces):
        return convert.unknown()
    wholes = [folders.labelled(loaders.part_of(call, match[1]).data) for match in found]
    parts = [
        tables.row_slice(whole, _bound(match[2]), _bound(match[3]))
        for whole, match in zip(wholes, found, strict=True)
    ]
    return _streamed(Table(joining.stack(call, parts).but(labels=parts[0].labels)))


def _bound(text: str | None) -> float | None:
    if text is None:
        return None
    return int(text[:-1]) % 100 / 100 or None if text[-1] == "%" else int(text)


def digits(call: Call) -> Value:
    """`read_data_sets` of the early tutorials."""
    names = ("train", "validation", "test")
    return Entries({n: Table(folders.labelled(loaders.part_of(call, n).data)) for n in names})
