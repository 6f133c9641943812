"""Keeps from libcst's parser the text that would overflow its stack, and so kill the process.

The measure is lexical, so it also holds for text with a syntax error, and it errs on the high side.
"""

import re
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from leaklint.core.diagnostic import Position
from leaklint.core.lines import PROSE
from leaklint.syntax.faults import Fault

T = TypeVar("T")

MAX_CODE = 2_000_000  # characters in one script or cell, outside strings and comments
MAX_BRACKETS = 200  # as in Python itself
MAX_DEPTH = 3_000  # operators, calls, brackets and `elif`s, each within the next

# The parser takes up to 6 KB of stack for each level, and a thread may have as little as 1 MB.
_DEPTH_FOR_ANY_STACK = 100
_LARGE_STACK = 64 << 20
_RECURSION_LIMIT = 50_000

_BRANCH = re.compile(r"\s*(?:el)?if\b")
_FORMATTED = re.compile(r"(?<=[ft])|(?<=[ft]r)", re.IGNORECASE)
_FIELD_MARK = re.compile(r"[-+*/%@&|^~<>.(\[{}]|\b(?:not|and|or|if|for|lambda|await)\b")
_TOKEN = re.compile(
    r"""\n[ \t]*(?:(?:el)?if\b)?|[-+*/%@&|^~<>."()\[\]{},;:\r]
    |\b(?:not|and|or|if|for|in|lambda|await)\b""",
    re.VERBOSE,
)


class PastLimit(Exception):
    def __init__(self, message: str, row: int = 1) -> None:
        super().__init__(message)
        advice = "Make the code simpler, or add the file to `exclude`."
        self.fault = Fault(message, advice, Position(row, 1))


@dataclass(slots=True)
class _Bracket:
    links: int = 0  # in the expression that is being read
    inner: int = 0  # the depth of that expression's deepest bracket
    deepest: int = 0  # of the expressions that have ended
    headers: int = 0  # open `lambda ...:` and `for ... in`, in which a comma ends nothing

    def end_expression(self) -> int:
        self.deepest = max(self.deepest, self.links + self.inner)
        self.links = self.inner = 0
        return self.deepest


def depth_of(pieces: Sequence[str]) -> int:
    """An upper estimate of the depth of a tree, where that is more than any stack can take.

    The code comes in pieces of whole logical lines. Raises PastLimit, whose row is right for code
    that came in one piece.
    """
    if sum(map(len, pieces)) <= MAX_CODE:  # No statement has more levels than characters.
        pieces = [p for p in pieces if len(p) > _DEPTH_FOR_ANY_STACK or _BRANCH.match(p)]
    return _depth_of("".join(pieces)) if pieces else 0


def _depth_of(text: str) -> int:
    code = PROSE.sub(_without_prose, text)
    if len(code) > MAX_CODE:
        raise PastLimit(f"The code is longer than the limit of {MAX_CODE:,} characters")
    open_: list[_Bracket] = []
    current = _Bracket()
    elifs: dict[int, int] = {}  # the length of each open chain, by its indentation
    deepest, row, first_row = 0, 0, 1
    for token in _TOKEN.findall(f"\n{code}\n"):
        if token[0] == "\n":
            row += 1
            if open_:
                current.links += token.endswith("if")
                continue
            deepest = max(deepest, _checked(current.end_expression() + len(elifs), first_row))
            current, first_row = _Bracket(), row
            if token.endswith("if"):
                indent = len(token.rstrip("elif"))
                length = elifs.get(indent, 0) + 1 if token.endswith("elif") else 0
                elifs = {i: n for i, n in elifs.items() if i < indent} | {indent: length}
                deepest = max(deepest, _checked(sum(elifs.values()), row))
        elif token in "([{":
            open_.append(current)
            current = _Bracket()
            if len(open_) > MAX_BRACKETS:
                raise PastLimit(f"Brackets nest deeper than the limit of {MAX_BRACKETS}", first_row)
        elif token in ")]}":
            current = _close(current, open_.pop()) if open_ else current
        elif token in ",;":
            if not current.headers:
                current.end_expression()
        elif token in (":", "in"):
            current.headers -= current.headers > 0
        elif token == "\r":
            row += 1
        else:
            current.links += 1
            current.headers += token in ("lambda", "for")
    while open_:
        current = _close(current, open_.pop())
    return max(deepest, _checked(current.end_expression(), first_row))


def with_room(depth: int, action: Callable[[], T]) -> T:
    """Run an action that recurses through a tree of this depth."""
    if depth <= _DEPTH_FOR_ANY_STACK:
        return action()
    from concurrent.futures import ThreadPoolExecutor  # Slow to import, and rarely needed.

    stack_size, recursion_limit = threading.stack_size(_LARGE_STACK), sys.getrecursionlimit()
    sys.setrecursionlimit(max(recursion_limit, _RECURSION_LIMIT))
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(action).result()
    finally:
        threading.stack_size(stack_size)
        sys.setrecursionlimit(recursion_limit)


def _close(inner: _Bracket, outer: _Bracket) -> _Bracket:
    outer.links += 1
    outer.inner = max(outer.inner, inner.end_expression())
    return outer


def _checked(depth: int, row: int) -> int:
    if depth > MAX_DEPTH:
        raise PastLimit(f"The statement nests deeper than the limit of {MAX_DEPTH:,} levels", row)
    return depth


def _without_prose(found: re.Match[str]) -> str:
    """A string leaves one quote, and `\\r` for each of its line ends, which end no statement."""
    prose, text = found[0], found.string
    if prose[0] == "#":
        return ""
    rows = "\r" * prose.count("\n")
    if prose[0] == "\\":
        return rows
    if "{" not in prose or not _FORMATTED.match(text, found.start()):
        return '"' + rows
    if prose.count("{") > prose.count("}"):  # A quote within a field has cut the string short.
        prose = text[found.start() : text.find("\n", found.end())]
    return '"' + "+" * _deepest_field(prose) + rows


def _deepest_field(string: str) -> int:
    deepest = depth = braces = 0
    for mark in _FIELD_MARK.findall(string):
        braces = max(braces + (mark == "{") - (mark == "}"), 0)
        depth = depth + 1 if braces else 0
        deepest = max(deepest, depth)
    return deepest
