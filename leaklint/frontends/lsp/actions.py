"""What the user can do about a finding: repair it, or accept it with a comment."""

from collections import defaultdict

from lsprotocol import types

from leaklint.core.diagnostic import Diagnostic, Fix
from leaklint.fix.comments import ignoring
from leaklint.frontends.lsp.buffers import Text
from leaklint.frontends.lsp.error_recovery import mend
from leaklint.frontends.lsp.view import View
from leaklint.syntax.formats import contents_of
from leaklint.syntax.formats.block import Block
from leaklint.syntax.parse import parse_cell


def suppression(finding: Diagnostic, source: str) -> Fix | None:
    """`source` is that of the open script or cell."""
    span = finding.span
    blocks = contents_of(span.path, source).blocks if span.cell is None else [Block(source)]
    if not (block := next((each for each in blocks if span.start.row in each.rows), None)):
        return None  # It stands on the Markdown around the cells.
    edit = ignoring(span, [finding.code], block, parse_cell(mend(block.source)).masked.text)
    return Fix(f"Ignore {finding.code} in this statement", (edit,))


def quick_fix(view: View, finding: Diagnostic, fix: Fix, *, versioned: bool) -> types.CodeAction:
    """An editor refuses `versioned` edits once the text has changed."""
    edits: dict[Text, list[types.TextEdit]] = defaultdict(list)
    for edit in fix.edits:
        text = view.text(edit.span)
        assert text, "a fix stays within the open file of its finding"
        new_text = edit.text.replace("\n", "\r\n") if "\r\n" in text.source else edit.text
        edits[text].append(types.TextEdit(view.locate(edit.span).range, new_text))
    if versioned:
        change = types.WorkspaceEdit(document_changes=[_versioned(*each) for each in edits.items()])
    else:
        change = types.WorkspaceEdit(changes={text.uri: each for text, each in edits.items()})
    return types.CodeAction(
        fix.title,
        kind=types.CodeActionKind.QuickFix,
        diagnostics=[view.diagnostic(finding)],
        is_preferred=bool(fix.repairs),
        edit=change,
    )


def _versioned(text: Text, edits: list[types.TextEdit]) -> types.TextDocumentEdit:
    document = types.OptionalVersionedTextDocumentIdentifier(text.uri, text.version)
    return types.TextDocumentEdit(document, edits)
