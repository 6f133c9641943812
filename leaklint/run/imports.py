"""Which of the user's scripts another may load, going by its text alone.

Where the analysis takes the first module of a name, this takes every candidate. Paths are text
here, because a large project has many thousands of them to compare.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

_NAMES = r"(?:\((?:[^()#]|#[^\n]*)*+\)|(?:[\w.,* \t]|\\\n)+)"
_IMPORT = re.compile(rf"import\b(?<!\wimport)(?:[ \t]|\\\n)*({_NAMES})")
_FROM = re.compile(r".*\bfrom\b[\s\\]*((?:\.\s*)*)([\w.]*)[\s\\]*\Z", re.DOTALL)
_LONGEST_FROM = 200
_NOT_A_NAME = re.compile(r"#[^\n]*|\bas\s+\w+")
_NAME = re.compile(r"\w[\w.]*")


@dataclass(frozen=True, slots=True)
class Import:
    level: int  # the number of leading dots
    parts: tuple[str, ...]  # in lower case, because the file system may ignore case
    is_bound: bool  # whether the script gets the last part itself, and so its attributes


def imports_of(text: str) -> Iterator[Import]:
    """All that looks like an import, wherever it stands."""
    for found in _IMPORT.finditer(text):
        listed = _NAME.findall(_NOT_A_NAME.sub("", found[1]).lower())
        names = [tuple(name.split(".")) for name in listed]
        start = text.rfind("\n", 0, found.start()) + 1
        if text[start - 2 : start] == "\\\n" or found.start() - start > _LONGEST_FROM:
            start = max(found.start() - _LONGEST_FROM, 0)
        if source := _FROM.match(text, start, found.start()):
            level, parts = source[1].count("."), tuple(filter(None, source[2].lower().split(".")))
            yield Import(level, parts, is_bound=False)
            yield from (Import(level, (*parts, *name), is_bound=True) for name in names)
        else:
            yield from (Import(0, n, is_bound=True) for name in names for n in (name, name[:1]))


class Folders:
    """Lists each folder once."""

    def __init__(self) -> None:
        self.members = cache(_members)

    def follow(self, imports: Iterable[Import], root: str) -> tuple[set[str], set[str]]:
        """The scripts that these imports load from `root`, and the packages that they bind."""
        scripts, packages = set[str](), set[str]()
        for each in imports:
            folder: str | None = root
            for part in each.parts if not each.level else ("__init__", *each.parts):
                if folder:
                    scripts.update(self.scripts(folder, part))
                    folder = folder if part == "__init__" else self.members(folder).get(part)
            if folder and each.is_bound:
                packages.add(folder)
        return scripts, packages

    def through(self, packages: set[str], attributes: set[str]) -> Iterator[str]:
        """`package.module` is followed even where nothing imports that module by name."""
        for folder in packages:
            members = self.members(folder)
            names = attributes.intersection(name.removesuffix(".py") for name in members)
            yield from (script for name in names for script in self.scripts(folder, name))
            yield from self.through({members[n] for n in names if n in members}, attributes)

    def scripts(self, folder: str, name: str) -> Iterator[str]:
        """The module of this name, and its package's `__init__.py`."""
        members = self.members(folder)
        if module := members.get(f"{name}.py"):
            yield module
        if name in members and (package := self.members(members[name]).get("__init__.py")):
            yield package


def _members(folder: str) -> dict[str, str]:
    members = {}
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.is_file() if entry.name.endswith(".py") else entry.is_dir():
                    members[entry.name.lower()] = entry.path
    return members
