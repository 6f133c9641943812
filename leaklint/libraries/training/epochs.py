"""What every trainer does: it calls the user's hooks epoch by epoch, and acts on scores."""

from collections.abc import Callable, Iterable

from leaklint.domain.data import Data
from leaklint.domain.facts import Influence, Kind, Mark, Marks, values_of
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Choice, Reported
from leaklint.interp import classes, convert, loops
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import scores
from leaklint.interp.values import NONE, Entries, Instance, Items, Table, Value, options
from leaklint.libraries.learning import scoring


def repeat(call: Call, epoch: Callable[[], None]) -> None:
    """As a loop of the user's is run, so that one epoch's score meets that of the one before."""
    loops.run_while(call.flow, epoch)


def listed(value: Value | None) -> list[Value]:
    """One thing or several, as a trainer takes callbacks and loaders."""
    found: list[Value] = []
    for option in options(value):
        is_many = isinstance(option, Items | Entries)
        members = option.members if isinstance(option, Items | Entries) else [option]
        found += (each for m in members for each in (options(m) if is_many else [m]))
    return found


def defines(holder: Value, name: str) -> bool:
    return isinstance(holder, Instance) and classes.member(holder.cls, name) is not None


def hook(call: Call, holder: Value, name: str, *args: Value) -> Value | None:
    """The result of the user's method, if the object has one of this name."""
    return call.invoke_method(holder, name, args) if defines(holder, name) else None


def hooks(call: Call, holders: Iterable[Value], names: str, *args: Value) -> None:
    for name in names.split():
        for holder in holders:
            hook(call, holder, name, *args)


def configures(builds: Effect) -> Effect:
    """The `__init__` of a library's callback, as the user's subclass calls it."""

    def effect(call: Call) -> Value:
        if isinstance(callback := call.args[0], Instance):
            callback.base = builds(call.without_receiver())
        return NONE

    return effect


def counter() -> Value:
    """The number of an epoch or a batch."""
    return Table(Data.scalar())


def rows_behind(value: Value | None) -> Rows:
    """Those that the scores in a value were taken on."""
    facts = sorted(values_of(convert.marks_of(value), Kind.SCORE), key=lambda fact: fact.serial)
    return Rows.union(fact.rows for fact in facts)


def decides(call: Call, rows: Rows, what: Choice) -> Marks:
    """The trainer itself acts on its score on these rows."""
    marks = convert.marks_of(scoring.of_rows(call, Data.scalar(rows=rows)))
    scores.chose(call.flow, call.site, what, marks)
    return marks


def as_best(marks: Marks) -> Marks:
    return marks | {Mark(fact, Influence.BEST) for fact in values_of(marks, Kind.SCORE)}


def shows_best(call: Call, marks: Marks) -> None:
    call.flow.record.event(Reported, call.site, marks=as_best(marks))
