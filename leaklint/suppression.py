"""Comments that silence a statement or a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from leaklint.diagnostic import Diagnostic
from leaklint.lines import logical_lines
from leaklint.selection import matching
from leaklint.source.document import Cell, Document

# Without brackets nothing but a reason may follow, so that a typo does not silence every rule.
_IGNORE = re.compile(
    r"#\s*leaklint:\s*ignore(?P<file>-file)?\s*(?:\[(?P<rules>[^\]]*)\]|(?=$|#|--\s))"
)
# A bare `noqa` was written for another tool, and must not hide a leak.
_NOQA = re.compile(r"#\s*noqa:\s*(?P<rules>[A-Z]+\d+(?:[,\s]+[A-Z]+\d+)*)", re.IGNORECASE)


@dataclass(frozen=True)
class Suppression:
    """`rows` is None for the whole file."""

    codes: frozenset[str]
    cell: int | None
    rows: range | None

    def covers(self, diagnostic: Diagnostic) -> bool:
        span = diagnostic.span
        in_reach = self.rows is None or (span.cell == self.cell and span.start.row in self.rows)
        return in_reach and diagnostic.code in self.codes


def suppressions(document: Document) -> list[Suppression]:
    return [suppression for cell in document.cells for suppression in _in_cell(cell)]


def _in_cell(cell: Cell) -> Iterator[Suppression]:
    above: list[frozenset[str]] = []
    for line in logical_lines(cell.parsed.masked.text):
        for comment in line.comments:
            for found in _IGNORE.finditer(comment):
                codes = _codes("ALL" if found["rules"] is None else found["rules"])
                if found["file"]:
                    yield Suppression(codes, cell.number, None)
                elif line.has_code:
                    yield Suppression(codes, cell.number, line.rows)
                else:
                    above.append(codes)
            for found in _NOQA.finditer(comment):
                yield Suppression(_codes(found["rules"]), cell.number, line.rows)
        if line.has_code:
            yield from (Suppression(codes, cell.number, line.rows) for codes in above)
            above = []


def _codes(selectors: str) -> frozenset[str]:
    return frozenset[str]().union(*map(matching, selectors.replace(",", " ").split()))
