"""CSV and TSV: finds the header, and has the engine read every row below it."""

import csv
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import multimode
from tempfile import mkdtemp

import duckdb

from leaklint.data.database import Database
from leaklint.data.parts import Parts
from leaklint.data.table import Unreadable

_DELIMITERS = ",;\t|"
_HEAD = 100  # lines
_LONGEST_LINE = 16_000_000  # bytes
_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"]
_OPTIONS = f"""
    $1, hive_partitioning = $2, delim = $3, skip = $4, quote = $5, escape = $6, nullstr = $7,
    header = false, comment = '', max_line_size = {_LONGEST_LINE}"""
_GUESS = f"""read_csv({_OPTIONS}, auto_type_candidates = ['BIGINT', 'DOUBLE'],
    ignore_errors = true, strict_mode = false)"""
_READ = f"read_csv({_OPTIONS}, columns = $8, auto_detect = false, store_rejects = true)"
_REFUSED = r"""reject_errors JOIN reject_scans USING (scan_id, file_id)
    WHERE NOT regexp_full_match(csv_line, '[\s,;|]*')"""
_NOT_UTF_8 = ("it is not UTF-8 text", "Save it as UTF-8.")
_FAULTS = {
    "MISSING COLUMNS": ("it has fewer fields than the header", "Was the file cut short?"),
    "TOO MANY COLUMNS": (
        "it has more fields than the header",
        "Put quotes round each value that holds the separator.",
    ),
    "UNQUOTED VALUE": (
        "a quote is never closed, or text follows it",
        'Put quotes round the whole value, and write a quote inside it as "".',
    ),
    "INVALID ENCODING": _NOT_UTF_8,
    "LINE SIZE OVER MAXIMUM": (
        f"it is past the limit of {_LONGEST_LINE // 10**6} MB",
        "Look for a quote that is never closed, or save the table as Parquet.",
    ),
}


@dataclass(frozen=True)
class Layout:
    delimiter: str
    names: list[str]
    header_line: int
    has_title: bool
    mixes_line_ends: bool = field(compare=False)


def layout_of(path: Path) -> Layout:
    """The engine's own search takes a padded title for the header, and may skip rows of data."""
    try:
        with path.open(encoding="utf-8-sig") as stream:
            lines = list(islice(stream, _HEAD))
            mixes_line_ends = isinstance(stream.newlines, tuple)
    except UnicodeDecodeError:
        raise Unreadable(*_NOT_UTF_8) from None
    delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(lines, delimiter))
    records = list(_records(lines, delimiter))
    width = _width(lines, delimiter)
    fullest = max((_filled(cells) for _, cells in records), default=0)
    for index, (line, cells) in enumerate(records):
        is_title = (width > 1 and not _filled(cells[1:])) or 2 < 2 * _filled(cells) <= fullest
        if not is_title and not (cells[0].startswith("#") and len(cells) != width):
            below = [row for _, row in records[index + 1 :]]
            if len(cells) == width - 1 and all(len(row) == width for row in below):
                # R leaves the row names out of the header; some exports end rows in a separator.
                cells = ["", *cells] if any(row[-1] for row in below) else [*cells, ""]
            return Layout(delimiter, cells, line, index > 0, mixes_line_ends)
    raise Unreadable("no line looks like a header", "Name each column in the first line.")


def read(database: Database, parts: Parts, layout: Layout) -> list[str]:
    """Fill the table `raw`, and return the names of its columns."""
    if not layout.mixes_line_ends:
        with suppress(duckdb.InvalidInputException):
            return _read_as_quoted(database, parts, layout)
    # The engine takes one kind of line end in a file.
    copies = [_with_line_feeds(file, database.scratch) for file in parts.files]
    return _read_as_quoted(database, parts._replace(files=copies), layout)


def _read_as_quoted(database: Database, parts: Parts, layout: Layout) -> list[str]:
    """Spark escapes a quote with a backslash, and a TSV file may give quotes no meaning."""
    faults = []
    for quoting in [('"', '"'), ('"', "\\"), *[("", "")] * (layout.delimiter == "\t")]:
        dialect = (parts.patterns, parts.has_keys, layout.delimiter, layout.header_line, *quoting)
        names = _load(database, layout, (*dialect, _MISSING))
        first = f"SELECT error_type, line, file_path FROM {_REFUSED} ORDER BY file_id, line"
        if not (found := database.run(f"{first} LIMIT 1")):
            return names
        faults += found
        if faults[0][0] != "UNQUOTED VALUE":
            break
    fault, line, file = faults[0]
    cause, help = _FAULTS.get(fault, ("it is not valid CSV", "Write the file again."))
    raise Unreadable(f"line {line} is faulty, as {cause}", help, line, Path(file))


def _load(database: Database, layout: Layout, dialect: tuple[object, ...]) -> list[str]:
    """Each number is a float: in a column that starts with whole ones, the engine would round."""
    types = {f"c{i}": "VARCHAR" for i in range(len(layout.names))}
    with suppress(duckdb.InvalidInputException):  # The read itself will name the line.
        guesses = database.run(f"DESCRIBE FROM {_GUESS}", *dialect)
        types |= {
            name: "DOUBLE" for name, row in zip(types, guesses, strict=False) if row[1] != "VARCHAR"
        }
    found = [row[0] for row in database.run(f"DESCRIBE FROM {_READ}", *dialect, types)]
    aliases = ", ".join(f"c{i}" for i in range(len(found)))
    while True:
        database.run("DROP TABLE IF EXISTS reject_errors; DROP TABLE IF EXISTS reject_scans")
        database.run(
            f"CREATE OR REPLACE TABLE raw AS FROM {_READ} AS t({aliases})", *dialect, types
        )
        if not (texts := _no_numbers(database, types)):
            return layout.names + found[len(types) :]
        types |= dict.fromkeys(texts, "VARCHAR")


def _no_numbers(database: Database, types: dict[str, str]) -> list[str]:
    """The columns with a word further down, or with more digits than a float holds."""
    numbers = [name for name, type in types.items() if type == "DOUBLE"]
    tests = "".join(f", max(abs({name})) BETWEEN 2 ** 53 AND 1e38" for name in numbers)
    _, *are_long = database.row(f"SELECT count(*){tests} FROM raw")
    worded = database.run(f"SELECT DISTINCT column_name FROM {_REFUSED} AND error_type = 'CAST'")
    return [name for name, long in zip(numbers, are_long, strict=True) if long or (name,) in worded]


def _with_line_feeds(file: Path, scratch: Path) -> Path:
    copy = Path(mkdtemp(dir=scratch), *(part for part in file.parent.parts if "=" in part), "0")
    copy.parent.mkdir(parents=True, exist_ok=True)
    with file.open(encoding="latin-1") as mixed, copy.open("w", encoding="latin-1") as even:
        shutil.copyfileobj(mixed, even)
    return copy


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with its number among all rows."""
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter), 1):
            if _filled(cells):
                yield number, cells
    except csv.Error:
        return  # A field is very long. The rows above it will do.


def _fit(lines: list[str], delimiter: str) -> tuple[int, int]:
    width = _width(lines, delimiter)
    rows = sum(len(cells) == width for _, cells in _records(lines, delimiter))
    return (rows, width) if width > 1 else (0, 0)


def _width(lines: list[str], delimiter: str) -> int:
    return max(multimode(len(cells) for _, cells in _records(lines, delimiter)), default=1)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
