"""One piece of work, and how it is done."""

import symtable
import sys
import warnings
from dataclasses import dataclass
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.config.lookup import Config
from leaklint.core.files import read_bytes
from leaklint.engine.result import FileResult

if TYPE_CHECKING:
    from leaklint.engine.linter import Load

_DEFAULT_RECURSION_LIMIT = 1000


@dataclass(frozen=True)
class Job:
    """A script with `nothing_at_stake` is analysed only to say what is wrong with its syntax."""

    path: Path
    earlier: tuple[Path, ...] = ()
    nothing_at_stake: bool = False
    audit: bool = False
    short_cut: bool = True

    def run(self, config: Config, load: "Load" = read_bytes) -> FileResult:
        if self.nothing_at_stake:
            if _is_plain(self.path, load):
                return FileResult()
            load = partial(_load_only, self.path, load)
        from leaklint.engine.linter import (
            lint,  # With libcst, most of the time that a short run takes.
        )
        from leaklint.syntax import recent

        result = lint(
            self.path, config, load, self.earlier, audit=self.audit, short_cut=self.short_cut
        )
        recent.forget(self.path)  # Only what it imports is likely to be read again.
        return result


def _load_only(script: Path, load: "Load", path: Path) -> bytes | str:
    """Its imports have no stake either, so they count as empty."""
    return load(path) if path == script else ""


def _is_plain(path: Path, load: "Load") -> bool:
    """Whether Python accepts the script. This takes a tenth of the time of libcst's parser."""
    limit = sys.getrecursionlimit()
    try:
        content = load(path)
        text = decode_source(content) if isinstance(content, bytes) else content
        sys.setrecursionlimit(_DEFAULT_RECURSION_LIMIT)  # It decides how deep a tree may be.
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(text, "", "exec")
    except (OSError, SyntaxError, LookupError, ValueError, RecursionError, MemoryError):
        return False
    finally:
        sys.setrecursionlimit(limit)
    return True
