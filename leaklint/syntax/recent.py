"""The cells of the files that were read last, so that an unchanged cell is not parsed again."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from leaklint.syntax.parse import Parsed, parse_cell
from leaklint.syntax.sieve import sieve

# A tree takes about 35 bytes for each character of its code.
_MAX_CHARACTERS = 500_000
_MAX_FILES = 32

_files: dict[Path, list[tuple[str, Parsed]]] = {}
_lock = threading.Lock()


def parse_cells(path: Path, sources: Sequence[str]) -> list[Parsed]:
    """The analysis tells nodes apart by identity, so no two cells or files get the same tree."""
    unused = defaultdict(list)
    with _lock:
        for source, parsed in reversed(_files.pop(path, [])):
            unused[source].append(parsed)
    trees = [unused[s].pop() if unused[s] else parse_cell(s, sieve) for s in sources]
    with _lock:
        while _files and (len(_files) >= _MAX_FILES or _characters() > _MAX_CHARACTERS):
            del _files[next(iter(_files))]
        _files[path] = list(zip(sources, trees, strict=True))
    return trees


def forget(path: Path) -> None:
    with _lock:
        _files.pop(path, None)


def _characters() -> int:
    return sum(len(source) for cells in _files.values() for source, _ in cells)
