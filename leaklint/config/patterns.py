"""File patterns. Settings use the syntax of `.gitignore`, so there is only one to know."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class Patterns:
    """Patterns that are relative to `root`, and match nothing outside it."""

    root: Path
    lines: tuple[str, ...] = ()
    _spec: "GitIgnoreSpec | None" = field(default=None, compare=False, repr=False)

    @staticmethod
    def of(root: Path, lines: Iterable[str]) -> "Patterns":
        if not (given := tuple(lines)):
            return Patterns(root)
        from pathspec import GitIgnoreSpec  # Slow to import, and many runs have no pattern.

        try:
            spec = GitIgnoreSpec.from_lines(line.removeprefix("./") for line in given)
        except ValueError as error:
            raise ConfigError(f"{error}.") from error
        return Patterns(root, given, spec)

    def verdict(self, path: Path, *, is_folder: bool = False) -> bool | None:
        """True for a match, False for a match of a `!` pattern, None where none applies."""
        depth = len(self.root.parts)
        if self._spec is None or path.parts[:depth] != self.root.parts or path == self.root:
            return None
        return self._spec.check_file("/".join(path.parts[depth:]) + "/" * is_folder).include

    def sparing(self, folder: Path) -> "Patterns":
        """Drop the patterns that would hide all of a folder which the user asked for by name."""
        if self.verdict(folder, is_folder=True) is None:
            return self
        alone = (Patterns.of(self.root, [line]) for line in self.lines)
        kept = (each.lines[0] for each in alone if not each.verdict(folder, is_folder=True))
        return Patterns.of(self.root, kept)


@dataclass(frozen=True)
class FileSet:
    """The key of a per-file table. One like `!src/` means every file but those."""

    patterns: Patterns
    inverted: bool

    @staticmethod
    def of(root: Path, key: str) -> "FileSet":
        return FileSet(Patterns.of(root, [key.removeprefix("!")]), key.startswith("!"))

    def __contains__(self, path: Path) -> bool:
        return bool(self.patterns.verdict(path)) != self.inverted


def typed_patterns(lines: Iterable[str]) -> tuple[Patterns, ...]:
    """On the command line a bare name matches anywhere, and a path starts at the current folder."""
    return tuple(map(_typed_pattern, lines))


def _typed_pattern(line: str) -> Patterns:
    here = Path.cwd()
    if "/" not in line.rstrip("/") or line.startswith("**/"):
        return Patterns.of(Path(here.anchor), [line])
    path = absolute(line)
    # The folders that lead here are no patterns, whatever characters their names hold.
    root = next((folder for folder in path.parents if here.is_relative_to(folder)), path.parent)
    return Patterns.of(root, ["/" + path.relative_to(root).as_posix()])
