"""LK707."""

import re
from collections.abc import Iterator

from leaklint.data.finding import Finding
from leaklint.data.spellings import first_misfit
from leaklint.data.split import Split, about
from leaklint.data.table import Column, Table, key_of

_LISTED = 10
_NUMBER = re.compile(r"-?[\d.,]+")
_HELP = (
    "Make both tables with the same code, and take the categories of an encoding from the training "
    "rows. The other checks leave these columns out."
)


def check(split: Split) -> Iterator[Finding]:
    train, held = split.train.table, split.held.table
    lacking, extra = _only_in(split, train, held), _only_in(split, held, train)
    are_values = all(any(map(_NUMBER.fullmatch, names)) for names in (lacking, extra))
    if are_values or train.columns.keys().isdisjoint(held.columns):  # These must not be printed.
        message = f"The columns of `{held.name}` are not those of `{train.name}`"
        yield about(held, "LK707", message, "Does each table start with a header?")
        return
    if lacking or extra:
        parts = [f"{verb} {_listed(n)}" for verb, n in (("lacks", lacking), ("has", extra)) if n]
        message = f"Unlike `{train.name}`, `{held.name}` {' and '.join(parts)}"
        yield about(held, "LK707", message, _HELP, lacking + extra)
    for key, column in sorted(train.columns.items()):
        if (twin := held.columns.get(key)) and "nothing" not in (column.kind, twin.kind):
            yield from _kinds(split, column, twin)


def _only_in(split: Split, table: Table, other: Table) -> list[str]:
    expected = {*other.columns, key_of(split.contract.target or "")}
    return [column.name for key, column in table.columns.items() if key not in expected]


def _kinds(split: Split, column: Column, twin: Column) -> Iterator[Finding]:
    train, held = split.train.table, split.held.table
    if (own := column.kind) == (other := twin.kind):
        return
    message = f"`{column.name}` holds {own} in `{train.name}`, and {other} in `{held.name}`"
    cause = _misfit(split, train, column, twin) or _misfit(split, held, twin, column)
    help = "Save the column in the same way in both tables. The other checks leave it out."
    yield about(held, "LK707", message + cause, help, [column.name])


def _misfit(split: Split, table: Table, column: Column, other: Column) -> str:
    if column.kind != "text" or other.kind not in ("numbers", "dates"):
        return ""
    row = first_misfit(split.database, table, column, other.kind)
    return f": row {row} of `{table.name}` is no {other.kind[:-1]}" if row else ""


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED} more" * (len(names) > _LISTED)
    return ", ".join(f"`{name}`" for name in names[:_LISTED]) + more
