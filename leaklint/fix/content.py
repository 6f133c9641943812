"""Puts edits into the content of a file, and leaves every other byte as it is."""

import io
import json
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import TypeVar

from leaklint.core.diagnostic import Edit, Position
from leaklint.core.lines import LINE_END
from leaklint.syntax.layout import CellLayout, cell_layouts

Content = TypeVar("Content", bytes, str)

_BOM = "\N{BYTE ORDER MARK}"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def edited(path: Path, content: Content, edits: Sequence[Edit]) -> Content:
    """Raises UnicodeError if the rest of the file could not be kept byte for byte."""
    if isinstance(content, bytes):
        encoding = "utf-8" if _is_notebook(path) else _encoding(content)
        text = content.decode(encoding)
        if text.encode(encoding) != content:
            raise UnicodeError(f"{encoding} does not give the same bytes back")
        return edited(path, text, edits).encode(encoding)
    if _is_notebook(path):
        return _edited_notebook(content, edits)
    code = content.removeprefix(_BOM)
    return content.removesuffix(code) + _edited_code(code, edits)


def lines(text: str) -> list[str]:
    """The lines with their ends. As in Python, a form feed or U+2028 ends none."""
    return _LINE.findall(text)


def _is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def _encoding(content: bytes) -> str:
    return tokenize.detect_encoding(io.BytesIO(content).readline)[0]


def _edited_code(code: str, edits: Iterable[Edit]) -> str:
    ends = list(LINE_END.finditer(code))
    starts = [0, *(end.end() for end in ends), len(code)]

    def offset(position: Position) -> int:
        return starts[position.row - 1] + position.column - 1

    pieces: list[str] = []
    done = 0
    for edit in edits:
        line_end = ends[min(edit.span.start.row, len(ends)) - 1][0] if ends else "\n"
        pieces += code[done : offset(edit.span.start)], edit.text.replace("\n", line_end)
        done = offset(edit.span.end)
    return "".join(pieces) + code[done:]


def _edited_notebook(text: str, edits: Iterable[Edit]) -> str:
    by_cell = defaultdict(list)
    for edit in edits:
        by_cell[edit.span.cell].append(edit)
    for number, layout in reversed(cell_layouts(text).items()):
        if number in by_cell:
            source = _edited_code(layout.source, by_cell[number])
            text = text[: layout.start] + _as_json(source, layout, text) + text[layout.end :]
    return text


def _as_json(source: str, layout: CellLayout, text: str) -> str:
    """A cell's new source, in the style of its old one."""
    pieces = layout.pieces
    escapes = text.removeprefix(_BOM).isascii()
    if not layout.is_list:
        return json.dumps(source, ensure_ascii=escapes)
    if not source:
        return "[]"
    new = source.split(layout.joiner) if layout.joiner else lines(source)
    written = [json.dumps(line, ensure_ascii=escapes) for line in new]
    matcher = SequenceMatcher(None, [piece.text for piece in pieces], new, autojunk=False)
    for old, start, size in matcher.get_matching_blocks():
        written[start : start + size] = (piece.raw for piece in pieces[old : old + size])
    opening, closing = text[layout.start : pieces[0].start], text[pieces[-1].end : layout.end]
    comma = text[pieces[0].end : pieces[1].start] if pieces[1:] else "," + opening[1:]
    return opening + comma.join(written) + closing
