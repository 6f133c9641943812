"""Results of earlier runs, one file for each job.

An entry holds only while all that its result rested on is unchanged: the program, the settings, the
content of each file that was read, and the presence or absence of each that was looked for. It is
JSON behind a checksum. Whatever is wrong with an entry or with the folder, the job is simply run.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from leaklint import __version__
from leaklint.config.lookup import Config
from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.core.errors import ConfigError
from leaklint.core.files import is_file, is_folder, is_repository, read_bytes, write_atomically
from leaklint.engine.job import Job
from leaklint.engine.records import builder, flatten
from leaklint.engine.result import INTERNAL_ERROR, FileResult

_FOLDER = ".leaklint_cache"
_VERSION = 1
_MARKERS = {
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",  # Backups skip the folder.
}


@dataclass(frozen=True, eq=False)
class _Source:
    path: Path
    cell: int | None
    text: str


@dataclass(frozen=True, eq=False)
class _Result:
    diagnostics: tuple[Diagnostic, ...]
    sources: tuple[_Source, ...]
    reads: frozenset[Path]
    writes: frozenset[Path]
    used_comments: frozenset[Span]
    idle_comments: tuple[Diagnostic, ...]


def default_folder() -> Path | None:
    """In the root of the current project. A link in its place may have come with a checkout."""
    here = Path.cwd()
    roots = (f for f in (here, *here.parents) if is_file(f / "pyproject.toml") or is_repository(f))
    folder = next(roots, here) / _FOLDER
    return None if os.path.islink(folder) else folder  # noqa: PTH114


class Cache:
    def __init__(self, folder: Path, config: Config) -> None:
        self._folder = folder
        self._config = config
        self._program = _digest(repr((_VERSION, __version__, sys.version, *sorted(_code_files()))))

    def get(self, job: Job) -> FileResult | None:
        with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
            checksum, _, content = read_bytes(self._entry(job)).partition(b"\n")
            if checksum.decode() != self._checksum(job, content):
                return None
            loaded, sought, data = json.loads(content)
            if all(_kind(path) == kind for path, kind in sought.items()) and all(
                self._stamp(Path(path), read_bytes(Path(path))) == stamp
                for path, stamp in loaded.items()
            ):
                return _restored(builder(_Result)(data))
        return None

    def run(self, job: Job) -> FileResult:
        """Run the job, and keep its result if that will hold for as long as its inputs do."""
        started = time.time_ns()
        loaded: dict[str, str | None] = {}

        def load(path: Path) -> bytes:
            loaded[str(path)] = None  # It stays None for a file that cannot be read.
            content = read_bytes(path)
            loaded[str(path)] = self._stamp(path, content)
            return content

        result = job.run(self._config, load)
        sought = {path: _kind(path) for path in map(str, result.consulted) if not loaded.get(path)}
        with suppress(OSError):
            # One that could not be read, or that came after it was looked for, has no stamp.
            files = [path for path, kind in sought.items() if kind == "file"]
            is_unsettled = any(p in loaded or Path(p).stat().st_ctime_ns >= started for p in files)
            is_bug = any(d.message.startswith(INTERNAL_ERROR) for d in result.diagnostics)
            if loaded[str(job.path)] and not is_unsettled and not is_bug:
                stamps = {path: stamp for path, stamp in loaded.items() if stamp}
                self._put(job, json.dumps([stamps, sought, _stored(result)], default=flatten))
        return result

    def _put(self, job: Job, text: str) -> None:
        if not is_folder(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            for name, marker in _MARKERS.items():
                write_atomically(self._folder / name, marker)
        content = text.encode()
        write_atomically(self._entry(job), self._checksum(job, content).encode() + b"\n" + content)

    def _entry(self, job: Job) -> Path:
        """A file has one entry for each kind of job, which later runs replace."""
        return self._folder / _digest(repr((job.path, bool(job.earlier), job.nothing_at_stake)))

    def _checksum(self, job: Job, content: bytes) -> str:
        return _digest(f"{self._program} {job!r} {_digest(content)}")

    def _stamp(self, path: Path, content: bytes) -> str:
        """A finding in an imported module answers to that module's settings."""
        try:
            settings = repr(self._config.settings_for(path))
        except ConfigError as error:
            settings = str(error)
        return _digest(settings + _digest(content))


def _stored(result: FileResult) -> _Result:
    sources = tuple(_Source(*place, text) for place, text in result.sources.items())
    comments = result.used_comments, result.idle_comments
    return _Result(result.diagnostics, sources, result.reads, result.writes, *comments)


def _restored(stored: _Result) -> FileResult:
    sources = {(source.path, source.cell): source.text for source in stored.sources}
    fields: dict[str, Any] = vars(stored) | {"sources": sources}
    return FileResult(**fields)


def _kind(path: str) -> str:
    if not os.access(path, os.F_OK):  # the usual answer, and the quickest way to it
        return ""
    return "file" if is_file(Path(path)) else "folder" if is_folder(Path(path)) else ""


def _code_files() -> Iterator[tuple[str, int, int]]:
    """An install from Git, or an editable one, changes its code and keeps its version."""
    parser = find_spec("libcst")
    files = [*Path(__file__).parent.parent.rglob("*.py"), Path(str(parser and parser.origin))]
    for file in files:
        with suppress(OSError):
            status = file.stat()
            yield str(file), status.st_mtime_ns, status.st_size


def _digest(content: bytes | str) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]
