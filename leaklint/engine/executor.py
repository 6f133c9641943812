"""Gets jobs done: from the cache, in workers, or in this process."""

from __future__ import annotations

import symtable
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.config.lookup import Config
from leaklint.core.errors import INTERNAL_ERROR, ConfigError
from leaklint.core.files import digest
from leaklint.engine.cache import Cache, Done
from leaklint.engine.job import Job, Task
from leaklint.engine.progress import with_progress
from leaklint.engine.result import FileResult
from leaklint.engine.stack import in_one_block
from leaklint.project.index import Index
from leaklint.project.view import Premise, Project, holds
from leaklint.syntax.formats import Unreadable, contents_of

if TYPE_CHECKING:
    from leaklint.engine.analysis import Pass
    from leaklint.engine.workers import Pool

_BYTES_PER_WORKER = 20_000  # For less, one more process costs more than it saves.
_DEFAULT_RECURSION_LIMIT = 1000


@dataclass(frozen=True, eq=False)
class RunOptions:
    """How the work is done. With no workers, this process does it.

    A trace never leaves its worker, so what else is wanted of it is made there, by the `passes`.
    """

    workers: int = 0
    cache: Cache | None = None
    progress: bool = False
    short_cut: bool = True
    passes: Sequence[Pass] = ()


class Executor:
    def __init__(self, config: Config, index: Index, options: RunOptions) -> None:
        self._config = config
        self._index = index
        self._options = options
        self._work = partial(_work, config, index, replace(options, cache=None))
        self._holds = cache(self._check)
        self._jobs: Sequence[Job] = ()

    def run(self, jobs: Iterable[Job]) -> dict[Job, tuple[FileResult, ...]]:
        known = {job: self._recall(job) for job in jobs}
        for job, done in self._compute([job for job in known if not known[job]]):
            known[job] = done
            if self._options.cache is not None and done.premises:
                self._options.cache[job] = done
        results = {job: done.results for job, done in known.items() if done}
        for job in [job for job in results if not results[job]]:  # One of its files is deadly.
            alone = self.run(replace(job, paths=(path,)) for path in job.paths)
            results[job] = tuple(result for each in alone.values() for result in each)
        return results

    def close(self) -> None:
        if "_pool" in vars(self):
            self._pool.close()

    def _recall(self, job: Job) -> Done | None:
        done = None if self._options.cache is None else self._options.cache.get(job)
        return done if done and all(map(self._holds, done.premises)) else None

    def _check(self, premise: Premise) -> bool:
        if premise[0] == "settings":
            return premise == _settings(self._config, Path(premise[1]), self._options)
        return holds(premise, self._index)

    def _compute(self, jobs: list[Job]) -> Iterator[tuple[Job, Done]]:
        if not (jobs and self._options.workers):
            return ((job, self._work(job)) for job in jobs)
        sizes = {job: self._size(job) for job in jobs}
        # The longest first, so that no worker is left alone with one at the end.
        self._jobs = sorted(jobs, key=lambda job: (job.task is Task.SYNTAX, -sizes[job]))
        count = min(self._options.workers, 1 + sum(sizes.values()) // _BYTES_PER_WORKER)
        done = self._pool.run(self._jobs, count)
        return with_progress(done, len(jobs)) if self._options.progress else done

    def _size(self, job: Job) -> int:
        files = {*job.paths, *(file for path in job.paths for file in self._index.imported(path))}
        return sum(len(self._index.outline(path).text) for path in files)

    @cached_property
    def _pool(self) -> Pool[Job, Done]:
        from leaklint.engine.workers import Pool  # Slow to import, and a warm run does without it.

        return Pool(self._work, self._prepare, _crashed)

    def _prepare(self) -> None:
        if self._jobs[0].task is not Task.SYNTAX:
            import_module("leaklint.engine.linter")


def _work(config: Config, index: Index, options: RunOptions, job: Job) -> Done:
    first = job.paths[0]
    if job.task is Task.SYNTAX and (content := _plain_script(first, index)) is not None:
        return Done((FileResult(first),), frozenset({("content", str(first), digest(content))}))
    from leaklint.engine.linter import Linter  # With libcst, most of the time of a short run.

    project = Project(index, first.parent if len(job.paths) == 1 else index.home(first))
    linter = Linter(job, config, project, options.short_cut)
    results = in_one_block(lambda: tuple(linter.results(options.passes)))
    if any(found.message.startswith(INTERNAL_ERROR) for r in results for found in r.diagnostics):
        return Done(results)
    settings = (_settings(config, path, options) for path in project.documents)
    return Done(results, frozenset(project.premises.union(settings)))


def _settings(config: Config, path: Path, options: RunOptions) -> Premise:
    """A finding in an imported module answers to that module's settings."""
    try:
        settings = config.settings_for(path).fingerprint
    except ConfigError as error:
        settings = str(error)
    return "settings", str(path), settings, *(each.__name__ for each in options.passes)


def _crashed(job: Job, cause: str) -> Done:
    from leaklint.engine.linter import crashed

    return Done((crashed(job.paths[0], cause),) if len(job.paths) == 1 else ())


def _plain_script(path: Path, index: Index) -> bytes | str | None:
    """Its content, if Python accepts it. This takes a tenth of the time of libcst's parser."""
    limit = sys.getrecursionlimit()
    try:
        content = index.content(path)
        sys.setrecursionlimit(_DEFAULT_RECURSION_LIMIT)  # It decides how deep a tree may be.
        with warnings.catch_warnings(action="ignore"):
            contents = contents_of(path, content)
            for block in contents.blocks:
                symtable.symtable(block.source, "", "exec")
    except (OSError, Unreadable, SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    finally:
        sys.setrecursionlimit(limit)
    return None if contents.faults else content
