"""One index of the user's code, filled on demand. Nothing else resolves an import."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from leaklint.core.files import digest, read_bytes, stamp_of
from leaklint.project import dotted_names
from leaklint.project.folders import Folders, Sources
from leaklint.project.outline import Import, Outline
from leaklint.project.settings_files import MAX_SIZE
from leaklint.syntax.formats import code_of
from leaklint.syntax.runs import run_targets

_CODE = (".py", ".ipynb", ".qmd")
_ANY = "<any>"  # stands for the words of imports that are worked out at run time
_RUNNING = "__main__"  # names the running program, and no file


class _Text(NamedTuple):
    stamp: Hashable
    digest: str
    outline: Outline


class Refusal(NamedTuple):
    reason: str


class Index:
    """It takes the disk as it first finds it.

    `files_in` gives the scripts and notebooks below a folder; without it, no file has neighbours.
    `unsaved` text goes before the disk.
    """

    def __init__(
        self,
        files_in: Callable[[Path], Sequence[Path]] | None,
        unsaved: Mapping[Path, bytes | str] | None = None,
        src: Sources | None = None,
    ) -> None:
        self._made_of = files_in, unsaved, src
        self.unsaved = unsaved or {}
        self.folders = Folders(self.unsaved, src)
        self._texts: dict[Path, _Text] = {}
        self._files_in = files_in
        self.settings_text = cache(self._settings_text)
        self.home = cache(self._home)
        self.importers = cache(self.importers_among)
        self._loaded_by = cache(self._candidates)
        self.resolve = cache(self._resolve)
        self._roots = cache(self._roots_with)
        self._search = cache(self._search_order)
        self.imported = cache(self._imported)
        self.project_files = cache(self._project_files)
        self._by_word = cache(self._index_words)
        self._in_settings = cache(partial(dotted_names.in_settings, self.folders))
        self._by_name = cache(self._index_names)

    def __reduce__(self) -> tuple[type[Index], tuple[object, ...]]:
        return Index, self._made_of

    def content(self, path: Path) -> bytes | str:
        return self.unsaved[path] if path in self.unsaved else read_bytes(path)

    def digest(self, path: Path) -> str:
        """Empty for a file that cannot be read."""
        return self._text(path).digest

    def outline(self, path: Path) -> Outline:
        return self._text(path).outline

    def or_else(self, fresh: Index) -> Index:
        """This one if nothing has changed. Otherwise the other, with what still holds of this."""
        kept = {p: t for p, t in self._texts.items() if t.stamp == _stamp(p, fresh.unsaved)}
        is_same = fresh.unsaved == self.unsaved and len(kept) == len(self._texts)
        fresh._texts = kept
        return self if is_same and self.folders.are_current else fresh

    def _home(self, path: Path) -> Path:
        """The root of a file's project or, where none is marked, the folder above its package."""
        root = self.folders.root(path.parent)
        return self.folders.workspace(root) if root else self.folders.boundary(path.parent)

    def misplaced(self, name: str, importer: Path) -> Path | None:
        """The folder of the project that has a module of this name, if just one has."""
        folders = self._by_name(self.home(importer)).get(name, ())
        tops = [f for f in folders if "__init__.py" not in self.folders.entries(f)]
        found = [f for f in tops if (self.folders.module(f, name) or importer).suffix == ".py"]
        found = [f for f in found if self.folders.module(f, name) not in (None, importer)]
        return found[0] if len(found) == 1 else None

    def _settings_text(self, path: Path, start: Path) -> bytes | str | Refusal | None:
        """None for a file that is not there. `start` is the folder of the program that reads it."""
        if not self.folders.is_inside(path, start):
            return Refusal("it lies outside the project")
        if not self._is_file(path):
            return None
        stamp = self.folders.watch(path)
        if stamp and stamp[2] > MAX_SIZE:
            return Refusal(f"it is larger than the limit of {MAX_SIZE // 1000} kB")
        try:
            return self.content(path)
        except OSError as error:
            return Refusal(f"it cannot be opened ({error.strerror})")

    def files_around(self, paths: Iterable[Path]) -> set[Path]:
        return {file for home in set(map(self.home, paths)) for file in self.project_files(home)}

    def importers_among(self, path: Path, counts: Callable[[Path], bool] = bool) -> set[Path]:
        """The files of its project that may import or run this one."""
        by_word = self._by_word(self.home(path))
        name = path.parent.name if path.stem == "__init__" else path.stem
        candidates = {*by_word.get(name, ()), *by_word.get(_ANY, ())}
        if path.stem == "__init__":
            candidates.update(f for f in by_word.get(".", ()) if f.is_relative_to(path.parent))
        return {f for f in candidates - {path} if counts(f) and path in self.imported(f)}

    def is_read_elsewhere(self, path: Path, name: str) -> bool:
        """Whether another file may read this variable of the module."""
        word = re.compile(rf"\b{re.escape(name)}\b|\b(?:vars|getattr|globals)\(|__dict__")
        sharers = closure([path], self.importers) - {path}
        return any(word.search(self.outline(file).text) for file in sharers)

    def _text(self, path: Path) -> _Text:
        if path not in self._texts:
            stamp = _stamp(path, self.unsaved)  # Taken first, so that a save meanwhile counts.
            try:
                content = self.content(path)
            except (OSError, ValueError):
                self._texts[path] = _Text(stamp, "", Outline(path, ""))
            else:
                outline = Outline(path, code_of(path, content))
                self._texts[path] = _Text(stamp, digest(content), outline)
        return self._texts[path]

    def _resolve(self, name: str, level: int, importer: Path, start: Path) -> Path | None:
        """`level` counts the leading dots. `start` is the folder of the program that runs."""
        if level:
            return self.folders.find(name, importer.parents[level - 1 : level], importer)
        roots = self._roots(name.partition(".")[0], importer.parent, start)
        return self.folders.find(name, roots, importer) if roots and name != _RUNNING else None

    def _roots_with(self, top: str, folder: Path, start: Path) -> list[Path]:
        """Where an import in this folder may find the name. For a library, that is nowhere."""
        return [root for root in self._search(folder, start) if self.folders.has(root, top)]

    def _search_order(self, folder: Path, start: Path) -> list[Path]:
        near, far = self.folders.search_path(folder), self.folders.search_path(start)
        return list(dict.fromkeys((*near[:1], *far[:1], *near, *far)))

    def _imported(self, path: Path) -> frozenset[Path]:
        """The files that this one may load, whichever program it is a part of."""
        outline, stem, neighbour = self.outline(path), path.stem, path.with_name("*")
        found = set[Path]()
        for each in outline.imports:  # It means the same throughout a folder, but for its namesake.
            is_namesake = stem in each.module or stem in each.members
            found.update(self._loaded_by(each, path if is_namesake else neighbour))
        for name in outline.runs:
            found.update(filter(self._is_file, run_targets(path.parent, name)))
        if outline.imports_by_name and self._files_in:
            names = dotted_names.in_code(outline.text) | self._in_settings(self.home(path))
            found.update(file for name in names for file in self._named(name, path))
            for stem in dotted_names.files_in(outline.text):
                folders = self._by_name(self.home(path)).get(stem, ())
                found.update(filter(self._is_file, (f / f"{stem}.py" for f in folders)))
        return frozenset(found)

    def _named(self, dotted: str, importer: Path) -> Iterator[Path]:
        """The modules that a dotted name leads through. It may go on to a class in the last."""
        level, parts = int(dotted.startswith(".")), dotted.strip(".").split(".")
        for count in range(1, len(parts) + 1):
            path = self.resolve(".".join(parts[:count]), level, importer, importer.parent)
            if path is None:
                return
            if path.suffix == ".py" and path != importer:
                yield path
        if dotted.endswith(".") and path and (path.stem == "__init__" or not path.suffix):
            folder = path.parent if path.suffix else path
            files = (folder / name for name in self.folders.entries(folder) if name.endswith(".py"))
            yield from (file for file in files if file != importer)

    def _candidates(self, wanted: Import, importer: Path) -> list[Path]:
        parts, level = wanted.module.split("."), wanted.level
        top = self.resolve(parts[0], level, importer, importer.parent)
        if top is None and (level or parts[0] in sys.stdlib_module_names or parts[0] == _RUNNING):
            return []
        names = [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
        names += [f"{wanted.module}.{member}".lstrip(".") for member in wanted.members]
        if top:
            found = [self.resolve(name, level, importer, importer.parent) for name in names]
        else:  # The program that runs it, or an edit of `sys.path`, may add any folder.
            roots = self._by_name(self.home(importer)).get(parts[0], ())
            found = [self.folders.find(name, [root], importer) for root in roots for name in names]
        return [path for path in found if path and path.suffix == ".py"]

    def _is_file(self, path: Path) -> bool:
        return self.folders.entries(path.parent).get(path.name) is False

    def _project_files(self, home: Path) -> Sequence[Path]:
        """Where nothing marks a project, it may be a user's whole disk that lies below."""
        if self._files_in is None:
            return []
        if self.folders.root(home):
            found = list(self._files_in(home))
        else:
            entries = self.folders.entries(home)
            found = [home / n for n in entries if n.endswith(_CODE) and not entries[n]]
            for name in (name for name in entries if entries[name]):
                is_package = "__init__.py" in self.folders.entries(home / name)
                found += self._files_in(home / name) if is_package else ()
        for folder in {path.parent for path in found}:  # so that a new file there is noticed
            self.folders.entries(folder)
        return sorted({*found, *(path for path in self.unsaved if self.home(path) == home)})

    def _index_words(self, home: Path) -> dict[str, list[Path]]:
        """The files by the words of their imports, so that only a few need to be resolved."""
        found = defaultdict(list)
        for path in self.project_files(home):
            outline = self.outline(path)
            words = {Path(name).stem for name in outline.runs}
            words.update([_ANY] if outline.imports_by_name else [])
            for each in outline.imports:
                words.update(each.module.split("."), each.members, "." if each.level else "")
            for word in words:
                found[word].append(path)
        return found

    def _index_names(self, home: Path) -> dict[str, set[Path]]:
        """The folders in which each name is that of a module or a package."""
        found = defaultdict(set)
        for path in self.project_files(home):
            for member in (path, *path.parents[: len(path.parts) - len(home.parts) - 1]):
                found[member.name.removesuffix(".py")].add(member.parent)
        return found


def _stamp(path: Path, unsaved: Mapping[Path, bytes | str]) -> Hashable:
    return unsaved[path] if path in unsaved else stamp_of(path)


def closure(start: Iterable[Path], neighbours: Callable[[Path], Iterable[Path]]) -> set[Path]:
    found = set(start)
    pending = list(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found
