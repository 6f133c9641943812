"""The two kinds of trace: a program from its entry point, and what no program reached."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from leaklint.domain.losses import Cause, Loss
from leaklint.domain.trace import Seeded, Trace
from leaklint.interp.interpreter import Abandoned, Interpreter
from leaklint.interp.limits import STEPS_OF_VARIATIONS
from leaklint.interp.recorder import Recorder
from leaklint.interp.settings import Settings, Variations
from leaklint.interp.uncalled_functions import examine, hand_on_variables
from leaklint.interp.values import Function, Scope
from leaklint.syntax.document import Document

Start = Callable[[Settings], Interpreter]
IsDue = Callable[[Function], bool]


class Traced(NamedTuple):
    """The first trace has every setting at its default."""

    traces: list[Trace]
    abandoned: list[Abandoned]


def trace_program(
    start: Start, document: Document, earlier: Sequence[Document], is_due: IsDue
) -> Traced:
    """Interpret `document`, after the programs that wrote the files that it reads."""
    variations = Variations()

    def run(flow: Interpreter) -> None:
        for writer in earlier:
            flow.importer.run_main(writer)
            examine(flow, [writer.path], lambda function: function.owner is None)
        hand_on_variables(flow, flow.importer.run_main(document))

    with closing(start(Settings(variations))) as first:
        run(first)
        found = Traced([first.record.trace], first.abandoned)
        found.traces.extend(_varied(start, run, variations, found))
        entered = {function for trace in found.traces for function in trace.entered}

        def is_left(function: Function) -> bool:
            """Only this trace has met the functions that are defined within those it ran."""
            is_own = function.site.path == document.path
            is_candidate = is_due(function) if is_own else function.scope.parent is not None
            return is_candidate and (function.site.path, function.name) not in entered

        examine(first, first.functions, is_left)
        # An uncalled function may read settings too, as a `main` that is run by its name does.
        if variations.waiting:
            found.traces.extend(_varied(start, partial(_run_all, run, is_left), variations, found))
    return found


def _run_all(run: Callable[[Interpreter], None], is_due: IsDue, flow: Interpreter) -> None:
    run(flow)
    examine(flow, flow.functions, is_due)


def _varied(
    start: Start, run: Callable[[Interpreter], None], variations: Variations, found: Traced
) -> Iterator[Trace]:
    """One more trace for each branch that matters, and that no trace so far has taken."""
    steps = 0
    for site, changes in variations:
        if steps > STEPS_OF_VARIATIONS:
            detail = f"tracing once more, for another `{changes[-1].setting}`, takes too many steps"
            found.traces[0].losses.append(Loss(Cause.BOUND, site, detail))
            continue
        with closing(start(Settings(variations, changes))) as flow:
            run(flow)
            steps += flow.budget.steps * flow.sharers
            flow.record.trace.changed = flow.settings.described()
            found.abandoned.extend(flow.abandoned)
            yield flow.record.trace


class ModuleTracer:
    """Traces modules one after another. They share what they import, unless that touches data."""

    def __init__(self, start: Start) -> None:
        self._start = start
        self._flow: Interpreter | None = None

    def trace(self, document: Document, is_due: IsDue) -> Traced:
        variations = Variations()
        flow, self._flow = self._flow or self._start(Settings(variations)), None
        flow.settings = Settings(variations)
        scope = _import(flow, document)
        imported, calls = flow.record, flow.budget.calls
        is_clean = not imported.has_met_data and not variations.waiting
        if is_clean:
            flow.record, flow.budget.calls = Recorder(imported.trace.copy()), calls.copy()
            events = flow.record.trace.events
            events[:] = (e for e in events if e.site.path == document.path or type(e) is Seeded)
        _examine_module(flow, document, scope, is_due)
        found = Traced([flow.record.trace], flow.abandoned)
        if is_clean:
            flow.record, flow.budget.calls, flow.abandoned = imported, calls, []
            flow.budget.steps, self._flow = 0, flow

        def run(other: Interpreter) -> None:
            _examine_module(other, document, _import(other, document), is_due)

        found.traces.extend(_varied(self._start, run, variations, found))
        return found


def _import(flow: Interpreter, document: Document) -> Scope:
    return flow.importer.load(document.path).scope


def _examine_module(flow: Interpreter, document: Document, scope: Scope, is_due: IsDue) -> None:
    hand_on_variables(flow, scope)
    examine(flow, [document.path], is_due)
