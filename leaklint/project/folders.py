"""Where a project starts, and where its imports are looked up."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from leaklint.core.files import is_file, is_repository, read_bytes, stamp_of
from leaklint.project import settings_files
from leaklint.project.workspaces import Layout, expand, layout_of

Sources = Callable[[Path], Iterable[Path]]

_INSTALLED = ("site-packages", "dist-packages")


def project_root(folder: Path) -> Path | None:
    folders = (folder, *folder.parents)
    return next((f for f in folders if is_file(f / "pyproject.toml") or is_repository(f)), None)


def _is_direct(folder: Path, root: Path) -> bool:
    """Whether it lies within `root`, with no link on the way."""
    if not folder.is_relative_to(root):
        return False
    return Path(os.path.realpath(folder)) == os.path.realpath(root) / folder.relative_to(root)


class Folders:
    """Lists each folder once. `unsaved` files count as there. `src` gives that setting."""

    def __init__(self, unsaved: Collection[Path], src: Sources | None = None) -> None:
        self._unsaved = unsaved
        self._src = src or (lambda folder: ())
        self.workspace = cache(self._workspace)
        self.boundary = cache(self._boundary)
        self._layout = cache(self._read_layout)
        self._projects = cache(self._find_projects)
        self._stamps: dict[Path, Hashable] = {}
        self.entries = cache(self._entries)
        self.root = cache(project_root)
        self.search_path = cache(self._search_path)
        self.module = cache(self._module)
        self.packages = cache(self._packages)
        self._is_direct = cache(_is_direct)

    @property
    def are_current(self) -> bool:
        return all(stamp_of(folder) == stamp for folder, stamp in self._stamps.items())

    def watch(self, path: Path) -> tuple[int, int, int] | None:
        """From now on, a change to it makes this listing stale."""
        stamp = self._stamps[path] = stamp_of(path)
        return stamp

    def has(self, root: Path, top: str) -> bool:
        """Whether a dotted name that starts with `top` may lead anywhere from this folder."""
        return not top or top in (names := self.entries(root)) or f"{top}.py" in names

    def find(self, name: str, roots: Iterable[Path], importer: Path) -> Path | None:
        """A module, a package's `__init__.py` or, failing those, a namespace's folder."""
        top = name.partition(".")[0]
        found = (self.module(root, name) for root in roots if self.has(root, top))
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

    def _packages(self, folder: Path) -> str:
        """The end of its path that is made of packages, with a slash before each."""
        if "__init__.py" not in self.entries(folder):
            return ""
        return f"{self.packages(folder.parent) if folder.name else ''}/{folder.name}"

    def _unlinked(self, path: Path, start: Path) -> Path:
        """One name for a file, however it is reached. The project keeps the name the user knows."""
        root = self.root(start) or start
        if not os.path.islink(path) and self._is_direct(path.parent, root):  # noqa: PTH114
            return path
        real, real_root = Path(os.path.realpath(path)), os.path.realpath(root)
        return root / real.relative_to(real_root) if real.is_relative_to(real_root) else real

    def _entries(self, folder: Path) -> dict[str, bool]:
        """Whether each name is that of a folder."""
        self.watch(folder)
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
            roots += self._code_in(root)
        roots += (each for src in self._src(folder) for each in self._matching(folder, str(src)))
        if root:
            for project in (*self._projects(root), *self._projects(self.workspace(root))):
                roots += self._code_in(project)
        return tuple(root for root in dict.fromkeys(roots) if root.name not in _INSTALLED)

    def is_inside(self, path: Path, folder: Path) -> bool:
        """Whether a path belongs to the project of this folder, wherever its links lead."""
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.boundary(folder)))

    def _boundary(self, folder: Path) -> Path:
        if root := self.root(folder):
            return next(filter(is_repository, (root, *root.parents)), self.workspace(root))
        above = (f for f in (folder, *folder.parents) if "__init__.py" not in self.entries(f))
        return next(above, folder)

    def _workspace(self, root: Path) -> Path:
        """The root above, if a project there takes this one in, or else its own."""
        outer = None if is_repository(root) or root == root.parent else self.root(root.parent)
        if outer is None:
            return root
        near = [outer, *self._matching(outer, "*"), *self._matching(outer, "*/*")]
        users = (each for each in near if each != root and is_file(each / "pyproject.toml"))
        return self.workspace(outer) if any(root in self._projects(u) for u in users) else root

    def _find_projects(self, root: Path) -> list[Path]:
        """This one, and all that it takes in, however indirectly."""
        found = [root]
        for project in found:
            patterns = self._layout(project).projects
            others = {each: None for p in patterns for each in self._matching(project, p)}
            found += [each for each in others if each not in found and self.entries(each)]
        return found

    def _code_in(self, project: Path) -> list[Path]:
        patterns = self._layout(project).folders
        declared = (each for pattern in patterns for each in self._matching(project, pattern))
        return [project, project / "src", *declared]

    def _matching(self, folder: Path, pattern: str) -> list[Path]:
        return expand(folder, pattern, self._folders_in)

    def _folders_in(self, folder: Path) -> list[str]:
        return sorted(name for name, is_folder in self.entries(folder).items() if is_folder)

    def _read_layout(self, project: Path) -> Layout:
        file = project / "pyproject.toml"
        stamp = self.watch(file)
        with suppress(OSError):
            if stamp and 0 < stamp[2] <= settings_files.MAX_SIZE:
                return layout_of(settings_files.parse(read_bytes(file), "TOML").data)
        return Layout()
