"""From the content of a file to its Document."""

from dataclasses import replace
from pathlib import Path

from leaklint.syntax.document import Cell, Document, Problem
from leaklint.syntax.faults import Fault, internal_error
from leaklint.syntax.formats import Unreadable, contents_of
from leaklint.syntax.formats.block import Block
from leaklint.syntax.recent import parse_cells


def read_document(path: Path, content: bytes | str) -> Document:
    """Bad input never raises: it becomes one of the document's problems."""
    try:
        contents = contents_of(path, content)
        blocks = [block for block in contents.blocks if block.is_python]
        trees = parse_cells(path, [block.source for block in blocks])
    except Unreadable as error:
        return _refused(path, error.fault, error.text)
    except Exception as error:
        return _refused(path, internal_error(error))
    cells = tuple(map(Cell, blocks, trees))
    problems = [Problem.at(path, None, fault) for fault in contents.faults]
    for cell in cells:
        if fault := cell.parsed.fault:
            placed = replace(fault, start=cell.block.place(fault.start))
            problems.append(Problem.at(path, cell.number, placed))
    foreign = tuple(block.source for block in contents.blocks if not block.is_python)
    return Document(path, cells, tuple(problems), foreign, contents.text, contents.no_fix)


def unopened(path: Path, error: OSError) -> Document:
    advice = "Make it readable, or add it to `exclude`."
    return _refused(path, Fault(f"Cannot read the file: {error.strerror}", advice))


def _refused(path: Path, fault: Fault, text: str = "") -> Document:
    return Document(path, (Cell(Block(text)),), (Problem.at(path, None, fault),), text=text)
