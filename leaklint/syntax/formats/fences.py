"""The fenced blocks of a Markdown file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from leaklint.syntax.formats.block import Block

_OPENING = re.compile(
    r"(?P<indent>[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]+)?)"
    r"(?P<mark>`{3,}+(?!.*`)|~{3,}+|:{3,}+(?=\s*\{code-cell\}))(?P<info>.*)"
)
_STARTS_CELL = re.compile(r"\s*(?:\{\w|python\b)")
# Between these comments Jupytext sees no cell.
_REGION = re.compile(r"<!--\s*#(?P<end>end)?(?:region|markdown|md|raw)\b")


@dataclass(frozen=True, eq=False)
class Fence:
    """`rows` count both marks. `written` are the lines between, and `code` lacks the indent."""

    mark: str
    info: str
    indent: str
    rows: range
    written: Sequence[str]
    is_unclosed: bool
    is_in_region: bool

    @property
    def code(self) -> list[str]:
        margin = re.compile(rf"[ \t{'>' * ('>' in self.indent)}]{{0,{len(self.indent)}}}")
        return [margin.sub("", line, count=1) for line in self.written]

    def block(self, code: Sequence[str]) -> Block:
        return Block.cut(self.written, code, self.rows.start + 1)


def fences(lines: Sequence[str], start: int) -> Iterator[Fence]:
    """Those from the index `start` on. One within another is text."""
    index, is_in_region = start, False
    while index < len(lines):
        line, index = lines[index], index + 1
        if region := _REGION.match(line):
            is_in_region = not region["end"]
        elif opening := _OPENING.fullmatch(line):
            mark, info, indent = opening["mark"], opening["info"].strip(), opening["indent"]
            end, is_closed = _end(lines, index, opening)
            rows = range(index, end + 1 + is_closed)
            yield Fence(mark, info, indent, rows, lines[index:end], not is_closed, is_in_region)
            index = end + is_closed


def _end(lines: Sequence[str], start: int, opening: re.Match[str]) -> tuple[int, bool]:
    """The index of the line after its code, and whether that closes it."""
    mark, indent = opening["mark"], opening["indent"]
    for index in range(start, len(lines)):
        margin, found, rest = lines[index].partition(mark)
        if not found or margin.strip(" \t>") or len(margin) > len(indent) + 3:
            continue
        if not rest.lstrip(mark[0]).strip():
            return index, True
        if margin == indent and _STARTS_CELL.match(rest) and _STARTS_CELL.match(opening["info"]):
            return index, False
    return len(lines), False
