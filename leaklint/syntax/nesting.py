"""The row of each statement within a block, so that one can be rendered without all around it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import libcst as cst

from leaklint.syntax.logical import has_code

_CLAUSES = ("cases", "handlers", "orelse", "finalbody")


class Nested(NamedTuple):
    statement: cst.CSTNode  # a whole line, or a compound statement
    row: int
    margin: str


def nested(module: cst.Module, lines: Iterable[str]) -> dict[cst.CSTNode, Nested]:
    """Also by each small statement on a line. Empty if the logical lines do not match the tree."""
    starters = [each for statement in module.body for each in _starters(statement)]
    numbered = list(_with_rows(lines))
    found: dict[cst.CSTNode, Nested] = {}
    if len(starters) != len(numbered):
        return found
    for statement, (row, line) in zip(starters, numbered, strict=True):
        code = line.lstrip(" \t")
        if statement and code[0] not in "\\\f":
            found[statement] = here = Nested(statement, row, line[: -len(code)])
            if type(statement) is cst.SimpleStatementLine:
                found.update(dict.fromkeys(statement.body, here))
    return found


def _with_rows(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    row = 1
    for line in lines:
        if has_code(line):
            yield row, line
        row += line.count("\n")


def _starters(statement: Any) -> Iterator[cst.CSTNode | None]:
    """For each logical line, the statement that starts on it, if one does."""
    yield statement
    if type(statement) is cst.SimpleStatementLine:
        return
    yield from (None for _ in getattr(statement, "decorators", ()))
    pending = [statement]
    while pending:
        if (clause := pending.pop()) is not statement:
            yield None
        if type(body := getattr(clause, "body", None)) is cst.IndentedBlock:
            for inner in body.body:
                yield from _starters(inner)
        for name in reversed(_CLAUSES):
            if more := getattr(clause, name, None):
                pending += reversed(more) if isinstance(more, tuple | list) else [more]
