"""A file that a loop sums up in a few numbers, such as a recording, is one row."""

from dataclasses import replace

from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Kind, Mark, of_kind
from leaklint.domain.rows import Rows
from leaklint.interp import convert
from leaklint.interp.frames import Loop
from leaklint.interp.values import Either, Entries, Items, Table, Value

_MAX_NESTING = 3


def as_row(value: Value, loop: Loop) -> Value:
    """What `loop` collects. The statistics within one file have made that row, and no other."""
    parts = [part.data for part in convert.contents(value) if isinstance(part, Table)]
    own = [data for data in parts if _is_of_a_file(data, loop)]
    if not any(map(_is_digest, own)) or any(d.is_table and not _is_digest(d) for d in own):
        return value
    if of_kind(convert.marks_of(value), Kind.MODEL, Kind.SCORE):  # Each file is an experiment.
        return value
    return _as_fields(value, loop, _MAX_NESTING)


def _is_of_a_file(data: Data, loop: Loop) -> bool:
    """The loop has loaded it, or goes through a list of such tables."""
    files = (source for source in data.rows.sources if source.file_loop)
    return any(file.serial > loop.serial or _is_dealt(Rows.of(file), loop) for file in files)


def _is_dealt(rows: Rows, loop: Loop) -> bool:
    return any(each.is_table and each.rows == rows for each in loop.dealt)


def _is_digest(data: Data) -> bool:
    """Totals by group are the columns of a row if they lie in one series, or on their side."""
    is_flat = data.grain is Grain.GROUPS and (data.is_single or data.turn is not None)
    return is_flat or data.grain is Grain.SUMMARY


def _as_fields(value: Value, loop: Loop, depth: int) -> Value:
    def inner(part: Value) -> Value:
        return _as_fields(part, loop, depth - 1) if depth else part

    match value:
        case Table(data=data) if _is_of_a_file(data, loop):
            field = Column(frozenset(_for_its_row(mark, data, loop) for mark in data.marks))
            return Table(Data.scalar(rows=data.rows).holding(field).but(grain=Grain.ONE_ROW))
        case Items():
            return Items(map(inner, value.items), value.more and inner(value.more))
        case Entries():
            entries = {key: inner(entry) for key, entry in value.entries.items()}
            return Entries(entries, value.more and inner(value.more))
        case Either():
            return convert.join([inner(option) for option in value.options])
    return value


def _for_its_row(mark: Mark, data: Data, loop: Loop) -> Mark:
    """It can still leak where the file's own rows are split, within the same pass."""
    is_within = mark.fact.serial > loop.serial and mark.fact.rows.overlaps(data.rows)
    return mark._replace(fact=replace(mark.fact, example_in=loop.serial)) if is_within else mark
