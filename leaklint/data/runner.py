"""One run: the settings, the tables, and each check on each held-out side."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import duckdb

from leaklint.config.contract import Contract
from leaklint.config.lookup import Config
from leaklint.config.selection import codes_of
from leaklint.config.settings import Settings
from leaklint.core.codes import NAMES, TABLE_CODES, UNREADABLE
from leaklint.core.diagnostic import Position, Span
from leaklint.core.errors import ConfigError, did_you_mean
from leaklint.core.files import absolute
from leaklint.data import reading, spellings
from leaklint.data.checks import CHECKS
from leaklint.data.database import Database, open_database
from leaklint.data.finding import Finding
from leaklint.data.split import Side, Split, sides_of
from leaklint.data.table import Table, Unreadable, key_of


@dataclass(frozen=True, eq=False)
class Request:
    """`sources` are paths or data frames. The other fields are the options of the same names."""

    sources: tuple[object, ...]
    target: str | None
    id: str | None
    group: str | None
    time: str | None
    text: tuple[str, ...]
    forbidden: tuple[str, ...]
    split_column: str | None
    train_value: str | None
    date_format: str | None
    show_values: bool


@dataclass
class Outcome:
    settings: Settings
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def run(
    request: Request, config: Config, progress: Callable[[str], None] = lambda step: None
) -> Outcome:
    if (len(request.sources) == 1) != bool(request.split_column):
        raise ConfigError("Give a training table and a held-out one, or one and --split-column.")
    first = request.sources[0]
    place = absolute(first if isinstance(first, Path) else "<table>")
    if config.settings_for(place).file is None:  # Data often lies outside its project.
        place = absolute(place.name)
    settings = _for_tables(config.settings_for(place))
    contract, outcome = _contract(request, settings.contract_for(place)), Outcome(settings)
    try:
        with open_database() as database:
            tables = _tables(database, request, contract, outcome, progress)
            sides = _sides(database, request, contract, tables, outcome) if tables else []
            for held in sides[1:]:
                notify, shows_values = outcome.notices.append, request.show_values
                split = Split(database, sides[0], held, contract, shows_values, notify, progress)
                outcome.findings += _check(split, settings.codes)
    except duckdb.OutOfMemoryException as error:
        advice = "Check fewer columns, or set TMPDIR to a folder with more room."
        raise ConfigError(f"The tables do not fit in memory and on disk. {advice}") from error
    outcome.findings = [
        cast(Finding, settings.with_level(found))
        for found in dict.fromkeys(outcome.findings)
        if found.code in settings.codes_for(absolute(found.span.path))
    ]
    outcome.notices = list(dict.fromkeys(outcome.notices))
    return outcome


def _for_tables(settings: Settings) -> Settings:
    """A `select` in the settings that names no rule for tables was written for the linter."""
    *layers, own = settings.selections
    layers = [
        layer
        if any(codes_of(selector) & TABLE_CODES for selector in layer.select or ())
        else replace(layer, select=None)
        for layer in layers
    ]
    settings = replace(settings, selections=(*layers, own))
    if not settings.codes & TABLE_CODES:
        raise ConfigError("No rule for tables is selected. Their codes start with LK7.")
    return settings


def _contract(request: Request, stated: Contract) -> Contract:
    """An empty option takes back a column that the settings name."""
    given = {key: getattr(request, key) for key in ("target", "id", "group", "time")}
    columns: dict[str, Any] = {key: name or None for key, name in given.items() if name is not None}
    return replace(
        stated,
        **columns,
        text=tuple(filter(None, request.text or stated.text)),
        forbidden=stated.forbidden + request.forbidden,
    )


def _tables(
    database: Database,
    request: Request,
    contract: Contract,
    outcome: Outcome,
    progress: Callable[[str], None],
) -> list[Table]:
    """Those that can be read. Without the training table, there are none."""
    _check_date_format(database, request.date_format)
    tables = []
    for index, source in enumerate(request.sources):
        if isinstance(source, Path):
            name, source = str(source), absolute(source)
        else:
            name = f"<held-out table {index}>" if index else "<training table>"
        progress(f"Reading {name}")
        try:
            tables.append(reading.read(database, source, name, f"t{index}", outcome.notices.append))
        except Unreadable as fault:
            path = source if isinstance(source, Path) else Path(name)
            outcome.findings.append(_unreadable(name, path, fault))
    time = key_of(contract.time) if contract.time else None
    for table, cause in spellings.settle(database, list(tables), time, request.date_format):
        outcome.findings.append(_unreadable(table.name, table.path, cause))
        tables = [other for other in tables if other is not table]
    return tables if tables and tables[0].sql == "t0" else []


def _check_date_format(database: Database, date_format: str | None) -> None:
    try:
        database.run("SELECT try_strptime('', ?) IS NULL", date_format or "%Y")
    except duckdb.InvalidInputException as error:
        raise ConfigError(f"`{date_format}` is no date format, such as %d/%m/%Y.") from error


def _unreadable(name: str, path: Path, fault: Unreadable) -> Finding:
    start = Position(fault.line, 1)
    span = Span(
        fault.part if fault.part and path in fault.part.parents else path, None, start, start
    )
    message = f"`{name}` was not checked: {fault}"
    return Finding(UNREADABLE, NAMES[UNREADABLE], "error", message, fault.help, span)


def _sides(
    database: Database, request: Request, contract: Contract, tables: list[Table], outcome: Outcome
) -> list[Side]:
    train = tables[0]
    asked = (request.target, request.id, request.group, request.time, request.split_column)
    stated = (contract.target, contract.id, contract.group, contract.time, *contract.text)
    for name in filter(None, (*asked, *stated)):
        if key_of(name) not in train.columns:
            names = [column.name for column in train.columns.values()]
            fault = f"`{train.name}` has no column `{name}`."
            if name in (*asked, *request.text):
                hint = did_you_mean(name, names, "Check its header.")
                raise ConfigError(f"{fault} {hint}")
            outcome.notices.append(f"{fault} The contract names it, and its checks are left out.")
        for table in tables:
            column = table.columns.get(key_of(name))
            if column and column.kind == "nothing":
                notice = f"`{name}` is empty in `{table.name}`, so its checks are left out."
                outcome.notices.append(notice)
    if request.split_column:
        return list(sides_of(database, train, key_of(request.split_column), request.train_value))
    return [Side(table, table.size) for table in tables]


def _check(split: Split, codes: frozenset[str]) -> Iterator[Finding]:
    split.create_views()
    for code, check in CHECKS.items():
        if code in codes:
            split.progress(f"Checking {split.held.table.name} for {code} {NAMES[code]}")
            yield from check(split)
