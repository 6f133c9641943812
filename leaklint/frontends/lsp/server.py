"""When to lint and what to send. The analysis runs in a thread, so that edits keep arriving."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from leaklint import __version__
from leaklint.config.lookup import Config
from leaklint.core.diagnostic import Diagnostic, Fix
from leaklint.frontends.lsp import untraced
from leaklint.frontends.lsp.actions import quick_fix, suppression
from leaklint.frontends.lsp.buffers import snapshot
from leaklint.frontends.lsp.hover import hover
from leaklint.frontends.lsp.protocol import Protocol
from leaklint.frontends.lsp.session import Outcome, Session
from leaklint.frontends.lsp.view import View

T = TypeVar("T")

DEBOUNCE_SECONDS = 0.2
# Neither JupyterLab nor Neovim on Linux reports changes on disk, so the server looks for itself.
_POLL_SECONDS = 1.0

_EDITS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.NOTEBOOK_DOCUMENT_DID_OPEN,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
)
# Cells of every language, since one like `%%R -i X` reads a variable that a repair must keep.
_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithNotebook("jupyter-notebook")]
)


def serve(make_config: Callable[[], Config]) -> None:
    """Talk to an editor over standard input and output until it leaves."""
    server = Server(make_config)
    for method in _EDITS:
        server.feature(method)(lambda _: server.on_edit())
    server.feature(types.SHUTDOWN)(lambda _: server.on_shutdown())
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_CODE_LENS)(_code_lenses)
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_code_actions)
    server.start_io()
    if not server.is_shut_down:  # The protocol asks for this status, and pygls drops it.
        sys.exit(1)


class Server(LanguageServer):
    def __init__(self, make_config: Callable[[], Config]) -> None:
        super().__init__(
            "leaklint", __version__, notebook_document_sync=_NOTEBOOKS, protocol_cls=Protocol
        )
        self.is_shut_down = False
        self._session = Session(make_config)
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._watcher: asyncio.Task[None] | None = None
        self._is_current = asyncio.Event()
        self._view: View | None = None

    def on_edit(self) -> None:
        self.stop_watching()
        self._watcher = asyncio.create_task(self._watch())

    def on_shutdown(self) -> None:
        self.is_shut_down = True
        self.stop_watching()

    def stop_watching(self) -> None:
        """This drops the result that is being worked on, so a stale one is never published."""
        self._is_current.clear()
        if self._watcher:
            self._watcher.cancel()

    async def current_view(self) -> View:
        if self._watcher is None:
            self.on_edit()
        while not (self._is_current.is_set() and self._view):
            await self._is_current.wait()
        return self._view

    def is_current(self, view: View) -> bool:
        return self._is_current.is_set() and view is self._view

    async def repair(self, view: View, finding: Diagnostic) -> Fix | None:
        return await self.in_worker(self._session.repair, view.outcome.buffers, finding)

    async def in_worker(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self._worker.submit(function, *arguments))

    def client_has(self, capability: str) -> bool:
        return bool(get_capability(self.client_capabilities, capability))

    async def _watch(self) -> None:
        await asyncio.sleep(DEBOUNCE_SECONDS)
        buffers = snapshot(self.workspace)
        outcome = None
        while True:
            try:
                latest = await self.in_worker(self._session.check, buffers)
            except Exception as error:
                message = f"Internal error: {type(error).__name__}: {error}"
                latest = Outcome(buffers, errors=frozenset({message}))
            if latest != outcome:
                self._show(outcome := latest)
            self._is_current.set()
            await asyncio.sleep(_POLL_SECONDS)

    def _show(self, outcome: Outcome) -> None:
        shows_related = self.client_has("text_document.publish_diagnostics.related_information")
        view = View(outcome, self.workspace.position_codec, shows_related)
        shown = self._view or View(Outcome(), view.codec, shows_related)
        versions = outcome.versions
        # Of a notebook's many clean cells, only those that were edited get an answer.
        edited = dict(versions.items() - shown.outcome.versions.items())
        for uri in sorted({*shown.diagnostics, *view.diagnostics, *edited}):
            diagnostics = view.diagnostics.get(uri, [])
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics, versions.get(uri))
            )
        for error in sorted(outcome.errors - shown.outcome.errors):
            self.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, f"leaklint: {error}")
            )
        for line in untraced.news(outcome, shown.outcome):
            self.window_log_message(types.LogMessageParams(types.MessageType.Info, line))
        # An editor asks again for the lenses of the text that it edits, but not for the others.
        is_changed = outcome.report.untraced != shown.outcome.report.untraced
        if is_changed and self.client_has("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
        self._view = view


async def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    formats = get_capability(server.client_capabilities, "text_document.hover.content_format")
    is_markdown = next(iter(formats or ()), None) == types.MarkupKind.Markdown
    view = await server.current_view()
    return hover(view, params.text_document.uri, params.position, is_markdown=is_markdown)


async def _code_lenses(server: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    return untraced.lenses(await server.current_view(), params.text_document.uri)


async def _code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    # The empty kind is the root of all kinds.
    if params.context.only and not {"", "quickfix"}.intersection(params.context.only):
        return []
    view = await server.current_view()
    offers: dict[Fix, Diagnostic] = {}
    for finding in view.findings_in(params.text_document.uri, params.range):
        if text := view.text(finding.span):
            if repair := await server.repair(view, finding):
                offers.setdefault(repair, finding)
            if comment := await server.in_worker(suppression, finding, text.source):
                offers.setdefault(comment, finding)
    if not server.is_current(view):
        return []
    versioned = server.client_has("workspace.workspace_edit.document_changes")
    return [quick_fix(view, finding, fix, versioned=versioned) for fix, finding in offers.items()]
