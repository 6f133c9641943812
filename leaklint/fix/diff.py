"""A repair as a unified diff."""

from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

import click

from leaklint.fix.content import lines
from leaklint.report.terminal import filename, printable
from leaklint.syntax import read_document

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def diff(path: Path, old: bytes, new: bytes) -> bytes:
    """For a script, `patch -p0` takes it as it is. A notebook is shown cell by cell."""
    name = printable(filename(path))
    if path.suffix.lower() != ".ipynb":
        # Latin-1 carries each byte through, whatever the file's encoding is.
        name, before, after = (raw.decode("latin-1") for raw in (name.encode(), old, new))
        return "".join(_hunks(name, before, after)).encode("latin-1")
    cells = zip(read_document(path, old).cells, read_document(path, new).cells, strict=True)
    hunks = (_hunks(f"{name}:cell {a.number}", f"{a.source}\n", f"{b.source}\n") for a, b in cells)
    return "".join(line for hunk in hunks for line in hunk).encode(errors="backslashreplace")


def for_terminal(patch: bytes) -> str:
    shown = (line.rstrip("\r\n").expandtabs() for line in lines(patch.decode(errors="replace")))
    return "".join(click.style(printable(line), fg=_COLOURS.get(line[:1])) + "\n" for line in shown)


def _hunks(name: str, old: str, new: str) -> Iterator[str]:
    for line in unified_diff(lines(old), lines(new), name, name):
        yield line if line.endswith(("\n", "\r")) else f"{line}\n\\ No newline at end of file\n"
