"""Writes the comment that accepts a finding."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from leaklint.core.diagnostic import Diagnostic, Edit, Position, Span
from leaklint.core.lines import split_lines
from leaklint.syntax.document import Cell, Document
from leaklint.syntax.formats.block import Block
from leaklint.syntax.logical import logical_lines

_IGNORED_RULES = re.compile(r"#\s*leaklint:\s*ignore\s*\[[^\]]+(?=\])")


def comments_for(findings: Iterable[Diagnostic], document: Document, reason: str) -> list[Edit]:
    """One for each statement, in reading order."""
    codes: dict[tuple[Cell, Span], set[str]] = defaultdict(set)
    for found in findings:
        for cell in document.cells:
            if cell.number == found.span.cell and found.span.start.row in cell.block.rows:
                end = ignoring(found.span, (), cell.block, cell.parsed.masked.text).span
                codes[cell, end].add(found.code)
    edits = (
        ignoring(end, listed, cell.block, cell.parsed.masked.text, reason)
        for (cell, end), listed in codes.items()
    )
    return sorted(edits, key=lambda edit: edit.span.start)


def ignoring(span: Span, codes: Iterable[str], block: Block, python: str, reason: str = "") -> Edit:
    """`python` is the block as it parses. Its statement at `span` gets the comment.

    That goes on the statement's last line: an earlier one may end inside a string.
    """
    first = span.start.row - block.first_row + 1
    statement = next(each for each in logical_lines(python) if first in each.rows)
    row, listed = statement.rows[-1], ", ".join(sorted(codes))
    line = split_lines(block.source)[row - 1]
    column, text = len(line), f"  # leaklint: ignore[{listed}] {reason}".rstrip()
    comment = next((each for each in statement.comments[-1:] if line.endswith(each)), "")
    if earlier := _IGNORED_RULES.search(line, len(line) - len(comment)):
        column, text = earlier.end(), f", {listed}"
    at = block.place(Position(row, column + 1))
    return Edit(replace(span, start=at, end=at), text)
