"""From the content of a file to its Document."""

from pathlib import Path

from leaklint.syntax.document import Cell, Document, Problem
from leaklint.syntax.faults import Fault, internal_error
from leaklint.syntax.formats import Unreadable, cells_of
from leaklint.syntax.recent import parse_cells


def read_document(path: Path, content: bytes | str) -> Document:
    """Bad input never raises: it becomes one of the document's problems."""
    try:
        found = cells_of(path, content)
        sources = [(number, source) for number, source, is_python in found if is_python]
        trees = parse_cells(path, [source for _, source in sources])
    except Unreadable as error:
        return _refused(path, error.fault, error.text)
    except Exception as error:
        return _refused(path, internal_error(error))
    cells = tuple(Cell(*cell, parsed) for cell, parsed in zip(sources, trees, strict=True))
    problems = (Problem.at(path, c.number, c.parsed.fault) for c in cells if c.parsed.fault)
    foreign = tuple(source for _, source, is_python in found if not is_python)
    return Document(path, cells, tuple(problems), foreign)


def unopened(path: Path, error: OSError) -> Document:
    advice = "Make it readable, or add it to `exclude`."
    return _refused(path, Fault(f"Cannot read the file: {error.strerror}", advice))


def _refused(path: Path, fault: Fault, text: str = "") -> Document:
    return Document(path, (Cell(None, text),), (Problem.at(path, None, fault),))
