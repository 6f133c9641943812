"""LK704."""

from collections.abc import Iterator

from leaklint.data.finding import Finding
from leaklint.data.split import Split


def check(split: Split) -> Iterator[Finding]:
    if not (column := split.column(split.contract.time)):
        return
    database, time = split.database, column.sql
    for view, side in (("train", split.train), ("held", split.held)):
        if empty := database.value(f"SELECT count(*) - count({time}) FROM {view}"):
            where = f"{empty:,} of the rows of `{side.table.name}`"
            split.notify(f"`{column.name}` is empty in {where}, so LK704 cannot place them.")
    count, rows = split.held_rows(f"{time} < (SELECT max({time}) FROM train)")
    if not count:
        return
    late, first = database.row(
        f"SELECT count(*), min(n) FROM train WHERE {time} > (SELECT min({time}) FROM held)"
    )
    before_last = f"SELECT count(*) FROM train WHERE {time} < (SELECT max({time}) FROM train)"
    yield split.finding(
        "LK704",
        f"are earlier than a training row, by `{column.name}`",
        f"The model learns from the future: {late:,} of the training rows, first row {first}, "
        f"are later than a held-out one. Cut the table at one `{column.name}`, and hold out "
        "what follows it.",
        count=count,
        rows=rows,
        chance=database.value(before_last) / split.train.size,
        by_chance="a random split",
        columns=[column],
    )
