"""Lints the open files as the command would, and again only where something has changed."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.config.settings import Settings
from leaklint.core.diagnostic import Diagnostic, Fix
from leaklint.core.errors import ConfigError
from leaklint.core.files import read_bytes
from leaklint.engine.linter import lint
from leaklint.engine.merge import merge, writers_by_reader
from leaklint.engine.result import FileResult, Report
from leaklint.fix import verify
from leaklint.frontends.lsp.buffers import Buffers
from leaklint.frontends.lsp.error_recovery import Mended, mended

_INSTALLED = frozenset({"site-packages", "dist-packages"})

# A file, and the files that write the data which it reads.
_Job = tuple[Path, tuple[Path, ...]]


@dataclass(frozen=True)
class Outcome:
    """The findings in `buffers`. `errors` say what kept code from being checked."""

    buffers: Buffers = field(default_factory=dict)
    report: Report = field(default_factory=lambda: Report((), {}, 0))
    errors: frozenset[str] = frozenset()

    @property
    def versions(self) -> dict[str, int | None]:
        return {t.uri: t.version for buffer in self.buffers.values() for t in buffer.cells.values()}


@dataclass(frozen=True)
class _Memo:
    """A result, with all that it rests on."""

    result: FileResult
    stamps: Mapping[Path, Hashable]
    settings: Mapping[Path, Settings]
    obstacles: frozenset[str]


class Session:
    """Not for use from two threads at once."""

    def __init__(self, make_config: Callable[[], Config]) -> None:
        self._make_config = make_config
        self._memos: dict[_Job, _Memo] = {}

    def check(self, buffers: Buffers) -> Outcome:
        try:
            config = self._make_config()
            current = _Round(buffers, config, self._memos)
            results = current.results()
            self._memos = current.memos
            return Outcome(buffers, merge(results, config), frozenset(current.errors))
        except ConfigError as error:
            return Outcome(buffers, errors=frozenset({str(error)}))

    def repair(self, buffers: Buffers, finding: Diagnostic) -> Fix | None:
        """Planned only on request, since that costs more than the findings of a keystroke.

        It is tried on the text as it stands, half-typed statements included.
        """

        def load(wanted: Path) -> bytes | str:
            buffer = buffers.get(wanted)
            return buffer.content(buffer.sources) if buffer else read_bytes(wanted)

        path, config = finding.span.path, self._make_config()
        for found in lint(path, config, load).diagnostics:
            if found.fix and (found.code, found.span) == (finding.code, finding.span):
                return found.fix if verify(path, found.fix, config, load) else None
        return None


class _Round:
    """One look at the buffers, the disk and the settings."""

    def __init__(self, buffers: Buffers, config: Config, before: Mapping[_Job, _Memo]) -> None:
        self.memos: dict[_Job, _Memo] = {}
        self.errors: set[str] = set()
        self._buffers = buffers
        self._config = config
        self._before = before
        self._stamps: dict[Path, Hashable] = {}
        self._mended: dict[Path, Mended] = {}

    def results(self) -> dict[Path, FileResult]:
        results = {}
        for path in self._buffers:
            try:
                if not self._is_excluded(path):
                    results[path] = self._result(path)
            except ConfigError as error:
                self.errors.add(str(error))
        for path, earlier in list(writers_by_reader(results)):
            results[path] = self._result(path, earlier)
        return results

    def _is_excluded(self, path: Path) -> bool:
        is_installed = not _INSTALLED.isdisjoint(path.parts)
        return is_installed or self._config.settings_for(path).excludes(path)

    def _result(self, path: Path, earlier: Sequence[Path] = ()) -> FileResult:
        job = path, tuple(earlier)
        memo = self._before.get(job)
        if memo is None or not self._holds(memo):
            result = lint(path, self._config, self._load, earlier, repairs=False)
            inputs = {path, *result.consulted}
            stamps = {each: self._stamp(each) for each in inputs}
            # A finding in an imported module answers to that module's settings.
            modules = (each for each in inputs if each == path or each.suffix == ".py")
            settings = {each: self._config.settings_for(each) for each in modules if stamps[each]}
            memo = _Memo(result, stamps, settings, self._mended[path].obstacles)
        self.memos[job] = memo
        self.errors.update(f"{path.name} is not fully checked. {why}." for why in memo.obstacles)
        return memo.result

    def _holds(self, memo: _Memo) -> bool:
        return all(self._stamp(path) == stamp for path, stamp in memo.stamps.items()) and all(
            self._config.settings_for(path) == settings for path, settings in memo.settings.items()
        )

    def _load(self, path: Path) -> bytes | str:
        self._stamp(path)  # Taken first, so that a save during the analysis counts as a change.
        if path not in self._buffers:
            return read_bytes(path)
        if path not in self._mended:
            self._mended[path] = mended(self._buffers[path])
        return self._mended[path].content

    def _stamp(self, path: Path) -> Hashable:
        if path not in self._stamps:
            buffer = self._buffers.get(path)
            self._stamps[path] = tuple(buffer.sources) if buffer else _stamp_on_disk(path)
        return self._stamps[path]


def _stamp_on_disk(path: Path) -> Hashable:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # Of a folder, such as `.git`, it only matters that it is there.
    return path.is_dir() or (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
