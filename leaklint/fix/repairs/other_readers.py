"""The code, other than the split, that looks at the results or the steps of a chain."""

import ast

from leaklint.fix.reading.catalogue import Columns
from leaklint.fix.reading.lineage import Lineage, outputs, statements
from leaklint.fix.reading.steps import mentions, rows_of
from leaklint.fix.reading.syntax import reads_in, require
from leaklint.fix.reading.tables import is_array, is_pandas
from leaklint.fix.reading.uses import is_about_columns, is_glance, is_measure
from leaklint.fix.repairs.draft import Draft
from leaklint.fix.repairs.replay import Replay


class Onlookers:
    """A result that is looked at is still made for all rows, by the step that the training side
    fitted. Resampled rows have no such stand-in, so a look at them turns to the training side.
    """

    def __init__(self, draft: Draft, chain: Lineage, replay: Replay) -> None:
        self._draft, self._program, self._chain = draft, draft.program, chain
        program = draft.program
        self._statements = statements(program, chain)
        self.of_all_rows: list[ast.Name] = []
        self._of_resampled: list[tuple[ast.Name, bool]] = []
        self.kept: set[ast.stmt] = set()
        replaced = [chain.root, *(k.input for k in chain.links if isinstance(k.input, ast.Name))]
        replaced += (rows_of(step.fit) for step in chain.steps)
        replaced += (step.labels for step in chain.steps if step.labels)
        replaced += (read for s in self._statements for read in replay.column_reads(s))
        self._replaced = replaced

        assignments = [s for s in self._statements if self._assigns_rows(s)]
        is_resampled = False
        for place, statement in enumerate(assignments, 1):
            is_resampled |= any(step.traits.resamples for step in replay.steps(statement))
            for position, name in enumerate(outputs(statement)):
                for read in filter(self._is_onlooker, program.readers(name)):
                    if is_resampled:
                        is_final = position > 0 or place == len(assignments)
                        self._add_of_resampled(read, name, position > 0, is_final)
                    elif not self._raw_will_do(read):
                        self.of_all_rows.append(read)
                        self.kept.update(assignments[:place])
        self.nodes: list[ast.expr] = [*self.of_all_rows, *(r for r, _ in self._of_resampled)]
        self.nodes = [node for node in self.nodes if not program.within(node, *self._statements)]
        self.nodes += self._of_steps()

    @property
    def carried(self) -> list[ast.Name]:
        """The variables that the statements of the chain read, wherever they are moved."""
        program = self._program
        return [
            read
            for part in (*self._statements, self._chain.result)
            for read in reads_in(part)
            if part in self.kept or not program.within(read, *self._replaced)
            if read is not self._chain.result
        ]

    def _assigns_rows(self, statement: ast.stmt) -> bool:
        return any(getattr(statement, "value", None) is link.input for link in self._chain.links)

    def _is_onlooker(self, read: ast.Name) -> bool:
        return self._draft.is_live(read) and not self._program.within(read, *self._replaced)

    def _raw_will_do(self, read: ast.Name) -> bool:
        """After `X = scaler.fit_transform(X)`, `X.shape` is the same without that line."""
        program, root = self._program, self._chain.root
        return (
            is_measure(program, read)
            and all(step.traits.columns is Columns.SAME for step in self._chain.steps)
            and isinstance(root, ast.Name)
            and program.reaching(read.id, read, self._statements) == {program.sole(root)}
            and (is_pandas(program, root) or is_array(program, root))
        )

    def _add_of_resampled(self, read: ast.Name, name: ast.Name, labels: bool, final: bool) -> None:
        program = self._program
        is_look = is_glance(program, read) or is_about_columns(program, read)
        is_apart = program.sole(read) is name and not program.within(read, *self._statements)
        require(is_look and is_apart and (final or is_measure(program, read)), "a mere look")
        self._of_resampled.append((read, labels))

    def _of_steps(self) -> list[ast.expr]:
        program = self._program
        return [
            mention
            for step in self._chain.steps
            for mention in mentions(program, step.maker)
            if not program.within(mention, *self._statements) and self._draft.is_live(mention)
            if program.scope(mention) is not program.scope(step.fit)
            or program.loops(step.fit)
            or program.start(mention) > program.start(step.fit)
        ]

    def show_training_side(self, rows: ast.Name, labels: ast.Name | None, split: ast.stmt) -> None:
        program = self._program
        for read, is_labels in self._of_resampled:
            side = require(labels if is_labels else rows, "labels")
            is_beside = program.scope(read) is program.scope(split)
            is_early = is_beside and not program.is_after(split, read)
            require(is_early or program.reaching(side.id, read) == {side}, "the training side")
            self._draft.replace(read, side.id)
