"""Calls that learn which categories a column has."""

from dataclasses import replace

from leaklint.domain.columns import Column, Dtype, Family
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import NO_MARKS, Influence, Kind, Mark, Marks, of_kind, with_influence
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import selection, tables
from leaklint.interp.values import Const, Entries, Items, Table, Value
from leaklint.libraries.tables import passing, reductions

_WRITTEN_OUT = "<categories>"
_DTYPES = {"int": Dtype.NUMBER, "float": Dtype.NUMBER, "str": Dtype.TEXT, "object": Dtype.TEXT}


def numbered(marks: Marks) -> Marks:
    """A mapping that is made of the distinct values alone is an encoding of them."""
    if of_kind(with_influence(marks, Influence.VALUE), Kind.STATISTIC):
        return marks
    found = of_kind(marks, Kind.DISTINCT)
    return (marks - found) | {m._replace(fact=replace(m.fact, kind=Kind.CATEGORIES)) for m in found}


def _encoded(call: Call, kind: Kind, data: Data) -> Data:
    if data.flat.dtype is not Dtype.FIXED and reductions.has_rows(data):
        # A column that was made categorical earlier got its categories then.
        earlier = sorted(of_kind(data.marks, Kind.DISTINCT), key=lambda mark: mark.fact.serial)
        declared = [mark.fact for mark in earlier if mark.influence is Influence.GUARD]
        is_one = data.is_single or call.name.endswith("codes")
        source = data.but(rows=declared[-1].rows) if declared and is_one else data
        mark = Mark(reductions.learn(call, kind, source), about=reductions.about(data))
        data = data.marked(frozenset({mark}))
    return data.each(lambda column: column._replace(dtype=Dtype.NUMBER))


def codes(call: Call) -> Value:
    return Table(_encoded(call, Kind.CATEGORIES, call.input))


def own_codes(call: Call) -> Value:
    """A side of a split has the categories of the whole, unless it was made categorical since."""
    data = call.input
    if any(part.sides for part in data.rows) and not of_kind(data.marks, Kind.DISTINCT):
        return passing.typed(Dtype.NUMBER)(call)
    return codes(call)


def numbers_groups(call: Call) -> Value:
    data = call.input
    keys = data.select(key for key in data.keys if isinstance(key, str))
    return Table(reductions.ungrouped(_encoded(call, Kind.CATEGORIES, data.holding(keys.flat))))


def factorizes(call: Call) -> Value:
    data = _encoded(call, Kind.CATEGORIES, call.input)
    return Items([Table(data), Table(reductions.summary(data))])


def unique(call: Call) -> Value:
    extras = [name for name in call.kwargs if name.startswith("return_")]
    if not extras:
        return reductions.distinct(call)
    results = {"return_inverse": codes, "return_counts": reductions.frequencies}
    return Items(
        [reductions.distinct(call), *(results.get(n, passing.opaque)(call) for n in extras)]
    )


def dummies(call: Call) -> Value:
    data = convert.as_rows(call.get(0, "data"))
    record, listed = call.flow.record, call.get(None, "columns") or call.get(4)
    if call.name == "to_dummies":
        listed = listed or call.get(1)
    if data.shape is Shape.SERIES:
        encoded = _encoded(call, Kind.DUMMIES, data).flat
        prefix = call.literal(1, "prefix")
        family = record.family(prefix if isinstance(prefix, str) else "")
        return Table(data.but(columns={family: encoded}, rest=None, shape=Shape.FRAME))
    names = convert.names_in(listed) if listed else None
    record.saw_columns(data, *names or ())
    maybe = _of_dtype(data, Dtype.UNKNOWN) if names is None else data.select([])
    sure = _of_dtype(data, Dtype.TEXT, Dtype.FIXED) if names is None else data.select(names)
    result = data.drop(sure.columns).but(shape=Shape.FRAME)
    learned = NO_MARKS
    if reductions.has_rows(data) and (maybe.all_columns or sure.columns):
        learned = frozenset({Mark(reductions.learn(call, Kind.DUMMIES, data))})
    for name, column in sure.columns.items():
        marked = column if column.dtype is Dtype.FIXED else column.marked(learned).narrowed()
        family = record.family("" if call.get(1, "prefix") else str(name))
        result = result.assign(family, marked._replace(dtype=Dtype.NUMBER), 0)
    if maybe.all_columns:  # which of these are text, and so are replaced, is not known
        result = result.but(columns={**result.columns, **maybe.vague().columns})
        result = result.assign(record.family(), Column(learned, dtype=Dtype.NUMBER), 0)
    return Table(result)


def _of_dtype(data: Data, *dtypes: Dtype) -> Data:
    columns = {
        key: column
        for key, column in data.columns.items()
        if column.dtype in dtypes and not isinstance(key, Family)
    }
    has_rest = data.rest is not None and data.rest.dtype is not Dtype.NUMBER
    return data.but(
        columns=columns, rest=data.rest if has_rest and Dtype.UNKNOWN in dtypes else None
    )


def categorical(call: Call) -> Value:
    listed = call.get(1, "categories", "new_categories")
    return _as_categorical(call, listed if listed != Const(None) else None)


def category_type(call: Call) -> Value:
    listed = call.get(0, "categories")
    return Const(_WRITTEN_OUT, convert.marks_of(listed)) if listed else Const("category")


def dtype_of(call: Call) -> Value:
    """That of a categorical column holds its categories."""
    declared = with_influence(of_kind(call.input.marks, Kind.DISTINCT), Influence.GUARD)
    return Table(Data.scalar(declared))


def _as_categorical(call: Call, listed: Value | None) -> Value:
    data = call.input
    if listed is not None:
        data = data.marked(numbered(convert.marks_of(listed)))
        return Table(data.each(lambda column: column._replace(dtype=Dtype.FIXED)))
    if data.grain is not Grain.ROWS or data.flat.dtype is Dtype.FIXED:
        return Table(data.but())
    mark = Mark(reductions.learn(call, Kind.DISTINCT, data), Influence.GUARD)
    data = data.marked(frozenset({mark}))
    return Table(data.each(lambda column: column._replace(dtype=Dtype.TEXT)))


def casts(call: Call) -> Value:
    data, target = call.input, call.get(1, "dtype")
    if isinstance(target, Entries) and target.more is None:  # a type for each column
        for key, wanted in target.entries.items():
            if isinstance(key, str):
                column = convert.as_data(casts(call.having(Table(data.column(key)), wanted)))
                data = tables.store_columns(call.flow, data, Const(key), column, weak=False)
        return Table(data)
    if declared := of_kind(convert.marks_of(target), Kind.DISTINCT):  # another column's type
        target = Const(
            _WRITTEN_OUT, frozenset(Mark(mark.fact, about=mark.about) for mark in declared)
        )
    name = str(convert.literal(target) or getattr(target, "name", ""))
    if name in ("category", _WRITTEN_OUT):
        return _as_categorical(
            call, target if name == _WRITTEN_OUT else call.get(None, "categories")
        )
    if "bool" in name:
        return Table(data.but(content=Content.MASK, predicate=data.predicate))
    dtype = next((dtype for word, dtype in _DTYPES.items() if word in name.lower()), Dtype.UNKNOWN)
    content = Content.VALUES if data.content is Content.MASK else data.content
    return Table(
        data.each(
            lambda column: column if column.dtype is Dtype.FIXED else column._replace(dtype=dtype),
            content=content,
        )
    )


def as_declared(call: Call, data: Data, dtypes: Value | None) -> Data:
    """A load may be given the categories of some columns."""
    given = dtypes.entries.items() if isinstance(dtypes, Entries) else ()
    fixed = {key: dtype for key, dtype in given if convert.literal(dtype) == _WRITTEN_OUT}
    return convert.as_rows(casts(call.having(Table(data), Entries(fixed)))) if fixed else data


def replaces(call: Call) -> Value:
    marks = convert.marks_of(*call.values[1:])
    edited = convert.as_rows(passing.edits(call))
    return Table(edited.marked(numbered(marks) - marks))


def encodes_column(call: Call) -> Value:
    data, name = call.input, call.get(1, "column") or Const("")
    encoded = _encoded(call, Kind.CATEGORIES, selection.pick_columns(call.flow, data, name))
    return Table(tables.store_columns(call.flow, data, name, encoded, weak=False))
