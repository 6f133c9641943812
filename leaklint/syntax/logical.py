"""Logical lines, also in text that does not parse (where `tokenize` gives up)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from leaklint.core.lines import PROSE

_TOKEN = re.compile(rf"{PROSE.pattern} | [][(){{}}\n]", PROSE.flags)
_TOP_LEVEL = re.compile(r"(?>[ \t]*\f)*+(?!(?:else|elif|except|finally)\b)([^\s#])")


@dataclass(frozen=True, eq=False)
class LogicalLine:
    """A simple statement, a block's header, or a line without code."""

    text: str
    rows: range
    comments: tuple[str, ...]

    @property
    def has_code(self) -> bool:
        return has_code(self.text)


def scan_logical_line(text: str, start: int) -> tuple[int, tuple[str, ...]]:
    """Return the offset just past the logical line that begins at `start`, and its comments."""
    depth = 0
    comments = []
    for token in _TOKEN.finditer(text, start):
        first = text[token.start()]
        depth += (first in "([{") - (first in ")]}")
        if first == "#":
            comments.append(token[0])
        elif first == "\n" and depth <= 0:
            return token.end(), tuple(comments)
    return len(text), tuple(comments)


def logical_lines(text: str) -> Iterator[LogicalLine]:
    start, row = 0, 1
    while start < len(text):
        end, comments = scan_logical_line(text, start)
        next_row = row + text.count("\n", start, end - 1) + 1
        yield LogicalLine(text[start:end], range(row, next_row), comments)
        start, row = end, next_row


def top_level_rows(lines: Iterable[str]) -> Iterator[int]:
    """The row on which each top-level statement starts, given logical lines that parse."""
    row, is_decorated = 1, False
    for line in lines:
        if first := _TOP_LEVEL.match(line):
            if not is_decorated:
                yield row
            is_decorated = first[1] == "@"
        row += line.count("\n")


def has_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")
