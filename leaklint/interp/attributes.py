"""Objects as dicts, and dicts as objects: `vars(args)`, `self.__dict__`, `config.data.path`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from leaklint.interp import containers
from leaklint.interp.library import Call
from leaklint.interp.memory import Mutable
from leaklint.interp.values import Const, Entries, Instance, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


class _Own(Mutable):
    """Tells which entries of a view have changed since it was taken."""

    def __init__(self, holder: Mutable, seen: dict[str, Value]) -> None:
        super().__init__(seen=seen)
        self.holder = holder

    def join(self, key: str, versions: Sequence[Any], join_values: Callable[..., Any]) -> Any:
        return versions[-1]


def view(holder: Mutable) -> Entries:
    """The attributes as they are now. What is stored in it is written back."""
    present = {key: value for key, value in holder.state.items() if value and key[:1] != "<"}
    entries = Entries(present)
    entries.owner = _Own(holder, present)
    return entries


def write_back(flow: Interpreter, changed: Value) -> None:
    if isinstance(changed, Entries) and isinstance(own := changed.owner, _Own):
        for name, value in changed.entries.items():
            if isinstance(name, str) and own.state["seen"].get(name) is not value:
                flow.memory.write(own.holder, name, value)
        flow.memory.write(own, "seen", changed.entries)


def intercepts(call: Call) -> bool:
    """Do the assignment to an attribute, if it is really one to the entry of a dict."""
    flow, (holder, value) = call.flow, call.args
    if isinstance(holder, Entries):
        containers.store(flow, holder, Const(call.name), value)
        return True
    if isinstance(holder, Instance) and call.name == "__dict__":
        for name, entry in value.entries.items() if isinstance(value, Entries) else ():
            flow.memory.write(holder, str(name), entry)
        return True
    return False
