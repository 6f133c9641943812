"""Sets half-typed statements aside, so that the findings around them stay while the user types."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import takewhile

from leaklint.core.lines import split_lines
from leaklint.frontends.lsp.buffers import Buffer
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
    # The linter finds these trees in the cache, so a sound cell is still parsed only once.
    faults = [parsed.fault for parsed in parse_cells(buffer.path, buffer.sources)]
    sources = (mend(s) if fault else s for s, fault in zip(buffer.sources, faults, strict=True))
    obstacles = (f.message for f in faults if f and not f.message.startswith("Syntax error"))
    return Mended(buffer.content(sources), frozenset(obstacles))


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
