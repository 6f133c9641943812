"""Lints the open files as the command would, and again only where something has changed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.diagnostic import Diagnostic, Fix
from leaklint.core.errors import ConfigError
from leaklint.core.files import read_bytes
from leaklint.engine.cache import Done
from leaklint.engine.executor import RunOptions
from leaklint.engine.job import Job
from leaklint.engine.result import Report
from leaklint.engine.runner import index_for, run
from leaklint.fix import verify
from leaklint.frontends import passes
from leaklint.frontends.lsp.buffers import Buffers
from leaklint.frontends.lsp.error_recovery import mended
from leaklint.project.index import Index

_INSTALLED = frozenset({"site-packages", "dist-packages"})
_MOST_RESULTS = 2000


@dataclass(frozen=True)
class Outcome:
    """The findings in `buffers`. `errors` say what kept code from being checked."""

    buffers: Buffers = field(default_factory=dict)
    report: Report = field(default_factory=lambda: Report((), {}, 0))
    errors: frozenset[str] = frozenset()

    @property
    def versions(self) -> dict[str, int | None]:
        return {t.uri: t.version for buffer in self.buffers.values() for t in buffer.cells.values()}


class Session:
    """Not for use from two threads at once."""

    def __init__(self, make_config: Callable[[], Config]) -> None:
        self._make_config = make_config
        self._cache: dict[Job, Done] = {}
        self._index: Index | None = None

    def check(self, buffers: Buffers) -> Outcome:
        texts = {path: mended(buffer) for path, buffer in buffers.items()}
        unsaved = {path: text.content for path, text in texts.items()}
        errors: set[str] = set()
        if len(self._cache) > _MOST_RESULTS:
            self._cache.clear()
        try:
            config = self._make_config()
            fresh = index_for(config, unsaved)
            self._index = self._index.or_else(fresh) if self._index else fresh
            chosen = list(_linted(buffers, config, errors))
            report = run(chosen, config, self._index, RunOptions(cache=self._cache))
        except ConfigError as error:
            return Outcome(buffers, errors=frozenset({str(error)}))
        for path in chosen:
            errors.update(
                f"{path.name} is not fully checked. {why}." for why in texts[path].obstacles
            )
        return Outcome(buffers, report, frozenset(errors))

    def repair(self, buffers: Buffers, finding: Diagnostic) -> Fix | None:
        """Planned only on request, since that costs more than the findings of a keystroke.

        It is tried on the text as it stands, half-typed statements included.
        """
        unsaved = {path: buffer.content(buffer.sources) for path, buffer in buffers.items()}
        path, config = finding.span.path, self._make_config()
        report = run(
            [path], config, index_for(config, unsaved), RunOptions(passes=[passes.repairs])
        )
        for found in report.diagnostics:
            if found.fix and (found.code, found.span) == (finding.code, finding.span):
                holds = verify(path, found.fix, config, lambda p: unsaved.get(p) or read_bytes(p))
                return found.fix if holds else None
        return None


def _linted(buffers: Buffers, config: Config, errors: set[str]) -> Iterator[Path]:
    for path in buffers:
        try:
            if _INSTALLED.isdisjoint(path.parts) and not config.settings_for(path).excludes(path):
                yield path
        except ConfigError as error:
            errors.add(str(error))
