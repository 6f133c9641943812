"""Finds the scripts that need no analysis, as neither they nor their imports have a stake in it."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import decode_source
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.files import read_bytes
from leaklint.project.imports import Folders, Import, imports_of
from leaklint.project.modules import RUNNING, import_roots
from leaklint.project.signs import PACKAGES, Stake, pickle_endings, stake_of

_MAX_SCREENED = 2_000_000  # characters; the limits of the parser decide on a larger script
_PACKAGES = frozenset(PACKAGES.split())
_NOTHING = frozenset[str]()
_CODE = re.compile(r"LK\d")
_EDITS_PATH = re.compile(r"path(?<!\wpath)\.(?:append|insert|extend)|sys\.path \+=")


@dataclass(frozen=True, eq=False)
class _Script:
    stake: Stake
    is_marked: bool = False  # by a suppression, which may be unused, or as unreadable
    imports: Sequence[Import] = ()  # the absolute ones
    loads: frozenset[str] = _NOTHING  # the scripts that it imports, whichever file is linted
    strays: Sequence[Import] = ()  # the imports that are not found from its own place
    added_roots: frozenset[str] = _NOTHING  # what it may put on `sys.path`


class Relevance:
    """For one run: each script is read once, however many import it."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._graphs = cache(_Graph)

    def stake(self, path: Path) -> Stake:
        if path.suffix.lower() == ".ipynb":
            return Stake.FINDINGS
        return self._graph_for(path).stake(str(path))

    def writers(self, scripts: Iterable[Path], data: Iterable[Path]) -> list[Path]:
        """Those scripts with a stake in data alone that may write one of these files."""
        endings = pickle_endings(data)
        return [s for s in scripts if endings and self._graph_for(s).spells(str(s), endings)]

    def _graph_for(self, path: Path) -> "_Graph":
        declared = self._config.settings_for(path).declared
        names = (name.rpartition(".")[2] for name in (*declared.splitters, *declared.transformers))
        return self._graphs(tuple(names))


class _Graph:
    """Scripts and their imports. `declared` are further names that put a script at stake."""

    def __init__(self, declared: tuple[str, ...]) -> None:
        self._declared = declared
        self._folders = Folders(_text)
        self._script = cache(self._read)
        self._added = cache(self._find_added)
        self._roots = cache(_roots)
        self._spells = cache(_spells)
        # The scripts of a folder share a search path: what one walk met, the next need not enter.
        self._settled: dict[Hashable, dict[str, Stake]] = defaultdict(dict)

    def stake(self, linted: str) -> Stake:
        if self._script(linted).is_marked:
            return Stake.FINDINGS
        return self._highest(linted, lambda file: self._script(file).stake)

    def spells(self, linted: str, endings: frozenset[str]) -> bool:
        """Whether a string ends in one of these ways, in the script or in one that it may load."""
        return bool(self._highest(linted, lambda file: self._spells(file, endings), endings))

    def _highest(self, linted: str, own: Callable[[str], Stake], measure: Hashable = None) -> Stake:
        """Of the stakes of all that the script may load. `measure` names the function `own`."""
        home = _folder_of(linted)
        settled, stake, seen, pending = self._settled[home, measure], Stake.NONE, {linted}, [linted]
        while pending:
            file = pending.pop()
            stake = max(stake, settled.get(file) or own(file))
            if stake is Stake.FINDINGS:
                return stake
            if file not in settled:
                new = self._reach(file, home) - seen
                seen |= new
                pending += new
        settled.update(dict.fromkeys(seen - settled.keys(), stake))
        return stake

    def _reach(self, file: str, home: str) -> frozenset[str]:
        """What a script may load when a file in the folder `home` is linted."""
        script, more = self._script(file), self._roots(home) - self._roots(_folder_of(file))
        return script.loads.union(self._added(file), self._folders.load(file, script.imports, more))

    def _find_added(self, file: str) -> frozenset[str]:
        """What may load from folders that the script, or one that it imports, puts on the path."""
        group = {each: self._script(each) for each in (file, *self._script(file).loads)}
        roots = _NOTHING.union(*(script.added_roots for script in group.values()))
        return _NOTHING.union(*(self._folders.load(f, s.strays, roots) for f, s in group.items()))

    def _read(self, file: str) -> _Script:
        text = _text(file)
        if text is None:  # It has a finding of its own, and gives nothing to those that import it.
            return _Script(Stake.NONE, is_marked=True)
        if len(text) > _MAX_SCREENED or any(name in text for name in self._declared):
            return _Script(Stake.FINDINGS)
        if (stake := stake_of(text)) is Stake.FINDINGS:
            return _Script(stake)
        imports, roots = set(imports_of(text)), self._roots(_folder_of(file))
        absolute = [each for each in imports if each.parts and not each.level]
        absolute = [each for each in absolute if each.parts[0] != RUNNING]
        if any(each.parts[0] in _PACKAGES for each in absolute):
            return _Script(Stake.FINDINGS)
        loads = self._folders.load(file, absolute, roots)
        for level in {each.level for each in imports} - {0}:
            relative = [each for each in imports if each.level == level]
            loads |= self._folders.load(file, relative, _above(file, level))
        found = [self._folders.names(root) for root in roots]
        strays = [each for each in absolute if not any(each.parts[0] in names for names in found)]
        added = self._folders.spelled_in(file, text) if _EDITS_PATH.search(text) else ()
        is_marked = "leaklint:" in text or "\n>>>>>>> " in text or bool(_CODE.search(text))
        return _Script(stake, is_marked, absolute, frozenset(loads), strays, frozenset(added))


def _text(file: str) -> str | None:
    try:
        return decode_source(read_bytes(Path(file)))
    except (OSError, UnicodeError, SyntaxError, LookupError):
        return None


def _spells(file: str, endings: frozenset[str]) -> Stake:
    text = _text(file) or ""
    is_spelled = any(e in text and (f'{e}"' in text or f"{e}'" in text) for e in endings)
    return Stake.FINDINGS if is_spelled else Stake.NONE


def _folder_of(file: str) -> str:
    return os.path.dirname(file)  # noqa: PTH120


def _above(file: str, level: int) -> Iterable[str]:
    return map(str, Path(file).parents[level - 1 : level])


def _roots(folder: str) -> frozenset[str]:
    return frozenset(map(str, import_roots([Path(folder)])))
