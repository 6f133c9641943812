"""Split first: the split takes the raw rows, and the chain is run on its sides.

The chain moves down to the split. If code in between looks at its results, the split moves up.
"""

import ast
from collections.abc import Callable, Collection
from contextlib import suppress

from leaklint.fix.reading.lineage import Lineage, outputs, raw_labels, statements
from leaklint.fix.reading.syntax import Unsafe, argument, reads_in, require
from leaklint.fix.reading.tables import can_be_split
from leaklint.fix.repairs.columns import Index, check_columns, index_for
from leaklint.fix.repairs.draft import Draft, Splice
from leaklint.fix.repairs.lifting import check_passage, needed
from leaklint.fix.repairs.other_readers import Onlookers
from leaklint.fix.repairs.raw import raw
from leaklint.fix.repairs.replay import Replay, Side
from leaklint.fix.repairs.sides import sides_of


class SplitRepair:
    def __init__(self, draft: Draft, chain: Lineage, crossed: Collection[ast.AST | None]) -> None:
        program = self.program = draft.program
        self.draft, self.chain = draft, chain
        self.call = require(program.taker(chain.result), "a split")
        self.statement = program.statement(self.call)
        self.statements = statements(program, chain)
        self.sides = sides_of(program, chain.result, crossed)
        self.resamples = any(step.traits.resamples for step in chain.steps)
        self.labels, self.raw_labels = self._labels()
        self.train_labels = sides_of(program, self.labels, crossed).train if self.labels else None
        self.raw_sides: dict[ast.AST, str] = {}
        self.wanted_raw: set[ast.AST] = set()  # the sides that a CV or a search is to get raw
        self._replay = Replay(draft, chain)
        self._index = Index.NONE
        # The chain may end within the call: `train_test_split(step.fit_transform(X), y)`.
        self._tail = [] if isinstance(chain.result, ast.Name) else [self.statement]
        require("\n" not in program.code(chain.result), "rows on one line")
        require(can_be_split(program, chain.root), "rows that can be split")
        require(self.sides.train.id != "_", "a name for the training side")
        require(all(s in program.block(self.statements[0]) for s in self.statements), "one block")
        self._label_reads = self._stratifying() if self.resamples else []
        draft.released |= {chain.result, *self._label_reads}

    def _labels(self) -> tuple[ast.expr | None, ast.expr | None]:
        if not any(step.labels for step in self.chain.steps):
            return None, raw_labels(self.program, self.chain, None)
        for labels in self.call.args:
            with suppress(Unsafe):
                return labels, raw_labels(self.program, self.chain, labels)
        raise Unsafe("a split of the labels that the steps saw")

    def _stratifying(self) -> list[ast.expr]:
        """The places where the split reads the resampled labels."""
        sizes = (argument(self.call, None, name) for name in ("test_size", "train_size"))
        shares = (getattr(self.program.value(size), "value", 1) for size in sizes if size)
        require(len(self.call.args) == 2 and all(type(s) is float for s in shares), "shares")
        by = argument(self.call, None, "stratify")
        return [
            read for read in (self.labels, by) if read and self.program.is_same(self.labels, read)
        ]

    def write(self, is_only: bool) -> None:
        """`is_only` tells that no other split takes the same chain."""
        draft, program, sides = self.draft, self.program, self.sides
        names = [sides.train, *sides.held, *([self.train_labels] if self.resamples else [])]
        readers = [r for name in names if name for r in program.readers(name) if draft.is_live(r)]
        onlookers = Onlookers(draft, self.chain, self._replay)
        require(is_only or not onlookers.nodes, "a chain that only the splits use")
        if self.wanted_raw and not readers and not onlookers.nodes:
            return self._take_out()
        tables = [r for r in readers if program.sole(r) is not self.train_labels or not self.labels]
        check_columns(program, self.chain, tables + onlookers.of_all_rows)
        self._index = index_for(program, self.chain, tables)
        lines = self._lines(onlookers)
        onlookers.show_training_side(sides.train, self.train_labels, self.statement)
        draft.gone |= set(self.statements) - onlookers.kept
        if self._can_sink(onlookers):
            moved = [line for s in self.statements for line in (*draft.lift(s), *lines[s])]
            moved += (line for statement in self._tail for line in lines[statement])
            draft.add(*self._new_split(self._raw))
            draft.after(sides.last, moved)
        else:
            require(is_only and sides.last is self.statement and not self._tail, "one split")
            self._hoist()
            for statement in self.statements:
                draft.rewrite(statement, lines[statement])
        return None

    def _take_out(self) -> None:
        """Pipelines have taken over every use of the sides."""
        for statement in self.statements:
            self.draft.drop(statement)
        self.draft.add(*self._new_split(self._raw))

    def _raw(self, root: ast.expr) -> str:
        return raw(self.draft, root, self.call, "X" if root is self.chain.root else "y")

    def _new_split(self, spell: Callable[[ast.expr], str]) -> list[Splice]:
        draft = self.draft
        renumbered = ".reset_index(drop=True)" if self._index is Index.OF_POSITIONS else ""
        splices = [draft.of(self.chain.result, spell(self.chain.root) + renumbered)]
        if self.raw_labels:
            splices += (draft.of(read, spell(self.raw_labels)) for read in self._label_reads)
        return splices + [draft.of(side, name) for side, name in self.raw_sides.items()]

    def _lines(self, onlookers: Onlookers) -> dict[ast.stmt, list[str]]:
        replay, train = self._replay, self.sides.train
        has_index, everything = self._index is not Index.NONE, self.statements + self._tail
        working = [s for s in everything if replay.links(s)]
        needs_index = has_index and any(replay.builds_frame(s) for s in working[1:])
        is_transformed = not all(step.traits.resamples for step in self.chain.steps) or working[1:]
        sides = []
        for name in (train, *(held for held in self.sides.held if held.id != "_")):
            if (needs_index or name in self.wanted_raw) and (name is train or is_transformed):
                self.raw_sides[name] = self.draft.fresh(name, f"{name.id}_raw")
            rows = self.raw_sides.get(name, name.id)
            sides.append(Side(name.id, rows, f"{rows}.index" if has_index else "", name is train))
        if labels := self.train_labels:
            if self.resamples and train in self.wanted_raw:
                self.raw_sides[labels] = self.draft.fresh(labels, f"{labels.id}_raw")
            sides[0].labels_name, sides[0].labels = labels.id, self.raw_sides.get(labels, labels.id)
        return {
            statement: [
                *replay.makers(statement),
                *(line for side in sides for line in replay.for_side(statement, side)),
                *([replay.for_all_rows(statement)] if statement in onlookers.kept else []),
            ]
            for statement in everything
        }

    def _can_sink(self, onlookers: Onlookers) -> bool:
        program, last = self.program, self.sides.last
        if onlookers.kept and last not in program.block(self.statements[0]):
            return False
        if not all(program.within(last, program.parent[s]) for s in self.statements):
            return False  # A `with` block may change what a step does.
        targets = {
            name.id for call in self.sides.calls for name in outputs(program.statement(call))
        }
        return all(program.is_after(last, node) for node in onlookers.nodes) and all(
            read.id not in targets and program.is_portable(read, last, self.statements)
            for read in onlookers.carried
        )

    def _hoist(self) -> None:
        draft, program, above = self.draft, self.program, self.statements[0]
        block = program.block(above)
        require(self.statement in block, "one block")
        made = {program.statement(step.maker) for step in self.chain.steps}
        while (place := block.index(above)) and block[place - 1] in made:
            if len({program.cell_range(program.start(s)) for s in block[place - 1 :][:2]}) > 1:
                break
            above = block[place - 1]
        roots = [self.chain.root, *([self.raw_labels] if self.raw_labels else [])]
        require(not any(map(program.has_effects, roots)), "plain raw rows")
        reads = [r for r in reads_in(self.call) if draft.is_live(r)]
        reads += [read for root in roots for read in reads_in(root)]
        moving = needed(program, reads, above, self.statements)
        check_passage(program, [*moving, self.statement], above)
        lines = [line for s in moving for line in (*draft.lift(s), draft.rewritten(s, ()))]
        lines += draft.lift(self.statement)
        draft.before(
            above, [*lines, draft.rewritten(self.statement, self._new_split(program.code))]
        )
