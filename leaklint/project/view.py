"""The project as one job sees it. The analysis opens no file itself."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.diagnostic import Span
from leaklint.core.files import absolute, digest
from leaklint.project.index import Index

if TYPE_CHECKING:
    from leaklint.syntax.document import Document

# A question to the index, with its answer last. A result holds while all of these do.
Premise = tuple[str, ...]


class Project:
    """`start` is the folder of the program that runs."""

    def __init__(self, index: Index, start: Path) -> None:
        self.index = index
        self.start = start
        self.premises: set[Premise] = set()
        self.documents: dict[Path, Document] = {}

    def find(self, name: str, level: int, importer: Path) -> Path | None:
        """Resolve an import to a module, a package's `__init__.py` or a namespace's folder."""
        path = self.index.resolve(name, level, importer, self.start)
        question = name, str(level), str(importer), str(self.start)
        self.premises.add(("module", *question, str(path)))
        return path

    def read(self, path: Path) -> Document | None:
        """None for a file that is not there."""
        path = absolute(path)
        is_file = self.index.folders.entries(path.parent).get(path.name) is False
        if not is_file and path not in self.documents:
            self.premises.add(("content", str(path), ""))
            return None
        return self.open(path)

    def open(self, path: Path) -> Document:
        """A file that cannot be read gives a document that says why."""
        from leaklint.syntax import reading  # A run from the cache needs no parser.

        if path not in self.documents:
            try:
                content = self.index.content(path)
            except OSError as error:
                self.documents[path], stamp = reading.unopened(path, error), "unreadable"
            else:
                self.documents[path], stamp = reading.read_document(path, content), digest(content)
            self.premises.add(("content", str(path), stamp))
        return self.documents[path]

    def is_read_elsewhere(self, path: Path, name: str) -> bool:
        answer = self.index.is_read_elsewhere(path, name)
        self.premises.add(("shared", str(path), name, str(answer)))
        return answer

    def sources(self, spans: Iterable[Span]) -> dict[tuple[Path, int | None], str]:
        """The text of each script or cell that holds one of these spans."""
        places = {(span.path, span.cell) for span in spans}
        return {(path, cell): self.open(path).source_of(cell) for path, cell in places}


def holds(premise: Premise, index: Index) -> bool:
    match premise:
        case "content", path, answer:
            return index.digest(Path(path)) == answer
        case "module", name, level, importer, start, answer:
            return str(index.resolve(name, int(level), Path(importer), Path(start))) == answer
        case "shared", path, name, answer:
            return str(index.is_read_elsewhere(Path(path), name)) == answer
    return False
