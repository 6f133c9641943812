"""What surrounds a running program: its command line, its folder, and work left for its end."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from leaklint.interp import convert
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Value

T = TypeVar("T")


class Launch(NamedTuple):
    """How a program is started, as far as the project says."""

    arguments: tuple[str, ...] | None = None
    folder: Path | None = None


class Process:
    def __init__(self) -> None:
        self.launch = Launch()
        self.is_astray = False  # whether it has moved to a folder that is not known
        self.pending: list[tuple[NodeSite, Callable[[], object]]] = []
        self.checks: dict[str, bool] = {}  # by error: whether all in the running `try` have passed
        self._symbols: dict[str, Value] = {}
        self._kept: dict[type, Any] = {}

    def start(self, launch: Launch) -> None:
        self.launch, self.is_astray = launch, False
        self._symbols.clear()

    def symbol(self, name: str) -> Value:
        """Something that the program is given, which is the same each time it asks."""
        return self._symbols.setdefault(name, convert.unknown(name))

    def kept(self, kind: type[T]) -> T:
        """The state that a library keeps for itself, such as a registry of flags."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        state: T = self._kept[kind]
        return state
