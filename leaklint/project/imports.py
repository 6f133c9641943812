"""Which of the user's scripts another may load, going by its text alone.

Where the analysis takes the first module of a name, this takes every candidate. Paths are text
here, because a large project has many thousands of them to compare.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from leaklint.core.lines import PROSE

_IMPORT = re.compile(r"import\b(?<!\wimport)[ \t]*(\([^()]*+\)|[\w.,* \t]+)")
_FROM = re.compile(r".*\bfrom\b\s*((?:\.\s*)*)([\w.]*)\s*\Z")
_LONGEST_FROM = 400
_ALIAS = re.compile(r"\bas\s+\w+")
_NAME = re.compile(r"\w[\w.]*")
_ATTRIBUTE = re.compile(r"\.(\w+)")
_FOLDER_NAMES = re.compile(r"[\w.-]+"), re.compile(r"""[^/\\"']+""")
_DEEPEST = 6  # how far to go down into folders, since links may form a loop


@dataclass(frozen=True, slots=True)
class Import:
    level: int  # the number of leading dots
    parts: tuple[str, ...]  # in lower case, because the file system may ignore case
    is_bound: bool  # whether the script gets the last part itself, and so its attributes


def imports_of(text: str) -> Iterator[Import]:
    """Every import, wherever it stands. Any word of a comment could be the name of a script."""
    text = PROSE.sub(" ", text)
    for found in _IMPORT.finditer(text):
        listed = _NAME.findall(_ALIAS.sub("", found[1]).lower())
        names = [tuple(name.split(".")) for name in listed]
        start = max(text.rfind("\n", 0, found.start()) + 1, found.start() - _LONGEST_FROM)
        if source := _FROM.match(text, start, found.start()):
            level, parts = source[1].count("."), tuple(filter(None, source[2].lower().split(".")))
            yield Import(level, parts, is_bound=False)
            yield from (Import(level, (*parts, *name), is_bound=True) for name in names)
        else:
            yield from (Import(0, n, is_bound=True) for name in names for n in (name, name[:1]))


class Folders:
    """Lists each folder once. `read` gives the text of a script."""

    def __init__(self, read: Callable[[str], str | None]) -> None:
        self._read = read
        self._members = cache(_members)
        self.names = cache(self._list_names)
        self._attributes = lru_cache(maxsize=256)(self._find_attributes)

    def load(self, file: str, imports: Sequence[Import], roots: Iterable[str]) -> set[str]:
        """The scripts that these imports of `file` load, if they start at any of the roots."""
        scripts, packages = set[str](), set[str]()
        for root in roots if imports else ():
            names = self.names(root)
            for each in imports:
                if each.level or each.parts[0] in names:
                    folder = self._descend(root, each, scripts)
                    packages.update([folder] if folder and each.is_bound else ())
        # `package.module` is followed even where nothing imports that module by name.
        for _ in range(_DEEPEST if packages else 0):
            used = [(p, name) for p in packages for name in self.names(p) & self._attributes(file)]
            scripts.update(script for pair in used for script in self._scripts(*pair))
            packages = {inner for p, name in used if (inner := self._members(p).get(name))}
        return scripts

    def spelled_in(self, file: str, text: str) -> set[str]:
        """The folders that code may put on `sys.path`: those above it, and all below them that
        its strings can spell."""
        strings = " ".join(found for found in PROSE.findall(text.lower()) if found[0] != "#")
        words = {word for pattern in _FOLDER_NAMES for word in pattern.findall(strings)}
        found, pending = set(), list(map(str, Path(file).parents))
        while pending:
            members = self._members(folder := pending.pop())
            found.add(folder)
            if folder.count(os.sep) < file.count(os.sep) + _DEEPEST:
                pending += {members[word] for word in words & members.keys()} - found
        return found

    def _descend(self, root: str, wanted: Import, scripts: set[str]) -> str | None:
        """Add the scripts that are run on the way, and return the package at its end."""
        folder: str | None = root
        scripts.update(self._scripts(root, "__init__") if wanted.level else ())
        for part in wanted.parts:
            if folder:
                scripts.update(self._scripts(folder, part))
                folder = self._members(folder).get(part)
        return folder

    def _scripts(self, folder: str, name: str) -> Iterator[str]:
        """The module of this name, and its package's `__init__.py`."""
        members = self._members(folder)
        if module := members.get(f"{name}.py"):
            yield module
        if name in members and (package := self._members(members[name]).get("__init__.py")):
            yield package

    def _list_names(self, folder: str) -> frozenset[str]:
        return frozenset(name.removesuffix(".py") for name in self._members(folder))

    def _find_attributes(self, file: str) -> frozenset[str]:
        return frozenset(map(str.lower, set(_ATTRIBUTE.findall(self._read(file) or ""))))


def _members(folder: str) -> dict[str, str]:
    members = {}
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.is_file() if entry.name.endswith(".py") else entry.is_dir():
                    members[entry.name.lower()] = entry.path
    return members
