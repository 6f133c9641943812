"""Mutable state, with a log of its changes so that branches can fork and join cheaply."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

new_serial = count(1).__next__


class Mutable:
    """Variables, tables, containers and estimators all keep what can change in `state`."""

    joins_first = False  # set where other joins read this object's joined state

    def __init__(self, **state: Any) -> None:
        self.serial = new_serial()
        self.state = state

    def join(self, key: str, versions: Sequence[Any], join_values: Callable[..., Any]) -> Any:
        """The entry `key` after branches that left it in these versions."""
        return join_values(versions)


Slot = tuple[Mutable, str]


class Memory:
    def __init__(self, join_values: Callable[..., Any]) -> None:
        self.join_values = join_values
        self.log: list[tuple[Mutable, str, Any]] = []

    def write(self, holder: Mutable, key: str, value: Any) -> None:
        """None deletes the entry."""
        self.log.append((holder, key, holder.state.get(key)))
        holder.state[key] = value

    def keep(self, since: int) -> None:
        """Exempt the changes after this length of the log from being taken back."""
        del self.log[since:]


class JoinPoint:
    """A point where paths meet: the end of an `if`, of a loop's body, or of a function."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._start = len(memory.log)
        self._serial = new_serial()
        self._arrivals: list[dict[Slot, Any]] = []

    @property
    def reached(self) -> bool:
        return bool(self._arrivals)

    def has_changed(self, holder: Mutable, key: str) -> bool:
        return any(h is holder and k == key for h, k, _ in self._memory.log[self._start :])

    def history(self) -> list[tuple[Mutable, str, Any]]:
        """Each value that a changed entry has had, from the one at the fork to the present one."""
        changed = self._memory.log[self._start :]
        return [*changed, *((holder, key, holder.state[key]) for holder, key, _ in changed)]

    def arrive(self) -> None:
        changed = self._memory.log[self._start :]
        self._arrivals.append({(holder, key): holder.state[key] for holder, key, _ in changed})

    def rewind(self) -> None:
        """Go back to the state at the fork."""
        log = self._memory.log
        while len(log) > self._start:
            holder, key, old = log.pop()
            holder.state[key] = old

    def close(self) -> None:
        """Go on with the join of all the paths that arrived."""
        self.rewind()
        slots = dict.fromkeys(slot for arrival in self._arrivals for slot in arrival)
        for slot in sorted(slots, key=lambda slot: not slot[0].joins_first):
            holder, key = slot
            # An object that was made on one path does not exist on the others.
            before = holder.state.get(key) if holder.serial < self._serial else None
            found = (arrival.get(slot, before) for arrival in self._arrivals)
            versions = list({id(v): v for v in found if v is not None}.values())
            if len(versions) > 1:
                versions = [holder.join(key, versions, self._memory.join_values)]
            self._memory.write(holder, key, versions[0] if versions else None)
