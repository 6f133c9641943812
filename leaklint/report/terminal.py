"""Text on its way to a terminal. Colour is always added; the command strips it where unwanted."""

import os
import unicodedata
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import click

from leaklint.core.diagnostic import Diagnostic, Level, Span
from leaklint.core.impact import Impact

LEVEL_COLOURS: dict[Level, str] = {"error": "red", "warning": "yellow"}
IMPACT_COLOURS: dict[Impact, str] = {"high": "red", "medium": "yellow", "low": "blue"}


def printable(text: str) -> str:
    """Spell out control characters: a file must not move the cursor or reorder what is shown."""
    return text if text.isprintable() else "".join(map(_printable_character, text))


@lru_cache(maxsize=1024)
def paint(text: str, colour: str | None = None) -> str:
    return click.style(text, fg=colour, bold=True)


def filename(path: Path) -> str:
    """As the user would type it: from the current folder, unless the absolute path is shorter."""
    return _typed(path, os.getcwd())  # noqa: PTH109


@lru_cache(maxsize=64)
def _typed(path: Path, folder: str) -> str:
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        return min(os.path.relpath(path, folder), str(path), key=len)
    return str(path)


def location(span: Span) -> str:
    cell = "" if span.cell is None else f":cell {span.cell}"
    return f"{printable(filename(span.path))}{cell}:{span.start.row}:{span.start.column}"


def with_impact(found: Diagnostic) -> str:
    """The message, for a place that has no field for the impact."""
    return f"{found.message} [{found.impact} impact]"


def _printable_character(character: str) -> str:
    if character.isprintable() or unicodedata.category(character) == "Zs":
        return character
    return character.encode("unicode_escape").decode()
