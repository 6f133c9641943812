"""What is open in the editor, as values that a later keystroke cannot change."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lsprotocol.types import NotebookCellKind
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument, Workspace

from leaklint.core.files import absolute

_CELL = "vscode-notebook-cell"
_PYTHON = ("python", "ipython")
# In these, the path is that of the file itself, on the machine where the server runs.
_OWN_PATH = ("untitled", "vscode-remote", _CELL)


@dataclass(frozen=True)
class Text:
    """What the protocol calls a text document: a script, or one cell."""

    uri: str
    version: int | None
    source: str


@dataclass(frozen=True)
class Buffer:
    """An open file. Its cells are numbered as in a `Span`, so a script's one cell has None.

    `foreign` has the language and the source of each cell that is not Python. They hold no finding,
    but may read a variable. They come last, so that adding one renumbers no other cell.
    """

    path: Path
    cells: Mapping[int | None, Text]
    foreign: tuple[tuple[str | None, str], ...] = ()

    @property
    def sources(self) -> list[str]:
        return [text.source for text in self.cells.values()]

    def content(self, sources: Iterable[str]) -> str:
        """What the file would hold if it were saved with these sources in its cells."""
        if None in self.cells:
            return "".join(sources)
        cells = [
            {"cell_type": "code", "metadata": {"vscode": {"languageId": language}}, "source": text}
            for language, text in (*(("python", source) for source in sources), *self.foreign)
        ]
        return json.dumps({"nbformat": 4, "nbformat_minor": 4, "cells": cells})


Buffers = Mapping[Path, Buffer]


def snapshot(workspace: Workspace) -> Buffers:
    found = {}
    notebooks: dict[Path, list[TextDocument]] = defaultdict(list)
    for document in workspace.text_documents.values():
        if workspace.get_notebook_document(cell_uri=document.uri):
            continue
        path = _path(document.uri, workspace)
        if document.uri.startswith(f"{_CELL}:"):  # Only the order of opening tells its place.
            notebooks[path].append(document)
        elif path.suffix.lower() in (".md", ".qmd") and document.language_id in _PYTHON:
            path = Path(f"{path}.ipynb")  # It is open as a notebook, and this is only its code.
            found[path] = Buffer(path, {1: _text(document)})
        else:  # JupyterLab sends a notebook as one Python text, which makes one cell.
            found[path] = Buffer(path, {1 if _is_notebook(path) else None: _text(document)})
    for notebook in workspace.notebook_documents.values():
        code = (cell.document for cell in notebook.cells if cell.kind == NotebookCellKind.Code)
        notebooks[_path(notebook.uri, workspace)] = list(map(workspace.get_text_document, code))
    for name, cells in notebooks.items():
        path = name if _is_notebook(name) else Path(f"{name}.ipynb")
        texts = (_text(cell) for cell in cells if cell.language_id == "python")
        foreign = (
            (c.language_id, c.source) for c in cells if c.language_id not in ("python", "raw")
        )
        found[path] = Buffer(path, dict(enumerate(texts, 1)), tuple(foreign))
    return found


def _text(document: TextDocument) -> Text:
    return Text(document.uri, document.version, document.source)


def _is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def _path(uri: str, workspace: Workspace) -> Path:
    """A file that is not on the disk, or is an old version of one, is put in the workspace."""
    scheme, _, path, _, _ = urlsplit(uri)
    if scheme in _OWN_PATH:
        name = to_fs_path(f"file://{path}") if path.startswith("/") else unquote(path)
    else:
        name = to_fs_path(uri)
    return absolute(
        Path(workspace.root_path or "", name or f"{scheme}-{unquote(path).lstrip('/')}")
    )
