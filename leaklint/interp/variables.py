"""Reading and binding variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leaklint.domain.accesses import Access, Place
from leaklint.domain.losses import Cause
from leaklint.domain.trace import Act
from leaklint.interp.values import Either, External, Scope, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def lookup(
    flow: Interpreter, name: str, default: Value | None = None, place: Place | None = None
) -> Value:
    """`place` is for a statement that has no tree."""
    scope = flow.frames[-1].scope
    holder: Scope | None = scope.outer.get(name, scope)
    value: Value | None = None
    while holder and (value := holder.state.get(name)) is None:
        holder = holder.parent
    if value is None:
        value = _unbound(flow, name, default)
    elif type(value) is Table:
        value.is_read = True
    if not flow.budget.is_abroad:  # A repair stays within one file.
        _record(flow, name, False, holder, place, value)
    return value


def _unbound(flow: Interpreter, name: str, default: Value | None) -> Value:
    scope = flow.frame.scope
    if dotted := flow.library.unbound(name, scope.globals.stars):
        return flow.library.constant(dotted) or External(dotted)
    if default:
        return default
    # Remembered, so that a name that is never bound is the same value each time.
    site = scope.globals.places[name] = flow.site(flow.frame.statement)
    detail = f"nothing in sight sets `{name}`"
    value = scope.globals.state[name] = flow.record.lost(Cause.UNKNOWN_NAME, site, detail, name)
    return value


def bind(flow: Interpreter, name: str, value: Value | None, place: Place | None = None) -> None:
    frame = flow.frames[-1]
    scope = frame.scope
    holder = scope.outer.get(name, scope)
    flow.memory.write(holder, name, value)
    if isinstance(value, (Table, Either)):
        holder.places[name] = flow.site(frame.statement)
    if not flow.budget.is_abroad:
        _record(flow, name, True, holder, place, value)
    flow.record.named(name, value)
    if not flow.short_cut:
        data = value.data if isinstance(value, Table) else None
        flow.record.note(Act.BINDS, flow.site(frame.statement), data, name, scope.serial)


def _record(
    flow: Interpreter,
    name: str,
    binds: bool,
    holder: Scope | None,
    place: Place | None,
    value: Value | None,
) -> None:
    place = place or flow.site(flow.frames[-1].statement)
    data = value.data if type(value) is Table else None
    fields = name, binds, holder.serial if holder else 0, place, value, data
    flow.record.trace.accesses.append(tuple.__new__(Access, fields))  # half the cost of `Access()`
