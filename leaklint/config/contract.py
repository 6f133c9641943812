"""What code cannot show, and the user states in the settings."""

from dataclasses import dataclass
from fnmatch import fnmatchcase


@dataclass(frozen=True)
class Contract:
    """Column names. `forbidden` holds exact names or glob patterns, in any letter case."""

    target: str | None = None
    forbidden: tuple[str, ...] = ()
    group: str | None = None
    time: str | None = None
    id: str | None = None
    text: tuple[str, ...] = ()

    def forbids(self, column: str) -> bool:
        return any(fnmatchcase(column.lower(), pattern) for pattern in self.forbidden_globs)

    @property
    def forbidden_globs(self) -> list[str]:
        """In lower case. Brackets are read both as a set and as themselves: `refund [EUR]`."""
        entries = (entry.lower() for entry in self.forbidden)
        return list(dict.fromkeys(g for e in entries for g in (e, e.replace("[", "[[]"))))


@dataclass(frozen=True)
class Declarations:
    """Dotted names of functions and classes that leaklint's own tables do not know."""

    splitters: tuple[str, ...] = ()
    transformers: tuple[str, ...] = ()
    stateless: tuple[str, ...] = ()
