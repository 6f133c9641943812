"""What Git would ignore: by its own word in a repository, and else by the `.gitignore` files."""

import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from leaklint.config.patterns import Patterns
from leaklint.core.files import is_repository, read_bytes
from leaklint.engine import git

_ANY_SOURCE = ("any-new-script.py", "any-new-notebook.ipynb")

_Tree = dict[str, "_Tree"]


@dataclass(frozen=True)
class _Listed:
    tree: _Tree

    def ignores(self, path: Path, is_folder: bool) -> bool:
        return _key(path.name) not in self.tree

    def within(self, folder: Path) -> "_Listed":
        return _Listed(self.tree[_key(folder.name)])


@dataclass(frozen=True)
class _Read:
    files: tuple[Patterns, ...] = ()  # the nearest first, which decides if it has an opinion

    def ignores(self, path: Path, is_folder: bool) -> bool:
        verdicts = (patterns.own_verdict(path, is_folder=is_folder) for patterns in self.files)
        return next((verdict for verdict in verdicts if verdict is not None), False)

    def within(self, folder: Path) -> "_Read":
        try:
            text = read_bytes(folder / ".gitignore").decode("utf-8-sig", errors="surrogateescape")
        except OSError:
            return self
        lines = (line.removesuffix("\r") for line in text.split("\n"))
        return _Read((Patterns.as_in_git(folder, lines), *self.files))


# Each answers for the entries of one folder, and `within` gives the one for a subfolder.
Ignoring = _Listed | _Read


def ignoring_in(top: Path, skipped: Iterable[str]) -> Ignoring:
    """For a folder that is asked for. Outer patterns that ignore all of it are dropped."""
    real = top.resolve()
    repository = next(filter(is_repository, (real, *real.parents)), None)
    has_last_word = real == repository or _ignores_all(_Read().within(top), top)
    if repository and (has_last_word or not git.ignores_all(repository, real, _ANY_SOURCE)):
        names = git.counted(repository, real, skipped)
        if names is not None:
            return _Listed(_tree(names))
    outer = _Read()
    for folder in reversed(top.parents):
        outer = (_Read() if is_repository(folder) else outer).within(folder)
    if is_repository(top):
        outer = _Read()
    elif _ignores_all(outer, top):
        outer = _Read(tuple(patterns.sparing(top) for patterns in outer.files))
    return outer.within(top)


def _ignores_all(read: _Read, folder: Path) -> bool:
    return all(read.ignores(folder / name, False) for name in _ANY_SOURCE)


def _tree(paths: list[str]) -> _Tree:
    tree: _Tree = {}
    for path in paths:
        branch = tree
        for name in _key(path).split("/"):
            branch = branch.setdefault(name, {})
    return tree


def _key(name: str) -> str:
    """On Windows and macOS, Git may spell a name otherwise than the disk does."""
    return name if sys.platform == "linux" else unicodedata.normalize("NFC", name).casefold()
