"""A repair as a unified diff."""

import io
import os
import re
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

import click

from leaklint.fix.content import lines
from leaklint.report.terminal import filename, printable
from leaklint.syntax.reading import read_document

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def diff(path: Path, old: bytes, new: bytes) -> bytes:
    """`patch -p0` and `git apply -p0` take that of a script. A notebook is shown cell by cell."""
    if path.suffix.lower() != ".ipynb":
        # Latin-1 carries each byte through, whatever the file's encoding is.
        name = _quoted(os.fsencode(filename(path).replace(os.sep, "/")).decode("latin-1"))
        return "".join(_hunks(name, old.decode("latin-1"), new.decode("latin-1"))).encode("latin-1")
    name = printable(filename(path).replace(os.sep, "/"))
    cells = zip(read_document(path, old).cells, read_document(path, new).cells, strict=True)
    hunks = (_hunks(f"{name}:cell {a.number}", f"{a.source}\n", f"{b.source}\n") for a, b in cells)
    return "".join(line for hunk in hunks for line in hunk).encode(errors="backslashreplace")


def for_terminal(patch: bytes) -> str:
    shown = (line.rstrip("\r\n").expandtabs() for line in lines(patch.decode(errors="replace")))
    return "".join(click.style(printable(line), fg=_COLOURS.get(line[:1])) + "\n" for line in shown)


def _quoted(name: str) -> str:
    """As Git writes it: a tab ends a name that has a space, and an odder one is a C string."""
    escaped = re.sub(r'[\x00-\x1f"\\\x7f]', lambda found: f"\\{ord(found[0]):03o}", name)
    return f'"{escaped}"' if escaped != name else name + "\t" * (" " in name)


def _hunks(name: str, old: str, new: str) -> Iterator[str]:
    """To a patch, only a line feed ends a line."""
    before, after = (io.StringIO(text, newline="\n").readlines() for text in (old, new))
    for line in unified_diff(before, after, name, name):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
