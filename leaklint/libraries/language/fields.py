"""The fields, data sets and iterators of torchtext. A field learns its vocabulary from rows."""

from leaklint.domain.data import Shape
from leaklint.domain.rows import Rows
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import tables
from leaklint.interp.values import NONE, Items, Table, Value
from leaklint.libraries.disk import files
from leaklint.libraries.learning.transformers import Learns, Transformer
from leaklint.libraries.training import loaders

_PARTS = ("train", "validation", "test")
_WITHOUT_VALIDATION = ("IMDB", "TREC")


class Field(Transformer):
    def __init__(self, call: Call) -> None:
        is_label = call.name == "LabelField" or call.literal(0, "sequential") is False
        is_label |= call.literal(None, "unk_token") is None and "unk_token" in call.kwargs
        super().__init__(call, Learns(None) if is_label else Learns())

    def method(self, call: Call) -> Value:
        sets = [value for value in call.args[1:] if isinstance(value, Table)]
        if call.name != "build_vocab" or not sets:
            return super().method(call)
        rows = Rows.union(each.data.rows for each in sets)
        self.fit(call, sets[0].data.but(rows=rows), sets[-1])
        for each in sets:  # They hold the field, which numbers their words from now on.
            call.flow.record.applied(call.site, self.marks, each.data)
            tables.overwrite(call.flow, each, each.data.marked(self.marks))
        return NONE


def splits(call: Call) -> Value:
    """An iterator for each data set, a data set for each file, or the parts of a published one."""
    owner = call.site.text.partition(".splits")[0].rpartition(".")[2]
    if owner.endswith("Iterator"):
        return call.get(0, "datasets") or convert.unknown()
    if paths := [call.kwargs[part] for part in _PARTS if call.kwargs.get(part, NONE) != NONE]:
        return Items(files.loads(Shape.UNKNOWN)(call.having(path)) for path in paths)
    parts = ("train", "test") if owner in _WITHOUT_VALIDATION else _PARTS
    return Items(loaders.part_of(call.having(name=owner), part) for part in parts)
