"""Notebooks that are saved as Python: percent scripts, and the source files of Databricks."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import pairwise

from leaklint.core.lines import split_lines
from leaklint.syntax.formats.block import Block, Contents
from leaklint.syntax.logical import has_code, logical_lines

_COMMAND = re.compile(r"^# COMMAND -{5,}[ \t\r]*$", re.MULTILINE)
_MAGIC = re.compile(r"# MAGIC(?: |$)")
_OTHER_LANGUAGE = re.compile(r"%(?:md|sql|sh|fs|scala|r|skip|pip|conda|environment)\b|[^%!]")

_PERCENT = re.compile(r"^# ?%%+(?:\s|$)", re.MULTILINE)
_JUPYTEXT = re.compile(r"^# ---\s++(?:#.*+\s++)*?# +(?:jupyter|jupytext):", re.MULTILINE)
_PROSE_CELL = re.compile(r"\[(?:markdown|md|raw)\]")
_CONTINUES = re.compile(r"\s|(?:else|elif|except|finally)\b")
# Jupytext makes a comment of each magic, and VS Code puts `#!` before it.
_COMMENTED = re.compile(
    r"(?P<indent>[ \t]*)#[ !]?(?P<magic>%run (?:-\w +)*(?:\S*[./]\S*(?:\s.*)?|\w+\s*|['\"].*)"
    r"|(?P<targets>[\w, ]+= *)?%time (?P<code>.+))"
)
_NOT_RUN = re.compile(r"# (%%(?:timeit|writefile|file|script)\b.*)")


def is_databricks(text: str) -> bool:
    return text.lstrip().startswith("# Databricks notebook source") or (
        "# COMMAND -" in text and bool(_COMMAND.search(text))
    )


def is_percent(text: str) -> bool:
    """Jupytext's other formats of script count too: they differ only in how cells are marked."""
    return ("%%" in text and bool(_PERCENT.search(text))) or _has_header(text)


def read_databricks(text: str) -> Contents:
    cells = _cells(text, _COMMAND)
    return Contents([block for lines, row in cells for block in _databricks_cell(lines, row)])


def read_percent(text: str) -> Contents:
    has_magics, blocks = not re.search(r"#\s+comment_magics: false", text), []
    for lines, row in _cells(text, _PERCENT):
        is_code = has_magics and not _PROSE_CELL.search(lines[0])
        code = list(map(_uncommented, lines)) if is_code else list(lines)
        if is_code and _PERCENT.match(lines[0]) and (idle := _NOT_RUN.match("".join(code[1:2]))):
            code[1] = idle[1]
        blocks.append(Block.cut(lines, code, row))
    return Contents(blocks)


def _has_header(text: str) -> bool:
    return "# ---" in text[:500] and bool(_JUPYTEXT.search(text[:2000]))


def _cells(text: str, marker: re.Pattern[str]) -> Iterator[tuple[Sequence[str], int]]:
    """The lines and the first row of each. A marker within a statement starts none."""
    lines, starts = split_lines(text), [0]
    pending, previous = list[int](), ""
    *closed, last = logical_lines("\n".join([*lines, "", ""]))
    for line in closed:
        if marker.match(line.text):
            pending.append(line.rows.start - 1)
        elif line.has_code:
            is_within = _CONTINUES.match(line.text) or previous.startswith("@")
            starts += () if is_within else pending
            pending, previous = [], line.text
    # A bracket that is never closed must not cost the cells below it.
    below = range(last.rows.start, len(lines)) if last.has_code else ()
    starts += [*pending, *(index for index in below if marker.match(lines[index]))]
    for start, end in pairwise([*dict.fromkeys(starts), len(lines)]):
        yield lines[start:end], start + 1


def _databricks_cell(lines: Sequence[str], row: int) -> Iterator[Block]:
    rest = {i: line[m.end() :] for i, line in enumerate(lines) if (m := _MAGIC.match(line))}
    first = next((index for index, line in rest.items() if has_code(line)), None)
    magic = "" if first is None else rest[first].strip()
    if first is None or _OTHER_LANGUAGE.match(magic):
        yield Block("\n".join(lines), first_row=row)
        yield from [Block("\n".join(rest.values()), is_python=False, first_row=row)] * bool(rest)
        return
    if magic.startswith("%run"):  # Its path and its arguments may follow on other lines.
        words = " ".join(line for line in rest.values() if has_code(line))
        rest = dict.fromkeys(rest, "") | {first: words.strip()}
    elif magic.startswith("%py"):
        rest[first] = re.sub(r"\s*%\w+\s*", "", rest[first], count=1)
    yield Block.cut(lines, [rest.get(index, line) for index, line in enumerate(lines)], row)


def _uncommented(line: str) -> str:
    """Only the magics that run code matter. A remark that looks like one stays a comment."""
    if "%" not in line or not (found := _COMMENTED.fullmatch(line)):
        return line
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse((found["targets"] or "") + (found["code"] or "").lstrip())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return line
    return found["indent"] + found["magic"]
