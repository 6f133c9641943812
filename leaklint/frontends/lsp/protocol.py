"""Mends one flaw of pygls: it also ends lines at form feeds and U+2028, which editors do not.

An edit below such a character would change the wrong line. Asking for whole texts does not help,
since VS Code sends the edits of a cell as ranges whatever the server asks for.
"""

import io
from functools import cached_property

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol
from pygls.workspace import Workspace


class Protocol(LanguageServerProtocol):
    @cached_property
    def workspace(self) -> Workspace:
        plain = super().workspace
        return _Workspace(plain.root_uri, position_encoding=plain.position_encoding)


class _Workspace(Workspace):
    def update_text_document(
        self,
        text_doc: types.VersionedTextDocumentIdentifier,
        change: types.TextDocumentContentChangeEvent,
    ) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            source = self.get_text_document(text_doc.uri).source
            start, end = (self._offset(source, at) for at in (change.range.start, change.range.end))
            change = types.TextDocumentContentChangeWholeDocument(
                source[:start] + change.text + source[end:]
            )
        super().update_text_document(text_doc, change)

    def _offset(self, source: str, position: types.Position) -> int:
        lines = io.StringIO(source, newline="").readlines()
        offset, units = sum(map(len, lines[: position.line])), 0
        for character in "".join(lines[position.line : position.line + 1]).rstrip("\r\n"):
            if units >= position.character:
                break
            offset += 1
            units += self.position_codec.client_num_units(character)
        return offset
