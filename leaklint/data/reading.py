"""Brings a file, a folder of parts or a data frame into the engine, as one clean table."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np

from leaklint.data import delimited
from leaklint.data.database import Database
from leaklint.data.parts import Parts, parts_of
from leaklint.data.table import Column, Kind, Table, Unreadable, key_of

_READERS = {
    "Parquet": "read_parquet($1, hive_partitioning = $2, union_by_name = true)",
    "JSON Lines": """read_json($1, hive_partitioning = $2, union_by_name = true,
        records = true, sample_size = -1, field_appearance_threshold = 0,
        map_inference_threshold = -1, dateformat = '%Y-%m-%d', timestampformat = '%Y-%m-%d')""",
}
_SPANS = ("interval", "period")
_INDEX = re.compile(r"|unnamed:_\d+(\.\d+)?|_index_level_\d+_")
_TYPES: tuple[tuple[str, Kind, str], ...] = (
    (r"BOOLEAN|U?(TINY|SMALL|)INT(EGER)?|BIGINT", "numbers", "{0}::BIGINT"),
    (r"UBIGINT|HUGEINT|DECIMAL\(\d+,0\)", "numbers", "{0}::HUGEINT"),
    (r"FLOAT|DOUBLE", "numbers", "nullif({0}, 'nan')"),
    (r"DECIMAL[^[]*", "numbers", "{0}::DOUBLE"),
    (r"DATE|TIMESTAMP[^[]*", "dates", "{0}::TIMESTAMP"),
    (r".*\]|(STRUCT|MAP)\(.*", "nested values", "{0}::VARCHAR"),
    (r"JSON", "text", "tidy({0} ->> '$')"),
    (r".*", "text", "tidy({0}::VARCHAR)"),
)


class _Raw(NamedTuple):
    """What the engine can select the columns `c0`, `c1`... from, and the user's names for them."""

    source: str
    parameters: tuple[object, ...]
    names: list[str]
    is_typed: bool = True


def read(
    database: Database, source: object, name: str, sql: str, notify: Callable[[str], None]
) -> Table:
    database.run("CREATE OR REPLACE MACRO tidy(x) AS nullif(trim(nfc_normalize(x)), '')")
    if not isinstance(source, Path):
        return _store(database, _frame(database, source), name, Path(name), sql)
    try:
        parts = parts_of(source, database.scratch)
        parts.files[0].open("rb").close()  # The engine's words for a forbidden file are unclear.
        return _store(database, _files(database, parts, name, notify), name, source, sql)
    except (duckdb.OutOfMemoryException, duckdb.InterruptException, FileNotFoundError):
        raise
    except OSError as error:
        raise Unreadable(str(error.strerror).lower(), "Check the file and the disk.") from error
    except duckdb.Error as error:
        # The engine's own words would quote the cells.
        line = re.search(r"in (?:line|record\S*) (\d+)", str(error))
        cause = f"it is not valid {parts.format}" + (f", near line {line[1]}" if line else "")
        help = "Check that the file is whole, and that its name ends as its format does."
        raise Unreadable(cause, help) from None


def _frame(database: Database, frame: object) -> _Raw:
    if hasattr(frame, "toPandas"):  # Spark
        frame = frame.toPandas()
    if isinstance(frame, np.ndarray):  # The engine would take its rows for columns.
        frame = {
            f"{i}": np.ascontiguousarray(x) for i, x in enumerate(frame.reshape(len(frame), -1).T)
        }
    if (pandas := sys.modules.get("pandas")) and isinstance(frame, pandas.DataFrame):
        frame = _plain(frame)
    try:
        database.connection.register("frame", frame)
    except duckdb.InvalidInputException as error:
        expected = "a pandas, polars or Arrow table with columns, or a path"
        raise TypeError(f"Expected {expected}, not this {type(frame).__name__}.") from error
    return _named(database, "frame", ())


def _plain(frame: Any) -> Any:
    """As pandas would save it: a named index is a column, and its own types are common ones."""
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    changes = {}
    for name, dtype in frame.dtypes.items():
        if str(dtype).startswith("Sparse"):
            changes[name] = dtype.subtype
        elif str(getattr(dtype, "categories", dtype.name)).lower().startswith(_SPANS):
            changes[name] = "string"
    return frame.astype(changes) if changes else frame


def _files(database: Database, parts: Parts, name: str, notify: Callable[[str], None]) -> _Raw:
    if parts.format != "CSV":
        return _named(database, _READERS[parts.format], (parts.patterns, parts.has_keys))
    layout, *others = map(delimited.layout_of, parts.files)
    if any(other != layout for other in others):
        raise Unreadable("its parts differ in their header", "Give each part the same header.")
    if layout.has_title:
        notify(f"The header of `{name}` is line {layout.header_line}. What is above is left out.")
    return _Raw("raw", (), delimited.read(database, parts, layout), is_typed=False)


def _named(database: Database, source: str, parameters: tuple[object, ...]) -> _Raw:
    names = [row[0] for row in database.run(f"DESCRIBE FROM {source}", *parameters)]
    aliases = ", ".join(f"c{i}" for i in range(len(names)))
    return _Raw(f"{source} AS given({aliases})", parameters, names)


def _store(database: Database, raw: _Raw, name: str, path: Path, sql: str) -> Table:
    """Leaves out the empty rows, and the columns without a name, such as an index."""
    described = database.run(f"DESCRIBE FROM {raw.source}", *raw.parameters)
    columns, selected = dict[str, Column](), list[str]()
    for title, (alias, type, *_) in zip(raw.names, described, strict=True):
        if not _INDEX.fullmatch(key := key_of(title)):
            kind, cast = next(row[1:] for row in _TYPES if re.fullmatch(row[0], type, re.DOTALL))
            while key in columns:
                key += "'"
            columns[key] = Column(title.strip(), alias, "", kind)
            selected.append(f"{cast.format(alias)} AS {alias}")
    if not columns:
        raise Unreadable("no column has a name", "Name the columns.")
    aliases = [column.sql for column in columns.values()]
    filled = " OR ".join(f"{alias} IS NOT NULL" for alias in aliases)
    rows = f"SELECT {', '.join(selected)} FROM {raw.source}"
    rows = rows if raw.is_typed else f"FROM ({rows}) WHERE {filled}"
    database.run(f"CREATE TABLE {sql} AS {rows}", *raw.parameters)
    database.run("DROP TABLE IF EXISTS raw")
    counted = ", ".join(f"count({alias})" for alias in aliases)
    size, *counts = database.row(f"SELECT count(*), {counted} FROM {sql}")
    if not any(counts):
        raise Unreadable("it has no rows", "Check the step that wrote it.")
    types = [row[1] for row in database.run(f"DESCRIBE {sql}")]
    for column, type, count in zip(columns.values(), types, counts, strict=True):
        column.type, column.kind = type, column.kind if count else "nothing"
    return Table(name, path, sql, size, columns, raw.is_typed)
