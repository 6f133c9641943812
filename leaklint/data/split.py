"""The training rows and one held-out side, as the checks see them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from leaklint.config.contract import Contract
from leaklint.core.codes import NAMES
from leaklint.core.diagnostic import Level, Position, Span
from leaklint.core.errors import ConfigError
from leaklint.data.database import Database
from leaklint.data.finding import Finding
from leaklint.data.sample import Sample, draw
from leaklint.data.table import Column, Table, key_of

EXAMPLES = 5
_MOST_SIDES = 10
_LONGEST_VALUE = 80
_TRAINING = ("train", "training", "tr", "trn", "fit")


@dataclass(frozen=True)
class Side:
    """The `size` rows of a table that meet a condition. It is `name` in a message."""

    table: Table
    size: int
    name: str = "held-out rows"
    condition: str = "true"


@dataclass(frozen=True)
class Split:
    """While it is checked, the views `train` and `held` have the `columns`, and row numbers in `n`.

    The `columns` are those that both sides have in one kind. The target may be all NULL in `held`.
    """

    database: Database
    train: Side
    held: Side
    contract: Contract
    shows_values: bool
    notify: Callable[[str], None]
    progress: Callable[[str], None]

    @cached_property
    def columns(self) -> list[Column]:
        """In the order of their names, so that the order in a file changes nothing."""
        held, target = self.held.table.columns, key_of(self.contract.target or "")
        return [
            column
            for key, column in sorted(self.train.table.columns.items())
            if column.kind != "nothing"
            and (key == target or (key in held and held[key].kind == column.kind))
        ]

    @cached_property
    def sample(self) -> Sample:
        return draw(self.database, self.columns, self.train.size, self.held.size)

    def column(self, name: str | None) -> Column | None:
        found = self.train.table.columns.get(key_of(name or ""))
        return found if found in self.columns else None

    @cached_property
    def labels(self) -> Column | None:
        """The target, if both sides have it."""
        target = self.column(self.contract.target)
        twin = target and self._twin(target)
        return target if twin else None

    def columns_but(self, *names: str | None) -> list[Column]:
        left_out = [self.column(name) for name in names]
        return [column for column in self.columns if column not in left_out]

    def create_views(self) -> None:
        train, held = ["rowid + 1 AS n"], ["rowid + 1 AS n"]
        for column in self.columns:
            twin = self._twin(column)
            types = {column.type, twin.type if twin else column.type}
            # A float32 is equal to its own digits in a CSV file only as a float32.
            type = next((t for t in ("FLOAT", "DOUBLE", "HUGEINT") if t in types), column.type)
            train.append(f"try_cast({column.sql} AS {type}) AS {column.sql}")
            held.append(f"try_cast({twin.sql if twin else 'NULL'} AS {type}) AS {column.sql}")
        for view, side, selected in (("train", self.train, train), ("held", self.held, held)):
            rows = f"SELECT {', '.join(selected)} FROM {side.table.sql} WHERE {side.condition}"
            self.database.run(f"CREATE OR REPLACE VIEW {view} AS {rows}")

    def held_rows(self, condition: str) -> tuple[int, list[int]]:
        """How many meet it, and the first of them."""
        query = f"SELECT count(*), min(n, {EXAMPLES}) FROM held WHERE {condition}"
        count, rows = self.database.row(query)
        return count, rows or []

    def finding(
        self,
        code: str,
        claim: str,
        help: str,
        *,
        count: int,
        rows: Sequence[int],
        chance: float,
        columns: Sequence[Column],
        level: Level = "error",
        by_chance: str = "chance",
    ) -> Finding:
        """`claim` goes on from "12 of 200 held-out rows". `chance` is a share of those."""
        share, rows = count / self.held.size, tuple(map(int, rows[:EXAMPLES]))
        listed = ", ".join(map(str, rows)) + ", ..." * (count > len(rows))
        message = (
            f"{count:,} of {self.held.size:,} {self.held.name} ({percent(share)}) {claim}; "
            f"{by_chance} would give {percent(chance)} (row{'s' * (count > 1)} {listed})"
        )
        help += self._values(rows, columns) if self.shows_values else ""
        found = about(self.held.table, code, message, help, [c.name for c in columns], level)
        return replace(found, count=count, share=share, chance=float(chance), rows=rows)

    def _twin(self, column: Column) -> Column | None:
        key = next(key for key, own in self.train.table.columns.items() if own is column)
        twin = self.held.table.columns.get(key)
        return twin if twin and twin.kind == column.kind else None

    def _values(self, rows: Sequence[int], columns: Sequence[Column]) -> str:
        cells = ", ".join(f"left({column.sql}::VARCHAR, {_LONGEST_VALUE})" for column in columns)
        query = f"SELECT n, {cells} FROM held WHERE list_contains(?, n) ORDER BY n"
        return "".join(
            f"\n  row {row}: "
            + ", ".join(f"{c.name}={value!r}" for c, value in zip(columns, values, strict=True))
            for row, *values in self.database.run(query, list(rows))
        )


def about(
    table: Table,
    code: str,
    message: str,
    help: str,
    columns: Sequence[str] = (),
    level: Level = "error",
) -> Finding:
    span = Span(table.path, None, Position(1, 1), Position(1, 1))
    return Finding(code, NAMES[code], level, message, help, span, columns=tuple(columns))


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0", "")


def sides_of(database: Database, table: Table, key: str, train_value: str | None) -> Iterator[Side]:
    """The training side, and then each other value of the column, which leaves the table."""
    column = table.columns.pop(key)
    label = rf"regexp_replace(lower({column.sql}::VARCHAR), '\.0$', '')"
    query = f"SELECT {label}, count(*), min(rowid) FROM {table.sql} GROUP BY 1 ORDER BY 3"
    groups = database.run(f"{query} LIMIT {_MOST_SIDES + 1}")
    for value, count, first in groups:
        if value is None:
            where = f"in {count:,} of the rows, first in row {first + 1}"
            raise ConfigError(f"`{column.name}` is empty {where}. Give each row its side.")
    if not 2 <= len(groups) <= _MOST_SIDES:
        raise ConfigError(f"`{column.name}` must have 2 to {_MOST_SIDES} values, one for a side.")
    training = [group for group in groups if group[0] in _training_values(key, train_value)]
    if len(training) != 1:
        fault = f"is never `{train_value}`" if train_value else "does not say which rows train"
        raise ConfigError(f"`{column.name}` {fault}. Give their value with --train-value.")
    for value, count, first in (*training, *(g for g in groups if g not in training)):
        condition = f"{label} = (SELECT {label} FROM {table.sql} WHERE rowid = {first})"
        yield Side(table, count, f"`{value}` rows", condition)


def _training_values(key: str, given: str | None) -> tuple[str, ...]:
    yes, no = ("1", "true", "yes"), ("0", "false", "no")
    if given is not None:
        return next((same for same in (yes, no) if given.lower() in same), (given.lower(),))
    if "train" in key and "test" not in key:  # `is_train`
        return _TRAINING + yes
    is_flag = "train" not in key and any(word in key for word in ("test", "val", "hold", "held"))
    return _TRAINING + no if is_flag else _TRAINING
