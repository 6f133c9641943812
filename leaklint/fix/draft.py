"""The edits of one repair, while it is being written."""

import ast
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from itertools import count, groupby
from typing import NamedTuple

from leaklint.core.diagnostic import Edit
from leaklint.fix.program import Program
from leaklint.fix.source import method, receiver, require
from leaklint.syntax.logical import logical_lines

# Comments that belong to their cell or their file, and not to the statement below them.
_DIRECTIVE = re.compile(r"#\s*(?:%%|In\s*\[|COMMAND -|<\w+cell>|[+-]$|[@|])|#!|#.*coding[:=]")
_RUNS_APART = re.compile(r"^#\s*\|\s*(export|eval\b.*)", re.MULTILINE)


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Draft:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.lifted: set[ast.stmt] = set()  # all statements that leave their place
        self.with_pipeline: set[ast.stmt] = set()  # those that have a pipeline made above them
        self.names: dict[object, str] = {}  # of the variables that the repair brings in
        self._splices: list[Splice] = []

    def fresh(self, key: object, stem: str) -> str:
        """The name of a new variable, the same one each time for one key."""
        if key not in self.names:
            program = self.program
            taken = {*program.hidden, *program.timeline, *self.names.values()}
            options = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
            free = (name for name in options if name not in taken and not program.reads[name])
            self.names[key] = next(name for name in free if not program.bindings[name])
        return self.names[key]

    def quoted(self, text: str) -> str:
        quote = max("\"'", key=self.program.text.count)
        return quote + text + quote

    def of(self, node: ast.AST, text: str) -> Splice:
        return Splice(self.program.start(node), self.program.end(node), text)

    def add(self, *splices: Splice) -> None:
        self._splices += (splice for splice in splices if splice not in self._splices)

    def replace(self, node: ast.AST, text: str) -> None:
        self.add(self.of(node, text))

    def spliced(self, node: ast.AST, splices: Iterable[Splice]) -> str:
        """The code of a node with some changes."""
        program, pieces = self.program, []
        done = program.start(node)
        for splice in sorted(splices):
            pieces += [program.text[done : splice.start], splice.text]
            done = splice.end
        return "".join(pieces) + program.text[done : program.end(node)]

    def remark(self, statement: ast.stmt) -> str:
        """The comment at its end."""
        return self.program.text[self.program.end(statement) : self._extent(statement)[1]]

    def before(self, statement: ast.stmt, lines: Iterable[str]) -> None:
        """Insert above the statement and its comments."""
        start = self._extent(statement)[0] - sum(len(c) + 1 for c in self._heading(statement))
        self.add(Splice(start, start, self._indented(statement, lines)))

    def after(self, statement: ast.stmt, lines: Iterable[str]) -> None:
        end = self._extent(statement)[1] + 1
        self.add(Splice(end - 1, end - 1, "\n" + self._indented(statement, lines)[:-1]))

    def rewrite(self, statement: ast.stmt, lines: Iterable[str]) -> None:
        start, end = self._extent(statement)
        self.add(Splice(start, end + 1, self._indented(statement, lines)))

    def remove(self, statement: ast.stmt) -> None:
        """Its comments stay, and of `step = Step().fit(rows)` only the fit goes."""
        value = getattr(statement, "value", None)
        if isinstance(statement, ast.Assign) and method(value) == "fit":
            self.replace(statement.value, self.program.code(receiver(statement.value)))
        else:
            self.rewrite(statement, filter(None, [self.remark(statement).strip()]))
            self.lifted.add(statement)

    def lift(self, statement: ast.stmt) -> None:
        """Take a statement out, with the comments above it."""
        start, end = self._extent(statement)
        self.add(Splice(start - sum(len(c) + 1 for c in self._heading(statement)), end + 1, ""))
        self.lifted.add(statement)

    def heading(self, statement: ast.stmt) -> list[str]:
        return [line.strip() for line in self._heading(statement)]

    def _extent(self, statement: ast.stmt) -> tuple[int, int]:
        """The lines of a statement, which it must have to itself, but for the last line end."""
        program = self.program
        start, end = program.start(statement), program.end(statement)
        first, last = program.line_starts[program.row(start)], program.text.index("\n", end)
        is_alone = not program.text[first:start].strip()
        is_alone &= program.text[end:last].strip()[:1] in ("", "#")
        require(is_alone, "{} shares its line with other code.", statement)
        return first, last

    def _heading(self, statement: ast.stmt) -> list[str]:
        program, start = self.program, self.program.start(statement)
        block = program.block(statement)
        place = bisect_left(block, start, key=program.start)
        floor = max(program.cell_range(start)[0], program.end(block[place - 1]) if place else 0)
        first = last = program.row(start)
        while first and program.line_starts[first - 1] >= floor:
            line = program.lines[first - 1].strip()
            if not line.startswith("#") or _DIRECTIVE.match(line):
                break
            first -= 1
        return program.lines[first:last]

    def _indented(self, statement: ast.stmt, lines: Iterable[str]) -> str:
        indent = self.program.text[self._extent(statement)[0] : self.program.start(statement)]
        return "".join(f"{indent}{line}\n" for line in lines)

    def edits(self) -> tuple[Edit, ...]:
        program = self.program
        self._check_what_is_left()
        ordered = sorted(self._splices, key=lambda splice: splice[:2])
        cells = groupby(ordered, key=lambda splice: program.cell_range(splice.start))
        tidy = (
            found
            for cell, splices in cells
            for found in _merged(self._tidied(splice, *cell) for splice in _merged(splices))
        )
        return tuple(Edit(program.span(start, end), text) for start, end, text in tidy)

    def _check_what_is_left(self) -> None:
        program = self.program
        for start, end, _ in self._splices:
            rows = range(program.row(start), program.row(max(start, end - 1)) + 1)
            require(
                program.masked_rows.isdisjoint(rows),
                "A line that would change has a magic or a prefix.",
            )
        for statement in self.lifted:
            cell = program.cell_range(program.start(statement))
            block = program.block(statement)
            first, end = (bisect_left(block, offset, key=program.start) for offset in cell)
            is_alone = self.lifted.issuperset(block[first:end])
            may_be_empty = program.masked_rows.isdisjoint(range(*map(program.row, cell)))
            is_top = program.parent[statement] is program.tree
            require(not is_alone or (is_top and may_be_empty), "A block would be left empty.")
        if self.lifted:  # In nbdev or Quarto, not every cell is a part of one program.
            cells = {program.cell_range(s.start) for s in self._splices if " import " not in s.text}
            kinds = {tuple(_RUNS_APART.findall(program.text[start:end])) for start, end in cells}
            require(len(kinds) < 2, "The cells that would change are not all exported or run.")
        old = _comments(program.text[start:end] for start, end, _ in self._splices)
        require(
            old <= _comments(splice.text for splice in self._splices), "A comment would be lost."
        )

    def _tidied(self, splice: Splice, first: int, last: int) -> Splice:
        """Leave no double gap where lines went, and no line end that a cell did not have."""
        start, end, text = splice
        source = self.program.text
        opens_gap = start == first or source[start - 2 : start] == "\n\n"
        if not text and opens_gap and end < last and source[end - 1 : end + 1] == "\n\n":
            end += 1
        if end <= last:
            return Splice(start, end, text)
        return Splice(start if text else max(start - 1, first), last, text.removesuffix("\n"))


def _merged(splices: Iterable[Splice]) -> list[Splice]:
    merged: list[Splice] = []
    for splice in splices:
        require(not merged or merged[-1].end <= splice.start, "Two edits would overlap.")
        if merged and merged[-1].end == splice.start:
            merged[-1] = Splice(merged[-1].start, splice.end, merged[-1].text + splice.text)
        else:
            merged.append(splice)
    return merged


def _comments(texts: Iterable[str]) -> Counter[str]:
    lines = (line for text in texts for line in logical_lines(text))
    return Counter(comment.strip() for line in lines for comment in line.comments)
