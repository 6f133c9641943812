"""Examples that are the files of a folder, and the loaders of Keras that take a subset of them."""

from leaklint.domain.columns import Column
from leaklint.domain.conditions import Cut
from leaklint.domain.data import Data, Shape
from leaklint.domain.facts import row_draws
from leaklint.domain.trace import Scheme, Split
from leaklint.interp import convert
from leaklint.interp.library import UNKNOWN, Call
from leaklint.interp.values import NONE, Const, Items, Table, Value
from leaklint.libraries.disk import files, paths

_SIDES = {"training": 0, "validation": 1}


def examples(call: Call, folder: Value, name: object = None) -> Data:
    """`name` is that of the folder, where only the start of its path is not known."""
    if isinstance(text := convert.literal(folder), str):
        folder = Const(text.rstrip("/\\"))
    source = files.source_of(call.but(kwargs={}), folder, paths.places(call, folder))
    if isinstance(name, str):
        source.name = name
    return labelled(Data.of(source, Shape.ARRAY))


def labelled(data: Data) -> Data:
    return convert.piece(data, 0).but(labels=convert.piece(data, 1))


def subset(call: Call, data: Data, seed: Value = NONE) -> Value:
    """Two calls cut at the same place if they put the files in the same order."""
    wanted = call.literal(None, "subset")
    if wanted is None:
        return Table(data)
    key = (subset, data.rows, convert.literal(seed) if isinstance(seed, Const) else UNKNOWN)
    record, shuffles = call.flow.record, seed != NONE
    cut = record.seeded_cuts.setdefault(key, Cut())
    if cut not in record.splits:
        scheme = Scheme("validation_split", shuffles, not shuffles, False, True)
        record.event(Split, call.site, cut=cut, tables=[data], scheme=scheme, labels=data.labels)
    sides = [Table(data.but(rows=data.rows.where(cut.side(side)))) for side in (0, 1)]
    if wanted == "both":
        return Items(sides)
    return sides[_SIDES[wanted]] if wanted in _SIDES else convert.unknown()


def from_directory(call: Call) -> Value:
    """`image_dataset_from_directory` and its like, which shuffle the files before they cut."""
    seed = call.get(None, "seed") if call.literal(None, "shuffle") is not False else None
    return subset(call, examples(call, call.get(0, "directory") or NONE), seed or NONE)


def flows(call: Call) -> Value:
    """The methods of an `ImageDataGenerator`, which cut first."""
    given = call.without_receiver()
    if call.name == "flow_from_directory":
        data = examples(call, given.get(0, "directory") or NONE)
    elif call.name == "flow":
        data = convert.as_rows(files.bundles(given))
    else:  # The images stand for the rows that name them.
        table = call.rows(given.get(0, "dataframe"))
        column = given.literal(3, "y_col", default="class")
        labels = table.column(column) if isinstance(column, str) else None
        data = table.holding(Column(row_draws(table.marks)), Shape.ARRAY).but(labels=labels)
    return subset(call, data.marked(convert.marks_of(call.args[0])))
