"""The two kinds of trace: a program from its entry point, and what no program reached."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from leaklint.domain.losses import Cause, Loss
from leaklint.domain.trace import Seeded, Trace
from leaklint.interp.interpreter import Abandoned, Interpreter
from leaklint.interp.recorder import Recorder
from leaklint.interp.rows import entries
from leaklint.interp.runs.limits import MAX_REREADINGS, MAX_RUNS_IN_TURN, STEPS_OF_VARIATIONS
from leaklint.interp.runs.settings import Settings, Variations
from leaklint.interp.runs.uncalled_functions import examine, hand_on_variables
from leaklint.interp.values import Change, Function, Scope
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
    return _settled(partial(_trace_program, start, document, earlier, is_due))


def _settled(trace: Callable[[Variations], Traced]) -> Traced:
    """A trace that took a table for one row is thrown away, and made anew."""
    found = trace(variations := Variations(frozenset()))
    for _ in range(MAX_REREADINGS):
        if not (misread := entries.misread(found.traces)):
            return found
        found = trace(variations := Variations(variations.tables.union(misread)))
    detail = "its rows lie too deep within other arrays"
    sites = entries.misread(found.traces).values()
    found.traces[0].losses.extend(Loss(Cause.BOUND, site, detail) for site in sites)
    return found


def _trace_program(
    start: Start,
    document: Document,
    earlier: Sequence[Document],
    is_due: IsDue,
    variations: Variations,
) -> Traced:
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
        run_all = partial(_run_all, run, is_left)
        found.traces.extend(_varied(start, run_all, variations, found))
        found.traces.extend(_in_turn(start, run_all, variations, list(found.traces)))
    return found


def _in_turn(
    start: Start, run: Callable[[Interpreter], None], variations: Variations, traces: list[Trace]
) -> Iterator[Trace]:
    """One command of a program may read what another has learned, and saved."""
    runs = [(trace, variations.made.get(id(trace), ())) for trace in traces]
    pairs = {
        (frozenset(marked), path, _commands(variations, after)): (before, after)
        for writer, before in reversed(runs)
        for path, tables in writer.writes.items()
        if (marked := {m.fact.site for data in tables if data.is_table for m in data.marks})
        for reader, after in reversed(runs)
        if any(path in places for places in reader.reads) and path not in reader.writes
    }
    for count, ((sites, path, _), (before, after)) in enumerate(pairs.items()):
        if count >= MAX_RUNS_IN_TURN:
            detail = f"too many commands write and read `{path.name}`"
            traces[0].losses.append(
                Loss(Cause.BOUND, min(sites, key=lambda s: s.span.start), detail)
            )
            continue
        with closing(start(Settings(Variations(variations.tables), before))) as flow:
            run(flow)
            earlier = ((s, f"{text} in an earlier run") for s, text in flow.settings.described())
            flow.settings = Settings(Variations(variations.tables), after)
            flow.budget.start_again()
            run(flow)
            flow.record.trace.changed = (*earlier, *flow.settings.described())
            yield flow.record.trace


def _commands(variations: Variations, changes: Sequence[Change]) -> frozenset[Change]:
    return frozenset(change for change in changes if change.setting in variations.commands)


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
            variations.made[id(flow.record.trace)] = changes
            yield flow.record.trace


class ModuleTracer:
    """Traces modules one after another. They share what they import, unless that touches data."""

    def __init__(self, start: Start) -> None:
        self._start = start
        self._flow: Interpreter | None = None

    def trace(self, document: Document, is_due: IsDue) -> Traced:
        return _settled(partial(self._trace, document, is_due))

    def _trace(self, document: Document, is_due: IsDue, variations: Variations) -> Traced:
        flow, self._flow = self._flow or self._start(Settings(variations)), None
        flow.settings = Settings(variations)
        scope = _import(flow, document)
        flow.process.pending.clear()  # That is for the trace of a program.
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
