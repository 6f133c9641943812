"""LK706."""

from collections.abc import Iterator

from leaklint.data.finding import Finding
from leaklint.data.split import Split, about


def check(split: Split) -> Iterator[Finding]:
    forbids = split.contract.forbids
    for table in (split.train.table, split.held.table):
        names = [c.name for key, c in table.columns.items() if forbids(c.name) or forbids(key)]
        if names:
            listed = ", ".join(f"`{name}`" for name in names)
            message = f"`{table.name}` has {listed}, which the contract forbids"
            help = "Drop what is forbidden before the table is saved, so that no model can read it."
            yield about(table, "LK706", message, help, names)
