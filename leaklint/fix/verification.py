"""The last word on a repair: make it, and analyse the result."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.diagnostic import Diagnostic, Fix, Span
from leaklint.core.lines import split_lines
from leaklint.engine.analysis import Analysis
from leaklint.engine.linter import analyse
from leaklint.engine.runner import index_for
from leaklint.engine.suppression import suppressions
from leaklint.fix.content import edited
from leaklint.fix.proposal import repairs
from leaklint.syntax.document import Document

Load = Callable[[Path], bytes | str]


def holds(path: Path, fix: Fix, config: Config, load: Load) -> bool:
    content = load(path)
    try:
        changed: bytes | str = edited(path, content, fix.edits)  # type: ignore[type-var]
    except UnicodeError:
        return False
    analysis, result = (_analysed(path, each, config) for each in (content, changed))
    before, after = analysis.document, result.document
    if _unreadable_cells(after) != _unreadable_cells(before):
        return False
    # The editor plans with half-typed statements set aside, and those may use the same variables.
    if before.problems and fix not in repairs(analysis, before).values():
        return False
    found = analysis.diagnostics
    repaired = [d for d in found if d.span in fix.repairs and d.code.startswith("LK1")]
    if not repaired or not all(_is_reported(d, before, config) for d in repaired):
        return False
    others = [d for d in found if d not in repaired]
    left = result.diagnostics
    allowed = Counter(_identity(d, before) for d in others)
    new = Counter(_identity(d, after) for d in left) - allowed
    # A finding on code that the repair rewrote is still the same finding, in other words.
    reworded = Counter(d.code for d in others if any(_meet(d.span, e.span) for e in fix.edits))
    return Counter(code for code, _ in new.elements()) <= reworded


def _unreadable_cells(document: Document) -> list[int | None]:
    return [problem.span.cell for problem in document.problems]


def _analysed(path: Path, content: bytes | str, config: Config) -> Analysis:
    return analyse(path, config, index_for(config, {path: content}))


def _is_reported(finding: Diagnostic, document: Document, config: Config) -> bool:
    codes = config.settings_for(document.path).codes_for(document.path)
    return finding.code in codes and not any(s.covers(finding) for s in suppressions(document))


def _identity(finding: Diagnostic, document: Document) -> tuple[str, object]:
    """What stays the same when the lines around a finding move."""
    span = finding.span
    if span.path != document.path:
        return finding.code, span
    source = document.source_of(span.cell)
    rows = split_lines(source)[span.start.row - 1 : span.end.row]
    rows[-1] = rows[-1][: span.end.column - 1]
    return finding.code, "\n".join(rows)[span.start.column - 1 :]


def _meet(a: Span, b: Span) -> bool:
    return (a.path, a.cell) == (b.path, b.cell) and a.start < b.end and b.start < a.end
