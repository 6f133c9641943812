"""Lints many files and merges their results into one report."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.files import absolute, read_bytes
from leaklint.engine.cache import Cache
from leaklint.engine.discovery import discover, is_forced_out
from leaklint.engine.job import Job
from leaklint.engine.merge import merge, writers_by_reader
from leaklint.engine.progress import with_progress
from leaklint.engine.relevance import Relevance
from leaklint.engine.result import FileResult, Report
from leaklint.project.signs import Stake

_BYTES_PER_WORKER = 20_000  # For less, one more process costs more than it saves.
_SMALL_SCRIPT = 10_000  # bytes; the syntax of such a script costs next to nothing to check


@dataclass(frozen=True, eq=False)
class RunOptions:
    """How the work is done. None of it changes a finding. With no workers, this process does it."""

    workers: int = 0
    cache: Path | None = None
    progress: bool = False
    short_cut: bool = True


def run_paths(
    paths: Iterable[Path], config: Config, *, audit: bool = False, options: RunOptions | None = None
) -> Report:
    options = options or RunOptions()
    # The audit page shows more than findings, and more than the cache keeps.
    cache = Cache(options.cache, config) if options.cache and not audit else None
    run = partial(_run_jobs, config=config, cache=cache, options=options)
    relevance = Relevance(config)
    stake_of = relevance.stake if options.short_cut and not audit else _at_stake
    given = list(paths)
    stakes = {path: stake_of(path) for path in discover(given, config)}
    named = set(map(absolute, given))
    job_for = partial(Job, audit=audit, short_cut=options.short_cut)
    first = [job_for(path, (), stake < Stake.FINDINGS) for path, stake in stakes.items()]
    results = dict.fromkeys(stakes, FileResult())
    results.update(run([job for job in first if _is_worth_running(job, named)]))
    waiting = {path for path, stake in stakes.items() if stake is Stake.DATA}
    # What a writer reads may have a writer in turn.
    while writers := relevance.writers(sorted(waiting), _read_by(results.values())):
        waiting.difference_update(writers)
        results.update(run(list(map(job_for, writers))))
    # Only now is it known who writes the data that each file reads.
    again = [job_for(path, tuple(earlier)) for path, earlier in writers_by_reader(results)]
    results.update(run(again))
    return merge(results, config)


def run_source(
    content: bytes | str, filename: Path, config: Config, *, audit: bool = False
) -> Report:
    """Lint `content` as if it were saved as `filename`."""
    path = absolute(filename)
    if is_forced_out(path, config):
        return merge({}, config)
    job = Job(path, audit=audit)
    result = job.run(config, lambda wanted: content if wanted == path else read_bytes(wanted))
    return merge({path: result}, config)


def _run_jobs(
    jobs: Sequence[Job], config: Config, cache: Cache | None, options: RunOptions
) -> Iterator[tuple[Path, FileResult]]:
    missing = []
    for job in jobs:
        if result := cache and cache.get(job):
            yield job.path, result
        else:
            missing.append(job)
    if not missing:
        return
    with closing(_compute(missing, config, cache, options.workers)) as done:
        for job, result in with_progress(done, len(missing)) if options.progress else done:
            yield job.path, result


def _compute(
    jobs: list[Job], config: Config, cache: Cache | None, workers: int
) -> Generator[tuple[Job, FileResult], None, None]:
    work = partial(_work, config, cache)
    if not workers:
        yield from ((job, work(job)) for job in jobs)
        return
    from leaklint.engine.workers import Pool  # Slow to import, and a warm run does without it.

    sizes = {job: _size(job.path) for job in jobs}
    # The longest first, so that no worker is left alone with one at the end.
    jobs.sort(key=lambda job: (job.nothing_at_stake, -sizes[job]))
    count = min(workers, 1 + sum(sizes.values()) // _BYTES_PER_WORKER)
    needed = "leaklint.engine.job" if jobs[0].nothing_at_stake else "leaklint.engine.linter"
    with closing(Pool(work, partial(import_module, needed), _crashed)) as pool:
        yield from pool.run(jobs, count)


def _crashed(job: Job, cause: str) -> FileResult:
    from leaklint.engine.linter import crashed

    return crashed(job.path, cause)


def _work(config: Config, cache: Cache | None, job: Job) -> FileResult:
    result = cache.run(job) if cache else job.run(config)
    return replace(result, consulted=frozenset())  # large, and no longer needed


def _is_worth_running(job: Job, named: set[Path]) -> bool:
    return not job.nothing_at_stake or job.path in named or _size(job.path) < _SMALL_SCRIPT


def _read_by(results: Iterable[FileResult]) -> set[Path]:
    return {data for result in results for data in result.reads}


def _at_stake(path: Path) -> Stake:
    return Stake.FINDINGS


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
