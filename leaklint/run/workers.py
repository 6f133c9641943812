"""Runs jobs in other processes, so that they share the cores and one that dies costs one file.

The pools of the standard library give up every pending job when a process dies.
"""

import gc
import multiprocessing
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait

from leaklint.result import FileResult
from leaklint.run.garbage import collect_rarely
from leaklint.run.job import Job
from leaklint.run.lean_nodes import import_lean_libcst

Work = Callable[[Job], FileResult]

# A fork inherits the imports. It is safe on Linux only.
if sys.platform == "linux":
    _CONTEXT = multiprocessing.get_context("fork")
else:
    _CONTEXT = multiprocessing.get_context("spawn")


def in_workers(work: Work, jobs: Sequence[Job], count: int) -> Iterator[tuple[Job, FileResult]]:
    """Yield the results as they come. Closing the iterator ends every worker."""
    if count > 1 and _CONTEXT.get_start_method() == "fork" and not jobs[0].nothing_at_stake:
        import_lean_libcst()
        import_module("leaklint.linter")
    waiting = list(reversed(jobs))
    workers: dict[Connection, _Worker] = {}
    try:
        while waiting or workers:
            while waiting and len(workers) < count:
                worker = _Worker(work, waiting.pop(), list(workers))
                workers[worker.pipe] = worker
            for pipe in wait(list(workers)):
                assert isinstance(pipe, Connection)
                worker = workers[pipe]
                job, answer = worker.job, worker.answer()
                if waiting and worker.process.is_alive():
                    worker.take(waiting.pop())
                else:
                    workers.pop(pipe).end()
                yield job, _unpacked(answer)
    finally:
        for worker in workers.values():
            worker.end()


class _Worker:
    def __init__(self, work: Work, job: Job, others: list[Connection]) -> None:
        self.pipe, theirs = _CONTEXT.Pipe()
        arguments = work, theirs, [self.pipe, *others]
        self.process = _CONTEXT.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        theirs.close()
        self.take(job)

    def take(self, job: Job) -> None:
        self.job = job
        with suppress(OSError):  # If it has died, `answer` will say so.
            self.pipe.send(job)

    def answer(self) -> bytes:
        """Still pickled, so that the worker need not wait for that to be undone."""
        try:
            return self.pipe.recv_bytes()
        except (EOFError, OSError):
            from leaklint.linter import crashed

            self.process.join()
            return pickle.dumps(crashed(self.job.path, _cause(self.process.exitcode or 0)))

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(work: Work, pipe: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C, by ending this.
    for end in inherited:  # Left open, they would hide the death of the parent.
        end.close()
    collect_rarely()
    with suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            if not job.nothing_at_stake:
                import_lean_libcst()
            try:
                pipe.send(work(job))
            except Exception as error:  # such as wrong settings beside an imported module
                pipe.send(error)
            gc.collect(1)


def _unpacked(answer: bytes) -> FileResult:
    result: FileResult | Exception = pickle.loads(answer)
    if isinstance(result, Exception):
        raise result
    return result


def _cause(exit_code: int) -> str:
    return signal.strsignal(-exit_code) or "" if exit_code < 0 else f"exit status {exit_code}"
