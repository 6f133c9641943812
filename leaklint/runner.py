"""Lints many files and merges their results into one report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from leaklint.config import Config
from leaklint.diagnostic import Diagnostic, Position, Span
from leaklint.discovery import discover, is_forced_out
from leaklint.files import absolute, read_bytes
from leaklint.linter import lint
from leaklint.result import FileResult, Report


def run_paths(paths: Iterable[Path], config: Config, *, audit: bool = False) -> Report:
    results = {path: lint(path, config, audit=audit) for path in discover(paths, config)}
    # Only now is it known who writes the data that each file reads.
    for path, earlier in list(_writers_by_reader(results)):
        results[path] = lint(path, config, earlier=earlier, audit=audit)
    return _merge(results, config)


def run_source(
    content: bytes | str, filename: Path, config: Config, *, audit: bool = False
) -> Report:
    """Lint `content` as if it were saved as `filename`."""
    path = absolute(filename)
    if is_forced_out(path, config):
        return _merge({}, config)
    result = lint(
        path, config, lambda wanted: content if wanted == path else read_bytes(wanted), audit=audit
    )
    return _merge({path: result}, config)


def _writers_by_reader(results: Mapping[Path, FileResult]) -> Iterator[tuple[Path, list[Path]]]:
    writers = defaultdict(list)
    for path, result in results.items():
        for data in result.writes:
            writers[data].append(path)
    upstream = {
        path: sorted({writer for data in result.reads for writer in writers[data]})
        for path, result in results.items()
    }
    for path in results:
        if earlier := _run_order(path, upstream, set())[:-1]:
            yield path, earlier


def _run_order(path: Path, upstream: Mapping[Path, list[Path]], seen: set[Path]) -> list[Path]:
    """The files that must run for `path` to have its data, then `path` itself. Cycles are cut."""
    if path in seen:
        return []
    seen.add(path)
    return [*(p for writer in upstream[path] for p in _run_order(writer, upstream, seen)), path]


def _merge(results: Mapping[Path, FileResult], config: Config) -> Report:
    """Of the files that reach the same finding, the first by name tells its story."""
    unique: dict[tuple[str, Span], Diagnostic] = {}
    sources: dict[tuple[Path, int | None], str] = {}
    for _, result in sorted(results.items()):
        sources.update(result.sources)
        for diagnostic in result.diagnostics:
            home = diagnostic.span.path
            if home in results or not config.settings_for(home).excludes(home):
                unique.setdefault((diagnostic.code, diagnostic.span), diagnostic)
    audits = tuple(result.audit for _, result in sorted(results.items()) if result.audit)
    return Report(tuple(sorted(unique.values(), key=_reading_order)), sources, len(results), audits)


def _reading_order(diagnostic: Diagnostic) -> tuple[Path, int, Position, str, Position]:
    span = diagnostic.span
    return span.path, span.cell or 0, span.start, diagnostic.code, span.end
