"""The findings as the editor sees them: by URI, with positions in its own units."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from leaklint.core.diagnostic import Diagnostic, Position, Span
from leaklint.core.lines import split_lines
from leaklint.frontends.lsp.buffers import Text
from leaklint.frontends.lsp.session import Outcome
from leaklint.report.terminal import with_impact

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_TOP = types.Position(0, 0)


@dataclass(frozen=True)
class View:
    """`shows_related` is false for an editor that needs the trace in the message."""

    outcome: Outcome
    codec: PositionCodec
    shows_related: bool

    @cached_property
    def diagnostics(self) -> dict[str, list[types.Diagnostic]]:
        by_uri = defaultdict(list)
        for finding in self.outcome.report.diagnostics:
            by_uri[self.locate(finding.span).uri].append(self.diagnostic(finding))
        return dict(by_uri)

    def findings_in(self, uri: str, wanted: types.Range) -> Iterator[Diagnostic]:
        for finding in self.outcome.report.diagnostics:
            at = self.locate(finding.span)
            if at.uri == uri and at.range.start <= wanted.end and wanted.start <= at.range.end:
                yield finding

    def diagnostic(self, finding: Diagnostic) -> types.Diagnostic:
        lines = [self._captioned(finding.span, with_impact(finding))]
        if not self.shows_related:
            lines += (f"{self.excerpt(step.span)}: {step.message}" for step in finding.related)
        return types.Diagnostic(
            range=self.locate(finding.span).range,
            message="\n".join(lines),
            severity=_SEVERITIES[finding.level],
            code=finding.code,
            source="leaklint",
            related_information=[
                types.DiagnosticRelatedInformation(
                    self.locate(step.span), self._captioned(step.span, step.message)
                )
                for step in finding.related
            ],
        )

    def text(self, span: Span) -> Text | None:
        """The open script or cell that holds a span."""
        buffer = self.outcome.buffers.get(span.path)
        return buffer.cells.get(span.cell) if buffer else None

    def locate(self, span: Span) -> types.Location:
        text = self.text(span)
        uri = text.uri if text else span.path.as_uri()
        if self._is_in_closed_notebook(span):
            return types.Location(uri, types.Range(_TOP, _TOP))
        lines = self._lines(span)
        start, end = (self._position(lines, at) for at in (span.start, span.end))
        return types.Location(uri, types.Range(start, end))

    def excerpt(self, span: Span) -> str:
        """The code on the first line of a span, in backticks."""
        line = "".join(self._lines(span)[span.start.row - 1 : span.start.row])
        if span.end.row == span.start.row:
            return f"`{line[span.start.column - 1 : span.end.column - 1]}`"
        return f"`{line[span.start.column - 1 :].rstrip()}...`"

    def _lines(self, span: Span) -> list[str]:
        text = self.text(span)
        sources = self.outcome.report.sources
        return split_lines(text.source if text else sources.get((span.path, span.cell), ""))

    def _position(self, lines: list[str], at: Position) -> types.Position:
        row = min(at.row, len(lines)) - 1
        line = lines[row]
        # A `Span` does not count a byte order mark, but an editor that sends one does.
        column = at.column - 1 + (row == 0 and line.startswith("\N{BYTE ORDER MARK}"))
        before = line[:column] if at.row <= len(lines) else line
        return types.Position(row, self.codec.client_num_units(before))

    def _is_in_closed_notebook(self, span: Span) -> bool:
        """Such a cell, reached by `%run`, has no URI."""
        return span.cell is not None and self.text(span) is None

    def _captioned(self, span: Span, message: str) -> str:
        if self._is_in_closed_notebook(span):
            return f"cell {span.cell}, line {span.start.row}: {message}"
        return message
