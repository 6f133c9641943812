"""Rows as arrays, for what is estimated and not counted. A small table is its own sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaklint.data.database import Database
from leaklint.data.table import Column

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]

_MOST_ROWS, _LEAST_ROWS, _MOST_CELLS = 100_000, 2_000, 2_000_000  # of each side
_MOST_CLASSES = 20
_PROSE_LENGTH = 40


@dataclass(frozen=True)
class Values:
    """`codes` number the distinct values in their order, and -1 is a missing one."""

    codes: Codes
    is_ordered: bool
    is_whole: bool  # nothing has a fraction
    is_prose: bool

    @property
    def distinct(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    @property
    def are_classes(self) -> bool:
        return not self.is_ordered or self.distinct <= (_MOST_CLASSES if self.is_whole else 2)


@dataclass(frozen=True)
class Sample:
    """The rows of both sides, shuffled. `values` go by the engine's name for the column."""

    rows: Codes
    is_held: Mask
    values: dict[str, Values]

    def row_keys(self, columns: list[Column]) -> NDArray[np.uint64]:
        """Equal for rows that are equal in these columns. Keys add up: one can be taken out."""
        keys = np.zeros(len(self.rows), np.uint64)
        for column in columns:
            codes = self.values[column.sql].codes
            random = np.random.default_rng(list(column.name.casefold().encode()))
            keys += random.integers(2**64, size=codes.max() + 2, dtype=np.uint64)[codes]
        return keys


def draw(database: Database, columns: list[Column], train_size: int, held_size: int) -> Sample:
    most = min(_MOST_ROWS, max(_LEAST_ROWS, _MOST_CELLS // max(len(columns), 1)))
    sides = [
        f"SELECT *, {is_held} AS is_held FROM {view} WHERE hash(n) % {size} < {most}"
        for view, size, is_held in (("train", train_size, False), ("held", held_size, True))
    ]
    selected = "".join(f", {_selected(column)}" for column in columns)
    query = f"SELECT n, is_held{selected} FROM ({' UNION ALL '.join(sides)})"
    arrays = database.connection.execute(query).fetchnumpy()
    rows, is_held = np.asarray(arrays["n"]), np.asarray(arrays["is_held"])
    order = np.lexsort((rows, is_held))[np.random.default_rng(0).permutation(len(rows))]
    values = {column.sql: _values(column, arrays, order) for column in columns}
    return Sample(rows[order], is_held[order], values)


def ranks(codes: Codes) -> Floats:
    """From 0 to 1. Equal values share the middle of their places."""
    counts = np.bincount(codes)
    return np.asarray((np.cumsum(counts) - counts / 2)[codes] / len(codes))


def correlation(one: Floats, other: Floats) -> float:
    is_flat = len(one) < 2 or not np.ptp(one) or not np.ptp(other)
    return 0.0 if is_flat else float(np.corrcoef(one, other)[0, 1])


def _selected(column: Column) -> str:
    name = column.sql
    if column.kind in ("numbers", "dates"):
        number = f"epoch({name})" if column.kind == "dates" else name
        return f"{number}::DOUBLE AS {name}"
    return f"""
        CASE WHEN {name} IS NOT NULL THEN (hash(lower({name})) >> 11)::DOUBLE END AS {name},
        try_cast({name} AS DOUBLE) AS {name}_number, length({name})::DOUBLE AS {name}_length"""


def _values(column: Column, arrays: dict[str, Any], order: Codes) -> Values:
    def floats(suffix: str = "") -> Floats:
        return np.asarray(np.ma.filled(arrays[column.sql + suffix], np.nan)[order])

    values, is_ordered, is_prose = floats(), column.kind in ("numbers", "dates"), False
    present = ~np.isnan(values)
    if not is_ordered and present.any():
        is_prose = floats("_length")[present].mean() >= _PROSE_LENGTH
        numbers = floats("_number")
        if 0 < np.isnan(numbers[present]).mean() <= 0.1:  # numbers, and a stray "?" or "#DIV/0!"
            values, is_ordered = np.where(present & np.isnan(numbers), -np.inf, numbers), True
    distinct, inverse = np.unique(values[present], return_inverse=True)
    codes = np.full(len(values), -1)
    codes[present] = inverse
    is_whole = not is_ordered or bool((distinct == np.floor(distinct)).all())
    return Values(codes, is_ordered, is_whole, bool(is_prose))
