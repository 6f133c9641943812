"""Dates and numbers that came as text. All tables are looked at together, so that they agree."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from leaklint.data.database import Database
from leaklint.data.table import Column, Kind, Table, Unreadable


class Spelling(NamedTuple):
    """`sql` gives the value of `@`, or NULL if that is spelled otherwise."""

    kind: Kind
    type: str
    sql: str
    name: str = ""

    def of(self, column: Column) -> str:
        return f"({self.sql.replace('@', column.sql)})"


def _dates(name: str, *days: str) -> Spelling:
    clocks = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
    formats = [
        day.replace("%Y", year) + clock for day, year, clock in product(days, ("%y", "%Y"), clocks)
    ]
    return Spelling("dates", "TIMESTAMP", f"try_strptime(@, {formats})", name)


def _numbers(name: str, thousands: str, point: str) -> Spelling:
    whole = rf"(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}([{thousands}]\d{{3}})+)"
    pattern = rf"[-+]?{whole}([{point}]\d+)?([eE][-+]?\d+)?"
    plain = f"replace(regexp_replace(@, '[{thousands}]', '', 'g'), ',', '.')"
    sql = f"CASE WHEN regexp_full_match(@, '{pattern}') THEN try_cast({plain} AS DOUBLE) END"
    return Spelling("numbers", "DOUBLE", sql, name)


_ISO = Spelling(
    "dates",
    "TIMESTAMP",
    r"""CASE WHEN regexp_matches(@, ':.*[-+]\d') THEN try_cast(@ AS TIMESTAMPTZ)::TIMESTAMP
        WHEN regexp_matches(@, '^\d{4}[-/]') THEN try_cast(@ AS TIMESTAMP) END""",
)
_GIVEN = Spelling(
    "dates", "TIMESTAMP", "try_strptime(@, getvariable('date_format'))::TIMESTAMP", "as given"
)
_DATES = (
    _dates("day first", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"),
    _dates("month first", "%m/%d/%Y", "%m-%d-%Y"),
    _dates("by name", "%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y"),
    Spelling("dates", "TIMESTAMP", "try_strptime(@, ['%Y-%m', '%Y.%m.%d', '%m/%Y', '%b %Y'])"),
)
_NUMBERS = (
    _numbers("with a decimal comma", r".\pZ", ","),
    _numbers("with a decimal point", r",\pZ", "."),
)
# Codes such as 007, and words, are numbers only where another table has numbers.
_CODES = (
    Spelling(
        "numbers",
        "HUGEINT",
        r"CASE WHEN regexp_full_match(@, '-?\d+') THEN try_cast(@ AS HUGEINT) END",
    ),
    Spelling("numbers", "DOUBLE", "try_cast(@ AS DOUBLE)"),
    Spelling("numbers", "BIGINT", "try_cast(@ AS BOOLEAN)::BIGINT"),
)


def settle(
    database: Database, tables: list[Table], time: str | None, date_format: str | None
) -> Iterator[tuple[Table, Unreadable]]:
    """Convert what can be, and yield the faults. `time` is the key of the time column."""
    database.run("SET VARIABLE date_format = ?", date_format)
    dates = (_ISO, _GIVEN) if date_format else (_ISO, *_DATES)
    for key in dict.fromkeys(key for table in tables for key in table.columns):
        having = [(table, table.columns[key]) for table in tables if key in table.columns]
        kinds = {column.kind for _, column in having}
        texts = []
        for table, column in having:
            if column.kind == "text":
                numbers = _NUMBERS + _CODES * ("numbers" in kinds or key == time)
                spellings = dates if table.is_typed and key != time else dates + numbers
                texts.append((table, column, _fitting(database, table, column, spellings)))
        matters = key == time or bool(kinds & {"numbers", "dates"})
        if not matters and not all(fits for *_, fits in texts):
            continue
        for table, column, fits in texts:
            fits = [fit for fit in fits if all(fit in other for *_, other in texts)] or fits
            if not fits and key == time:
                yield table, _no_time(database, table, column, dates)
            elif matters and (fault := _ambiguity(database, table, column, fits)):
                yield table, fault
            elif fits:
                change = f"{column.sql} TYPE {fits[0].type} USING {fits[0].of(column)}"
                database.run(f"ALTER TABLE {table.sql} ALTER {change}")
                column.kind, column.type = fits[0].kind, fits[0].type


def first_misfit(database: Database, table: Table, column: Column, kind: Kind) -> int | None:
    """The first row whose text is not of that kind."""
    spellings = (_ISO, *_DATES) if kind == "dates" else _NUMBERS + _CODES
    return _misfit(database, table, column, spellings)


def _fitting(
    database: Database, table: Table, column: Column, spellings: tuple[Spelling, ...]
) -> list[Spelling]:
    """The spellings of all its values. One value rules out most of them."""
    tests = ", ".join(f"{spelling.of(column)} IS NOT NULL" for spelling in spellings)
    first = f"SELECT {column.sql} FROM {table.sql} WHERE {column.sql} IS NOT NULL LIMIT 1"
    passed = database.row(f"SELECT {tests} FROM ({first})")
    return [
        spelling
        for spelling, passes in zip(spellings, passed, strict=True)
        if passes and not _misfit(database, table, column, (spelling,))
    ]


def _misfit(
    database: Database, table: Table, column: Column, spellings: tuple[Spelling, ...]
) -> int | None:
    fails = " AND ".join(f"{spelling.of(column)} IS NULL" for spelling in spellings)
    return _first_row(database, table, f"{column.sql} IS NOT NULL AND {fails}")


def _first_row(database: Database, table: Table, condition: str) -> int | None:
    row: int | None = database.value(f"SELECT rowid + 1 FROM {table.sql} WHERE {condition} LIMIT 1")
    return row


def _ambiguity(
    database: Database, table: Table, column: Column, fits: list[Spelling]
) -> Unreadable | None:
    match [fit for fit in fits if fit.name]:
        case [one, other, *_] if row := _first_row(
            database, table, f"{one.of(column)} != {other.of(column)}"
        ):
            cause = f"`{column.name}` can be read {one.name} or {other.name}, as in row {row}"
            if one.kind == "dates":
                return Unreadable(cause, "Say which with --date-format, such as %d/%m/%Y.")
            return Unreadable(cause, "Write the numbers with a point, and no thousands separator.")
    return None


def _no_time(
    database: Database, table: Table, column: Column, dates: tuple[Spelling, ...]
) -> Unreadable:
    row = _misfit(database, table, column, dates)
    cause = f"is no date in row {row}" if row else "writes its dates in more than one way"
    help = "Write the dates as 2024-01-31, or give their format with --date-format."
    return Unreadable(f"the time column `{column.name}` {cause}", help)
