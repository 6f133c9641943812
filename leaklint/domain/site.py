"""A place in the user's code, as the domain sees it."""

from collections.abc import Hashable
from pathlib import Path
from typing import Protocol

from leaklint.core.diagnostic import Span


class Site(Protocol):
    """Positions and text are costly, so they are worked out only when asked for."""

    @property
    def path(self) -> Path: ...

    @property
    def span(self) -> Span: ...

    @property
    def text(self) -> str:
        """The code, shortened to fit in a sentence."""

    @property
    def statement(self) -> Hashable:
        """Equal for the sites within one statement."""
