"""Places as code review sees them: a path from the repository's root, and a line of that file."""

from dataclasses import dataclass
from pathlib import Path

from leaklint.core.diagnostic import Position, Span
from leaklint.core.files import is_repository, read_bytes
from leaklint.engine.result import Sources
from leaklint.syntax.layout import CellLayout, cell_layouts, position_at

_START = Position(1, 1)


@dataclass(frozen=True)
class Place:
    """`path` is absolute only for a file outside both the current folder and any repository."""

    path: Path
    start: Position
    end: Position


class Places:
    """Notebooks are read again here: with their outputs, they are too large to keep in a report."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._notebooks: dict[Path, tuple[str, dict[int, CellLayout]]] = {}

    def of(self, span: Span) -> Place:
        path = _from_root(span.path)
        if span.cell is None:
            return Place(path, span.start, span.end)
        text, layouts = self._notebook(span.path)
        layout = layouts.get(span.cell)
        if layout is None or layout.source != self._sources.get((span.path, span.cell)):
            return Place(path, _START, _START)  # What was linted is not what is saved.
        return Place(path, *(position_at(text, layout.offset(p)) for p in (span.start, span.end)))

    def _notebook(self, path: Path) -> tuple[str, dict[int, CellLayout]]:
        if path not in self._notebooks:
            try:
                text = read_bytes(path).decode()
                self._notebooks[path] = text, cell_layouts(text)
            except (OSError, ValueError):
                self._notebooks[path] = "", {}
        return self._notebooks[path]


def _from_root(path: Path) -> Path:
    """The repository that the command runs in goes first, as it may hold the file's own."""
    here = Path.cwd()
    repositories = filter(is_repository, [here, *here.parents, *path.parents])
    root = next((folder for folder in repositories if folder in path.parents), here)
    return path.relative_to(root) if root in path.parents else path
