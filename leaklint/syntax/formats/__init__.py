"""From the content of a file to the text of its code cells. This needs no parser."""

from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path

from leaklint.syntax import faults
from leaklint.syntax.formats.block import Block, Contents
from leaklint.syntax.formats.jupyter import NotANotebook, code_cells

SUFFIXES = (".py", ".ipynb", ".qmd", ".md")
_MARKS = ("marimo", "%%", "# COMMAND -", "# Databricks", "jupyt")  # of a notebook in Python


class Unreadable(Exception):
    """`text` is kept so that the faulty line can be shown."""

    def __init__(self, fault: faults.Fault, text: str = "") -> None:
        super().__init__(fault.message)
        self.fault, self.text = fault, text


def contents_of(path: Path, content: bytes | str) -> Contents:
    """A file with no suffix of a notebook is Python. Markdown that is no notebook has no code."""
    suffix = path.suffix.lower()
    if suffix == ".md" and not is_markdown_notebook(content):
        return Contents()
    if isinstance(content, bytes):
        is_python = suffix not in SUFFIXES[1:]
        try:
            content = decode_source(content) if is_python else content.decode("utf-8-sig")
        except (UnicodeError, SyntaxError, LookupError) as error:
            raise Unreadable(faults.undecodable(error, not is_python)) from error
    text = content.removeprefix("\N{BYTE ORDER MARK}")
    if suffix != ".ipynb":
        return replace(_from_text(suffix, text), text=text)
    try:
        return Contents([Block(source, n, is_python) for n, source, is_python in code_cells(text)])
    except NotANotebook as error:
        raise Unreadable(error.fault, text) from error


def code_of(path: Path, content: bytes | str) -> str:
    """All the code as one text, and none for a file that cannot be read."""
    try:
        return "\n".join(block.source for block in contents_of(path, content).blocks)
    except Unreadable:
        return ""


def is_markdown_notebook(content: bytes | str) -> bool:
    """Its marks are ASCII, so one in the wrong encoding is still known, and is then refused."""
    from leaklint.syntax.formats import markdown

    if isinstance(content, bytes):
        content = content.replace(b"\0", b"").decode("ascii", errors="ignore")
    return markdown.is_notebook(content.removeprefix("\N{BYTE ORDER MARK}"))


def _from_text(suffix: str, text: str) -> Contents:
    is_markdown = suffix in (".qmd", ".md")
    if not is_markdown and not any(mark in text for mark in _MARKS):
        return Contents([Block(text)])
    from leaklint.syntax.formats import marimo, markdown, scripts  # Most runs need none.

    if is_markdown:
        return markdown.read(text, is_quarto=suffix == ".qmd")
    if marimo.is_notebook(text):
        return marimo.read(text)
    if scripts.is_databricks(text):
        return scripts.read_databricks(text)
    return scripts.read_percent(text) if scripts.is_percent(text) else Contents([Block(text)])
