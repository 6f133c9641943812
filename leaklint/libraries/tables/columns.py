"""Calls that build tables, and that pick, drop or rename their columns."""

import re
from functools import reduce

from leaklint.domain import algebra
from leaklint.domain.columns import Column, Dtype, Key
from leaklint.domain.data import Content, Data, Grain, Order, Shape
from leaklint.domain.facts import Influence, Kind, as_choice, of_kind, with_influence
from leaklint.domain.landmarks import is_dated, is_period
from leaklint.domain.rows import Certainty
from leaklint.domain.trace import Act
from leaklint.interp import convert, listings
from leaklint.interp.library import Call, Effect
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import indexing, picking, selection, tables
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    Indexer,
    Items,
    LibraryObject,
    Slice,
    Table,
    Value,
)
from leaklint.libraries.tables import passing, reductions, selectors
from leaklint.libraries.training.monitoring import History


def frame(call: Call) -> Value:
    given = call.get(0, "data", "mapping")
    if isinstance(given, History):  # Its columns are read as its entries are.
        return given
    if isinstance(given, Entries) and given.members:
        return Table(_from_columns(call, given))
    if given is None or given == NONE or (isinstance(given, Items | Entries) and not given.members):
        data = convert.unknown(certainty=Certainty.BLANK).data
        return Table(data.but(rest=None, shape=Shape.FRAME))
    data = convert.as_rows(given)
    data = data.but(shape=Shape.FRAME, content=Content.VALUES)
    if data.grain is Grain.ONE_ROW:
        data = data.but(grain=Grain.ROWS)
    for name in _settings_in(given) if of_kind(data.marks, Kind.SCORE) else ():
        data = data.assign(name, Column(), new_serial())
    names = call.get(2, "columns", "schema")
    return Table(_relabelled(call, data, names) if names else data)


def _settings_in(results: Value) -> list[str]:
    """The fields of a list of records that hold no score."""
    listed = (*results.items, results.more) if isinstance(results, Items) else ()
    records = [each.entries for each in listed if isinstance(each, Entries)]
    fields = [(name, convert.marks_of(v)) for record in records for name, v in record.items()]
    scored = {name for name, marks in fields if of_kind(marks, Kind.SCORE)}
    return sorted({name for name, _ in fields if isinstance(name, str) and name not in scored})


def _from_columns(call: Call, entries: Entries) -> Data:
    parts: list[Data] = []
    for name, value in entries.entries.items():
        data = convert.as_data(value) or convert.as_rows(value)
        key: Key = name if isinstance(name, str | int) else convert.family()
        parts.append(data.but(columns={}, rest=None).assign(key, data.flat, new_serial()))
    if more := convert.as_data(entries.more):
        parts.append(more.vague())
    if not parts:
        return convert.as_rows(entries).but(shape=Shape.FRAME)
    # Literal lists beside a ranking are a part of that ranking, not rows.
    result = algebra.beside(parts, call.flow.record.family)
    if result.is_opaque or all(part.is_opaque or not part.is_per_row for part in parts):
        is_ranking = any(part.marks for part in parts if not part.is_per_row)
        return (
            result.but(grain=Grain.SUMMARY) if is_ranking and result.grain is Grain.ROWS else result
        )
    return result.but(grain=Grain.ROWS) if result.grain is Grain.ONE_ROW else result


def _relabelled(call: Call, data: Data, key: Value) -> Data:
    names = convert.names_in(key)
    if not names:
        return data
    call.flow.record.saw_columns(data, *names)
    old = data.names
    if old is not None and len(old) == len(names) and not set(names) <= set(old):
        return renamed(data, dict(zip(old, names, strict=True)))
    if set(data.columns) <= set(names) or set(names) <= set(data.columns):
        return data.select(names)
    flat = data.flat if len(names) == 1 else data.flat.vague()
    result = data.but(columns={}, rest=None)
    for name in names:
        result = result.assign(name, flat, new_serial())
    return result


def renamed(data: Data, names: dict[str | int, str | int]) -> Data:
    found = {old: column for old in names if (column := data.find(old))}
    result = data.drop(found)
    for old, column in found.items():
        result = result.assign(names[old], column, new_serial())
    order = [names.get(key, key) if isinstance(key, str | int) else key for key in data.columns]
    return result.but(columns={**{key: result.columns[key] for key in order}, **result.columns})


def named(data: Data, name: object) -> Data:
    """A single column under a new name."""
    if not isinstance(name, str):
        return data.but()
    return data.but(columns={}, rest=None).assign(name, data.flat, new_serial())


def series(call: Call) -> Value:
    given = call.get(0, "data", "values")
    if given is None:
        return Table(convert.as_rows(passing.blank(call)).but(shape=Shape.SERIES))
    index = call.data(1, "index")
    if isinstance(given, Const) and index and index.is_table:  # It flags the rows of its index.
        marks = index.marks | {
            m._replace(influence=Influence.VALUE) for m in of_kind(index.marks, Kind.LAG)
        }
        return Table(index.holding(Column(marks)))
    data = convert.as_rows(given)
    data = (
        data
        if data.shape is Shape.SERIES or isinstance(given, Entries)
        else data.holding(data.flat)
    )
    return Table(named(data, call.literal(None, "name")))


def to_frame(call: Call) -> Value:
    name = call.literal(1 if call.name == "to_frame" else None, "name")
    return Table(named(call.input, name).but(shape=Shape.FRAME))


def renames(call: Call) -> Value:
    data, mapping = call.input, call.get(1, "columns", "mapper", "mapping", "name")
    if isinstance(mapping, Const) and len(call.args) == 3:  # the old name, then the new
        mapping = Entries({mapping.value: call.args[2]})
    if not isinstance(mapping, Entries):
        return Table(named(data, convert.literal(mapping)) if data.is_single else _unsure(data))
    pairs = ((old, convert.literal(new)) for old, new in mapping.entries.items())
    names = {o: n for o, n in pairs if isinstance(o, str | int) and isinstance(n, str | int)}
    # Spark calls an aggregate `avg(price)`, which is kept here under the name of its column.
    names = {
        re.sub(r"^\w+\((\w+)\)$", r"\1", o) if isinstance(o, str) else o: n
        for o, n in names.items()
    }
    if data.rest is not None and not data.is_per_row and len(data.columns) == 0 and len(names) == 1:
        return Table(named(data, *names.values()))
    return Table(renamed(data, names))


def _unsure(data: Data) -> Data:
    """The same columns, under names that are not known."""
    return data.vague() if data.rest else data.vague().but(rest=Column(data.shared.marks))


def affixes(call: Call) -> Value:
    """A prefix or a suffix on the name of each column."""
    data, affix = call.input, call.literal(1, "prefix", "suffix")
    if not isinstance(affix, str):
        return Table(data.holding(data.flat, data.shape) if data.columns else data.but())
    is_prefix = call.name.endswith("prefix")
    names = [key for key in data.columns if isinstance(key, str)]
    result = renamed(data, {n: affix + n if is_prefix else n + affix for n in names})
    if result.rest is not None and data.shape is Shape.SERIES:
        family = call.flow.record.family(affix if is_prefix else "")
        result = result.but(rest=None).assign(family, result.rest, 0)
    return Table(result)


def naming(call: Call) -> Value:
    """The methods that rename an expression, or else a column that is called `name`."""
    data = call.input
    if data.shape is Shape.SERIES and data.is_table and not data.is_opaque:
        return Accessor(call.args[0], call.name, Dtype.UNKNOWN)
    return indexing.read(call.flow, call.site, call.args[0], Const(call.name))


def sets_names(call: Call) -> Value:
    table, names = call.args
    assert isinstance(table, Table)
    is_known = convert.names_in(names) is not None
    data = _relabelled(call, table.data, names) if is_known else _unsure(table.data)
    call.flow.memory.write(table, "data", data)
    return NONE


def names(call: Call) -> Value:
    return Table(selection.names_of(call.input))


def types(call: Call) -> Value:
    return Table(selection.names_of(call.input).vague().but(content=Content.VALUES))


def index(call: Call) -> Value:
    data = call.input
    if data.is_per_row or _has_rows_of_groups(data):
        positions = tables.positions_of(data)
        grain = Grain.ROWS if data.is_per_row else data.grain
        return Table(positions.but(grain=grain, term=hash((data.term, "index"))))
    keys = tables.one_entry(data).vague()
    if data.grain is Grain.GROUPS and data.order is Order.KEPT:  # Their sizes only picked them.
        values = with_influence(data.marks, Influence.VALUE)
        keys = keys.without(frozenset(m for m in values if m.fact.statistic == "size"))
    return Table(keys)


def _has_rows_of_groups(data: Data) -> bool:
    """Totals that are cut as rows are. The index of a ranking bears what it was ranked by."""
    if data.grain is not Grain.GROUPS or data.order is not Order.KEPT:
        return False
    if any(mark.fact in data.formed for mark in with_influence(data.marks, Influence.FILTER)):
        return False
    return not data.is_single or any(map(is_period, data.keys))


def level(call: Call) -> Value:
    """One level of an index, as the column that it was."""
    data, name = call.input, call.literal(1, "level")
    if not isinstance(name, str):
        return Table(data.but(content=Content.VALUES, term=hash((data.term, name))))
    return Table(data.but(content=Content.VALUES).column(name))


class Levels(LibraryObject):
    """A key for each level of an index. One slice among them picks rows as any slice does."""

    def method(self, call: Call) -> Value:
        picking = [key for key in indexing.keys_of(call.args[-1]) if key != indexing.ALL]
        if len(picking) == 1 and isinstance(picking[0], Slice):
            return picking[0]
        return Items(picking)


def indexer(positional: bool) -> Effect:
    def effect(call: Call) -> Value:
        table = call.args[0]
        return Indexer(table if isinstance(table, Table) else Table(call.input), positional)

    return effect


def drops(call: Call) -> Value:
    data = call.input
    if data.content is Content.NAMES:
        return Table(selection.drop_columns(data, call.get(1, "labels", "other")))
    columns, rows = call.get(None, "columns"), call.get(None, "index")
    if labels := call.get(1, "labels"):
        found = convert.as_data(labels)
        is_text = all(isinstance(n, str) for n in convert.names_in(labels) or [0])
        if is_text and all(isinstance(convert.literal(v), str) for v in call.args[2:]):
            columns = Items(call.args[1:]) if len(call.args) > 2 else labels
        elif found and _are_own_columns(found, data):  # expressions, or selectors
            return Table(reduce(_without, passing.operands(call)[1:], data))
        elif not reductions.runs_down_rows(call, 2) or (found and found.content is Content.NAMES):
            columns = labels
        elif found and found.is_opaque and call.get(2, "axis") is None:
            data = data.vague()
        else:
            rows = labels
    if columns:
        call.flow.record.saw_columns(data, *convert.names_in(columns) or ())
        data = selection.drop_columns(data, listings.as_key(columns))
        data = data.marked(as_choice(call.flow.guards))
        data = selectors.without_matches(data, list(convert.contents(columns)))
    return Table(picking.drop_rows(data, convert.as_data(rows)) if rows else data)


def _are_own_columns(given: Data, data: Data) -> bool:
    is_values = given.content is Content.VALUES and given.shape is Shape.SERIES
    return is_values and given.grain is Grain.ROWS and given.rows == data.rows


def _without(data: Data, chosen: Data) -> Data:
    left = data.drop(name for name, column in chosen.columns.items() if column.holds)
    return left if chosen.names else left.vague()


def difference(call: Call) -> Value:
    less = picking.minus(call.input, call.get(1, "other") or NONE)
    return Table(less) if less else call.passed_through()


def intersection(call: Call) -> Value:
    if call.input.content is not Content.NAMES or not call.args[1:]:
        return passing.keeps(call)
    return Table(selection.pick_columns(call.flow, call.input, listings.as_key(call.args[1])))


def pops(call: Call) -> Value:
    table, key = call.args[0], call.get(1, "item") or NONE
    names = convert.names_in(key)
    data = call.input
    if isinstance(table, Table):
        tables.overwrite(call.flow, table, selection.drop_columns(data, key))
    call.flow.record.saw_columns(data, *names or ())
    return Table(data.column(names[0]) if names else data.holding(data.flat.vague()))


def inserts(call: Call) -> Value:
    table, key = call.args[0], call.get(2, "column")
    if isinstance(table, Table) and key:
        data = tables.store_columns(call.flow, table.data, key, call.data(3, "value"), weak=False)
        tables.overwrite(call.flow, table, data)
    return NONE


def updates(call: Call) -> Value:
    table = call.args[0]
    if isinstance(table, Table):
        tables.overwrite(call.flow, table, convert.as_rows(passing.edits(call)))
    return NONE


def sets_index(call: Call) -> Value:
    """The columns go into the index, from where `reset_index` may bring them back."""
    data, names = call.input.but(renumbered=None), convert.names_in(call.get(1, "keys"))
    if names is None:
        return Table(data.vague())
    if call.literal(None, "drop") is False:
        return Table(data.but())
    call.flow.record.saw_columns(data, *names)
    return Table(data.drop(names).but(index=tuple(data.select(names).columns.items())))


def resets_index(call: Call) -> Value:
    data = call.input
    if call.get(1, "level") is None:
        data = data.but(renumbered=data.rows, predicate=data.predicate)
    if call.literal(None, "drop") is True:
        return Table(data.but(index=(), predicate=data.predicate))
    call.flow.record.note(Act.RESTORES_INDEX, call.site, data)
    if not data.is_per_row:  # an aggregated column becomes a table
        return to_frame(call)
    columns = {**dict(data.index), **data.columns}
    return Table(data.but(columns=columns, index=(), predicate=data.predicate))


def some_columns(call: Call) -> Value:
    """Columns that are chosen by their type, or by a pattern."""
    data = call.input
    wanted = str(call.literal(1, "include"))
    if call.name == "_get_numeric_data" or (call.name == "select_dtypes" and _are_numbers(call)):
        return Table(data.each(Column.if_number))
    if call.name == "filter" and call.literal(None, "axis") not in (0, "index"):
        like, pattern = call.literal(None, "like"), call.literal(None, "regex")
        test = selectors.matching(re.escape(like) if isinstance(like, str) else pattern)
        return Table(convert.as_rows(selectors.Selector(test)(data)).but(shape=data.shape))
    if "object" in wanted and "int" not in wanted and "float" not in wanted:
        data = data.drop(
            key for key, column in data.columns.items() if column.dtype is Dtype.NUMBER
        )
    return Table(data.vague())


def _are_numbers(call: Call) -> bool:
    """Whether these types take in every column of numbers."""

    def names(value: Value | None) -> set[str]:
        parts = convert.contents(value) if value else ()
        return {str(getattr(p, "name", convert.literal(p))).rpartition(".")[2] for p in parts}

    included, excluded = names(call.get(1, "include")), names(call.get(2, "exclude"))
    is_all = "number" in included or {"int64", "float64"} <= included or not included
    return is_all and excluded <= {"object", "O", "category", "string", "str", "datetime"}


def reindexes(call: Call) -> Value:
    data, names = call.input, call.get(None, "columns")
    if names is None and not reductions.runs_down_rows(call, None):
        names = call.get(1, "labels")
    elif labels := call.data(1, "labels", "index"):
        data = _at_labels(call, data, labels)
    is_listed = names is not None and not isinstance(names, Table)
    return Table(
        selection.pick_columns(call.flow, data, names) if names and is_listed else data.vague()
    )


def _at_labels(call: Call, data: Data, labels: Data) -> Data:
    """The labels of some of its rows pick those. Unknown ones may leave any row out."""
    if data.grain is not Grain.ROWS or is_dated(labels) or labels.rows == data.rows:
        return data
    if labels.rows.conditions and labels.rows.within(data.rows):
        return picking.pick_rows(call.flow, data, labels)
    return data.but(blur=hash((data.blur, labels.term)))


def aligns(call: Call) -> Value:
    return Items(
        Table(data.vague()) for data in (call.input, convert.as_rows(call.get(1, "other")))
    )


def gets(call: Call) -> Value:
    key = call.get(1, "key", "name") or NONE
    return indexing.read(call.flow, call.site, Table(call.input), key)


def reshapes(call: Call) -> Value:
    """Rows and columns change places, or are otherwise rearranged."""
    data = call.input
    if data.is_single or not data.is_per_row:
        return Table(data.but())
    shape = Shape.ARRAY if data.shape is Shape.ACROSS else data.shape
    return Table(data.holding(data.flat.vague(), shape))


class Accessor(LibraryObject):
    """A namespace of methods on a column, such as `.str`. They work within each row."""

    def __init__(self, table: Value, name: str, dtype: Dtype) -> None:
        self._table, self._name, self._dtype = table, name, dtype

    def attribute(self, call: Call) -> Value:
        return self.method(call)

    def method(self, call: Call) -> Value:
        own = call.having(self._table, *call.args[1:])
        own.kwargs = call.kwargs
        if own.input.content is Content.NAMES and (mask := selectors.of_names(own, own.input)):
            return mask
        if effect := call.flow.library.method(Table(own.input), f"{self._name}.{call.name}"):
            return effect(own)
        data = convert.as_rows(passing.edits(own))
        term = hash((self._name, call.name, *map(convert.symbol, own.values)))
        return Table(data.each(lambda c: c._replace(dtype=self._dtype, identity=None), term=term))


def accessor(dtype: Dtype = Dtype.UNKNOWN) -> Effect:
    return lambda call: Accessor(call.args[0], call.name, dtype)


def keys(call: Call) -> Value:
    return names(call) if call.input.shape is Shape.FRAME else index(call)


def named_series(call: Call) -> Value:
    """A series whose name comes before its values."""
    if len(call.args) < 2:
        return series(call)
    return Table(named(convert.as_rows(series(call.without_receiver())), call.literal(0)))
