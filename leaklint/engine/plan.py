"""Which files to trace for a run, and as what."""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cache, partial
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.errors import ConfigError
from leaklint.engine.job import Job, Task
from leaklint.project import signs
from leaklint.project.index import Index, closure
from leaklint.project.outline import TEST_FOLDERS, Outline

_SHARDS = 4  # It is fixed, so that the number of workers changes no job.
# What so many programs use is a library. It is traced once by itself, and only briefly from each.
_MANY, _LIBRARY = 25, 160
_MAX_SCREENED = 2_000_000  # characters; the limits of the parser decide on a larger script
_COMMENT = re.compile(r"leak-?lint|lk-?\d|sys\.path\b")  # on lower case, which is much quicker
_MAIN = re.compile(r"(?i)(?<![a-z])(?:main|run|train|finetune)")
_WORD = re.compile(r"[A-Za-z]+")


class Plan:
    """`named` are the files that the user has named, which count even if they are unit tests."""

    def __init__(self, config: Config, index: Index, named: Collection[Path]) -> None:
        self._config = config
        self._index = index
        self._named = named
        self.counts = cache(self._counts)
        self._importers = cache(partial(index.importers_among, counts=self.counts))
        self._users = cache(self._count_users)

    def reaching(self, paths: Iterable[Path]) -> set[Path]:
        """These files, and all that import them, however indirectly."""
        return closure(filter(self.counts, paths), self._importers)

    def at_stake(self, paths: Collection[Path]) -> set[Path]:
        """Those in which a finding can start, or which load one in which it can."""
        loaded = closure(paths, self._index.imported)
        importers = defaultdict(list)
        for path in loaded:
            for module in self._index.imported(path):
                importers[module].append(path)
        found = closure(filter(self._has_signs, loaded), importers.__getitem__)
        return {path for path in paths if path in found or self._is_marked(path)}

    def spelling(self, data: Iterable[Path], among: Iterable[Path], *, saves: bool) -> set[Path]:
        """The files that may read or, if they have to `save`, write one of these data files.

        A path is put together from literals: one of them ends it, and they hold all its words.
        Or it comes from elsewhere, and may be any.
        """
        names, found = {path.name for path in data}, set()
        for path in filter(self.counts, among) if names else ():
            loaded = [self._index.outline(file) for file in closure([path], self._index.imported)]
            is_told = any(each.is_told_paths for each in loaded) or self._is_stage(path)
            is_told = is_told and any(each.has_signs for each in loaded) and self._is_program(path)
            if (is_told or any(_is_spelled(name, loaded) for name in names)) and (
                not saves or any(signs.shows_saving(o.text) or o.declares_stages for o in loaded)
            ):
                found.add(path)
        return found

    def programs(self, paths: Iterable[Path]) -> list[Job]:
        return [self.program(path) for path in sorted(paths) if self._is_program(path)]

    def program(self, path: Path) -> Job:
        is_imported = bool(self._importers(path))
        users = partial(self._users, are_main=_is_main(path))
        sharers = max(map(users, self._index.imported(path)), default=1)
        return Job(Task.PROGRAM, (path,), (), (), is_imported, self._tests(path), sharers)

    def modules(self, paths: Iterable[Path], reached: Collection[tuple[Path, str]]) -> list[Job]:
        """Many to a job, since they import much the same."""
        shards: dict[Hashable, list[Path]] = defaultdict(list)
        for path in sorted(paths):
            if self._importers(path) or not self._is_program(path):
                home, settings = self._index.home(path), self._config.settings_for(path)
                shard = zlib.crc32(path.name.encode(errors="replace")) % _SHARDS
                shards[home, settings.declared, self._tests(path), shard].append(path)
        return [
            Job(
                Task.MODULES,
                tuple(s),
                (),
                within(reached, s),
                False,
                self._tests(s[0]),
                self._size(s[0]),
            )
            for s in shards.values()
        ]

    def _is_marked(self, path: Path) -> bool:
        return bool(_COMMENT.search(self._index.outline(path).text.lower()))

    def _is_stage(self, path: Path) -> bool:
        return "dvc.yaml" in self._index.folders.entries(self._index.home(path))

    def _size(self, module: Path) -> int:
        """The modules of a project share one allowance, as its programs do."""
        return min(
            _rounded(len(self._index.project_files(self._index.home(module))) // 4), _LIBRARY
        )

    def _is_program(self, path: Path) -> bool:
        outline = self._index.outline(path)
        return outline.is_program or (outline.acts and not self._importers(path))

    def _count_users(self, module: Path, are_main: bool) -> int:
        """The main programs share an allowance of their own, however many examples there are."""
        users = (path for path in self.reaching([module]) if not are_main or _is_main(path))
        programs = sum(map(self._is_program, users))
        return _LIBRARY if programs >= _MANY else _rounded(programs)

    def _has_signs(self, path: Path) -> bool:
        outline = self._index.outline(path)
        if path.suffix != ".py" or len(outline.text) > _MAX_SCREENED or outline.has_signs:
            return True
        declared = self._config.settings_for(path).declared if self.counts(path) else None
        names = (*declared.splitters, *declared.transformers) if declared else ()
        return any(name.rpartition(".")[2] in outline.text for name in names)

    def _counts(self, path: Path) -> bool:
        """Unit tests are no experiments. And wrong settings elsewhere cost this run nothing."""
        try:
            return self._tests(path) or not self._is_test(path)
        except ConfigError:
            return False

    def _tests(self, path: Path) -> bool:
        return self._config.settings_for(path).lint_tests or path in self._named

    def _is_test(self, path: Path) -> bool:
        outline = self._index.outline(path)
        folders = path.parts[len(self._index.home(path).parts) : -1]
        if outline.is_unit_test or TEST_FOLDERS.isdisjoint(folders):
            return outline.is_unit_test
        importers = map(self._index.outline, self._index.importers(path))
        # Code that imports by a computed name may reach any file, but hardly one among the tests.
        users = [
            user
            for user in importers
            if user.is_unit_test or not user.imports_by_name or path.stem in user.text
        ]
        is_support = bool(users) and all(user.is_unit_test for user in users)
        return is_support and not outline.is_program


def _is_main(path: Path) -> bool:
    """A package's `__main__` is the command of a library."""
    return path.suffix == ".py" and path.stem != "__main__" and bool(_MAIN.search(path.stem))


def _rounded(count: int) -> int:
    """To a power of two, so that one file more seldom changes the jobs of the others."""
    return 1 << max(count - 1, 0).bit_length()


def _is_spelled(name: str, outlines: list[Outline]) -> bool:
    stem, dot, suffix = name.rpartition(".")
    endings = {name[start:] for start in range(len(stem if dot else name) + 1)}
    endings |= {stem} if suffix in ("npy", "npz") else set()  # NumPy adds these itself.
    return any(not endings.isdisjoint(each.path_endings) for each in outlines) and all(
        any(word in each.text for each in outlines) for word in _WORD.findall(stem or name)
    )


def within(
    functions: Iterable[tuple[Path, str]], paths: Iterable[Path]
) -> tuple[tuple[Path, str], ...]:
    wanted = set(paths)
    return tuple(sorted(function for function in functions if function[0] in wanted))
