"""The files that the command writes to. None of them may be the user's own work."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from leaklint.core.errors import ConfigError
from leaklint.core.files import is_file
from leaklint.engine.discovery import is_source

_KINDS = {
    "a script": (".py", ".pyi", ".pyw", ".pyx", ".r", ".sh", ".bat", ".ps1"),
    "a notebook": (".ipynb", ".rmd", ".qmd"),
    "a settings file": (".toml", ".yaml", ".yml", ".cfg", ".ini", ".conf", ".env", ".gitignore"),
}
# Of each option, a usual value, and a pattern by which a JSON object is known as its output.
_OPTIONS = {
    "--output-file": ("report.txt", r'"runs"|^\{"code": "LK'),
    "--write-baseline": ("leaklint-baseline.json", '"findings"'),
}


def check_output(option: str, file: Path, in_use: Iterable[Path]) -> None:
    """Raises ConfigError unless `file` is free. A forgotten name makes it the next argument."""
    example, key = _OPTIONS[option]
    kind = _kind_by_name(file) or _kind_by_content(file, key)
    if not kind and any(_is_same(file, other) for other in in_use):
        kind = "a file that this run uses"
    if kind:
        raise ConfigError(
            f"{option} will not write to {file}, as that is {kind}. "
            f"Give the output a name of its own, as in `{option} {example}`."
        )


def write_output(file: Path, content: bytes) -> None:
    """In place, as it may be a device or a pipe. A hard link is cut, to spare its other names."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if is_file(file) and file.stat().st_nlink > 1:
        file.resolve().unlink()
    file.write_bytes(content)


def _kind_by_name(file: Path) -> str | None:
    # Windows drops the dots and spaces at the end of a name.
    names = [str(name).lower().rstrip(". ") for name in (file, os.path.realpath(file))]
    return next((kind for kind, ends in _KINDS.items() for n in names if n.endswith(ends)), None)


def _kind_by_content(file: Path, own_key: str) -> str | None:
    if not is_file(file):
        return None
    with file.open("rb") as stream:
        start = stream.read(1000)
    text = start.decode(json.detect_encoding(start), errors="replace")
    if text.startswith("#!"):
        return "a script"
    if file.suffix.lower() == ".md" and is_source(file):
        return "a notebook"
    if re.match(r'\s*\{\s*"', text) and not re.search(own_key, text):
        return "a baseline" if '"findings"' in text else "a JSON file of another kind"
    return None


def _is_same(file: Path, other: Path) -> bool:
    if is_file(file) and is_file(other):
        return file.samefile(other)
    return os.path.realpath(file).lower() == os.path.realpath(other).lower()
