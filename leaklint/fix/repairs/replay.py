"""Writes the statements of a chain again, for one side of a split or for all rows."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from leaklint.fix.reading.lineage import Lineage, Link, is_frame, outputs
from leaklint.fix.reading.steps import Step, rows_of
from leaklint.fix.reading.syntax import argument, method, reads_in, require
from leaklint.fix.repairs.draft import Draft, Splice


@dataclass
class Side:
    """`rows` and `labels` hold the side so far. The results go to `name` and `labels_name`."""

    name: str
    rows: str
    index: str  # code for the index of its raw rows, if they have one
    trains: bool = False
    labels_name: str = ""
    labels: str = ""


class Replay:
    def __init__(self, draft: Draft, chain: Lineage) -> None:
        self.draft, self.program, self.chain = draft, draft.program, chain

    def links(self, statement: ast.stmt) -> list[Link]:
        links = (k for k in self.chain.links if not isinstance(k.node, ast.Name))
        return [link for link in links if self.program.within(link.node, statement)]

    def steps(self, statement: ast.stmt) -> list[Step]:
        return [link.step for link in self.links(statement) if link.step]

    def builds_frame(self, statement: ast.stmt) -> bool:
        return any(is_frame(self.program, link.node) for link in self.links(statement))

    def makers(self, statement: ast.stmt) -> Iterator[str]:
        """A transformer that was made on the spot now needs a name."""
        for step in self.steps(statement):
            if step.subject is step.maker and not step.traits.resamples:
                yield f"{self.subject(step)} = {self.program.code(step.maker)}"

    def for_side(self, statement: ast.stmt, side: Side) -> Iterator[str]:
        draft, links = self.draft, self.links(statement)
        fits = [s for s in self.chain.steps if self.program.within(s.fit, statement)]
        if fits and not links:
            if side.trains:
                yield draft.rewritten(statement, self._fit(fits[0], side))
            return
        resamples = any(step.traits.resamples for step in fits)
        require(not resamples or len(links) == 1, "a sampler on a line of its own")
        if not links or (resamples and not side.trains):
            return
        splices = [draft.of(links[0].input, side.rows)]
        for link in links:
            if link.step:
                splices += self.call(link.step, side.trains, side.labels)
            elif is_frame(self.program, link.node):
                splices += self._frame(link, links[0].input, side)
        if self.program.within(self.chain.result, statement):
            yield f"{side.name} = {draft.spliced(self.chain.result, splices)}"
        else:
            splices += map(draft.of, outputs(statement), (side.name, side.labels_name))
            yield draft.rewritten(statement, splices, remark=side.trains)
        side.rows = side.name
        side.labels = side.labels_name if resamples else side.labels

    def for_all_rows(self, statement: ast.stmt) -> str:
        calls = (self.call(step, False) for step in self.steps(statement) if step.is_fused)
        return self.draft.spliced(statement, (splice for call in calls for splice in call))

    def column_reads(self, statement: ast.stmt) -> list[ast.Name]:
        """The reads in `columns=` and `index=` that each side makes of its own rows instead."""
        links = self.links(statement)
        frames = [link.node for link in links if is_frame(self.program, link.node)]
        found = []
        for frame in frames:
            assert isinstance(frame, ast.Call)
            index, columns = (argument(frame, None, name) for name in ("index", "columns"))
            found += reads_in(index) if index else []
            found += self._reads_of(columns, links[0].input)
        return found

    def _reads_of(self, columns: ast.expr | None, rows: ast.expr) -> list[ast.Name]:
        if not columns or not isinstance(rows, ast.Name) or rows is self.chain.root:
            return []
        return [read for read in reads_in(columns) if read.id == rows.id]

    def subject(self, step: Step) -> str:
        if step.subject is step.maker and not step.traits.resamples:
            return self.draft.fresh(step.maker, step.traits.noun)
        require(isinstance(step.subject, ast.Name) or step.subject is step.maker, "a named step")
        return self.program.code(step.subject)

    def call(self, step: Step, fits: bool, labels: str = "") -> list[Splice]:
        program = self.program
        fits &= step.is_fused
        name = method(step.call) if step.traits.resamples else "fit_transform"
        opening = f"{self.subject(step)}.{name if fits else 'transform'}("
        closing = f", {labels})" if fits and step.labels else ")"
        return [
            Splice(program.start(step.call), program.start(step.input), opening),
            Splice(program.end(step.input), program.end(step.call), closing),
        ]

    def _fit(self, step: Step, side: Side) -> Iterator[Splice]:
        program = self.program
        is_alone = isinstance(program.parent[step.fit], ast.Expr) or program.target(step.fit)
        is_first = self.links(program.statement(step.call))[0].step is step
        require(is_alone and is_first, "a fit on a line of its own")
        yield self.draft.of(rows_of(step.fit), side.rows)
        if step.labels:
            yield self.draft.of(step.labels, side.labels)

    def _frame(self, link: Link, rows: ast.expr, side: Side) -> Iterator[Splice]:
        """A frame keeps the index of its side, so that it lines up with the labels."""
        frame = link.node
        assert isinstance(frame, ast.Call)
        for read in self._reads_of(argument(frame, None, "columns"), rows):
            yield self.draft.of(read, side.rows)
        if index := argument(frame, None, "index"):
            yield self.draft.of(index, require(side.index, "the index of the raw rows"))
        elif side.index:
            end = max(map(self.program.end, (*frame.args, *frame.keywords)))
            end = end if frame.keywords else self.program.end(frame) - 1
            require(self.program.text[:end].rstrip()[-1] != ",", "no comma at the end")
            yield Splice(end, end, f", index={side.index}")
