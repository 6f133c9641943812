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
    """A file outside both the current folder and any repository has no `root` to start from."""

    root: Path | None
    path: Path
    start: Position
    end: Position


class Places:
    """Notebooks are read again here: with their outputs, they are too large to keep in a report."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._notebooks: dict[Path, dict[int, _Cell]] = {}

    def of(self, span: Span) -> Place:
        root = root_of(span.path)
        path = span.path.relative_to(root) if root else span.path
        if span.cell is None:
            return Place(root, path, span.start, span.end)
        if span.path not in self._notebooks:
            self._notebooks[span.path] = _cells(span.path)
        cell = self._notebooks[span.path].get(span.cell)
        if cell is None or cell.layout.source != self._sources.get((span.path, span.cell)):
            return Place(root, path, _START, _START)  # What was linted is not what is saved.
        return Place(root, path, cell.in_file(span.start), cell.in_file(span.end))


def in_cell(span: Span, text: str) -> str:
    """A line of a notebook's JSON means little to a reader."""
    return text if span.cell is None else f"Cell {span.cell}, line {span.start.row}: {text}"


def root_of(path: Path) -> Path | None:
    """The repository that the command runs in goes first, as it may hold the file's own."""
    here = Path.cwd()
    repositories = filter(is_repository, [here, *here.parents, *path.parents])
    return next((folder for folder in (*repositories, here) if folder in path.parents), None)


@dataclass(frozen=True)
class _Cell:
    """`raw` is the JSON of its source, which stands at `start` in the file."""

    layout: CellLayout
    raw: str
    start: Position

    def in_file(self, position: Position) -> Position:
        offset = self.layout.offset(position) - self.layout.start
        return position_at(self.raw, offset, (0, self.start))


def _cells(path: Path) -> dict[int, _Cell]:
    try:
        text = read_bytes(path).decode()
        layouts = cell_layouts(text)
    except (OSError, ValueError):
        return {}
    cells, known = {}, None
    for number, layout in layouts.items():
        known = layout.start, position_at(text, layout.start, known)
        cells[number] = _Cell(layout, text[layout.start : layout.end], known[1])
    return cells
