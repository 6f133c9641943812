"""The files that were read last, so that an unchanged file or cell is not parsed again."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from leaklint.syntax.document import Document
from leaklint.syntax.parse import Parsed, parse_cell
from leaklint.syntax.sieve import sieve

# A tree takes up to 100 bytes for each character of its code.
_MAX_CHARACTERS = 3_000_000

_files: dict[Path, list[tuple[str, Parsed]]] = {}
_sizes: dict[Path, int] = {}
_documents: dict[Path, tuple[str, Document]] = {}  # each with the digest of its file
_lock = threading.Lock()


def parse_cells(path: Path, sources: Sequence[str]) -> list[Parsed]:
    """The analysis tells nodes apart by identity, so no two cells or files get the same tree."""
    unused, size = defaultdict(list), sum(map(len, sources))
    with _lock:
        _documents.pop(path, None)
        for source, parsed in reversed(_files.pop(path, [])):
            unused[source].append(parsed)
    trees = [unused[s].pop() if unused[s] else parse_cell(s, sieve) for s in sources]
    with _lock:
        while _files and _sizes.get(path) != size and sum(_sizes.values()) > _MAX_CHARACTERS:
            oldest = next(iter(_files))
            del _files[oldest], _sizes[oldest]
            _documents.pop(oldest, None)
        _files[path], _sizes[path] = list(zip(sources, trees, strict=True)), size
    return trees


def keep(document: Document, digest: str) -> None:
    """For as long as its cells are kept."""
    with _lock:
        if document.path in _files:
            _documents[document.path] = digest, document


def kept(path: Path) -> tuple[str, Document] | None:
    return _documents.get(path)


def forget(path: Path) -> None:
    with _lock:
        _documents.pop(path, None)
        _files.pop(path, None)
        _sizes.pop(path, None)
