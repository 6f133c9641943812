"""An editor for the tests: pytest-lsp's client, connected to a real `leaklint --lsp`."""

import asyncio
import sys
from contextlib import asynccontextmanager
from itertools import count

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities


class Editor:
    def __init__(self, client):
        self.client = client
        self._versions = count(1)
        self._cells = count()

    def open(self, uri, text):
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(self._item(uri, text)))
        return uri

    def close(self, uri):
        document = types.TextDocumentIdentifier(uri)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def replace(self, uri, text, where=None):
        """Return the new version."""
        document = types.VersionedTextDocumentIdentifier(next(self._versions), uri)
        params = types.DidChangeTextDocumentParams(document, [_change(text, where)])
        self.client.text_document_did_change(params)
        return document.version

    def open_notebook(self, uri, *sources):
        """Return the URIs of the cells."""
        items = [self._cell_item(source) for source in sources]
        notebook = types.NotebookDocument(uri, "jupyter-notebook", 0, [_cell(i.uri) for i in items])
        self.client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(notebook, items))
        return [item.uri for item in items]

    def close_notebook(self, uri, cells):
        self.client.notebook_document_did_close(
            types.DidCloseNotebookDocumentParams(
                types.NotebookDocumentIdentifier(uri), [*map(types.TextDocumentIdentifier, cells)]
            )
        )

    def edit_cell(self, uri, cell, text, where=None):
        document = types.VersionedTextDocumentIdentifier(next(self._versions), cell)
        content = types.NotebookDocumentCellContentChanges(document, [_change(text, where)])
        self._change_notebook(uri, text_content=[content])

    def add_cell(self, uri, index, source):
        item = self._cell_item(source)
        self.splice(uri, index, 0, [item.uri], did_open=[item])
        return item.uri

    def delete_cell(self, uri, index, cell):
        self.splice(uri, index, 1, [], did_close=[types.TextDocumentIdentifier(cell)])

    def splice(self, uri, start, removed, cells, **documents):
        array = types.NotebookCellArrayChange(start, removed, [*map(_cell, cells)])
        structure = types.NotebookDocumentCellChangeStructure(array, **documents)
        self._change_notebook(uri, structure=structure)

    async def hover(self, uri, line, character):
        document, position = types.TextDocumentIdentifier(uri), types.Position(line, character)
        return await self.client.text_document_hover_async(types.HoverParams(document, position))

    async def actions(self, uri, line, only=None):
        context = types.CodeActionContext([], only)
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(uri), span(line, 0, line, 999), context
        )
        return await self.client.text_document_code_action_async(params)

    async def lenses(self, uri):
        params = types.CodeLensParams(types.TextDocumentIdentifier(uri))
        return await self.client.text_document_code_lens_async(params)

    async def diagnostics(self, uri):
        """The server answers a hover only when it has published for the latest text."""
        await self.hover(uri, 0, 0)
        return list(self.client.diagnostics.get(uri, []))

    async def found(self, uri):
        return [(d.code, d.range.start.line) for d in await self.diagnostics(uri)]

    async def until_found(self, uri, expected):
        """Wait for the server to notice a change that nobody told it of."""
        async with asyncio.timeout(60):
            while await self.found(uri) != expected:
                await asyncio.sleep(0.05)

    def _item(self, uri, text):
        language = "r" if text.startswith("%%R") else "python"
        return types.TextDocumentItem(uri, language, next(self._versions), text)

    def _cell_item(self, source):
        return self._item(f"vscode-notebook-cell:/notebook#W{next(self._cells)}%3D", source)

    def _change_notebook(self, uri, **cells):
        notebook = types.VersionedNotebookDocumentIdentifier(next(self._versions), uri)
        change = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(**cells))
        params = types.DidChangeNotebookDocumentParams(notebook, change)
        self.client.notebook_document_did_change(params)


@asynccontextmanager
async def start(*options, capabilities=None, root=None):
    command = [sys.executable, "-m", "leaklint", "--lsp", *options]
    client = await ClientServerConfig(server_command=command).start()
    client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda _: None)
    params = types.InitializeParams(capabilities or vs_code(), root_uri=root and root.as_uri())
    await client.initialize_session(params)
    try:
        yield Editor(client)
    finally:
        await client.shutdown_session()
        await client.stop()


def vs_code():
    capabilities = client_capabilities("visual-studio-code")
    capabilities.notebook_document = types.NotebookDocumentClientCapabilities(
        types.NotebookDocumentSyncClientCapabilities()
    )
    return capabilities


def span(line, character, end_line, end_character):
    return types.Range(types.Position(line, character), types.Position(end_line, end_character))


def applied(action, uri, text):
    """`text` after the action's edits of `uri`. It must be ASCII."""
    changes = [c for c in action.edit.document_changes if c.text_document.uri == uri]
    edits = [edit for change in changes for edit in change.edits]
    lines = text.splitlines(keepends=True)
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        ends = edit.range.start, edit.range.end
        start, end = (sum(map(len, lines[: at.line])) + at.character for at in ends)
        text = text[:start] + edit.new_text + text[end:]
    return text


def _cell(uri):
    return types.NotebookCell(types.NotebookCellKind.Code, uri)


def _change(text, where):
    if where is None:
        return types.TextDocumentContentChangeWholeDocument(text)
    return types.TextDocumentContentChangePartial(where, text)
