"""Which variable each statement read or bound, and what it held. Repairs rest on this record."""

from pathlib import Path
from typing import NamedTuple, Protocol

from leaklint.core.diagnostic import Span
from leaklint.domain.data import Data


class Place(Protocol):
    @property
    def path(self) -> Path: ...

    @property
    def span(self) -> Span: ...


class Access(NamedTuple):
    """With no `name`, the call at `place` made the estimator `value`."""

    name: str
    binds: bool
    scope: int  # the identity of the scope that owns the variable; 0 for a builtin
    place: Place  # the statement
    value: object
    data: Data | None = None  # what a table held at that moment
