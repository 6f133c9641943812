"""Runs jobs in other processes, so that they share the cores and one that dies costs one job.

The pools of the standard library give up every pending job when a process dies.
"""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Generic, TypeVar

from leaklint.engine.garbage import collect_rarely

J = TypeVar("J")
R = TypeVar("R")
Pipe = Any  # Its class depends on the platform.

START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # Elsewhere a fork is not safe.
MAX_WORKERS = 61 if sys.platform == "win32" else sys.maxsize  # Windows can wait for no more.
_OBJECTS_PER_COLLECTION = 1_000_000  # Most workers end before they have so many, some 100 MB.


@dataclass(eq=False)
class Pool(Generic[J, R]):
    """Workers start when they are needed, and keep their state from batch to batch until `close`.

    `work`, the jobs and the results must be picklable. `prepare` loads what forked workers are to
    inherit. `crashed` gives the result of a job whose process died, from the job and the cause.
    """

    work: Callable[[J], R]
    prepare: Callable[[], object]
    crashed: Callable[[J, str], R]
    _workers: dict[Pipe, multiprocessing.Process] = field(default_factory=dict, init=False)

    def run(self, jobs: Iterable[J], count: int) -> Generator[tuple[J, R], None, None]:
        """Yield the results as they come, from at most `count` workers at a time."""
        waiting = deque(jobs)
        busy: dict[Pipe, J] = {}
        try:
            while waiting or busy:
                while waiting and len(busy) < min(count, MAX_WORKERS):
                    idle = (p for p, w in self._workers.items() if p not in busy and w.is_alive())
                    pipe = next(idle, None) or self._start()
                    busy[pipe] = waiting.popleft()
                    with suppress(OSError):  # If it has died, its answer will say so.
                        pipe.send(busy[pipe])
                for pipe in wait(list(busy)):
                    job = busy.pop(pipe)
                    yield job, self._answer(pipe, job)
        finally:
            for pipe in busy:  # Their answers would be taken for those of the next batch.
                self._end(pipe)

    def close(self) -> None:
        for pipe in list(self._workers):
            self._end(pipe)

    def _start(self) -> Pipe:
        context: Any = multiprocessing.get_context(START_METHOD)
        if START_METHOD == "fork" and not self._workers:
            self.prepare()
        pipe, theirs = context.Pipe()
        arguments = self.work, Path.cwd(), theirs, [pipe, *self._workers]
        process = context.Process(target=_serve, args=arguments, daemon=True)
        # A new Python imports from the folder that it starts in, so that must not be the user's.
        # PYTHONSAFEPATH would not do: pipx runs its commands with -E.
        with chdir(Path(__file__).parent), theirs:
            process.start()
        self._workers[pipe] = process
        return pipe

    def _answer(self, pipe: Pipe, job: J) -> R:
        try:
            result: R | Exception = pipe.recv()
        except (EOFError, OSError):
            self._workers[pipe].join()
            return self.crashed(job, _cause(self._workers[pipe].exitcode or 0))
        if isinstance(result, Exception):
            raise result
        return result

    def _end(self, pipe: Pipe) -> None:
        if process := self._workers.pop(pipe, None):
            process.kill()
            process.join()
            pipe.close()


def _serve(work: Callable[[J], R], folder: Path, pipe: Pipe, inherited: list[Pipe]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C, by ending this.
    for end in inherited:  # Left open, they would hide the death of the parent.
        end.close()
    os.chdir(folder)
    collect_rarely(_OBJECTS_PER_COLLECTION)
    with suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            try:
                pipe.send(work(job))
            except Exception as error:  # such as wrong settings beside an imported module
                pipe.send(error)


def _cause(exit_code: int) -> str:
    return signal.strsignal(-exit_code) or "" if exit_code < 0 else f"exit status {exit_code}"
