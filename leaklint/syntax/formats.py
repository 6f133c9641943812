"""From the content of a file to the text of its code cells. This needs no parser."""

from collections.abc import Sequence
from importlib.util import decode_source
from pathlib import Path

from leaklint.syntax import faults
from leaklint.syntax.notebook import NotANotebook, code_cells


class Unreadable(Exception):
    """`text` is kept so that the faulty line can be shown."""

    def __init__(self, fault: faults.Fault, text: str = "") -> None:
        super().__init__(fault.message)
        self.fault, self.text = fault, text


def cells_of(path: Path, content: bytes | str) -> Sequence[tuple[int | None, str, bool]]:
    """The number and the source of each code cell, and whether it is Python. A script is one."""
    is_notebook = path.suffix.lower() == ".ipynb"
    if isinstance(content, bytes):
        try:
            content = content.decode("utf-8-sig") if is_notebook else decode_source(content)
        except (UnicodeError, SyntaxError, LookupError) as error:
            raise Unreadable(faults.undecodable(error, is_notebook)) from error
    text = content.removeprefix("\N{BYTE ORDER MARK}")
    try:
        return code_cells(text) if is_notebook else [(None, text, True)]
    except NotANotebook as error:
        raise Unreadable(error.fault, text) from error


def code_of(path: Path, content: bytes | str) -> str:
    """All the code as one text, and none for a file that cannot be read."""
    try:
        return "\n".join(source for _, source, _ in cells_of(path, content))
    except Unreadable:
        return ""
