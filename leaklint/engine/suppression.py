"""Comments that silence a statement or a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from leaklint.config.selection import default_codes, matching
from leaklint.core.codes import UNUSED
from leaklint.core.diagnostic import Diagnostic, Position, Span
from leaklint.core.lines import split_lines
from leaklint.rules import RULES
from leaklint.syntax.document import Cell, Document
from leaklint.syntax.logical import LogicalLine, logical_lines

# Without brackets nothing but a reason may follow, so that a typo does not silence every rule.
_IGNORE = re.compile(
    r"#\s*(?P<bare>leaklint:\s*ignore(?P<file>-file)?)\s*(?:\[(?P<rules>[^\]]*)\]|(?=$|#|--\s))"
)
# A bare `noqa` was written for another tool, and must not hide a leak.
_NOQA = re.compile(r"#\s*noqa:\s*(?P<rules>[A-Z]+\d+\b(?:[,\s]+[A-Z]+\d+\b)*)", re.IGNORECASE)
_SELECTOR = re.compile(r"[^\s,]+")


@dataclass(frozen=True, eq=False)
class Suppression:
    """One selector of a comment, which stands at `span`. `rows` is None for the whole file."""

    selector: str
    span: Span
    rows: range | None
    reason: str

    @property
    def codes(self) -> frozenset[str]:
        codes = matching(self.selector or "ALL")
        # Only by its own name, or no comment for all rules could ever be reported as unused.
        return codes if len(codes) == 1 else codes - {UNUSED}

    def covers(self, diagnostic: Diagnostic) -> bool:
        span = diagnostic.span
        is_here = self.rows is None or (span.cell == self.span.cell and span.start.row in self.rows)
        return is_here and diagnostic.code in self.codes

    def can_be_judged(self, codes_run: frozenset[str]) -> bool:
        needed = self.codes & default_codes() or self.codes
        return needed <= codes_run and UNUSED not in self.codes

    def as_unused(self) -> Diagnostic:
        what = f"`{self.selector}` in this comment" if self.selector else "This comment"
        message, advice = f"{what} silences nothing", "Remove it."
        if not self.codes:
            message, advice = f"{what} names no rule", "`leaklint --list-rules` shows the rules."
        rule = RULES[UNUSED]
        return Diagnostic(rule.code, rule.name, rule.level, message, advice, self.span)


def suppressions(document: Document) -> list[Suppression]:
    return [found for cell in document.cells for found in _in_cell(document, cell)]


def _in_cell(document: Document, cell: Cell) -> Iterator[Suppression]:
    text = cell.parsed.masked.text
    if "leaklint:" not in text and "noqa:" not in text.lower():
        return
    written, before = split_lines(cell.source), cell.block.first_row - 1
    above: list[Suppression] = []
    for line in logical_lines(text):
        rows = range(line.rows.start + before, line.rows.stop + before)
        for row, comment in comments_of(line, written):
            offset = max(len(written[row - 1]) - len(comment), 0) + 1
            for found, selector, start, end in _selectors(comment):
                extent = Position(row, offset + start), Position(row, offset + end)
                span = Span(document.path, cell.number, *map(cell.block.place, extent))
                here = Suppression(selector, span, rows, comment[found.end() :].strip(" \t#:-"))
                if found.re is _IGNORE and found["file"]:
                    yield replace(here, rows=None)
                elif found.re is _IGNORE and not line.has_code:
                    above.append(here)
                else:
                    yield here
        if line.has_code:
            yield from (replace(each, rows=rows) for each in above)
            above = []
    yield from above


def comments_of(line: LogicalLine, written: list[str]) -> Iterator[tuple[int, str]]:
    """Each with its row among the `written` lines of the cell."""
    rows = iter(line.rows)
    for comment in line.comments:
        yield next((r for r in rows if written[r - 1].endswith(comment)), line.rows[0]), comment


def selectors_in(comment: str) -> list[str]:
    return [selector for _, selector, _, _ in _selectors(comment)]


def _selectors(comment: str) -> Iterator[tuple[re.Match[str], str, int, int]]:
    """Each with its directive and its extent. The empty selector stands for every rule."""
    for found in (*_IGNORE.finditer(comment), *_NOQA.finditer(comment)):
        if found["rules"] is None:
            yield found, "", *found.span("bare")
            continue
        for word in _SELECTOR.finditer(comment, *found.span("rules")):
            if found.re is _IGNORE or word[0].upper().startswith("LK"):
                yield found, word[0], *word.span()
