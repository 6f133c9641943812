"""Spares the parser what cannot matter: comments, blank lines and glances."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import field

from leaklint.frozen import frozen
from leaklint.source.glances import Glance, as_glance
from leaklint.source.logical import BRACKETED, scan_logical_line

_NO_CODE = re.compile(r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+")
# A name with attributes, calls and subscripts. The look-ahead only saves time on what is no glance.
_CHAIN = re.compile(
    r"(?![^\n]*(?:fit|predict|score|append|inplace|to_csv|lambda|(?:\.add|_report|_error)\())"
    rf"(?P<indent>[ \t]*+)(?!(?:return|raise|pass|break|continue|yield|del|assert)\b)"
    rf"[^\W\d]\w*+(?:\.\w++|{BRACKETED})*+[ \t;]*+(?:#[^\n]*+)?\n"
)
# Each has a library table, so importing it never runs the user's code.
LIBRARIES = """numpy pandas scipy sklearn imblearn statsmodels xgboost lightgbm keras tensorflow
    torch matplotlib seaborn plotly IPython"""
_IMPORT = re.compile(
    rf"(?P<indent>)(?:import|from) (?:{'|'.join(LIBRARIES.split())})[. ][\w., ]*+(?:#[^\n]*+)?\n",
    re.ASCII,
)
_LONGEST_GLANCE = 500  # characters; so short a statement cannot nest deeply


@frozen
class Sieved:
    """`rows` has the row that each line came from. A run of glances has left one name."""

    pieces: Sequence[str]  # each of one or more whole logical lines
    rows: Sequence[int]
    glances: Mapping[str, Sequence[Glance]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "".join(self.pieces)


def whole(text: str, first_row: int = 1) -> Sieved:
    return Sieved([text], range(first_row, first_row + text.count("\n") + 2))


def sieve(text: str) -> Sieved:
    """Lines in `text` must end in a line feed."""
    kept: list[str] = []
    rows: list[int] = []
    glances: dict[str, list[Glance]] = {}
    run: list[Glance] = []
    end, row, indent = 0, 1, None
    with warnings.catch_warnings(action="ignore"):  # the user's invalid escapes
        while (start := _end_of_comments(text, end)) < len(text):
            row += text.count("\n", end, start)
            reach = start + _LONGEST_GLANCE
            short = _IMPORT.match(text, start, reach) or _CHAIN.match(text, start, reach)
            end = short.end() if short else scan_logical_line(text, start)[0]
            line = text[start:end]
            height = line.count("\n")
            if short and (glance := as_glance(row, line)):
                if short["indent"] != indent:
                    indent, name = short["indent"], f"__glance_{row}__"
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


def _end_of_comments(text: str, start: int) -> int:
    found = _NO_CODE.match(text, start)
    return found.end() if found else start
