"""A table that the engine holds."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Kind = Literal["numbers", "dates", "text", "nested values", "nothing"]


class Unreadable(Exception):
    """The message gives the cause, and no cell's value."""

    def __init__(self, cause: str, help: str, line: int = 1, part: Path | None = None) -> None:
        super().__init__(cause)
        self.help, self.line, self.part = help, line, part


@dataclass
class Column:
    name: str  # as the user wrote it
    sql: str  # as the engine knows it
    type: str  # the engine's
    kind: Kind


@dataclass
class Table:
    """`columns` go by their `key_of`."""

    name: str
    path: Path
    sql: str
    size: int
    columns: dict[str, Column]
    is_typed: bool  # Its format tells a number from text.


def key_of(name: str) -> str:
    """`Customer ID` and `customer_id` are one column."""
    return re.sub(r"[\s_]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())
