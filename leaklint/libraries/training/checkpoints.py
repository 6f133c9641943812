"""The best model, as a trainer's callback leaves it on the disk and other code loads it."""

from collections.abc import Hashable

from leaklint.domain.facts import NO_MARKS, Kind, Marks, of_kind
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Value
from leaklint.libraries.disk import paths, storage


class _Unplaced(dict[Hashable, Value]):
    """Those whose path is computed, or is a pattern that the trainer fills in."""


def keep(call: Call, model: Value, where: Value) -> None:
    call.flow.record.checkpoint = model
    places = paths.places(call, where, to_write=True)
    if places and "{" not in str(convert.literal(where)):
        storage.put(call, places, model)
    else:
        call.flow.process.kept(_Unplaced)[convert.symbol(where)] = model


def recall(call: Call, where: Value | None) -> Value | None:
    """What is surely at this path."""
    unplaced = call.flow.process.kept(_Unplaced).get(convert.symbol(where or NONE))
    return storage.take(call, paths.places(call, where)) or unplaced


def chosen_by(call: Call, where: Value | None) -> Marks:
    """The scores behind a path that could not be followed: those of the latest checkpoint."""
    text = convert.literal(where)
    is_other = isinstance(text, str) and ("last" in text or not call.flow.process.kept(_Unplaced))
    latest = NO_MARKS if is_other else convert.marks_of(call.flow.record.checkpoint)
    return of_kind(latest | convert.marks_of(where), Kind.SCORE)
