"""The project as one job sees it. The analysis opens no file itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.diagnostic import Span
from leaklint.core.files import absolute, as_path, digest
from leaklint.project import signs
from leaklint.project.index import Index, Refusal
from leaklint.project.settings_files import Parsed, parse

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
        if path in self.documents:
            return self.documents[path]
        path = absolute(path)
        is_file = self.index.folders.entries(path.parent).get(path.name) is False
        if not is_file and path not in self.documents:
            self.premises.add(("content", str(path), ""))
            return None
        return self.open(path)

    def open(self, path: Path) -> Document:
        """A file that cannot be read gives a document that says why."""
        if path not in self.documents:
            stamp, self.documents[path] = self._document(path)
            self.premises.add(("content", str(path), stamp))
        return self.documents[path]

    def _document(self, path: Path) -> tuple[str, Document]:
        from leaklint.syntax import reading, recent  # A run from the cache needs no parser.

        is_saved = path not in self.index.unsaved  # Text is not decoded as the same bytes are.
        if is_saved and (kept := recent.kept(path)) and kept[0] == self.index.digest(path):
            return kept
        try:
            content = self.index.content(path)
        except OSError as error:
            return "unreadable", reading.unopened(path, error)
        document, stamp = reading.read_document(path, content), digest(content)
        if is_saved and not document.problems:  # A problem may pass, as lack of memory does.
            recent.keep(document, stamp)
        return stamp, document

    def is_read_elsewhere(self, path: Path, name: str) -> bool:
        return bool(self._ask("shared", path, name))

    def settings(self, path: Path, form: str) -> Parsed | None:
        """None for a file that is not there."""
        self._ask("data", path, str(self.start))
        content = self.index.settings_text(path, self.start)
        if isinstance(content, Refusal):
            return Parsed(fault=content.reason)
        return None if content is None else parse(content, form)

    def exists(self, path: Path) -> bool:
        return bool(self._ask("exists", path))

    def packages(self, module: Path) -> list[str]:
        """The names of those that it lies in, the outermost first."""
        return self._ask("packages", module.parent).split("/")[1:]

    def may_learn(self, module: Path) -> bool:
        """Whether its text shows a fit or a split."""
        return bool(self._ask("learns", module))

    def root(self, file: Path) -> Path:
        return Path(self._ask("root", file))

    def names_in(self, folder: Path, *suffixes: str) -> list[str]:
        """The files with one of these suffixes. With ".py", the packages too."""
        return list(filter(None, self._ask("names", folder, str(self.start), *suffixes).split("/")))

    def misplaced(self, name: str, importer: Path) -> str:
        """Where a module that cannot be imported lies, from the root of the project."""
        return self._ask("misplaced", importer, name)

    def _ask(self, question: str, path: Path, *details: str) -> str:
        answer = _QUESTIONS[question](self.index, path, *details)
        self.premises.add((question, str(path), *details, answer))
        return answer

    def sources(self, spans: Iterable[Span]) -> dict[tuple[Path, int | None], str]:
        """The text of each script or cell that holds one of these spans."""
        places = {(span.path, span.cell) for span in spans}
        return {(path, cell): self.open(path).source_of(cell) for path, cell in places}


def _data(index: Index, path: Path, start: str) -> str:
    content = index.settings_text(path, Path(start))
    return digest(content) if isinstance(content, bytes | str) else str(content)


def _names(index: Index, folder: Path, start: str, *suffixes: str) -> str:
    entries = index.folders.entries

    def is_wanted(name: str) -> bool:
        if entries(folder)[name]:
            return ".py" in suffixes and "__init__.py" in entries(folder / name)
        return name.endswith(suffixes)

    is_inside = index.folders.is_inside(folder, Path(start))
    return "/".join(sorted(filter(is_wanted, entries(folder)))) if is_inside else ""


def _misplaced(index: Index, importer: Path, name: str) -> str:
    folder = index.misplaced(name, importer)
    return folder.relative_to(index.home(importer)).as_posix() if folder else ""


# An empty answer is a no.
_QUESTIONS: dict[str, Callable[..., str]] = {
    "content": Index.digest,
    "data": _data,
    "names": _names,
    "misplaced": _misplaced,
    "shared": lambda index, path, name: "yes" * index.is_read_elsewhere(path, name),
    "exists": lambda index, path: "yes" * (path.name in index.folders.entries(path.parent)),
    "packages": lambda index, folder: index.folders.packages(folder),
    "learns": lambda index, path: "yes" * signs.shows_fitting(index.outline(path).text),
    "root": lambda index, path: str(index.folders.root(path.parent) or index.home(path)),
}


def holds(premise: Premise, index: Index) -> bool:
    match premise:
        case "module", name, level, importer, start, answer:
            return str(index.resolve(name, int(level), as_path(importer), as_path(start))) == answer
        case question, path, *details, answer if question in _QUESTIONS:
            return _QUESTIONS[question](index, as_path(path), *details) == answer
    return False
