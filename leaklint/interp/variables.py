"""Reading and binding variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leaklint.domain.trace import Act
from leaklint.interp import convert
from leaklint.interp.values import Either, External, Scope, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def lookup(flow: Interpreter, name: str, default: Value | None = None) -> Value:
    scope = flow.frames[-1].scope
    holder: Scope | None = scope.outer.get(name, scope)
    while holder:
        value: Value | None = holder.state.get(name)
        if type(value) is Table:
            value.is_read = True
        if value is not None:
            return value
        holder = holder.parent
    if dotted := flow.library.unbound(name, scope.globals.stars):
        return flow.library.constant(dotted) or External(dotted)
    if default:
        return default
    # Remembered, so that a name that is never bound is the same value each time.
    value = scope.globals.state[name] = convert.unknown(name)
    scope.globals.places[name] = flow.site(flow.frame.statement)
    flow.record.trace.sources += value.data.rows.sources
    return value


def bind(flow: Interpreter, name: str, value: Value | None) -> None:
    frame = flow.frames[-1]
    scope = frame.scope
    holder = scope.outer.get(name, scope)
    flow.memory.write(holder, name, value)
    if isinstance(value, (Table, Either)):
        holder.places[name] = flow.site(frame.statement)
    flow.record.named(name, value)
    if not flow.short_cut:
        data = value.data if isinstance(value, Table) else None
        flow.record.note(Act.BINDS, flow.site(frame.statement), data, name, scope.serial)
