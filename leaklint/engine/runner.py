"""A run: every finding in which the chosen files take part."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.codes import NAMES, NOT_TRACED, PAST_BOUND
from leaklint.core.diagnostic import Diagnostic, Position, Span
from leaklint.core.files import absolute
from leaklint.engine.discovery import discover, is_forced_out
from leaklint.engine.executor import Executor, RunOptions
from leaklint.engine.job import Job, Task
from leaklint.engine.merge import merge
from leaklint.engine.plan import Plan, within
from leaklint.engine.result import FileResult, Report
from leaklint.engine.saved_data import Handovers
from leaklint.project.index import Index


def run_paths(
    paths: Iterable[Path], config: Config, options: RunOptions | None = None, *, hook: bool = False
) -> Report:
    """A `hook` names every file that is staged, so that says nothing about a unit test."""
    given = list(paths)
    named = () if hook else set(map(absolute, given))
    chosen = discover(given, config)
    searched = {absolute(given[0]): chosen} if len(given) == 1 else {}
    return run(chosen, config, index_for(config, searched=searched), options, named)


def run_source(
    content: bytes | str, filename: Path, config: Config, options: RunOptions | None = None
) -> Report:
    """Lint `content` as if it were saved as `filename`. A name like `<source>` is in no project."""
    path = absolute(filename)
    is_placed = bool(path.suffix) or path.exists()
    index = index_for(config, {path: content}) if is_placed else Index(None, {path: content})
    return run([] if is_forced_out(path, config) else [path], config, index, options, [path])


def index_for(
    config: Config,
    unsaved: Mapping[Path, bytes | str] | None = None,
    searched: Mapping[Path, list[Path]] | None = None,
) -> Index:
    """`searched` has the files of those folders that need no second search."""
    lenient = config.lenient()
    return Index(partial(_files_in, lenient, searched or {}), unsaved, partial(_src, lenient))


def run(
    chosen: Collection[Path],
    config: Config,
    index: Index,
    options: RunOptions | None = None,
    named: Collection[Path] = (),
) -> Report:
    for path in chosen:
        config.settings_for(path)  # Wrong settings stop the run before any work is done.
    options = options or RunOptions()
    plan = Plan(config, index, named)
    with closing(Executor(config, index, options)) as executor:
        work = _Work(plan, executor)
        wanted = plan.reaching(chosen)
        at_stake = plan.at_stake(wanted) if options.short_cut else wanted
        work.trace(at_stake, syntax_of=wanted.intersection(chosen) - at_stake)
        work.trace_partners(index.files_around(chosen) | wanted)
        results = work.linked()
    report = merge(results, frozenset(chosen), config)
    return replace(report, unit_tests=report.linted - wanted)


class _Work:
    def __init__(self, plan: Plan, executor: Executor) -> None:
        self._plan = plan
        self._executor = executor
        self._results: list[FileResult] = []
        self._traced: set[Path] = set()
        self._reached: set[tuple[Path, str]] = set()

    def trace(self, paths: set[Path], syntax_of: Iterable[Path] = ()) -> list[FileResult]:
        """From the entry points first, and then the functions that none of them reached."""
        checks = (Job(Task.SYNTAX, (path,)) for path in sorted(syntax_of))
        found = self._run([*self._plan.programs(paths), *checks])
        self._reached.update(*(result.entered for result in found))
        found += self._run(self._plan.modules(paths, self._reached))
        self._traced |= paths
        self._results += found
        return found

    def trace_partners(self, project: set[Path]) -> None:
        """Those that may read what the traced files write, and then the writers of all."""
        for saves in (False, True):
            news = self._results
            while news:
                reads = {data for result in news for each in result.reads for data in each}
                writes = {written.path for result in news for written in result.writes}
                untraced = project - self._traced
                found = self._plan.spelling(reads if saves else writes, untraced, saves=saves)
                found = self._plan.reaching(found) - self._traced
                news = self.trace(found)

    def linked(self) -> list[FileResult]:
        """Only now is it known who writes the data that each file reads."""
        handovers = Handovers(self._results)
        jobs = [
            replace(job, earlier=order, reached=within(self._reached, [reader]), is_imported=False)
            for reader, order in handovers
            for job in [self._plan.program(reader)]
        ]
        own: dict[Path, set[Diagnostic]] = {}
        for result in self._results:
            own.setdefault(result.path, set()).update(map(_bare, result.diagnostics))
        again = [
            _without(
                result,
                set[Diagnostic]().union(*map(own.__getitem__, job.earlier)) - own[result.path],
            )
            for job, (result,) in self._executor.run(jobs).items()
        ]
        readers = {result.path for result in again}
        alone = [result for result in self._results if result.path not in readers]
        return [*alone, *again, *(_crowded(*pair) for pair in handovers.left_out.items())]

    def _run(self, jobs: list[Job]) -> list[FileResult]:
        return [result for results in self._executor.run(jobs).values() for result in results]


def _bare(found: Diagnostic) -> Diagnostic:
    return Diagnostic(found.code, "", found.level, "", "", found.span, reaches=found.reaches)


def _without(result: FileResult, of_writers: set[Diagnostic]) -> FileResult:
    """What a writer shows by itself is no finding of those that run after it."""
    kept = (found for found in result.diagnostics if _bare(found) not in of_writers)
    return replace(result, diagnostics=tuple(kept))


def _crowded(reader: Path, data: Path) -> FileResult:
    message = f"So many files write and read `{data.name}` that this one was not traced after each"
    advice = "Give each step a file of its own to write."
    span = Span(reader, None, Position(1, 1), Position(1, 2))
    found = Diagnostic(NOT_TRACED, NAMES[NOT_TRACED], "warning", message, advice, span, PAST_BOUND)
    return FileResult(reader, (found,))


def _files_in(config: Config, searched: Mapping[Path, list[Path]], folder: Path) -> list[Path]:
    return searched[folder] if folder in searched else discover([folder], config)


def _src(config: Config, folder: Path) -> tuple[Path, ...]:
    return config.settings_for(folder / "__init__.py").src
