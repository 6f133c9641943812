"""Stages that are declared in any order, and run in the order that their data gives."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from leaklint.domain.trace import Escape
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.runs import uncalled_functions
from leaklint.interp.values import Entries, Items, Value, options
from leaklint.libraries.disk import storage
from leaklint.libraries.disk.paths import Places


@dataclass(eq=False)
class Stage:
    """It `needs` and `gives` data sets by name. `call` declares it."""

    call: Call
    run: Callable[[], None]
    needs: list[Hashable] = field(default_factory=list)
    gives: Sequence[Hashable] = ()


class Graph(list[Stage]):
    """The stages that wait for the end of the program."""

    def __init__(self) -> None:
        self.needed: set[Hashable] = set()

    def start(self, call: Call) -> None:
        stages, self[:] = list(self), []
        self.needed.update(name for stage in stages for name in stage.needs)
        call.flow.process.pending += ((s.call.site, s.run) for s in in_order(stages))


def declare(stage: Stage) -> None:
    process = stage.call.flow.process
    graph, start = process.kept(Graph), stage.call.site
    graph.append(stage)
    process.pending.append((start, partial(graph.start, stage.call)))


def in_order(stages: Sequence[Stage]) -> Iterator[Stage]:
    """Each after those that it needs, and otherwise as declared. A cycle is cut anywhere."""
    givers = {name: stage for stage in stages for name in (stage, *stage.gives)}
    seen: set[Stage] = set()
    pending = [(stage, False) for stage in reversed(stages)]
    while pending:
        stage, is_ready = pending.pop()
        if is_ready:
            yield stage
        elif stage not in seen:
            seen.add(stage)
            pending.append((stage, True))
            pending += ((givers[name], False) for name in reversed(stage.needs) if name in givers)


def in_memory(call: Call, name: str) -> Places:
    """A data set with no file is kept like one, so that it joins stages of different modules."""
    return (call.flow.project.root(call.site.path) / "<data sets>" / name.replace("/", "."),)


def hand_on(call: Call, name: str, value: Value, places: Places = ()) -> None:
    storage.put(call, places or in_memory(call, name), value)
    if name not in call.flow.process.kept(Graph).needed:
        uncalled_functions.hand_on(call.flow, call.site, value, Escape.RETURNED)


def parts(result: Value, names: Iterable[Hashable]) -> Iterator[Value]:
    """The outputs of a function that has several, by their names or else in order."""
    for index, name in enumerate(names):
        found = []
        for option in options(result):
            if isinstance(option, Entries):
                found.append(option.entries.get(name) or option.more)
            elif isinstance(option, Items):
                found.append(option.items[index] if index < len(option.items) else option.more)
        present = list(filter(None, found))
        yield convert.join(present) if present else convert.unknown(str(name))
