"""Finds and reads the user's own modules for the analysis, which opens no file itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.diagnostic import Span
from leaklint.core.files import absolute, is_file, is_folder, is_repository, read_bytes

if TYPE_CHECKING:
    from leaklint.syntax import Document

RUNNING = "__main__"  # names the running program, and no file
_INSTALLED = ("site-packages", "dist-packages")


def import_roots(
    starts: Sequence[Path],
    is_file: Callable[[Path], bool] = is_file,
    is_repository: Callable[[Path], bool] = is_repository,
) -> list[Path]:
    """Where the files in these folders look for an absolute import, in order."""
    roots = list(starts)
    for start in dict.fromkeys(starts):
        folders = (start, *start.parents)
        roots.append(next((f for f in folders if not is_file(f / "__init__.py")), start))
        projects = (f for f in folders if is_file(f / "pyproject.toml") or is_repository(f))
        if project := next(projects, None):
            roots += [project, project / "src"]
    return [root for root in dict.fromkeys(roots) if root.name not in _INSTALLED]


class Project:
    """What one linted file can import. `consulted` gathers every path that the answers rest on."""

    def __init__(self, linted: Document, load: Callable[[Path], bytes | str] = read_bytes) -> None:
        self.consulted: set[Path] = set()
        self._linted = linted.path
        self._load = load
        self._documents: dict[Path, Document | None] = {linted.path: linted}
        self._roots: dict[Path, list[Path]] = {}

    def sources(self, spans: Iterable[Span]) -> dict[tuple[Path, int | None], str]:
        """The text of each script or cell that holds one of these spans."""
        places = {(span.path, span.cell) for span in spans}
        return {
            (path, cell.number): cell.source
            for path in {path for path, _ in places}
            if (document := self.read(path))
            for cell in document.cells
            if (path, cell.number) in places
        }

    def find(self, name: str, level: int, importer: Path) -> Path | None:
        """Resolve an import to a module, a package's `__init__.py` or a namespace's folder."""
        parts = name.split(".") if name else []
        if level:
            roots = list(importer.parents[level - 1 : level])
        elif name == RUNNING:
            return None
        else:
            roots = self._search_path(importer.parent)
        stems = [root.joinpath(*parts) for root in roots]
        for stem in stems:
            if self._is_file(package := stem / "__init__.py"):
                return package
            module = stem.parent / f"{stem.name}.py"
            # A script called xgboost.py that imports xgboost means the library.
            if parts and module != importer and self._is_file(module):
                return module
        self.consulted.update(stems)
        return next(filter(is_folder, stems), None)

    def read(self, path: Path) -> Document | None:
        from leaklint.syntax import read_document  # `import_roots` must not cost a parser.

        path = absolute(path)
        if path not in self._documents:
            self.consulted.add(path)
            try:
                self._documents[path] = read_document(path, self._load(path))
            except (OSError, ValueError):  # ValueError: the name that `%run` gave is no path.
                self._documents[path] = None
        return self._documents[path]

    def _search_path(self, folder: Path) -> list[Path]:
        if folder not in self._roots:
            starts = (folder, self._linted.parent)
            self._roots[folder] = import_roots(starts, self._is_file, self._is_repository)
        return self._roots[folder]

    def _is_repository(self, folder: Path) -> bool:
        self.consulted.add(folder / ".git")
        return is_repository(folder)

    def _is_file(self, path: Path) -> bool:
        self.consulted.add(path)
        return path == self._linted or is_file(path)
