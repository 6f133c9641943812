"""Calls that make several rows of one: windows, patches, frames, chunks and altered copies."""

import re
from dataclasses import dataclass
from itertools import permutations

from leaklint.domain import algebra
from leaklint.domain.amounts import Amount
from leaklint.domain.columns import Column
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import Influence, Kind, of_kind
from leaklint.domain.siblings import Making, Piece, Stretch
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import counters, siblings, tables
from leaklint.interp.values import NONE, Const, Items, LibraryObject, Table, Value
from leaklint.libraries.tables import ordering, passing
from leaklint.libraries.unknown.calls import unknown

Argument = tuple[int | None, str]  # its position and its keyword


def _made(
    call: Call, given: Value | None, making: Making, influence: Influence = Influence.SIBLING
) -> Data:
    data = convert.as_rows(given)
    return siblings.made(call.flow, call.site, data, making, call.site_of(given), influence)


@dataclass(frozen=True)
class Slides:
    """A call that cuts its first argument into windows. With no `step`, they lie end to end."""

    width: Argument
    stride: Argument = (None, "stride")
    step: int | None = 1
    labels: Argument | None = None
    piece: Piece = Piece.WINDOW

    def __call__(self, call: Call) -> Value:
        source, stride = call.input, call.get(*self.stride)
        width = _size(call.get(*self.width))
        default = Amount.of(self.step) if self.step else width
        stretch = Stretch.sliding(width, default if stride in (None, NONE) else _size(stride))
        loops, is_row = call.flow.repeats_for(), source.grain is Grain.ONE_ROW
        of_each = is_row or (bool(loops) and siblings.is_loaded_in(loops[0], source))
        is_series = self.piece is Piece.WINDOW and not is_row
        # A network cuts up each of its inputs, and a table that has examples keeps them.
        is_within = bool(siblings.in_rows(source)) or call.literal(None, "axis") in (1, 2)
        if is_within or not source.is_per_row:
            return Table(source.vague())
        making = Making(self.piece, (stretch,), of_each, is_series, is_row)
        ends = (convert.symbol(call.get(None, end) or NONE) for end in ("start_index", "end_index"))
        data = tables.row_slice(source, *ends)
        data = siblings.made(call.flow, call.site, data, making, call.site_of(call.first))
        labels = call.data(*self.labels) if self.labels else None
        layout = {
            "grain": Grain.ROWS,
            "segments": (),
            "entities": (),
            "labels": labels or data.labels,
        }
        return Table(data.holding(data.flat.detached(), Shape.ARRAY).but(**layout))


def _size(value: Value | None) -> Amount:
    """Of a shape, the length along its first axis."""
    return counters.amount_of(value.items[0] if isinstance(value, Items) and value.items else value)


def unfolds(call: Call) -> Value:
    """A tensor's windows are rows only along its first axis."""
    is_down_rows = call.literal(1, "dimension") == 0
    return Slides((2, "size"), (3, "step"))(call) if is_down_rows else passing.keeps(call)


def explodes(call: Call) -> Value:
    """One row for each entry of a list. A column alone is mostly exploded in order to count."""
    data = call.input
    if data.grain is not Grain.ROWS or data.is_single:
        return passing.keeps(call)
    return Table(_made(call, call.first, Making(Piece.ITEM)).but(entities=()))


def _one(call: Call) -> Table:
    """The recording that a call reads: a row of its own, or that of its path."""
    path = call.data(0)
    is_row = path is not None and path.grain is Grain.ONE_ROW
    data = convert.unknown().data
    return Table(tables.one_row(data.but(rows=path.rows) if path and is_row else data))


def loads_whole(piece: Piece) -> Effect:
    """Reads a scan or a video, whose entries are its pieces."""
    return lambda call: Table(_made(call, _one(call), Making(piece), Influence.WHOLE))


class Capture(LibraryObject):
    """An open video, which gives one frame at a time."""

    def __init__(self, call: Call) -> None:
        making = Making(Piece.FRAME, depth=len(siblings.running(call.flow)) + 1)
        self.frame = _made(call, _one(call), making, Influence.VALUE)

    def method(self, call: Call) -> Value:
        if call.name in ("read", "retrieve"):
            return Items([Table(Data.scalar()), Table(self.frame.but())])
        return Table(Data.scalar())


def sentences(call: Call) -> Value:
    """Those of one text, which are rows only if a loop collects them."""
    if call.input.grain is not Grain.ONE_ROW:
        return unknown(call)
    return Table(_made(call, call.first, Making(Piece.CHUNK), Influence.WHOLE).vague())


def patches(call: Call) -> Value:
    """Those of one image."""
    data = _made(call, call.first, Making(Piece.PATCH))
    return Table(data.vague().but(grain=Grain.ROWS, shape=Shape.ARRAY, entities=()))


def chunks(call: Call) -> Value:
    """The method of a text splitter, which cuts up a text, or each of many documents."""
    data = _made(call, call.get(1, "text", "texts", "documents"), Making(Piece.CHUNK))
    return Items(more=Table(tables.one_row(data).but(content=Content.VALUES, entities=())))


# Altered copies

_ALTERS = re.compile(r"augment|mirror|jitter|distort|perturb|noise$|synonym|paraphras|back_?transl")


def perhaps_altered(call: Call, result: Value) -> Value:
    """An unknown function may say by its name that it gives a variant of its input."""
    name = call.name.lower()
    if not _ALTERS.search(name) or "denois" in name or not convert.as_rows(result).is_per_row:
        return result
    is_reused = any(siblings.is_reused(call.flow, value) for value in call.args[-1:])
    return Table(_made(call, result, Making(Piece.COPY, depth=is_reused), Influence.VALUE))


def alters(call: Call) -> Value:
    """Flips, turns, blurs or otherwise changes an example, which stays much the same example."""
    is_data = (v for v in call.values if not isinstance(v, Const) and convert.as_data(v))
    given = next(is_data, None)
    if given is None or not convert.as_rows(given).is_per_row:
        return passing.keeps(call)
    making = Making(Piece.COPY, depth=siblings.is_reused(call.flow, given))
    data = _made(call, given, making, Influence.VALUE)
    return Table(data.each(Column.vague) if data.grain is Grain.ONE_ROW else data)


def flips(call: Call) -> Value:
    """Turns an image upside down, or a table's order around."""
    return alters(call) if call.input.grain is Grain.ONE_ROW else ordering.reverses(call)


class Augmenter(LibraryObject):
    """An object that alters whatever it is called on."""

    def method(self, call: Call) -> Value:
        if call.name == "__getitem__" or len(call.values) < 2:
            return self
        return alters(call.without_receiver())


def augmenter(call: Call) -> Value:
    """Any name in a module of augmentations: a class or a function."""
    return Augmenter() if call.name[:1].isupper() else alters(call)


def stacked(call: Call, parts: list[Data]) -> Data:
    """Tables set one under the other, which may collect pieces, or put them back together."""
    if not any(of_kind(part.marks, Kind.MADE) for part in parts):
        return algebra.stacked(parts)
    parts = [siblings.collected(call.flow, part) for part in parts]
    result = algebra.stacked(parts)
    if call.name in ("concatenate", "concat", "cat") and all(map(_is_batch, parts)):
        return result.recast(Influence.SIBLING, None)
    if isinstance(call.first, Table) and len(parts) == 1:  # an array of arrays loses an axis
        return result.recast(Influence.WHOLE, Influence.SIBLING)
    if any(_is_copy(a, b) for a, b in permutations(parts[:8], 2)) and not siblings.has_copies(
        result
    ):
        return siblings.made(call.flow, call.site, result, Making(Piece.COPY))
    return result


def _is_batch(part: Data) -> bool:
    makings = [mark.fact.making for mark in siblings.in_rows(part)]
    is_apart = all(m and m.piece is Piece.WINDOW and not m.overlap for m in makings)
    return part.grain is Grain.ONE_ROW and is_apart


def _is_copy(altered: Data, original: Data) -> bool:
    if not siblings.alterations(altered) > siblings.alterations(original):
        return False
    if altered.grain is original.grain is Grain.ONE_ROW:
        return True
    return altered.rows.within(original.rows) and original.grain is Grain.ROWS
