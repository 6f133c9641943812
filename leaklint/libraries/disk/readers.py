"""The arguments of a load that decide which rows and columns it gives."""

from dataclasses import dataclass

import libcst as cst

from leaklint.domain.conditions import OneGroup
from leaklint.domain.data import Data, Grain, Shape
from leaklint.domain.roles import Role, is_held_out, role_of
from leaklint.domain.rows import Certainty, Rows
from leaklint.interp import comparisons, convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import picking, selection, tables
from leaklint.interp.site import NodeSite
from leaklint.interp.values import NONE, Const, Items, LibraryObject, Table, Value
from leaklint.libraries.disk import files, paths, storage
from leaklint.libraries.tables import categories, sql
from leaklint.syntax.walk import descendants

_OPERATORS = {
    **{"=": "Equal", "==": "Equal", "!=": "NotEqual", "in": "In", "not in": "NotIn"},
    **{"<": "LessThan", "<=": "LessThanEqual", ">": "GreaterThan", ">=": "GreaterThanEqual"},
}


def _load(call: Call) -> Value:
    return files.loads(Shape.FRAME)(call)


def frame(call: Call) -> Value:
    table = _load(call)
    if not isinstance(table, Table):
        return table
    data = table.data
    for source in data.rows.sources:
        source.dates.update(convert.names_in(call.get(None, "parse_dates")) or ())
        if _is_new_in_each_pass(call):
            source.file_loop = max(loop.serial for loop in call.flow.repeats_for())
    data = categories.as_declared(call, data, call.get(None, "dtype", "schema_overrides"))
    if (filters := call.get(None, "filters", "where")) not in (None, NONE):
        data = _filtered(call, data, filters)
    names = convert.names_in(call.get(None, "columns")) or [0]
    return _in_chunks(call, data.select(names) if all(isinstance(n, str) for n in names) else data)


def _is_new_in_each_pass(call: Call) -> bool:
    """A path that was made before the loop is one file, however often it is read."""
    path, loops = call.first, call.flow.repeats_for()
    if not loops or path is None or isinstance(path, Const):
        return False
    is_older = isinstance(path, Table) and path.serial < loops[0].serial
    return not is_older or any(path in convert.contents(loop.element) for loop in loops)


def _in_chunks(call: Call, data: Data) -> Value:
    if call.get(None, "chunksize") in (None, NONE):
        return Table(data)
    return Items(more=Table(tables.subset(data, OneGroup())))


def _follows_its_training_file(call: Call) -> bool:
    """A loop that loads a training and a test file in each pass goes over whole experiments."""
    loops = call.flow.repeats_for()
    if not loops or not is_held_out(_words(call.site)):
        return False
    sources = (s for s in call.flow.record.trace.sources if s.serial > loops[-1].serial)
    sites = (source.site for source in sources if isinstance(source.site, NodeSite))
    return any(role_of(_words(site)) is Role.TRAINING for site in sites)


def _words(site: NodeSite) -> str:
    kinds = (cst.Name, cst.SimpleString, cst.FormattedStringText)
    return " ".join(node.value for node in descendants(site.statement) if isinstance(node, kinds))


def _of_listing(call: Call, example: Data, path: Data | None) -> Data:
    """What a data set loads for an index is that row of its list of files."""
    running = (frame.function.name for frame in call.flow.frames if frame.function)
    is_asked_for = any(name.endswith(".__getitem__") for name in running)
    is_listed = path is not None and path.rows.certainty is Certainty.LOADED
    if not (path and is_listed and is_asked_for):
        return example
    return tables.one_row(example.but(rows=path.rows))


def array(shape: Shape) -> Effect:
    """The file that a loop loads in each of its passes is one example, such as an image."""

    def effect(call: Call) -> Value:
        table, where = files.loads(shape)(call), convert.as_data(call.first)
        is_one_of_many = isinstance(table, Table) and where and where.grain is Grain.ONE_ROW
        if isinstance(table, Table) and is_one_of_many and not _follows_its_training_file(call):
            return Table(tables.as_example(call.flow, _of_listing(call, table.data, where)))
        return table

    return effect


def _filtered(call: Call, data: Data, filters: Value) -> Data:
    """Parquet's filters are triples of a column, an operator and a value."""
    for triple in filters.members if isinstance(filters, Items) else [filters]:
        match triple.items if isinstance(triple, Items) else ():
            case (Const(str(name)), Const(str(sign)), value) if sign in _OPERATORS:
                column = Table(data.column(name))
                mask = comparisons.compare(call.flow, call.site, _OPERATORS[sign], column, value)
                data = picking.pick_rows(call.flow, data, convert.as_rows(mask))
            case _:
                data = tables.subset(data, convert.symbol(triple))
    return data


@dataclass(frozen=True, eq=False)
class Book(LibraryObject):
    """A file with several tables, each under its own name."""

    path: Value
    keyword: str

    def method(self, call: Call) -> Value:
        key = call.get(1, self.keyword)
        if key and call.name in ("__getitem__", "get", "pop", "parse", "select"):
            return frame(call.but(args=[self.path], kwargs={**call.kwargs, self.keyword: key}))
        return convert.unknown()


def book(keyword: str) -> Effect:
    return lambda call: Book(call.first or NONE, keyword)


def page(keyword: str) -> Effect:
    """One table of such a file, or all of them for None or a list."""

    def effect(call: Call) -> Value:
        where, key = call.first or NONE, call.get(1, keyword)
        path = where.path if isinstance(where, Book) else where
        wants_all = key == NONE and keyword == "sheet_name"
        if wants_all or isinstance(key, Items) or call.literal(None, "sheet_id") == 0:
            return Book(path, keyword)
        return frame(
            call.but(args=[path], kwargs={**call.kwargs, **({keyword: key} if key else {})})
        )

    return effect


def query(call: Call) -> Value:
    text = call.get(0, "sql", "query", "sqlQuery", "query_or_table") or NONE
    bound = call.get(None, "params", "execute_options", "args") or NONE
    values = tuple(map(convert.symbol, convert.contents(bound)))
    part = sql.part_of_table(convert.literal(text))
    if part:  # Other queries may ask for the same rows, unless they go by another flag.
        flags = frozenset(column for column, sign, _ in part.filters if sign == "=")
        connection = convert.symbol(call.get(1, "con", "connection") or NONE)
        source = files.source_of(call, Const(part.table), (), (connection, flags))
    else:
        source = files.source_of(call, text, (), values)
    if sql.is_query(convert.literal(text)):  # Its words are no name.
        source.name = " ".join(value for value in values if isinstance(value, str))
    source.dates.update(convert.names_in(call.get(None, "parse_dates")) or ())
    name = sql.whole_table(convert.literal(text))
    saved = storage.take(call, paths.places(call, Const(name))) if name else None
    data = saved.data if isinstance(saved, Table) else Data.of(source, Shape.FRAME)
    if part:
        data = _filtered(call, data, Items(map(_as_value, part.filters)))
    data = sql.selected(call, data, convert.literal(text))
    index = call.get(None, "index_col")
    return _in_chunks(
        call, selection.drop_columns(data, index) if index and index != NONE else data
    )


def _as_value(literal: object) -> Value:
    return Items(map(_as_value, literal)) if isinstance(literal, tuple) else Const(literal)


def runs_query(call: Call) -> Value:
    """A method of a connection or a session."""
    is_query = sql.is_query(call.literal(1, "query", "sqlQuery"))
    return query(call.without_receiver()) if is_query else call.passed_through()


def reads_table(call: Call) -> Value:
    """A method of a Spark session."""
    name = call.get(1, "tableName")
    is_text = isinstance(name, Const) or (isinstance(name, Table) and not name.data.marks)
    is_named = is_text and call.input.is_opaque
    return _load(call.without_receiver()) if is_named else call.passed_through()


class SparkReader(LibraryObject):
    def method(self, call: Call) -> Value:
        if call.name in ("format", "option", "options", "schema"):
            return self
        return _load(call.without_receiver()) if call.values[1:] else convert.unknown()


@dataclass(frozen=True, eq=False)
class SparkWriter(LibraryObject):
    frame: Value

    def method(self, call: Call) -> Value:
        if call.name in ("save", "saveAsTable", "insertInto", "parquet", "csv", "orc", "json"):
            return files.save(call, self.frame, call.get(1, "path", "name", "tableName"))
        return self


def published_in_parts(default: str) -> Effect:
    """A data set whose `subset="all"` has the rows of both its published parts."""

    def effect(call: Call) -> Value:
        def part(subset: Value) -> Value:
            return files.dataset(call.but(kwargs={**call.kwargs, "subset": subset}))

        subset = call.get(None, "subset") or Const(default)
        sources = call.flow.record.trace.sources
        if convert.literal(subset) != "all":
            found = part(subset)
            sources += [s for s in _data(found).rows.sources if s not in sources]
            return found
        known = len(sources)
        train, test = (_data(part(Const(name))) for name in ("train", "test"))
        del sources[known:]  # Nothing is held out until a part is asked for by its name.
        bunch = files.Bunch(train.but(rows=Rows.union([train.rows, test.rows])))
        is_pair = call.literal(None, "return_X_y") is True
        return Items([bunch.part("data"), bunch.part("target")]) if is_pair else bunch

    return effect


def _data(dataset: Value) -> Data:
    if isinstance(dataset, files.Bunch):
        return dataset.data
    assert isinstance(dataset, Items)
    return Data.of(convert.as_rows(dataset.items[0]).rows.sources[0])
