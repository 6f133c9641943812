"""Finds the scripts that need no analysis, as neither they nor their imports have a stake in it."""

import os
import re
import symtable
import sys
import warnings
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.util import decode_source
from pathlib import Path

from leaklint.config import Config
from leaklint.files import read_bytes
from leaklint.project import import_roots
from leaklint.run.imports import Folders, Import, imports_of
from leaklint.run.signs import PACKAGES, Stake, stake_of

_MAX_SCREENED = 2_000_000  # bytes; the limits of the parser decide on a larger script
_DEFAULT_RECURSION_LIMIT = 1000
_PACKAGES = frozenset((name,) for name in PACKAGES.split())
_NOTHING = frozenset[str]()
_CODE = re.compile(r"LK\d")
_ATTRIBUTE = re.compile(r"\.(\w+)")


@dataclass(frozen=True)
class _Script:
    stake: Stake
    imports: frozenset[Import] = frozenset()
    has_suppression: bool = False


class Relevance:
    """For one run: each script is read once, however many import it."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._graphs = cache(_Graph)

    def stake(self, path: Path) -> Stake:
        if path.suffix.lower() == ".ipynb":
            return Stake.FINDINGS
        declared = self._config.settings_for(path).declared
        names = (name.rpartition(".")[2] for name in (*declared.splitters, *declared.transformers))
        return self._graphs(tuple(names)).stake(str(path))


class _Graph:
    """Scripts and their imports. `declared` are further names that put a script at stake."""

    def __init__(self, declared: tuple[str, ...]) -> None:
        self._declared = declared
        self._folders = Folders()
        self._script = cache(self._read)
        self._near = cache(self._find_near)
        self._under = cache(self._find_under)
        self._roots = cache(_roots)
        # The scripts of a folder share a search path: what one walk met, the next need not enter.
        self._settled: dict[str, dict[str, Stake]] = defaultdict(dict)

    def stake(self, linted: str) -> Stake:
        if self._script(linted).has_suppression:  # It may be unused.
            return Stake.FINDINGS
        home = _folder_of(linted)
        settled, stake, seen, pending = self._settled[home], Stake.NONE, {linted}, [linted]
        while pending:
            file = pending.pop()
            stake = max(stake, settled.get(file) or self._script(file).stake)
            if stake is Stake.FINDINGS:
                return stake
            if file not in settled:
                more = self._roots(home) - self._roots(_folder_of(file))
                new = self._near(file).union(*(self._under(file, root) for root in more)) - seen
                seen |= new
                pending += new
        settled.update(dict.fromkeys(seen - settled.keys(), stake))
        return stake

    def _read(self, file: str) -> _Script:
        text = _text(file)
        if text is None or any(name in text for name in self._declared):
            return _Script(Stake.FINDINGS)
        if (stake := stake_of(text)) is Stake.FINDINGS:
            return _Script(stake)
        imports = frozenset(imports_of(text))
        if any(not each.level and each.parts[:1] in _PACKAGES for each in imports):
            return _Script(Stake.FINDINGS)
        return _Script(stake, imports, "leaklint:" in text or _CODE.search(text) is not None)

    def _find_near(self, file: str) -> frozenset[str]:
        """What the script's imports load, whichever file is linted."""
        found = [self._under(file, root) for root in self._roots(_folder_of(file))]
        relative = [each for each in self._script(file).imports if each.level]
        for level in {each.level for each in relative}:
            for root in Path(file).parents[level - 1 : level]:
                found.append(self._load(file, [e for e in relative if e.level == level], str(root)))
        return frozenset[str]().union(*found)

    def _find_under(self, file: str, root: str) -> frozenset[str]:
        members = self._folders.members(root)
        absolute = (each for each in self._script(file).imports if each.parts and not each.level)
        here = [e for e in absolute if e.parts[0] in members or f"{e.parts[0]}.py" in members]
        return self._load(file, here, root) if here else _NOTHING

    def _load(self, file: str, imports: list[Import], root: str) -> frozenset[str]:
        scripts, packages = self._folders.follow(imports, root)
        if packages:
            attributes = set(_ATTRIBUTE.findall((_text(file) or "").lower()))
            scripts.update(self._folders.through(packages, attributes))
        return frozenset(scripts)


def is_plain_python(content: bytes) -> bool:
    """Whether Python accepts the script. This takes a fraction of the time of libcst's parser."""
    limit = sys.getrecursionlimit()
    try:
        sys.setrecursionlimit(_DEFAULT_RECURSION_LIMIT)  # It decides how deep a tree may be.
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(decode_source(content), "", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    finally:
        sys.setrecursionlimit(limit)
    return True


def _text(file: str) -> str | None:
    try:
        content = read_bytes(Path(file))
        return decode_source(content) if len(content) <= _MAX_SCREENED else None
    except (OSError, UnicodeError, SyntaxError, LookupError):
        return None


def _folder_of(file: str) -> str:
    return os.path.dirname(file)  # noqa: PTH120


def _roots(folder: str) -> frozenset[str]:
    return frozenset(map(str, import_roots([Path(folder)])))
