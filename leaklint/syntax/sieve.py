"""Spares the parser what cannot matter: comments, blank lines and glances."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from leaklint.syntax.glances import Glance, as_glance
from leaklint.syntax.limits import MAX_CODE
from leaklint.syntax.logical import logical_lines, scan_logical_line

_SHORT_STRING = r"""(?!\"\"\"|''')(?:"(?>[^"\\\n]++|\\.)*+"|'(?>[^'\\\n]++|\\.)*+')"""


def _bracketed(depth: int) -> str:
    inner = f"|{_bracketed(depth - 1)}" if depth else ""
    return rf"""[(\[{{](?>[^()\[\]{{}}'"#\\]++|{_SHORT_STRING}{inner})*+[)\]}}]"""


_NO_CODE = re.compile(r"(?>[ \t]*+(?:#[^\n]*+)?\n)*+")
_END = r"(?:#[^\n]*+)?\n?"
# A name with attributes, calls and subscripts.
_CHAIN = re.compile(
    r"[ \t]*+(?!(?:return|raise|pass|break|continue|yield|del|assert)\b)"
    rf"[^\W\d]\w*+(?>\.\w++|{_bracketed(4)})*+[ \t;]*+{_END}"
)
# This only saves time on a chain that is no glance, or would have to be parsed after all.
_ACTS = re.compile(
    r"fit|pred|score|best_|history|append|inplace|to_csv|lambda|compile|ipython"
    r"|\.add\(|_report\(|_error\(|_matrix\("
)
_IMPORT = r"(?:import|from) \w[\w., ]*+"
_LITERAL = rf"\w++ *+=(?>[\d.,:()\[\]{{}} \t\n]++|{_SHORT_STRING}|True|False|None)++"
# At the top level only: within a block, the analysis may ask what kind each statement is.
_BINDING = re.compile(rf"(?:{_IMPORT}|{_LITERAL}){_END}", re.ASCII)
_LONGEST_GLANCE = 500  # characters; so short a statement cannot nest deeply


@dataclass(frozen=True, eq=False)
class Sieved:
    """`rows` has the row that each line came from. A run of glances has left one name."""

    pieces: Sequence[str]  # the logical lines, or else the whole text as one piece
    rows: Sequence[int]
    glances: Mapping[str, Sequence[Glance]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def lines(self) -> Iterable[str]:
        if len(self.pieces) == 1:
            return (line.text for line in logical_lines(self.text))
        return self.pieces


def whole(text: str, first_row: int = 1) -> Sieved:
    return Sieved([text], range(first_row, first_row + text.count("\n") + 2))


def sieve(text: str) -> Sieved:
    """Lines in `text` must end in a line feed."""
    kept: list[str] = []
    rows: list[int] = []
    glances: dict[str, list[Glance]] = {}
    run: list[Glance] = []
    end, row, indent = 0, 1, None
    is_within_limit = len(text) <= MAX_CODE  # Past it, all the code has to be counted.
    with warnings.catch_warnings(action="ignore"):  # the user's invalid escapes
        while (start := _end_of_comments(text, end)) < len(text):
            row += text.count("\n", end, start)
            end, _ = scan_logical_line(text, start)
            line = text[start:end]
            height = line.count("\n")
            if is_within_limit and _may_be_glance(line) and (glance := as_glance(row, line)):
                if (margin := line.removesuffix(line.lstrip())) != indent:
                    indent, name = margin, f"__glance_{row}__"
                    run = glances[name] = []
                    kept.append(f"{indent}{name}\n")
                    rows.append(row)
                run.append(glance)
            else:
                indent = None
                kept.append(line)
                rows += range(row, row + height)
            row += height
    return Sieved(kept, [*rows, row], glances)


def _may_be_glance(line: str) -> bool:
    if len(line) > _LONGEST_GLANCE:
        return False
    return not _ACTS.search(line) if _CHAIN.fullmatch(line) else bool(_BINDING.fullmatch(line))


def _end_of_comments(text: str, start: int) -> int:
    found = _NO_CODE.match(text, start)
    return found.end() if found else start
