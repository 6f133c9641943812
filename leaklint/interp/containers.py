"""Changes to lists and dicts, and lookups in them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from leaklint.domain import algebra
from leaklint.domain.columns import Column
from leaklint.domain.conditions import Condition
from leaklint.domain.data import Content, Data, Grain, Shape, new_term
from leaklint.domain.facts import NO_MARKS, Kind, as_guard, values_of
from leaklint.domain.roles import Claim, part_for, role_of_part
from leaklint.domain.rows import Certainty
from leaklint.interp import branches, convert, listings, loops, spelling
from leaklint.interp.frames import Loop
from leaklint.interp.library import Call
from leaklint.interp.rows import digests, siblings, tables, texts
from leaklint.interp.runs.limits import MAX_CONSTANTS
from leaklint.interp.values import (
    NONE,
    Class,
    Const,
    Container,
    Either,
    Entries,
    Function,
    Instance,
    Items,
    Slice,
    Table,
    Value,
    options,
)

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def append(flow: Interpreter, items: Items, value: Value) -> None:
    if flow.frame.loops:
        value = spelling.as_kept(flow.frame.loops[-1], flow.record.path, value)
    value = branches.guarded(flow, value)
    is_long = len(items.items) >= MAX_CONSTANTS
    around = flow.repeats_for(items.serial)
    if around:
        value = digests.as_row(value, around[-1])
        items.state["filled_in"] = around[-1].serial
    over_rows = [loop for loop in around if loop.over_rows]
    if over_rows and (filters := flow.record.path[over_rows[-1].branches :]):
        value = _as_verdict(value, over_rows[-1])
        value = _on_rows(value, lambda row: row.but(rows=row.rows.where(*filters)))
    if around and isinstance(value, Table) and value.data.grain is Grain.ONE_ROW:
        value = Table(value.data.but(is_part=all(_counts_in_row(flow, o) for o in over_rows)))
    if texts.is_message(value):
        value = texts.said(flow, value, items)
    if not around and items.more and texts.is_last_line(value, items.more):
        lines = Either((*options(items.more), Table(convert.as_rows(value).but(is_part=True))))
        flow.memory.write(items, "more", lines)
        return
    if around:
        value = siblings.appended(flow, items, value, around)
    if items.more is not None or is_long or around:
        is_first = not items.members
        _add(flow, items, "more", value)
        if is_first and len(around) == 1:
            listings.listing(items, listings.kept_in(flow, around[0], value))
    else:
        flow.memory.write(items, "items", (*items.items, value))


def _as_verdict(value: Value, loop: Loop) -> Value:
    """A literal that one row's prediction has picked is that prediction, rounded."""
    if not (loop.verdict and isinstance(value, Const) and values_of(value.marks, Kind.MODEL)):
        return value
    is_hit = bool(values_of(value.marks, Kind.SCORE))
    return value if is_hit else Table(loop.verdict.holding(Column(value.marks)))


def _counts_in_row(flow: Interpreter, loop: Loop) -> bool:
    """A function that is given one row, such as a recording, counts through its frames."""
    count = loop.element.data if isinstance(loop.element, Table) else None
    if count is None or count.rows.certainty is Certainty.LOADED:
        return False
    return flow.frame.has_row and count.content is Content.POSITIONS


def _on_rows(value: Value, change: Callable[[Data], Data], depth: int = 2) -> Value:
    """Change a single row, also where it is a tuple or a dict of its fields."""
    if isinstance(value, Table):
        data = value.data
        is_object = data.is_per_row and data.is_opaque and "model" not in value.state
        is_row = data.grain is Grain.ONE_ROW or is_object or bool(data.example_in)
        is_row |= _is_each_file(data)
        return Table(change(data).but(is_part=data.is_part)) if is_row else value
    if not depth or not any(isinstance(part, Table) for part in convert.contents(value)):
        return value
    inner = partial(_on_rows, change=change, depth=depth - 1)
    if isinstance(value, Items):
        return Items(map(inner, value.items), value.more and inner(value.more))
    if isinstance(value, Entries) and value.more is None:
        return Entries({key: inner(entry) for key, entry in value.entries.items()})
    if isinstance(value, Instance) and _is_record(value.cls) and value.base is None:
        record = Instance(value.cls)
        record.state = {name: field and inner(field) for name, field in value.state.items()}
        return record
    return Either(tuple(map(inner, value.options))) if isinstance(value, Either) else value


def _is_record(cls: Class) -> bool:
    methods = {name for name, member in cls.scope.state.items() if isinstance(member, Function)}
    return bool(cls.all_fields) or methods == {"__init__"}


def extend(flow: Interpreter, items: Items, values: Value) -> None:
    found = loops.elements(flow, values)
    more = found.more
    for value in found.items:
        append(flow, items, value)
    around = flow.repeats_for(items.serial)
    if more and around and (filters := flow.record.path[around[-1].branches :]):
        more = _on_rows(more, lambda row: row.but(rows=row.rows.where(*filters)))  # whole groups
    if more:
        more = siblings.joined(flow, items, siblings.yielded(flow, more, loops_ended=1))
        _add(flow, items, "more", more)


def store(flow: Interpreter, container: Items | Entries, key: Value, value: Value) -> None:
    value = branches.guarded(flow, value)
    index = convert.literal(key, key)
    if isinstance(container, Entries):
        if index is key or len(container.entries) >= MAX_CONSTANTS:
            around = flow.repeats_for(container.serial)
            _add(flow, container, "more", digests.as_row(value, around[-1]) if around else value)
            _add(flow, container, "more_keys", key)
        else:
            flow.memory.write(container, "entries", {**container.entries, index: value})
            if isinstance(index, str) and (role := role_of_part(index)):
                flow.record.claim(value, Claim(role, index, len(flow.record.callers)))
    elif isinstance(index, int) and -len(container.items) <= index < len(container.items):
        items = list(container.items)
        items[index] = value
        flow.memory.write(container, "items", tuple(items))
    else:
        _add(flow, container, "more", value)


def fill_in(call: Call, entries: Entries, key: Value) -> None:
    """Give a missing key its default. That is as old as the dict, whichever loop asks first."""
    if entries.default is None or entries.more or convert.literal(key, key) in entries.entries:
        return
    made = call.invoke(entries.default)
    if isinstance(made, Container):
        made.serial = entries.serial
    guards, call.flow.guards = call.flow.guards, NO_MARKS
    store(call.flow, entries, key, made)
    call.flow.guards = guards


def update(flow: Interpreter, entries: Entries, other: Value) -> None:
    if isinstance(other, Entries):
        new = {key: branches.guarded(flow, value) for key, value in other.entries.items()}
        flow.memory.write(entries, "entries", {**entries.entries, **new})
        if other.more:
            store(flow, entries, other.state["more_keys"] or convert.unknown(), other.more)
    elif isinstance(other, Items):
        for pair in other.members:
            if isinstance(pair, Items) and len(pair.items) == 2:
                store(flow, entries, *pair.items)
    else:
        store(flow, entries, convert.unknown(), other)


def remove(flow: Interpreter, container: Items | Entries, key: Value) -> None:
    """Take a key out of a dict, or a value out of a list."""
    name = convert.literal(key, key)
    if isinstance(container, Entries):
        kept = {k: v for k, v in container.entries.items() if k != name}
        flow.memory.write(container, "entries", kept)
        return
    if not container.items and container.more and (gone := _taken_from(container, key)):
        left = _on_rows(container.more, lambda row: row.but(rows=row.rows.where(gone.complement())))
        flow.memory.write(container, "more", left)
        return
    # What is left has been chosen by whatever chose the value that went.
    marks = as_guard(convert.marks_of(key)) | flow.guards
    if listings.is_unknown_name(key) and not marks:
        doubt_names(flow, container)
    items = (item for item in container.items if convert.literal(item, item) != name)
    flow.memory.write(container, "items", tuple(convert.marked(item, marks) for item in items))
    if (more := container.more) is not None:
        if isinstance(more, Table) and more.data.content is Content.NAMES:
            more = Table(more.data.drop(convert.names_in(key) or ()))
        flow.memory.write(container, "more", convert.marked(more, marks))


def doubt_names(flow: Interpreter, names: Items) -> None:
    """Any one of them may have gone."""
    names.state.pop("names", None)
    if names.items and convert.names_in(names):
        flow.memory.write(names, "more", convert.join(names.items))
        flow.memory.write(names, "items", ())


def _taken_from(items: Items, some: Value) -> Condition | None:
    """What tells these from the other rows of the list."""
    whole, part = convert.as_data(items), convert.as_data(some)
    if not (whole and part and part.is_per_row and part.rows.within(whole.rows)):
        return None
    picks = [c for c in part.rows.conditions if c not in whole.rows.conditions]
    return picks[0] if len(picks) == 1 else None


def take_out(flow: Interpreter, items: Items) -> Value | None:
    """One of the rows of a list, which is then no longer among the others."""
    if items.items or not items.more:
        return None
    if not (_each_file(items) or any(map(loops.is_row, convert.contents(items)))):
        return None
    taken, rows = Condition(new_term()), items.more
    others = _on_rows(rows, lambda row: row.but(rows=row.rows.where(taken.complement())))
    flow.memory.write(items, "more", others)
    return _on_rows(rows, lambda row: row.but(rows=row.rows.where(taken)))


def lookup(container: Items | Entries, key: Value) -> Value:
    index = convert.literal(key, key)
    if isinstance(container, Entries):
        found = container.entries.get(index) if index is not key else None
        if found is None and isinstance(index, str) and container.more is None:
            return convert.unknown(index)  # It is none of the others.
    elif isinstance(key, Slice):
        return _sliced(container, key)
    elif file := _file_at(container, key):
        return file
    else:
        count = len(container.items)
        known = isinstance(index, int) and (0 if container.more else -count) <= index < count
        found = container.items[index] if known and isinstance(index, int) else None
    if found is None:
        candidates = [container.more] if index is not key and container.more else container.members
        found = convert.join(candidates) if candidates else convert.unknown()
        found = _for_role(found, index) if isinstance(index, str) else found
    return _picked(found, key)


def _file_at(items: Items, key: Value) -> Table | None:
    each = _each_file(items)
    if not (each and isinstance(key, Const) and type(key.value) is int):
        return None
    if (key.value, each) not in items.files:  # It is kept, as it may be changed in place.
        file = Table(tables.row_slice(each, key.value, key.value + 1 or None))
        items.files = {**items.files, (key.value, each): file}
    return items.files[key.value, each]


def _each_file(items: Items) -> Data | None:
    """One table stands for all the files that a loop has listed. Their places tell them apart."""
    each = items.more
    if items.items or not isinstance(each, Table):
        return None
    return each.data if _is_each_file(each.data) else None


def _is_each_file(data: Data) -> bool:
    sources = data.rows.sources
    return data.is_table and bool(sources) and all(source.file_loop for source in sources)


def _for_role(found: Value, key: str) -> Value:
    """Of tables whose keys were not known, the one for `"test"` is not the one for `"train"`."""
    role = role_of_part(key)
    if role is None or not isinstance(found, Table) or found.data.grain is not Grain.ROWS:
        return found
    return Table(found.data.but(rows=found.data.rows.where(part_for(role))))


def for_word(found: Value, key: Value) -> Table | None:
    """What a vocabulary has for a word belongs to the row of that word."""
    word = convert.as_data(key) if isinstance(key, Table | Either) else None
    if not (word and word.is_part and word.content is Content.VALUES) or word.is_opaque:
        return None
    data = convert.as_data(found) if isinstance(found, Table | Either) else None
    if data is None or data.shape is Shape.FRAME or data.rows.within(word.rows):
        return None
    is_listed = data.grain is Grain.ROWS or data.content is Content.POSITIONS  # and no row's field
    return Table(word.marked(data.marks)) if is_listed else None


def _picked(found: Value, key: Value) -> Value:
    if entry := for_word(found, key):
        return entry
    if isinstance(key, Table) and key.data.grain is Grain.ONE_ROW and key.data.rows.conditions:
        found = _on_rows(found, partial(tables.row_at, position=key.data))
    if isinstance(key, Table) and key.data.grain is Grain.ONE_ROW and _is_a_value(key.data):
        data = convert.as_data(found)
        is_literal = all(isinstance(option, Const) for option in options(found))
        if is_literal or (data and not data.is_per_row):
            return Table(algebra.combine([key.data, *filter(None, [data])]))
    return convert.marked(found, as_guard(convert.marks_of(key)))


def _is_a_value(key: Data) -> bool:
    """Such as a row's label, which is looked up for its name."""
    return bool(key.marks) or (isinstance(key.name, str) and not key.is_opaque)


def literal_slice(*bounds: Any) -> slice | None:
    is_known = all(bound is None or isinstance(bound, int) for bound in bounds)
    return slice(*bounds) if is_known and bounds[2] != 0 else None


def _sliced(items: Items, key: Slice) -> Value:
    bounds = [convert.literal(bound, bound) for bound in (key.low, key.high, key.step)]
    are_pairs = isinstance(items.more, Items) and literal_slice(*bounds) is not None
    are_records = are_pairs or isinstance(items.more, Entries | Instance | Either)
    if items.more and (are_records or _each_file(items)) and not items.items and key.step == NONE:
        ends = convert.symbol(key.low), convert.symbol(key.high)
        return Items(more=_on_rows(items.more, lambda row: tables.row_slice(row, *ends)))
    if isinstance(items.more, Items) and not items.items and not literal_slice(*bounds):
        ends = convert.symbol(key.low), convert.symbol(key.high)  # a list of (features, label)
        fields = (
            Table(tables.row_slice(field.data, *ends)) if isinstance(field, Table) else field
            for field in items.more.items
        )
        return Items(more=Items(fields, items.more.more))
    if found := literal_slice(*bounds):
        return Items(items.items[found], items.more)
    return Items(more=convert.join(items.members) if items.members else None)


def _add(flow: Interpreter, container: Container, slot: str, value: Value) -> None:
    present = container.state[slot]
    flow.memory.write(container, slot, convert.join([present, value]) if present else value)
