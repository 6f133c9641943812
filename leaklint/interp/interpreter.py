"""The state of one analysis, and the entry points that the parts of the interpreter share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import libcst as cst

from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Marks
from leaklint.interp import calls, convert, expressions, variables
from leaklint.interp.frames import Frame, Loop
from leaklint.interp.library import Call, Library
from leaklint.interp.memory import JoinPoint, Memory
from leaklint.interp.modules import Importer
from leaklint.interp.recorder import Recorder
from leaklint.interp.rows import datasets
from leaklint.interp.runs.budget import Budget
from leaklint.interp.runs.limits import STEPS_IN_OTHER_FILES, LimitError
from leaklint.interp.runs.process import Process
from leaklint.interp.runs.settings import Settings
from leaklint.interp.site import NodeSite
from leaklint.interp.statements import StatementVisitor
from leaklint.interp.values import NONE, Function, Instance, Scope, Table, Value, options
from leaklint.project.view import Project
from leaklint.syntax.document import Document, Statement
from leaklint.syntax.limits import with_room

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Abandoned:
    """A statement that the analysis had to give up on."""

    statement: Statement
    reason: str


class _Leaving:
    """A context manager that is made from a generator would cost five times as much."""

    def __init__(self, frames: list[Frame]) -> None:
        self._frames = frames

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._frames.pop()


class Interpreter:
    def __init__(
        self, library: Library, project: Project, short_cut: bool, sharers: int, settings: Settings
    ) -> None:
        self.library = library
        self.short_cut = short_cut  # whether to pass over what no finding can depend on
        self.settings = settings
        self.record = Recorder()
        self.memory = Memory(convert.join)
        self.project = project
        self.process = Process()
        self.importer = Importer(self)
        self.budget = Budget(STEPS_IN_OTHER_FILES // sharers)
        self.sharers = sharers  # about how many programs use the files that this one imports
        self.step = self.budget.step
        self.frames: list[Frame] = []
        self.guards: Marks = NO_MARKS  # facts that decided to take the current branch
        self.passes = 1  # how often the loops around the current statement are unrolled
        self.pinned: NodeSite | None = None  # stands in for code that was given as a string
        self.functions: dict[Path, dict[cst.CSTNode, Function]] = defaultdict(dict)
        self.eventful: set[cst.CSTNode] = set()  # the functions that have added to the trace
        self.abandoned: list[Abandoned] = []
        self._leaving = _Leaving(self.frames)
        self._visitor = StatementVisitor(self)
        self._handlers = expressions.handlers()

    def close(self) -> None:
        """Cut the cycles. The garbage collector would take long to find that all this is dead."""
        for functions in self.functions.values():
            for function in functions.values():
                function.scope.state.clear()
        vars(self).clear()

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def site(self, node: cst.CSTNode) -> NodeSite:
        frame = self.frames[-1]
        # `NodeSite()` would cost twice as much, and nearly every expression asks.
        return self.pinned or tuple.__new__(NodeSite, (frame.top, frame.statement, node))

    def run_document(self, document: Document, scope: Scope) -> None:
        for top in document.statements:
            self.attempt(Frame(scope, top, top.node), partial(self.run, [top.node]))

    def run_pending(self) -> None:
        """What a framework does once the code has declared it, such as the stages of a pipeline."""
        while self.process.pending:
            site, action = self.process.pending.pop(0)
            frame = Frame(Scope(), site.top, site.statement)
            with_room(site.top.depth, partial(self.attempt, frame, action))

    def attempt(self, frame: Frame, action: Callable[[], object]) -> None:
        """A limit that is passed costs one top-level statement of the linted file, and says so."""
        if self.frames:
            with self.entering(frame):
                action()
            return
        self.budget.start_statement()
        self.frames.append(frame)
        try:
            action()
        except LimitError as error:
            self.abandoned.append(Abandoned(frame.top, str(error)))
        except RecursionError:
            self.abandoned.append(Abandoned(frame.top, "the code is nested too deeply to follow"))
        self.frames.clear()
        self.record.path, self.guards, self.passes, self.pinned = (), NO_MARKS, 1, None
        self.record.callers, self.record.loops, self.budget.is_abroad = (), (), False
        self.record.fit_call = 0
        self.memory.log.clear()

    def entering(self, frame: Frame) -> _Leaving:
        """For a `with` statement."""
        self.frames.append(frame)
        return self._leaving

    @contextmanager
    def running_text(self, site: NodeSite, scope: Scope) -> Iterator[None]:
        """For code that was given as a string. All that happens in it stands on `site`."""
        outer, self.pinned = self.pinned, site
        with self.entering(Frame(scope, site.top, site.statement)):
            yield
        self.pinned = outer

    def run(self, statements: Iterable[cst.CSTNode]) -> None:
        frame = self.frames[-1]
        for statement in statements:
            if not frame.live:
                return
            self.step()
            frame.statement = statement
            self._visitor.on_visit(statement)

    def evaluate(self, node: cst.BaseExpression) -> Value:
        handler = self._handlers.get(type(node))
        return handler(self, node) if handler else convert.unknown()

    def call(self, function: Value, call: Call) -> Value:
        return calls.call_value(function, call)

    def call_method(self, receiver: Value, call: Call) -> Value:
        return calls.call_method(receiver, call)

    def rows_of(self, value: Value | None) -> Data:
        if type(value) is Table:
            return value.data
        sets = [v for v in options(value) if isinstance(v, Instance) and datasets.has_examples(v)]
        if not sets:
            return convert.as_rows(value)
        return convert.as_rows(convert.join([Table(datasets.rows_of(self, v)) for v in sets]))

    def fork(self, branches: Sequence[Callable[[], T]]) -> list[T]:
        """Run each branch from the present state, and go on with the join of those that end."""
        if len(branches) == 1:
            return [branches[0]()]
        frame, join_point = self.frame, JoinPoint(self.memory)
        path, guards = self.record.path, self.guards
        results, paths = [], []
        frame.forks += 1
        for branch in branches:
            results.append(branch())
            if frame.live:
                join_point.arrive()
                paths.append(self.record.path)
            join_point.rewind()
            frame.live, self.record.path, self.guards = True, path, guards
        frame.forks -= 1
        join_point.close()
        frame.live = join_point.reached
        if len(paths) == 1:
            self.record.path = paths[0]
        return results

    def for_each(self, options: Sequence[Value], action: Callable[[Value], Value]) -> Value:
        """The join of an action over the values that something may be."""
        # Whoever uses a value that may be None has made sure that it is not.
        present = [option for option in options if option != NONE] or [NONE]
        return convert.join(self.fork([partial(action, option) for option in present]))

    lookup = variables.lookup
    bind = variables.bind

    def repeats_for(self, serial: int = 0) -> list[Loop]:
        """The loops that may run the current statement any number of times, for an object
        that is this old."""
        loops = (loop for frame in self.frames for loop in frame.loops)
        return [loop for loop in loops if loop.summarised and loop.serial > serial]
