"""Puts the results of single files together. The command and the editor share this."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.diagnostic import Diagnostic, Position, Span
from leaklint.engine.baseline import without_accepted
from leaklint.engine.result import FileResult, Report


def writers_by_reader(results: Mapping[Path, FileResult]) -> Iterator[tuple[Path, list[Path]]]:
    """Each file that reads data which others write, with the files that must run before it."""
    writers = defaultdict(list)
    for path in sorted(results):
        for data in results[path].writes:
            writers[data].append(path)

    def last_writer(data: Path, reader: Path) -> list[Path]:
        """Of several, the one before the reader by name, as in `01_clean.py`, or else the last."""
        others = [writer for writer in writers[data] if writer != reader]
        return [writer for writer in others if writer < reader][-1:] or others[-1:]

    upstream = {
        path: sorted({writer for data in result.reads for writer in last_writer(data, path)})
        for path, result in results.items()
    }
    for path in results:
        if earlier := _run_before(path, upstream):
            yield path, earlier


def merge(results: Mapping[Path, FileResult], config: Config) -> Report:
    """Of the files that reach the same finding, the first by name tells its story."""
    unique: dict[tuple[str, Span], Diagnostic] = {}
    sources: dict[tuple[Path, int | None], str] = {}
    used = {comment for result in results.values() for comment in result.used_comments}
    ordered = [results[path] for path in sorted(results)]
    for path in sorted(results):
        result = results[path]
        sources.update(result.sources)
        unused = (comment for comment in result.idle_comments if comment.span not in used)
        for diagnostic in (*result.diagnostics, *unused):
            home = diagnostic.span.path
            if home in results or not config.settings_for(home).excludes(home):
                key = diagnostic.code, diagnostic.span
                unique[key] = _extended(unique.get(key, diagnostic), diagnostic, path)
    diagnostics = tuple(sorted(unique.values(), key=_reading_order))
    audits = tuple(result.audit for result in ordered if result.audit)
    return without_accepted(Report(diagnostics, sources, len(results), audits), results, config)


def _extended(first: Diagnostic, again: Diagnostic, entry_point: Path) -> Diagnostic:
    return replace(
        first,
        columns=tuple(sorted({*first.columns, *again.columns})),
        reaches=tuple(dict.fromkeys((*first.reaches, *again.reaches))),
        entry_points=tuple(sorted({*first.entry_points, entry_point} - {first.span.path})),
    )


def _run_before(path: Path, upstream: Mapping[Path, list[Path]]) -> list[Path]:
    """Depth first, each writer after its own writers. Cycles are cut."""
    order, seen, stack = [], {path}, [(path, iter(upstream[path]))]
    while stack:
        if writer := next((each for each in stack[-1][1] if each not in seen), None):
            seen.add(writer)
            stack.append((writer, iter(upstream[writer])))
        else:
            order.append(stack.pop()[0])
    return order[:-1]


def _reading_order(diagnostic: Diagnostic) -> tuple[Path, int, Position, str, Position]:
    span = diagnostic.span
    return span.path, span.cell or 0, span.start, diagnostic.code, span.end
