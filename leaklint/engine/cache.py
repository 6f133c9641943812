"""Results of earlier jobs, on disk or in memory.

A result holds only while all that it rested on is unchanged: the program, the settings, and each
answer that the index gave. On disk it is JSON behind a checksum. Whatever is wrong with an entry or
with the folder, the job is simply run.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from leaklint import __version__
from leaklint.core.files import digest, is_folder, read_bytes, write_atomically
from leaklint.engine.job import Job
from leaklint.engine.records import builder, flatten
from leaklint.engine.result import FileResult
from leaklint.project.folders import project_root
from leaklint.project.view import Premise

_FOLDER = ".leaklint_cache"
_MARKERS = {
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",  # Backups skip the folder.
}


@dataclass(frozen=True)
class Done:
    """With no premises, the results are not to be used again."""

    results: tuple[FileResult, ...]
    premises: frozenset[Premise] = frozenset()


class Cache(Protocol):
    def get(self, job: Job) -> Done | None: ...

    def __setitem__(self, job: Job, done: Done) -> None: ...


def default_folder() -> Path | None:
    """In the root of the current project. A link in its place may have come with a checkout."""
    folder = (project_root(Path.cwd()) or Path.cwd()) / _FOLDER
    return None if os.path.islink(folder) else folder  # noqa: PTH114


class DiskCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._program = digest(repr((__version__, sys.version, *sorted(_code_files()))))

    def get(self, job: Job) -> Done | None:
        with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
            checksum, _, content = read_bytes(self._entry(job)).partition(b"\n")
            if checksum.decode() == self._checksum(job, content):
                done: Done = builder(Done)(json.loads(content))
                return done
        return None

    def __setitem__(self, job: Job, done: Done) -> None:
        content = json.dumps(done, default=flatten).encode()
        with suppress(OSError):
            if not is_folder(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
                for name, marker in _MARKERS.items():
                    write_atomically(self._folder / name, marker)
            checksum = self._checksum(job, content).encode()
            write_atomically(self._entry(job), checksum + b"\n" + content)

    def _entry(self, job: Job) -> Path:
        """Later runs of the same files replace it."""
        return self._folder / digest(repr((job.task, job.paths, job.earlier)))

    def _checksum(self, job: Job, content: bytes) -> str:
        return digest(f"{self._program} {job!r} {digest(content)}")


def _code_files() -> Iterator[tuple[str, int, int]]:
    """An install from Git, or an editable one, changes its code and keeps its version."""
    parser = find_spec("libcst")
    files = [str(parser and parser.origin)]
    for folder, inner, names in os.walk(Path(__file__).parent.parent):
        inner[:] = set(inner) - {"__pycache__"}
        files += (folder + os.sep + name for name in names if name.endswith(".py"))
    for file in files:
        with suppress(OSError):
            status = os.stat(file)  # noqa: PTH116
            yield file, status.st_mtime_ns, status.st_size
