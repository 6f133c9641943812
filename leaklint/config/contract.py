"""What code cannot show, and the user states in the settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Contract:
    """Column names. `forbidden` holds glob patterns."""

    target: str | None = None
    forbidden: tuple[str, ...] = ()
    group: str | None = None
    time: str | None = None


@dataclass(frozen=True)
class Declarations:
    """Dotted names of functions and classes that leaklint's own tables do not know."""

    splitters: tuple[str, ...] = ()
    transformers: tuple[str, ...] = ()
    stateless: tuple[str, ...] = ()
