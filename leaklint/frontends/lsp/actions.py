"""What the user can do about a finding: repair it, or accept it with a comment."""

import re
from collections import defaultdict
from dataclasses import replace

from lsprotocol import types

from leaklint.core.diagnostic import Diagnostic, Edit, Fix, Position
from leaklint.core.lines import split_lines
from leaklint.frontends.lsp.buffers import Text
from leaklint.frontends.lsp.error_recovery import mend
from leaklint.frontends.lsp.view import View
from leaklint.syntax.logical import logical_lines
from leaklint.syntax.parse import parse_cell

_IGNORED_RULES = re.compile(r"#\s*leaklint:\s*ignore\s*\[[^\]]+(?=\])")


def suppression(finding: Diagnostic, source: str) -> Fix:
    """The comment goes on the statement's last line: an earlier one may end inside a string."""
    statements = logical_lines(parse_cell(mend(source)).masked.text)
    statement = next(each for each in statements if finding.span.start.row in each.rows)
    row = statement.rows[-1]
    line = split_lines(source)[row - 1]
    column, text = len(line), f"  # leaklint: ignore[{finding.code}]"
    comment = next((each for each in statement.comments[-1:] if line.endswith(each)), "")
    if listed := _IGNORED_RULES.search(line, len(line) - len(comment)):
        column, text = listed.end(), f", {finding.code}"
    at = Position(row, column + 1)
    edit = Edit(replace(finding.span, start=at, end=at), text)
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
