"""Scripts and notebooks, read into one Document of cells. Nothing here opens a file."""

from importlib.util import decode_source
from pathlib import Path

from leaklint.syntax import faults
from leaklint.syntax.document import Cell, Document, Problem
from leaklint.syntax.notebook import NotANotebook, code_cells
from leaklint.syntax.recent import parse_cells

__all__ = ["Document", "read_document", "unreadable"]


def read_document(path: Path, content: bytes | str) -> Document:
    """Bad input never raises: it becomes one of the document's problems."""
    is_notebook = path.suffix.lower() == ".ipynb"
    if isinstance(content, bytes):
        try:
            content = content.decode("utf-8-sig") if is_notebook else decode_source(content)
        except (UnicodeError, SyntaxError, LookupError) as error:
            return unreadable(path, faults.undecodable(error, is_notebook))
    text = content.removeprefix("\N{BYTE ORDER MARK}")
    try:
        found = code_cells(text) if is_notebook else [(None, text, True)]
    except NotANotebook as error:
        return unreadable(path, error.fault, text)
    sources = [(number, source) for number, source, is_python in found if is_python]
    foreign = tuple(source for _, source, is_python in found if not is_python)
    trees = parse_cells(path, [source for _, source in sources])
    cells = tuple(Cell(*cell, parsed) for cell, parsed in zip(sources, trees, strict=True))
    problems = (Problem.at(path, c.number, c.parsed.fault) for c in cells if c.parsed.fault)
    return Document(path, cells, tuple(problems), foreign)


def unreadable(path: Path, fault: faults.Fault, text: str = "") -> Document:
    """A file that is refused as a whole. Its text is kept so that the faulty line can be shown."""
    return Document(path, (Cell(None, text),), (Problem.at(path, None, fault),))
