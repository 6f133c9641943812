"""Names the cause of unreadable input, which the parsers' own errors rarely do."""

import ast
import warnings
from dataclasses import dataclass

from leaklint.core.diagnostic import Position
from leaklint.core.errors import INTERNAL_ERROR
from leaklint.core.lines import split_lines
from leaklint.syntax.logical import logical_lines

_START = Position(1, 1)


@dataclass(frozen=True, eq=False)
class Fault:
    message: str
    help: str
    start: Position = _START
    width: int = 1


def internal_error(error: Exception) -> Fault:
    if isinstance(error, MemoryError):
        return Fault(f"{INTERNAL_ERROR}: out of memory", "Allow more, or lower `--jobs`.")
    return Fault(
        f"{INTERNAL_ERROR}: {type(error).__name__}: {error}",
        "The file was not analysed. This is a bug in leaklint: please report it, with the file.",
    )


def left_by_git(text: str) -> Fault | None:
    """Explain text that did not parse, if Git put something else in the place of the code."""
    if text.startswith("version https://git-lfs"):
        return Fault(
            "This is a Git LFS pointer, not the file that it stands for",
            "Fetch the content with `git lfs pull`.",
            width=len(split_lines(text)[0]),
        )
    for row, line in enumerate(split_lines(text), 1):
        if line.startswith(("<<<<<<< ", ">>>>>>> ")) or line == "<<<<<<<":
            return Fault(
                "Unresolved merge conflict",
                "Finish the merge and remove the conflict markers.",
                Position(row, 1),
                len(line),
            )
    return None


def undecodable(error: Exception, is_notebook: bool) -> Fault:
    advice = "Save the file as UTF-8" + (
        "." if is_notebook else ", or name its encoding in a first line like `# coding: latin-1`."
    )
    if not isinstance(error, UnicodeDecodeError):
        return Fault(f"Cannot decode the file: {error}", advice)
    before = split_lines(error.object[: error.start].decode(errors="replace"))
    byte, encoding = error.object[error.start], error.encoding.upper()
    return Fault(
        f"Cannot decode the file: byte 0x{byte:02x} is not valid {encoding}",
        advice,
        Position(len(before), len(before[-1]) + 1),
    )


def syntax_error(text: str, error: Exception) -> Fault:
    """Ask Python why libcst refused `text`: its messages and positions are far better."""
    import libcst as cst  # The index reads notebooks, and must not wait for the parser.

    message, row, column = str(error).partition("\n")[0], 1, 1
    last_row = text.rstrip().count("\n") + 1
    if isinstance(error, cst.ParserSyntaxError):
        message = error.message.removeprefix("parser error: ").partition(" at byte range")[0]
        row, column = min(error.raw_line, last_row), error.raw_column + 1
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
        message = f"leaklint's parser does not accept this code: {message}"
    except SyntaxError as reason:
        # In a statement that libcst got past, Python has only met syntax that is newer than itself.
        passed = (line.rows for line in logical_lines(text) if line.rows.stop <= row)
        if type(reason) is not SyntaxError or all(reason.lineno not in rows for rows in passed):
            message, row, column = reason.msg, reason.lineno or row, reason.offset or 1
    except (ValueError, RecursionError, MemoryError) as reason:
        message = str(reason) or "the code is nested too deeply"
    return Fault(
        f"Syntax error: {message}",
        "Correct the syntax. Until then, leaks in this cell or script cannot be found.",
        Position(min(max(row, 1), last_row), max(column, 1)),
    )
