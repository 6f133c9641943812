"""Sets half-typed statements aside, so that the findings around them stay while the user types."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import takewhile, zip_longest

from leaklint.core.diagnostic import Position
from leaklint.core.lines import split_lines
from leaklint.frontends.lsp.buffers import Buffer
from leaklint.syntax.formats import contents_of
from leaklint.syntax.formats.block import Block
from leaklint.syntax.logical import has_code, logical_lines
from leaklint.syntax.parse import parse_cell
from leaklint.syntax.recent import parse_cells

# Each one costs a parse or more. Text with more faults than this is not being typed.
_MOST_FAULTS = 5
_DECORABLE = re.compile(r"\s*(@|(def|class|async)\b)")


@dataclass(frozen=True)
class Mended:
    """`obstacles` are the faults that typing on will not cure, such as a limit of the parser."""

    content: str
    obstacles: frozenset[str]


def mended(buffer: Buffer) -> Mended:
    is_text = None in buffer.cells
    blocks = _blocks(buffer) if is_text else list(map(Block, buffer.sources))
    # The linter finds these trees in the cache, so a sound cell is still parsed only once.
    faults = [parsed.fault for parsed in parse_cells(buffer.path, [b.source for b in blocks])]
    sound = {block: mend(block.source) for block, f in zip(blocks, faults, strict=True) if f}
    if is_text:
        sources = [_put_back(buffer.sources[0], sound)]
    else:
        sources = [sound.get(block, block.source) for block in blocks]
    obstacles = (f.message for f in faults if f and not f.message.startswith("Syntax error"))
    return Mended(buffer.content(sources), frozenset(obstacles))


def _blocks(buffer: Buffer) -> list[Block]:
    return [each for each in contents_of(buffer.path, buffer.sources[0]).blocks if each.is_python]


def _put_back(text: str, sound: Mapping[Block, str]) -> str:
    lines = split_lines(text)
    for block, source in sound.items():
        pairs = zip_longest(split_lines(block.source), split_lines(source), fillvalue="")
        for row, (old, new) in enumerate(pairs, 1):
            if old != new:
                at = block.place(Position(row, 1))
                lines[at.row - 1] = lines[at.row - 1][: at.column - 1] + new
    return "\n".join(lines) if sound else text


@lru_cache(maxsize=32)
def mend(source: str) -> str:
    """Return text that parses, in which all that is left stands where it stood."""
    for _ in range(_MOST_FAULTS + 1):
        row = _faulty_row(source)
        if row is None:
            return source
        attempts = (reduce(_without, rows, source) for rows in _suspects(source, row))
        source = next((text for text in attempts if _is_sound_through(text, row)), "")
    return ""


def _faulty_row(source: str) -> int | None:
    fault = parse_cell(source).fault
    return fault.start.row if fault else None


def _is_sound_through(source: str, row: int) -> bool:
    return (_faulty_row(source) or row + 1) > row


def _suspects(source: str, row: int) -> Iterator[list[int]]:
    """The statement at `row`, the one before (a header may lack its body), and their blocks.

    Each comes with the rows of its decorators, which cannot stand without it.
    """
    lines = split_lines(source)
    code = (line.rows.start for line in logical_lines("\n".join(lines)) if line.has_code)
    starts = [start for start in code if start <= row][::-1]
    depth = 0
    for count, start in enumerate(starts):
        indent = len(_indent(lines[start - 1]))
        if count < 2 or indent < depth:
            depth = indent
            above = starts[count + 1 :] if _DECORABLE.match(lines[start - 1]) else []
            yield [start, *takewhile(lambda r: lines[r - 1].lstrip().startswith("@"), above)]


def _without(source: str, row: int) -> str:
    """Indentation shows where the statement ends: its brackets may not be closed yet."""
    lines = split_lines(source)
    indent = _indent(lines[row - 1])
    lines[row - 1] = f"{indent}pass"
    for index, line in enumerate(lines[row:], row):
        if has_code(line) and not _continues(line, indent):
            break
        lines[index] = "" if has_code(line) else line
    return "\n".join(lines)


def _continues(line: str, indent: str) -> bool:
    return len(_indent(line)) > len(indent) or line.lstrip().startswith((")", "]", "}"))


def _indent(line: str) -> str:
    return line.removesuffix(line.lstrip())
