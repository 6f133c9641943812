"""From a keystroke to diagnostics, against a cold libcst parse of the same notebook.

    python benchmarks/editor.py [NOTEBOOK...]

This types into the middle cell of a notebook that is open in a real `leaklint --lsp`, and waits for
the answer. The debounce is taken off. Without an argument the notebook is that of loans.py.
"""

import asyncio
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import libcst
from loans import CELLS
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from leaklint.frontends.lsp.server import DEBOUNCE_SECONDS
from leaklint.syntax.reading import read_document

KEYSTROKES = 31
TARGET = 0.5


class Notebook:
    """An open notebook, with as little of an editor as it takes."""

    def __init__(self, path, cells):
        self.uri, self.cells = path.as_uri(), cells
        self.client = LanguageClient("benchmark", "1")
        self.answers = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.answers.put_nowait(params)
        )

    async def open(self):
        await self.client.start_io(sys.executable, "-m", "leaklint", "--lsp")
        await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        texts = [
            types.TextDocumentItem(f"cell:{index}", "python", 0, source)
            for index, source in enumerate(self.cells)
        ]
        cells = [types.NotebookCell(types.NotebookCellKind.Code, text.uri) for text in texts]
        notebook = types.NotebookDocument(self.uri, "jupyter-notebook", 0, cells)
        self.client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(notebook, texts))
        for _ in texts:
            await self.answers.get()

    async def type(self, version):
        """Seconds until the server has answered for the edited cell."""
        index = len(self.cells) // 2
        cell = types.VersionedTextDocumentIdentifier(version, f"cell:{index}")
        text = types.TextDocumentContentChangeWholeDocument(f"{self.cells[index]}\nn = {version}")
        cells = types.NotebookDocumentCellChanges(
            text_content=[types.NotebookDocumentCellContentChanges(cell, [text])]
        )
        params = types.DidChangeNotebookDocumentParams(
            types.VersionedNotebookDocumentIdentifier(version, self.uri),
            types.NotebookDocumentChangeEvent(cells=cells),
        )
        start = time.perf_counter()
        self.client.notebook_document_did_change(params)
        while (await self.answers.get()).version != version:
            pass
        return time.perf_counter() - start - DEBOUNCE_SECONDS

    async def close(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()


def cold_parse(code):
    start = time.perf_counter()
    libcst.parse_module(code)
    return time.perf_counter() - start


async def measure(path, cells):
    code = "\n".join(cells)
    notebook = Notebook(path, cells)
    await notebook.open()
    # In turns, so that a busy machine slows both alike.
    times = [(await notebook.type(n + 1), cold_parse(code)) for n in range(KEYSTROKES)]
    await notebook.close()
    keystroke, parse = map(median, zip(*times, strict=True))
    print(
        f"{path.name}: {len(cells)} cells, {code.count(chr(10)) + 1} lines: "
        f"keystroke {keystroke * 1000:.1f} ms, cold parse {parse * 1000:.1f} ms, "
        f"ratio {keystroke / parse:.2f} (target {TARGET})"
    )


def python_cells(path):
    cells = read_document(path, path.read_bytes()).cells
    return [cell.parsed.masked.text for cell in cells if not cell.parsed.fault]


async def main(paths):
    for path in paths:
        await measure(path, python_cells(path))
    if not paths:
        with TemporaryDirectory() as folder:
            await measure(Path(folder, "loans.ipynb"), CELLS)


if __name__ == "__main__":
    asyncio.run(main([Path(name).absolute() for name in sys.argv[1:]]))
