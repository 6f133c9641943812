"""What a baseline holds: an entry for each place at which an accepted finding stands."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.engine.fingerprint import digest, statement
from leaklint.engine.result import Sources


@dataclass(frozen=True)
class Item:
    """One part of a finding's extent. Boundaries are equal however they are formatted."""

    kind: Literal["column", "boundary", "entry point"]
    file: Path | None = None
    key: str = ""
    text: str = field(default="", compare=False)

    @staticmethod
    def column(name: str) -> "Item":
        return Item("column", None, name, name)

    @staticmethod
    def boundary(file: Path, code: str) -> "Item":
        return Item("boundary", file, digest("", code), code)


# Counted, since a second split may be written just as the first is.
Extent = Counter[Item]


@dataclass(frozen=True, eq=False)
class Entry:
    """One from format version 1 has no statement and no extent, and accepts any extent."""

    file: Path
    rule: str
    fingerprint: str
    statement: str = ""
    extent: Extent | None = None
    reason: str = ""

    @property
    def key(self) -> tuple[Path, str, str]:
        return self.file, self.rule, self.fingerprint


def entry_at(span: Span, rule: str, extent: Extent, sources: Sources) -> Entry:
    code = statement(span, sources)
    return Entry(real(span.path), rule, digest(rule, code), code, extent)


def extent_of(found: Diagnostic, sources: Sources) -> Extent:
    columns = map(Item.column, found.columns)
    boundaries = (Item.boundary(real(s.path), statement(s, sources)) for s in found.reaches)
    entry_points = (Item("entry point", real(path)) for path in found.entry_points)
    return Counter([*columns, *boundaries, *entry_points])


def real(path: Path) -> Path:
    """The same name for a file, whichever link led to its folder."""
    return Path(os.path.realpath(path.parent), path.name)
