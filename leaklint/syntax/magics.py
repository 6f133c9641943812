"""Turns IPython's syntax into Python without moving a line.

IPython's own transformer cannot be used: it joins and drops lines, and hides the code under `%time`
in a string.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from leaklint.syntax.logical import has_code, scan_logical_line

# The cell magics with Python under them. The first kind runs it in the notebook's own process.
_HERE = re.compile(
    r"\s*%%(?:time|capture|prun|memit|debug|local|pyinstrument|snakeviz|scalene|memray_flamegraph)\b"
)
_ELSEWHERE = re.compile(
    r"""\s*%%(?: pyspark | px | (?:script\s(?:.*[\s/\\])?)? (?:i?python|pypy)(?:3[\d.]*)?(?:\.exe)?
    | spark (?!\s+\w | .*\s(?:-[cl]|--context|--language)[\s=]*+(?!spark|python)) )(?!\S)""",
    re.VERBOSE,
)
# In Synapse and Fabric, `%%spark` means Scala.
_SCALA = re.compile(r"^\s*(?:va[lr] [\w(]|import (?:org|com|scala)\.|println\()|^//", re.MULTILINE)

# IPython lets these go without their `%`. The look-ahead keeps `time = 0` and `cat -= 1` Python.
_AUTOMAGIC = (
    r"(?=(?:autoreload|cat|cd|conda|config|cp|env|history|less|ll|load|load_ext|ls|man|matplotlib"
    r"|mkdir|more|mv|pip|pwd|pylab|reload_ext|reset|rm|rmdir|run|store|time|timeit|uv|who|whos)"
    r"""[ \t]+(?![-/]+=)[-\w./~$"'])"""
)
# Brackets must be closed, or `print("score = %f" % score)` would look like an assignment.
_TARGETS = r"(?>[\w.,* \t]|\[[^\[\]\n]*\]|\([\w.,* ]*\))++=[ \t]*"
_REST = r"(?:[^\n]*\\\n)*[^\n]*"

_CELL_MAGIC = re.compile(r"\s*%%[\w!]")
_TIMED = (
    rf"(?P<lead>[ \t\f]*+(?P<targets>{_TARGETS}(?=%))?)"
    rf"(?P<magic>(?:%|{_AUTOMAGIC})time[ \t]++)(?=[^\n#])"
)
_MAGIC = (
    rf"(?P<indent>[ \t\f]*+)(?:"
    rf"(?P<targets>{_TARGETS})(?:!(?!=)|%(?=\w)){_REST}"
    rf"|(?:%|{_AUTOMAGIC})run[ \t]+(?P<script>{_REST})"
    rf"|(?:[%!?]|{_AUTOMAGIC}){_REST}"
    rf"|[\w.*\[\]-]+\?\??[ \t]*(?:#[^\n]*)?(?=\n|\Z))"
)
_COMMENT = re.compile(r"[ \t]#[^\n]*\Z")
_PROMPT = re.compile(r"[ \t]*(?:>>>|\.\.\.|In \[\d+\]:|\.\.\.:)(?: |$)")


@dataclass(frozen=True, eq=False)
class Masked:
    """Python text. `shifts` says, by row, how many columns were cut from the front of its code."""

    text: str
    shifts: Mapping[int, int] = field(default_factory=dict)


def is_foreign(text: str) -> bool:
    """Whether a cell magic such as `%%bash` makes the cell something other than Python."""
    return any(
        not _is_python_cell_magic(line) or (line.split()[0] == "%%spark" and _SCALA.search(text))
        for line in _cell_magics(text)
    )


def runs_elsewhere(text: str) -> bool:
    """Whether a cell magic such as `%%pyspark` hands the cell to another Python process."""
    return any(map(_ELSEWHERE.match, _cell_magics(text)))


def _cell_magics(text: str) -> Iterable[str]:
    return takewhile(_CELL_MAGIC.match, filter(has_code, text.split("\n"))) if "%%" in text else ()


def mask(text: str) -> Masked:
    """Lines in `text` must end in a line feed."""
    lines = ["" if _is_python_cell_magic(line) else line for line in text.split("\n")]
    trimmed = _dedent(_strip_prompts(lines))
    shifts = Counter({row: len(lines[row - 1]) - len(line) for row, line in enumerate(trimmed, 1)})
    text = "\n".join(trimmed)

    # Compiled here, as they take long and most scripts need neither.
    find_timed, find_magic = re.compile(_TIMED).match, re.compile(_MAGIC).match
    pieces = []
    start, row = 0, 1
    while start < len(text):
        if timed := find_timed(text, start):
            pieces.append(timed["lead"])
            start = timed.end()
            if timed["targets"]:
                pieces.append(" " * len(timed["magic"]))
            else:  # Padding would read as indentation.
                shifts[row] += len(timed["magic"])
            continue
        if magic := find_magic(text, start):
            end = magic.end()
            pieces.append(_stand_in(magic))
        else:
            end, _ = scan_logical_line(text, start)
            pieces.append(text[start:end])
        row += text.count("\n", start, end)
        start = end
    return Masked("".join(pieces), dict(+shifts))


def _stand_in(magic: re.Match[str]) -> str:
    comment = found[0] if (found := _COMMENT.search(magic[0])) else ""
    if magic["targets"]:
        code = f"{magic['targets']}__magic__()"
    elif magic["script"]:
        # The form that exported notebooks have, so that the analysis needs to know only one.
        arguments = magic["script"].removesuffix(comment).replace("\\\n", " ").strip()
        code = f'get_ipython().run_line_magic("run", {json.dumps(arguments, ensure_ascii=False)})'
    else:
        code = "pass"
    return magic["indent"] + code + comment + "\n" * magic[0].count("\n")


def _is_python_cell_magic(line: str) -> bool:
    return bool(_HERE.match(line) or _ELSEWHERE.match(line))


def _strip_prompts(lines: list[str]) -> list[str]:
    """Code that was pasted from documentation runs with its `>>>`."""
    if not _PROMPT.match(_first_code(lines)):
        return lines
    return [line[prompt.end() :] if (prompt := _PROMPT.match(line)) else line for line in lines]


def _dedent(lines: list[str]) -> list[str]:
    first = _first_code(lines)
    indent = first.removesuffix(first.lstrip(" \t"))
    return [line.removeprefix(indent) for line in lines]


def _first_code(lines: list[str]) -> str:
    return next(filter(has_code, lines), "")
