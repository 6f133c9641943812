"""Notebooks that are written in Markdown: Quarto, MyST, and those of Jupytext and marimo."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from leaklint.core.diagnostic import Position
from leaklint.core.lines import split_lines
from leaklint.syntax.faults import Fault, left_by_git
from leaklint.syntax.formats import marimo
from leaklint.syntax.formats.block import Block, Contents, running
from leaklint.syntax.formats.fences import Fence, fences
from leaklint.syntax.formats.header import Header, header_of, option
from leaklint.syntax.formats.jupyter import runs_python

_NOTEBOOK_KEY = re.compile(
    r"""^["']?(?:jupytext|jupyter|kernelspec|marimo-version|file_format(?=:\s*["']?mystnb))["']?:""",
    re.MULTILINE,
)
_CODE_CELL = re.compile(r"\{code-cell\}\s*(?P<language>[\w+-]*)")
_PYTHON = re.compile(r"i?py(?:thon)?3?", re.IGNORECASE)
_QUARTO_CELL = re.compile(r"\{\s*(?P<language>\w[\w.-]*)(?P<options>[ ,].*)?\}")
_MARIMO_CELL = re.compile(r"(?:python\s*)?\{[^}]*\.marimo\b[^}]*\}|\{marimo\}.*")
_QUARTO_PYTHON = ("python", "python3", "pyodide", "pyodide-python")
_INCLUDE = re.compile(r"""[ \t]*\{\{<\s*include\s+["']?(?P<name>[^"'>]+?)["']?\s*>\}\}\s*""")
_NOT_ACTIVE = re.compile(r"""\.noeval|\bactive(?:"?\s*[=:]\s*"|-)(?![\w,.-]*(?:ipynb))""")
_FALSE = ("false", "no", "off", "f")


def is_notebook(text: str) -> bool:
    """Whether a `.md` file is one. Its header says so, or has cells of MyST under it."""
    if not text.lstrip().startswith("---"):
        return False
    lines = split_lines(text)
    header = Header.of(lines)
    if _NOTEBOOK_KEY.search(header.text if header.end else "\n".join(lines[:50])):
        return True
    return "{code-cell}" in text and any(map(_is_myst_cell, fences(lines, header.end)))


def read(text: str, *, is_quarto: bool) -> Contents:
    lines = split_lines(text)
    header = Header.of(lines)
    settings, faults = header_of(header)
    found = list(fences(lines, header.end))
    code_of: Callable[[Fence, dict[str, Any]], Iterator[Block]]
    if is_marimo := any(_MARIMO_CELL.fullmatch(fence.info) for fence in found):
        code_of = _marimo
    elif is_quarto:
        code_of = _quarto
    elif not _has_python_kernel(settings):
        return Contents(faults=faults)
    else:
        code_of = _myst if any(map(_is_myst_cell, found)) else _jupytext
    blocks = [block for fence in found for block in code_of(fence, settings)]
    for fence in found:
        if fence.is_unclosed and (blocks or is_quarto):
            faults.append(_unclosed(fence, lines))
    if (by_git := left_by_git(text)) and not any(by_git.start.row in f.rows for f in found):
        faults.append(by_git)
    if is_quarto:
        blocks = sorted([*blocks, *_includes(lines, found)], key=lambda block: block.first_row)
    return marimo.in_flow_order(blocks, faults) if is_marimo else Contents(blocks, faults)


def _quarto(fence: Fence, settings: dict[str, Any]) -> Iterator[Block]:
    if not (cell := _QUARTO_CELL.fullmatch(fence.info)):
        return
    own = re.search(r"^#\s*\|\s*eval\s*:\s*(\w+)", "\n".join(fence.code), re.MULTILINE)
    own = own or re.search(r"\beval\s*=\s*(\w+)", cell["options"] or "")
    runs = own[1] if own else option(settings, "execute", "eval") or option(settings, "eval")
    if runs.lower() not in _FALSE:
        code = [running(m["name"]) if (m := _INCLUDE.fullmatch(s)) else s for s in fence.code]
        yield replace(fence.block(code), is_python=cell["language"].lower() in _QUARTO_PYTHON)


def _includes(lines: Sequence[str], found: Sequence[Fence]) -> Iterator[Block]:
    fenced = {row for fence in found for row in fence.rows}
    for row, line in enumerate(lines, 1):
        if row not in fenced and (include := _INCLUDE.fullmatch(line)):
            yield Block(running(include["name"]), first_row=row)


def _myst(fence: Fence, settings: dict[str, Any]) -> Iterator[Block]:
    if not (cell := _CODE_CELL.match(fence.info)):
        return
    count = _count_options(fence.code)
    options = "\n".join(fence.code[:count])
    code = [""] * count + list(fence.code[count:])
    if loaded := re.search(r"""^:?load:\s*["']?([^"'\n]+)""", options, re.MULTILINE):
        code = [running(loaded[1].strip())] + [""] * (len(code) - 1)
    if "skip-execution" not in options:
        # The word only chooses the colours. The kernel, where one is named, runs every cell.
        is_own = "kernelspec" in settings or _PYTHON.fullmatch(cell["language"] or "python")
        yield replace(fence.block(code), is_python=bool(is_own))


def _count_options(code: Sequence[str]) -> int:
    """They are YAML between two rules, or lines that start with a colon."""
    if end := Header.of(code).end:
        return end
    return next((i for i, line in enumerate(code) if line.strip()[:1] not in ("", ":")), len(code))


def _jupytext(fence: Fence, settings: dict[str, Any]) -> Iterator[Block]:
    language, _, options = fence.info.partition(" ")
    is_cell = fence.mark[0] == "`" and not fence.indent and not fence.is_in_region
    if is_cell and not _NOT_ACTIVE.search(options):
        yield replace(fence.block(fence.code), is_python=language.lower() == "python")


def _marimo(fence: Fence, settings: dict[str, Any]) -> Iterator[Block]:
    if _MARIMO_CELL.fullmatch(fence.info) and not marimo.DISABLED.search(fence.info):
        yield fence.block(fence.code)


def _has_python_kernel(settings: dict[str, Any]) -> bool:
    def stated(*keys: str) -> str:
        return option(settings, *keys) or option(settings, "jupyter", *keys)

    kernel = {key: stated("kernelspec", key) for key in ("name", "language")}
    return runs_python({"kernelspec": kernel, "language": stated("jupytext", "main_language")})


def _is_myst_cell(fence: Fence) -> bool:
    return bool(_CODE_CELL.match(fence.info))


def _unclosed(fence: Fence, lines: Sequence[str]) -> Fault:
    return Fault(
        "This block of code is never closed",
        f"End it with a line of {fence.mark}. Until then, what follows may be misread.",
        Position(fence.rows.start, len(fence.indent) + 1),
        len(lines[fence.rows.start - 1].rstrip()) - len(fence.indent),
    )
