"""Where a project starts, and where its imports are looked up."""

import os
from collections.abc import Collection, Hashable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from leaklint.core.files import is_file, is_repository, stamp_of

_INSTALLED = ("site-packages", "dist-packages")


def project_root(folder: Path) -> Path | None:
    folders = (folder, *folder.parents)
    return next((f for f in folders if is_file(f / "pyproject.toml") or is_repository(f)), None)


class Folders:
    """Lists each folder once. `unsaved` files count as there."""

    def __init__(self, unsaved: Collection[Path]) -> None:
        self._unsaved = unsaved
        self._stamps: dict[Path, Hashable] = {}
        self.entries = cache(self._entries)
        self.root = cache(project_root)
        self.search_path = cache(self._search_path)
        self.module = cache(self._module)

    @property
    def are_current(self) -> bool:
        return all(stamp_of(folder) == stamp for folder, stamp in self._stamps.items())

    def find(self, name: str, roots: Iterable[Path], importer: Path) -> Path | None:
        """A module, a package's `__init__.py` or, failing those, a namespace's folder."""
        top = name.partition(".")[0]
        near = (r for r in roots if not top or {top, f"{top}.py"} & self.entries(r).keys())
        found = (self.module(root, name) for root in near)
        # A script called xgboost.py that imports xgboost means the library.
        paths = [path for path in found if path and (path != importer or path.stem == "__init__")]
        return next((path for path in paths if path.suffix == ".py"), next(iter(paths), None))

    def _module(self, root: Path, name: str) -> Path | None:
        *packages, last = name.split(".")
        folder = root
        for package in packages:
            if not self.entries(folder).get(package):
                return None
            folder /= package
        entries = self.entries(folder)
        is_folder = not last or entries.get(last)
        if is_folder and "__init__.py" in self.entries(folder / last):
            return self._unlinked(folder / last / "__init__.py", root)
        if entries.get(f"{last}.py") is False:
            return self._unlinked(folder / f"{last}.py", root)
        return folder / last if is_folder else None

    def _unlinked(self, path: Path, start: Path) -> Path:
        """One name for a file, however it is reached. The project keeps the name the user knows."""
        root = self.root(start) or start
        real, real_root = Path(os.path.realpath(path)), os.path.realpath(root)
        return root / real.relative_to(real_root) if real.is_relative_to(real_root) else real

    def _entries(self, folder: Path) -> dict[str, bool]:
        """Whether each name is that of a folder."""
        self._stamps[folder] = stamp_of(folder)
        entries = {path.name: False for path in self._unsaved if path.parent == folder}
        with suppress(OSError, ValueError), os.scandir(folder) as listing:
            for entry in listing:
                with suppress(OSError):
                    entries[entry.name] = entry.is_dir()
        return entries

    def _search_path(self, folder: Path) -> tuple[Path, ...]:
        """Where the files in a folder look for an absolute import, in order."""
        above = (f for f in (folder, *folder.parents) if "__init__.py" not in self.entries(f))
        roots = [folder, next(above, folder)]
        if root := self.root(folder):
            roots += [root, root / "src"]
        return tuple(root for root in dict.fromkeys(roots) if root.name not in _INSTALLED)
