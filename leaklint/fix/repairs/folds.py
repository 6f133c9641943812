"""In a loop over folds, fit the steps at the top of the loop, on the fold's training rows."""

import ast
from collections.abc import Iterator, Mapping

from leaklint.fix.leaks import Leak
from leaklint.fix.reading.lineage import Lineage, lineage, outputs, statements
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import Step, mentions, rows_of
from leaklint.fix.reading.syntax import Unsafe, expect, method, reads_in, require
from leaklint.fix.reading.tables import is_array, is_pandas, picked_rows
from leaklint.fix.reading.uses import is_length
from leaklint.fix.repairs.columns import check_columns
from leaklint.fix.repairs.draft import Draft
from leaklint.fix.repairs.raw import raw
from leaklint.fix.repairs.replay import Replay


def refit_in_loop(
    draft: Draft, leak: Leak, movable: Mapping[ast.Call, Leak]
) -> tuple[str, list[Leak]]:
    """Every table that the steps make is made anew for each fold, so the loop stays as it is."""
    program = draft.program
    split = require(next(iter(leak.boundaries), None), "a splitter")
    loop = expect(program.statement(split), ast.For, "a loop over folds")
    picks = list(_training_picks(program, loop, split))
    chains = (lineage(program, table).since(movable) for table, _ in picks)
    chain = next((c for c in chains if leak.fit in (step.fit for step in c.steps)), None)
    chain = require(chain, "a plain chain to the loop")
    group = [movable[step.fit] for step in chain.steps if step.traits.learns]
    require(all(each.boundaries == {split} for each in group), "one loop")
    require(not any(step.traits.resamples for step in chain.steps), "no sampler")

    chains_by_statement = _applications(program, chain)
    moved = sorted(chains_by_statement, key=program.start)
    require(all(s in program.block(moved[0]) and program.is_after(s, loop) for s in moved), "order")
    require(program.scope(moved[0]) is program.scope(loop), "one scope")
    draft.gone |= set(moved)
    writer = _Writer(draft, chain, loop, picks, moved)
    lines = [
        line for s in moved for line in (*draft.lift(s), *writer.lines(s, chains_by_statement[s]))
    ]
    writer.redirect_readers(split)
    draft.before(loop.body[0], lines)
    return "Fit inside the loop, on each fold's training rows", group


def _training_picks(
    program: Program, loop: ast.For, split: ast.Call
) -> Iterator[tuple[ast.expr, ast.Subscript]]:
    """Each table from which the loop takes the training rows, with the code that does it."""
    target = loop.target
    if program.library_name(loop.iter) == "enumerate" and program.taker(split) is loop.iter:
        target = expect(target, ast.Tuple, "a number and a fold").elts[-1]
    else:
        require(loop.iter is split, "a loop over the folds themselves")
    require(method(split) == "split", "a splitter")
    positions = expect(expect(target, ast.Tuple, "two sides").elts[0], ast.Name, "positions")
    for node in ast.walk(loop):
        picked = picked_rows(node)
        if picked and isinstance(node, ast.Subscript) and program.sole(picked[1]) is positions:
            yield picked[0], node


def _applications(program: Program, chain: Lineage) -> dict[ast.stmt, Lineage]:
    """The statements of the chain, and those that put other tables through its steps."""
    found = dict.fromkeys(statements(program, chain), chain)
    fits = [step.fit for step in chain.steps]
    for step in chain.steps:
        for mention in mentions(program, step.maker):
            statement = program.statement(mention)
            is_beside = statement in program.block(program.statement(step.fit))
            if statement not in found and is_beside and isinstance(statement, ast.Assign):
                other = lineage(program, statement.value).since(fits)
                require(other.steps and program.target(statement.value), "a plain transform")
                found[statement] = other
    return found


class _Writer:
    def __init__(
        self,
        draft: Draft,
        chain: Lineage,
        loop: ast.For,
        picks: list[tuple[ast.expr, ast.Subscript]],
        moved: list[ast.stmt],
    ) -> None:
        self.draft, self.program, self.chain = draft, draft.program, chain
        self.loop, self.picks, self.moved = loop, picks, moved

    def lines(self, statement: ast.stmt, chain: Lineage) -> Iterator[str]:
        draft, program = self.draft, self.program
        replay = Replay(draft, chain)
        steps = replay.steps(statement)
        require(len(steps) <= 1, "one step on a line")
        fitted = [s for s in self.chain.steps if program.within(s.fit, statement)]
        splices = [draft.of(s.input, self._input(s)) for s in steps if s.input is chain.root]
        own: list[ast.AST] = [chain.root]
        yield from replay.makers(statement)
        for step in fitted:
            own += filter(None, (rows_of(step.fit), step.labels))
            if step.is_fused:
                yield f"{replay.subject(step)}.fit({', '.join(self._training(step))})"
                splices += replay.call(step, fits=False)
            else:
                require(not steps, "a fit on a line of its own")
                given = filter(None, (rows_of(step.fit), step.labels))
                splices += map(draft.of, given, self._training(step))
        carried = (read for read in reads_in(statement) if not program.within(read, *own))
        for read in carried:
            is_made = program.within(program.sole(read) or read, *self.moved) and program.sole(read)
            require(
                is_made or program.is_portable(read, self.loop.body[0], self.moved), "its names"
            )
            is_rebound = read.id in (name.id for s in self.moved for name in outputs(s))
            require(is_made or not is_rebound, "a variable that each fold finds unchanged")
        yield draft.rewritten(statement, splices)

    def _input(self, step: Step) -> str:
        """The rows that go into a step, which no fold may find overwritten by the last."""
        names = {name.id for statement in self.moved for name in outputs(statement)}
        is_rebound = any(read.id in names for read in reads_in(step.input))
        is_kept = is_rebound or not isinstance(step.input, ast.Name)
        stem = next(outputs(self.program.statement(step.call))).id
        return raw(self.draft, step.input, self.loop.body[0], stem, always_named=is_kept)

    def _training(self, step: Step) -> list[str]:
        program = self.program
        first = step is self.chain.steps[0]
        table = self._input(step) if first else program.code(step.input)
        positions = program.code(require(picked_rows(self.picks[0][1]), "positions")[1])
        if is_pandas(program, step.input):
            found = [f"{table}.iloc[{positions}]"]
        elif is_array(program, step.input):
            found = [f"{table}[{positions}]"]
        else:
            raise Unsafe("rows that can be picked by position")
        if step.labels:
            picks = (node for table, node in self.picks if program.is_same(step.labels, table))
            found.append(program.code(require(next(picks, None), "the fold's labels")))
        return found

    def redirect_readers(self, split: ast.Call) -> None:
        """Outside the loop, the results may only be counted, as the raw rows can be too."""
        program, body = self.program, self.loop.body
        names = [name for statement in self.moved for name in outputs(statement)]
        uses: list[ast.expr] = [read for name in names for read in program.readers(name)]
        uses += (m for step in self.chain.steps for m in mentions(program, step.maker))
        for use in dict.fromkeys(uses):
            if program.within(use, *self.moved, *body):
                continue
            is_counted = use in split.args[:1] or is_length(program, use)
            is_result = (
                lineage(program, use).since([self.chain.steps[0].fit]).root is self.chain.root
            )
            is_result |= program.sole(use) is program.sole(self.chain.result)
            require(is_counted and is_result, "results that only the loop uses")
            self.draft.replace(use, self._input(self.chain.steps[0]))
        sides = [program.target(node) for _, node in self.picks]
        check_columns(program, self.chain, [r for s in sides if s for r in program.readers(s)])
