"""File patterns. Settings use the syntax of `.gitignore`, so there is only one to know.

Git asks whether a pattern matches one entry of a folder. pathspec answers for the entry and all
below it at once, which gives other results as soon as there is a `!`.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute

_TOKEN = re.compile(
    r"""(?P<folders>(?<![^/])\*\*+/) | (?P<rest>(?<![^/])\*\*+$) | (?P<name>\*+) | (?P<one>\?)
    | \[(?P<negated>[!^]?+)(?P<members>\]?+(?>\[:\w+:\]|\\.|[^\]\\])*+)\] | \\?(?P<plain>.)""",
    re.VERBOSE | re.DOTALL,
)
_WILDCARDS = {"folders": "(?:[^/]+/)*", "rest": ".+", "name": "[^/]*", "one": "[^/]"}
_MEMBER = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\0-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


@dataclass(frozen=True)
class _Pattern:
    regex: re.Pattern[str]
    negated: bool
    folders_only: bool

    def matches(self, relative: str, is_folder: bool) -> bool:
        return (is_folder or not self.folders_only) and bool(self.regex.fullmatch(relative))


@dataclass(frozen=True)
class Patterns:
    """Patterns that are relative to `root`, and match nothing outside it."""

    root: Path
    lines: tuple[str, ...] = ()
    _patterns: tuple[_Pattern, ...] = field(default=(), compare=False, repr=False)

    @staticmethod
    def of(root: Path, lines: Iterable[str]) -> "Patterns":
        """From settings or options, where `./` is the root, and a malformed pattern is an error."""
        given = tuple(lines)
        for line in given:
            if fault := _fault(line):
                raise ConfigError(f"Invalid pattern {line!r}: {fault}.")
        anchored = (re.sub(r"^(!?)\./", r"\1/", line) for line in given)
        return replace(Patterns.as_in_git(root, anchored), lines=given)

    @staticmethod
    def as_in_git(root: Path, lines: Iterable[str]) -> "Patterns":
        given = tuple(lines)
        return Patterns(root, given, tuple(_parse(line) for line in given if line[:1] not in "#"))

    def verdict(self, path: Path, *, is_folder: bool = False) -> bool | None:
        """As `own_verdict`, but all that lies in a matched folder is matched."""
        folders = path.parents[: max(0, len(path.parts) - len(self.root.parts) - 1)]
        if self._patterns and any(self.own_verdict(each, is_folder=True) for each in folders):
            return True
        return self.own_verdict(path, is_folder=is_folder)

    def own_verdict(self, path: Path, *, is_folder: bool = False) -> bool | None:
        """True for a match, False for a match of a `!` pattern, None where none applies."""
        if not self._patterns or path == self.root or not path.is_relative_to(self.root):
            return None
        relative = "/".join(path.parts[len(self.root.parts) :])
        matching = (each for each in reversed(self._patterns) if each.matches(relative, is_folder))
        return next((not each.negated for each in matching), None)

    def sparing(self, folder: Path) -> "Patterns":
        """Drop the patterns that would hide all of a folder which the user asked for by name."""
        anything = folder / "*"
        alone = (replace(self, _patterns=(each,)) for each in self._patterns)
        kept = (each._patterns[0] for each in alone if not each.verdict(anything))
        return replace(self, _patterns=tuple(kept))


def _parse(line: str) -> _Pattern:
    text = re.sub(r"(\\.)| +$", r"\1", line.removeprefix("!"))
    glob = text.removesuffix("/")
    glob = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
    regex = re.compile("".join(map(_translate, _TOKEN.finditer(glob))), re.DOTALL)
    return _Pattern(regex, line.startswith("!"), text.endswith("/"))


def _translate(token: re.Match[str]) -> str:
    if token[0] in ("[", "\\"):  # Left open, it makes the pattern match nothing.
        return "(?!)"
    if token["members"]:
        members = "".join(_member(*each) for each in _MEMBER.findall(token["members"]))
        return f"(?!/)[{'^' * len(token['negated'])}{members}]"
    return _WILDCARDS.get(token.lastgroup or "") or re.escape(token["plain"])


def _member(name: str, first: str, last: str) -> str:
    if name:
        return _CLASSES.get(name, "/")
    return f"{re.escape(first)}-{re.escape(max(first, last))}"


def _fault(line: str) -> str | None:
    for token in _TOKEN.finditer(line):
        if token[0] == "\\":
            return "it ends in a backslash"
        for _, first, last in _MEMBER.findall(token["members"] or ""):
            if "" < last < first:
                return f"the range {first}-{last} runs backwards. For a plain bracket, write \\["
    return "nothing follows the `!`" if line.strip() == "!" else None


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
    here, line = Path.cwd(), line.replace(os.sep, "/")
    if "/" not in line.rstrip("/") or line.startswith("**/"):
        return Patterns.of(Path(here.anchor), [line])
    path = absolute(line)
    # The folders that lead here are no patterns, whatever characters their names hold.
    root = next((folder for folder in path.parents if here.is_relative_to(folder)), path.parent)
    return Patterns.of(root, ["/" + path.relative_to(root).as_posix()])
