"""LK701. Chance is measured in two ways, as each is blind to one kind of copy.

Training rows repeat each other as often as they would repeat held-out ones, unless the copies were
made before the split. How coarse the columns are does not depend on that, but is a rougher guide.
"""

import re
from collections.abc import Iterator
from math import lgamma, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leaklint.data.finding import Finding
from leaklint.data.sample import Floats
from leaklint.data.split import Split
from leaklint.data.table import Column, key_of

_UNLIKELY = 0.001
_DRIFT = 1.5  # A split by time or place may repeat this much more than a random one.
_ROUGHNESS = 2  # By this factor, columns that depend on each other may beat the estimate.
_COMMON = 0.05  # A row that is this likely to repeat proves nothing.
_IDENTIFIER = re.compile(r"(.*_)?(u?u?id|idx|index|key|row|rownames?|row_num(ber)?)|.*[a-z]I[dD]")

_HELP = (
    "The score counts rows that the model has seen. Drop the duplicates before the split, and "
    "oversample or augment only the training rows, after it."
)


class _Excess(NamedTuple):
    chance: float
    rows: list[int]  # the telling ones, if others do repeat by chance


def check(split: Split) -> Iterator[Finding]:
    columns = _compared(split)
    if not any(column is not split.labels for column in columns):
        return
    database, held_size = split.database, split.held.size
    cells = ", ".join(f"lower({c.sql})" if c.kind == "text" else c.sql for c in columns)
    database.run(f"CREATE OR REPLACE TABLE train_keys AS SELECT hash({cells}) AS key FROM train")
    database.run(f"""
        CREATE OR REPLACE TABLE repeats AS FROM (SELECT n, hash({cells}) AS key FROM held)
        SEMI JOIN train_keys USING (key)""")
    count, distinct = database.row("SELECT count(*), count(DISTINCT key) FROM repeats")
    if not count:
        return
    twins = "SELECT count(*) AS size FROM train_keys GROUP BY key HAVING size > 1"
    inner = database.value(f"SELECT coalesce(sum(size), 0) FROM ({twins})")
    _, rows = split.held_rows("n IN (SELECT n FROM repeats)")
    if _exceeds_training(count, inner, held_size / split.train.size):
        excess: _Excess | None = _Excess(inner / split.train.size, [])
    else:
        excess = _beyond_coarseness(split, columns, distinct)
    if excess:
        remark = " The rows named are too distinctive to repeat by chance." * bool(excess.rows)
        yield split.finding(
            "LK701",
            "repeat a training row",
            _HELP + remark,
            count=count,
            rows=excess.rows or rows,
            chance=excess.chance,
            columns=columns,
        )


def _compared(split: Split) -> list[Column]:
    """An identifier would hide the copies, and so would a column that only names the side."""
    sample, columns = split.sample, []
    for column in split.columns_but(
        split.contract.id, None if split.labels else split.contract.target
    ):
        values = sample.values[column.sql]
        distinct = len(np.unique(codes := values.codes[~sample.is_held]))
        is_named = _IDENTIFIER.fullmatch(column.name) or _IDENTIFIER.fullmatch(key_of(column.name))
        is_identifier = is_named and values.is_whole and distinct == len(codes)
        is_side = distinct == 1 and not values.is_ordered and values.distinct == 2
        is_side = is_side and codes[0] not in values.codes[sample.is_held]
        if column is split.column(split.contract.group) or not (is_identifier or is_side):
            columns.append(column)
    return columns


def _exceeds_training(count: int, inner: int, ratio: float) -> bool:
    """Whether too many pairs of equal rows cross the split, by the binomial distribution."""
    within, odds = inner / 2, 2 * _DRIFT * ratio
    pairs = count + within
    ways = lgamma(pairs + 1) - lgamma(count + 1) - lgamma(within + 1)
    return _is_unlikely(ways + count * log(odds) - pairs * log(1 + odds), odds * within / count)


def _exceeds(seen: int, expected: float) -> bool:
    """By Poisson's distribution."""
    return seen > 0 and _is_unlikely(
        seen * log(expected) - expected - lgamma(seen + 1), expected / seen
    )


def _is_unlikely(log_probability: float, decay: float) -> bool:
    """Of a count or any higher one. Each is at most `decay` times as likely as the last."""
    return decay < 1 and log_probability - log(1 - decay) < log(_UNLIKELY)


def _beyond_coarseness(split: Split, columns: list[Column], distinct: int) -> _Excess | None:
    sample = split.sample
    keys = sample.row_keys(columns)
    unrelated, related = _chances(split, columns, keys)
    chances, is_rare = np.maximum(unrelated, related), unrelated < _COMMON
    # Near misses are few, and may be absent by luck unless the columns are very fine.
    expected = chances[is_rare].sum() + min(0.2, 10 * unrelated[is_rare].sum())
    if is_rare.all():
        seen, rows = distinct, []
        expected *= _ROUGHNESS * split.held.size / len(chances)
    else:
        is_telling = is_rare & np.isin(keys[sample.is_held], keys[~sample.is_held])
        seen = len(np.unique(keys[sample.is_held][is_telling]))
        rows = sorted(sample.rows[sample.is_held][is_telling].tolist())
        expected *= _ROUGHNESS**2
    chance = round(float(np.minimum(chances, 1).mean()), 9)
    return _Excess(chance, rows) if _exceeds(seen, max(expected, 1e-300)) else None


def _chances(
    split: Split, columns: list[Column], keys: NDArray[np.uint64]
) -> tuple[Floats, Floats]:
    """For each held-out row of the sample, two estimates of the chance that it is in training.

    The first takes the columns to be unrelated. The second counts the training rows that miss it
    by one column, and asks how easily they could have agreed in that one too.
    """
    sample = split.sample
    held, train = sample.is_held, ~sample.is_held
    size = train.sum()
    copies = _occurrences(keys[held], keys[train])
    product, related = np.ones(held.sum()), np.zeros(held.sum())
    for column in columns:
        values = sample.values[column.sql]
        counts = np.bincount(values.codes[train] + 1, minlength=values.distinct + 1)
        # Good and Turing: a value that was seen once, or never, is as rare as repeats are.
        rare = min(1, (2 * (counts == 2).sum() + 1) / max((counts == 1).sum(), 1))
        counts = np.where(counts > 1, counts, rare)[values.codes[held] + 1]
        # Nobody writes a long text again by chance, unless it is a stock phrase.
        share = np.where(values.is_prose & (counts < 10), 0, counts) / size
        product *= share
        rest = keys - sample.row_keys([column])
        misses = _occurrences(rest[held], rest[train]) - copies
        related = np.maximum(related, misses * share / np.maximum(1 - share, 1 / size))
    return -np.expm1(-split.train.size * product), -np.expm1(-related) * split.train.size / size


def _occurrences(keys: NDArray[np.uint64], among: NDArray[np.uint64]) -> NDArray[np.intp]:
    among = np.sort(among)
    return np.searchsorted(among, keys, "right") - np.searchsorted(among, keys, "left")
