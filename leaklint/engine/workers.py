"""Runs jobs in other processes, so that they share the cores and one that dies costs one file.

The pools of the standard library give up every pending job when a process dies.
"""

import gc
import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait

from leaklint.engine.garbage import collect_rarely
from leaklint.engine.job import Job
from leaklint.engine.lean_nodes import import_lean_libcst
from leaklint.engine.result import FileResult

Work = Callable[[Job], FileResult]

# A fork inherits the imports. It is safe on Linux only.
if sys.platform == "linux":
    _CONTEXT = multiprocessing.get_context("fork")
else:
    _CONTEXT = multiprocessing.get_context("spawn")


# With this many jobs left for each worker, one that waits behind a slow job seldom delays the end.
_PLENTY = 4


def in_workers(work: Work, jobs: Sequence[Job], count: int) -> Iterator[tuple[Job, FileResult]]:
    """Yield the results as they come. Closing the iterator ends every worker."""
    if count > 1 and _CONTEXT.get_start_method() == "fork" and not jobs[0].nothing_at_stake:
        _import_analysis()
    waiting = deque(range(len(jobs)))
    workers: dict[Connection, _Worker] = {}
    try:
        while waiting or workers:
            while waiting and len(workers) < count:
                worker = _Worker(work, jobs, list(workers))
                workers[worker.pipe] = worker
                worker.take(waiting.popleft())
            for pipe in wait(list(workers)):
                assert isinstance(pipe, Connection)
                worker = workers[pipe]
                job = jobs[worker.taken.popleft()]
                result = worker.answer(job)
                if worker.process.is_alive():
                    # With a second job in hand, it need not wait for this process to wake.
                    wanted = 2 if len(waiting) > _PLENTY * count else 1
                    while waiting and len(worker.taken) < wanted:
                        worker.take(waiting.popleft())
                else:
                    waiting.extendleft(worker.taken)
                    worker.taken.clear()
                if not worker.taken:
                    workers.pop(pipe).end()
                yield job, result
    finally:
        for worker in workers.values():
            worker.end()


class _Worker:
    """It is told only the numbers of its jobs, which can never fill the pipe."""

    def __init__(self, work: Work, jobs: Sequence[Job], others: list[Connection]) -> None:
        self.taken: deque[int] = deque()
        self.pipe, theirs = _CONTEXT.Pipe()
        arguments = work, jobs, theirs, [self.pipe, *others]
        self.process = _CONTEXT.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        theirs.close()

    def take(self, number: int) -> None:
        self.taken.append(number)
        with suppress(OSError):  # If it has died, `answer` will say so.
            self.pipe.send(number)

    def answer(self, job: Job) -> FileResult:
        try:
            result: FileResult | Exception = self.pipe.recv()
        except (EOFError, OSError):
            from leaklint.engine.linter import crashed

            self.process.join()
            return crashed(job.path, _cause(self.process.exitcode or 0))
        if isinstance(result, Exception):
            raise result
        return result

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(work: Work, jobs: Sequence[Job], pipe: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C, by ending this.
    for end in inherited:  # Left open, they would hide the death of the parent.
        end.close()
    collect_rarely()
    with suppress(EOFError, OSError):
        while True:
            job = jobs[pipe.recv()]
            try:
                if not job.nothing_at_stake:
                    _import_analysis()
                pipe.send(work(job))
            except Exception as error:  # such as wrong settings beside an imported module
                pipe.send(error)
            gc.collect(1)


def _import_analysis() -> None:
    if "leaklint.engine.linter" not in sys.modules:
        import_lean_libcst()
        import_module("leaklint.engine.linter")
        gc.freeze()


def _cause(exit_code: int) -> str:
    return signal.strsignal(-exit_code) or "" if exit_code < 0 else f"exit status {exit_code}"
