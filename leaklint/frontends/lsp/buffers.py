"""What is open in the editor, as values that a later keystroke cannot change."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pygls.uris import to_fs_path
from pygls.workspace import TextDocument, Workspace

from leaklint.core.files import absolute


@dataclass(frozen=True)
class Text:
    """What the protocol calls a text document: a script, or one cell."""

    uri: str
    version: int | None
    source: str


@dataclass(frozen=True)
class Buffer:
    """An open file. Its cells are numbered as in a `Span`, so a script's one cell has None."""

    path: Path
    cells: Mapping[int | None, Text]

    @property
    def sources(self) -> list[str]:
        return [text.source for text in self.cells.values()]

    def content(self, sources: Iterable[str]) -> str:
        """What the file would hold if it were saved with these sources in its cells."""
        if None in self.cells:
            return "".join(sources)
        cells = [{"cell_type": "code", "source": source} for source in sources]
        return json.dumps({"nbformat": 4, "nbformat_minor": 4, "cells": cells})


Buffers = Mapping[Path, Buffer]


def snapshot(workspace: Workspace) -> Buffers:
    found = {}
    for uri, documents in _files(workspace):
        path = _path(uri, workspace)
        if path is None:
            continue
        texts = [Text(d.uri, d.version, d.source) for d in documents]
        # JupyterLab sends a notebook as one Python text, which makes a notebook of one cell.
        is_notebook = path.suffix.lower() == ".ipynb"
        found[path] = Buffer(path, dict(enumerate(texts, 1)) if is_notebook else {None: texts[0]})
    return found


def _files(workspace: Workspace) -> Iterator[tuple[str, list[TextDocument]]]:
    for document in workspace.text_documents.values():
        if workspace.get_notebook_document(cell_uri=document.uri) is None:
            yield document.uri, [document]
    for notebook in workspace.notebook_documents.values():
        cells = (workspace.get_text_document(cell.document) for cell in notebook.cells)
        uri = notebook.uri if notebook.uri.lower().endswith(".ipynb") else f"{notebook.uri}.ipynb"
        yield uri, [cell for cell in cells if cell.language_id == "python"]


def _path(uri: str, workspace: Workspace) -> Path | None:
    """A file that was never saved counts as one in the workspace's folder."""
    if uri.startswith("untitled:"):
        return absolute(Path(workspace.root_path or "", TextDocument(uri).path))
    name = to_fs_path(uri)
    return absolute(name) if name else None
