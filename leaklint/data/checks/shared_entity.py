"""LK703."""

import re
from collections.abc import Iterator

import numpy as np

from leaklint.data.finding import Finding
from leaklint.data.sample import Codes, Values, correlation, ranks
from leaklint.data.split import Split
from leaklint.data.table import Column, key_of

# A category has few values, or many rows for each. A name that says "entity" lowers the bar.
_LEAST_VALUES, _LEAST_IF_PERSON, _MOST_ROWS = 60, 10, 100
_LEAST_AGREEMENT, _LEAST_IF_NAMED = 0.3, 0.1
_PEOPLE = (
    "patient|subject|participant|person|user|customer|client|member|student|speaker|author|"
    "account|household|session"
)
_PERSON = re.compile(rf"({_PEOPLE})[_.]?(id|no|nr|nbr|num|number|code|key|name)?")
_IDENTIFIER = re.compile(r"(.*[_. ])?(id|ID|Id|uuid|key)|.*[a-z]I[dD]")


def check(split: Split) -> Iterator[Finding]:
    contract = split.contract
    group, identifier = split.column(contract.group), split.column(contract.id)
    if identifier and identifier is not group:
        help = (
            "Keep each row on one side. If each table numbers its own rows, number them before "
            "the split, or ignore this rule."
        )
        yield from _shared(split, identifier, help)
    if group:
        help = (
            f"The model is scored on a `{group.name}` that it knows. Split by that column, with "
            "`GroupShuffleSplit` or `GroupKFold`."
        )
        yield from _shared(split, group, help)
    elif not contract.group:
        for column in entities(split)[:1]:
            help = (
                f"`{column.name}` looks like an entity, and its rows tend to share their "
                f"`{contract.target}`. If the model will meet new ones, split by that column, "
                "with `GroupShuffleSplit`, and name it as the group."
            )
            yield from _shared(split, column, help, is_guess=True)


def entities(split: Split) -> list[Column]:
    """The columns that look like an entity and predict the target by repeating, likeliest first."""
    contract, sample = split.contract, split.sample
    if not (target := split.column(contract.target)):
        return []
    labels = sample.values[target.sql]
    columns = split.columns_but(contract.target, contract.id, contract.time, *contract.text)
    # A copied row would make an entity of each of its columns.
    _, rows = np.unique(sample.row_keys(columns), return_index=True)
    rows = np.sort(rows[labels.codes[rows] >= 0])
    found = []
    for column in columns:
        values = sample.values[column.sql]
        is_person = bool(_PERSON.fullmatch(key_of(column.name)))
        is_named = is_person or bool(_IDENTIFIER.fullmatch(column.name))
        if column.kind == "dates" or not values.is_whole or values.is_prose:
            continue
        if values.distinct < (_LEAST_IF_PERSON if is_person else _LEAST_VALUES):
            continue
        if is_named or _repeats_like_an_entity(split, values):
            agreement = _through_repeats(values, labels, rows, is_named)
            if agreement >= (_LEAST_IF_NAMED if is_named else _LEAST_AGREEMENT):
                found.append(((is_person, is_named, not values.is_ordered, agreement), column))
    return [column for _, column in sorted(found, key=lambda pair: pair[0], reverse=True)]


def _shared(split: Split, column: Column, help: str, is_guess: bool = False) -> Iterator[Finding]:
    count, rows = split.held_rows(f"{column.sql} IN (SELECT {column.sql} FROM train)")
    if not count or (is_guess and count < split.held.size / 20):
        return
    repeated = split.database.value(f"""
        SELECT coalesce(sum(size), 0) FROM (
            SELECT count({column.sql}) AS size FROM (FROM train UNION ALL FROM held)
            GROUP BY {column.sql} HAVING size > 1)""")
    yield split.finding(
        "LK703",
        f"share their `{column.name}` with a training row",
        help,
        count=count,
        rows=rows,
        chance=repeated / (split.train.size + split.held.size),
        by_chance="a random split",
        columns=[column],
        level="warning" if is_guess else "error",
    )


def _repeats_like_an_entity(split: Split, values: Values) -> bool:
    """About twice or more, but not as often as a category. In a sample, fewer repeats meet."""
    size, codes = split.train.size + split.held.size, values.codes
    repeats = ((codes >= 0).sum() - values.distinct) / len(codes)
    return bool(repeats >= 0.4 * len(codes) / size and size <= _MOST_ROWS * values.distinct)


def _through_repeats(values: Values, labels: Values, rows: Codes, is_named: bool) -> float:
    """How much better the rows of one value agree in the target than those of adjacent values.

    A measurement, such as an age, predicts its neighbours as well as itself.
    """
    rows = rows[values.codes[rows] >= 0]
    rows = rows[np.argsort(values.codes[rows], kind="stable")]
    codes, targets = values.codes[rows], labels.codes[rows]
    is_same = codes[1:] == codes[:-1]
    # One very common value, such as 0 or "unknown", is no entity.
    is_usual = np.bincount(codes, minlength=1)[codes[1:]] <= max(10, len(codes) / 8)
    same, evidence = _agreement(targets, np.flatnonzero(is_same & is_usual), labels.are_classes)
    adjacent, _ = _agreement(targets, np.flatnonzero(~is_same), labels.are_classes)
    if same * evidence**0.5 < 4:
        return 0
    return same if is_named else same - max(adjacent, 0)


def _agreement(targets: Codes, pairs: Codes, are_classes: bool) -> tuple[float, float]:
    """From 0 for chance to 1, between each of `pairs` and the next, and how many pairs tell."""
    if not len(pairs):
        return 0, 0
    if not are_classes:
        ranked = ranks(targets)
        return correlation(ranked[pairs], ranked[pairs + 1]), len(pairs)
    one, other = targets[pairs], targets[pairs + 1]
    differ = 1 - ((np.bincount(np.append(one, other)) / (2 * len(pairs))) ** 2).sum()
    if not differ:
        return 0, 0
    return 1 - (one != other).mean() / differ, len(pairs) * min(1, 4 * differ)
