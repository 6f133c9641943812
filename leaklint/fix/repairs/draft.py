"""The edits of one repair, while it is being written."""

import ast
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import NamedTuple

from leaklint.core.diagnostic import Edit
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.syntax import method, receiver, require
from leaklint.syntax.logical import logical_lines

_CELL_MARKER = re.compile(r"#\s*(?:%%|In\s*\[|COMMAND -|<\w+cell>|[+-]$)|#!|#.*coding[:=]")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Draft:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.released: set[ast.AST] = set()  # expressions that the repaired program has not
        self.gone: set[ast.stmt] = set()  # statements whose assignments it has not
        self.lifted: set[ast.stmt] = set()  # all statements that leave their place
        self.with_pipeline: set[ast.stmt] = set()  # those that have a pipeline made above them
        self.names: dict[object, str] = {}  # of the variables that the repair brings in
        self._splices: list[Splice] = []

    def is_live(self, node: ast.AST) -> bool:
        return not self.program.within(node, *self.released, *self.gone)

    def fresh(self, key: object, stem: str) -> str:
        """The name of a new variable, the same one each time for one key."""
        if key not in self.names:
            program = self.program
            taken = {*program.hidden, *self.names.values()}
            options = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
            self.names[key] = next(
                name
                for name in options
                if name not in taken and not program.reads[name] and not program.bindings[name]
            )
        return self.names[key]

    def quoted(self, text: str) -> str:
        return self.program.quote + text + self.program.quote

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

    def rewritten(self, statement: ast.stmt, splices: Iterable[Splice], remark: bool = True) -> str:
        """The same for a statement. `remark` keeps the comment at its end."""
        return self.spliced(statement, splices) + (self._remark(statement) if remark else "")

    def _remark(self, statement: ast.stmt) -> str:
        return self.program.text[self.program.end(statement) : self._extent(statement)[1]]

    def before(self, statement: ast.stmt, lines: Iterable[str]) -> None:
        """Insert above the statement and its comments."""
        start = self._extent(statement)[0] - sum(len(c) + 1 for c in self._heading(statement))
        self.add(Splice(start, start, self._indented(statement, lines)))

    def just_before(self, statement: ast.stmt, lines: Iterable[str]) -> None:
        """Insert below the comments of the statement, unless one of them may be a directive."""
        if any("leaklint:" in line for line in self._heading(statement)):
            return self.before(statement, lines)
        start = self._extent(statement)[0]
        return self.add(Splice(start, start, self._indented(statement, lines)))

    def after(self, statement: ast.stmt, lines: Iterable[str]) -> None:
        end = self._extent(statement)[1] + 1
        self.add(Splice(end - 1, end - 1, "\n" + self._indented(statement, lines)[:-1]))

    def rewrite(self, statement: ast.stmt, lines: Iterable[str]) -> None:
        start, end = self._extent(statement)
        self.add(Splice(start, end + 1, self._indented(statement, lines)))

    def remove(self, statement: ast.stmt) -> None:
        """Its comments stay."""
        self.rewrite(statement, filter(None, [self._remark(statement).strip()]))
        self.gone.add(statement)
        self.lifted.add(statement)

    def drop(self, statement: ast.stmt) -> None:
        """Remove a statement, but of `step = Step().fit(rows)` only the fit."""
        value = getattr(statement, "value", None)
        if isinstance(statement, ast.Assign) and method(value) == "fit":
            subject = receiver(statement.value)
            if isinstance(subject, ast.Call):
                self.add(Splice(self.program.end(subject), self.program.end(statement.value), ""))
                return
        self.remove(statement)

    def lift(self, statement: ast.stmt) -> list[str]:
        """Take a statement out with the comments above it, which are returned."""
        heading = self._heading(statement)
        start, end = self._extent(statement)
        self.add(Splice(start - sum(len(line) + 1 for line in heading), end + 1, ""))
        self.lifted.add(statement)
        return [line.strip() for line in heading]

    def _extent(self, statement: ast.stmt) -> tuple[int, int]:
        """The lines of a statement, which it must have to itself, but for the last line end."""
        program = self.program
        start, end = program.start(statement), program.end(statement)
        first, last = program.line_starts[program.row(start)], program.text.index("\n", end)
        is_alone = not program.text[first:start].strip()
        require(is_alone and program.text[end:last].strip()[:1] in ("", "#"), "a line of its own")
        return first, last

    def _heading(self, statement: ast.stmt) -> list[str]:
        program, start = self.program, self.program.start(statement)
        block = program.block(statement)
        place = bisect_left(block, start, key=program.start)
        floor = max(program.cell_range(start)[0], program.end(block[place - 1]) if place else 0)
        first = last = program.row(start)
        while first and program.line_starts[first - 1] >= floor:
            line = program.lines[first - 1].strip()
            if not line.startswith("#") or _CELL_MARKER.match(line):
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
            require(program.masked_rows.isdisjoint(rows), "lines without magics")
        for statement in self.lifted:
            cell = program.cell_range(program.start(statement))
            block = program.block(statement)
            first, end = (bisect_left(block, offset, key=program.start) for offset in cell)
            is_alone = self.lifted.issuperset(block[first:end])
            may_be_empty = program.masked_rows.isdisjoint(range(*map(program.row, cell)))
            is_top = program.parent[statement] is program.tree
            require(not is_alone or (is_top and may_be_empty), "a block that is not left empty")
        old = _comments(program.text[start:end] for start, end, _ in self._splices)
        require(old <= _comments(splice.text for splice in self._splices), "every comment kept")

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
        require(not merged or merged[-1].end <= splice.start, "edits that do not overlap")
        if merged and merged[-1].end == splice.start:
            merged[-1] = Splice(merged[-1].start, splice.end, merged[-1].text + splice.text)
        else:
            merged.append(splice)
    return merged


def _comments(texts: Iterable[str]) -> Counter[str]:
    def each() -> Iterator[str]:
        for text in texts:
            yield from (c.strip() for line in logical_lines(text) for c in line.comments)

    return Counter(each())
