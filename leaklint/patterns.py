"""File patterns. Settings use the syntax of `.gitignore`, so there is only one to know."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from leaklint.errors import ConfigError
from leaklint.files import absolute


@dataclass(frozen=True)
class Patterns:
    """Patterns that are relative to `root`, and match nothing outside it."""

    root: Path
    spec: GitIgnoreSpec

    @staticmethod
    def of(root: Path, lines: Iterable[str]) -> "Patterns":
        try:
            return Patterns(root, GitIgnoreSpec.from_lines(s.removeprefix("./") for s in lines))
        except ValueError as error:
            raise ConfigError(f"{error}.") from error

    def verdict(self, path: Path, *, is_folder: bool = False) -> bool | None:
        """True for a match, False for a match of a `!` pattern, None where none applies."""
        if self.root not in path.parents:
            return None
        relative = path.relative_to(self.root).as_posix() + "/" * is_folder
        return self.spec.check_file(relative).include

    def sparing(self, folder: Path) -> "Patterns":
        """Drop the patterns that would hide all of a folder which the user asked for by name."""
        kept = [
            pattern
            for pattern in self.spec.patterns
            if not Patterns(self.root, GitIgnoreSpec([pattern])).verdict(folder, is_folder=True)
        ]
        return Patterns(self.root, GitIgnoreSpec(kept))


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
