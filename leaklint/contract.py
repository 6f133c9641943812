"""What code cannot show, and the user states in the settings."""

from leaklint.frozen import frozen_value


@frozen_value
class Contract:
    """Column names. `forbidden` holds glob patterns."""

    target: str | None = None
    forbidden: tuple[str, ...] = ()
    group: str | None = None
    time: str | None = None


@frozen_value
class Declarations:
    """Dotted names of functions and classes that leaklint's own tables do not know."""

    splitters: tuple[str, ...] = ()
    transformers: tuple[str, ...] = ()
    stateless: tuple[str, ...] = ()
