"""Leave the steps where they are, and fit on the training rows that the program already names."""

import ast

from leaklint.fix.leaks import Leak
from leaklint.fix.reading.catalogue import Columns
from leaklint.fix.reading.lineage import Lineage, lineage, raw_labels, statements
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import Step, mentions, rows_of, step_at
from leaklint.fix.reading.syntax import Unsafe, method, reads_in, receiver, require
from leaklint.fix.reading.tables import can_be_split, is_split, picked_rows
from leaklint.fix.reading.uses import is_glance, is_length
from leaklint.fix.repairs.columns import check_width
from leaklint.fix.repairs.draft import Draft, Splice
from leaklint.fix.repairs.lifting import check_passage, needed
from leaklint.fix.repairs.replay import Replay
from leaklint.fix.repairs.sides import sides_of

TITLE = "Fit on the training rows alone"


def fit_on_named_side(draft: Draft, leak: Leak) -> str:
    """`step.fit(X)`, followed by `step.transform(X_train)`, becomes `step.fit(X_train)`."""
    program = draft.program
    require(method(leak.fit) == "fit" and not leak.has_cv, "a fit of its own, and no CV")
    steps = (step_at(program, call) for call in filter(None, leak.on_training))
    step = require(next((s for s in steps if s and s.fit is leak.fit), None), "a training side")
    check_width(program, [step])
    statement = program.statement(step.fit)
    place = statement if _is_at_hand(program, step.input, statement) else _first_use(program, step)
    require(_is_at_hand(program, step.input, place), "a training side that is at hand")
    splices = [draft.of(rows_of(step.fit), program.code(step.input))]
    if step.labels:
        splices.append(draft.of(step.labels, _training_labels(program, step, leak, place)))
    if place is statement:
        draft.add(*splices)
    else:
        draft.before(place, [*draft.lift(statement), draft.rewritten(statement, splices)])
    return TITLE


def _is_at_hand(program: Program, rows: ast.expr, at: ast.stmt) -> bool:
    bindings = (require(program.sole(read), "a known variable") for read in reads_in(rows))
    return program.is_portable(rows, at) and all(program.is_after(b, at) for b in bindings)


def _first_use(program: Program, step: Step) -> ast.stmt:
    """The statement down to which a fit can move, without any code missing it."""
    statement = program.statement(step.fit)
    require(isinstance(program.parent[step.fit], ast.Expr) or program.target(step.fit), "a fit")
    uses = [
        use
        for use in mentions(program, step.maker)
        if not program.within(use, statement)
        if program.scope(use) is not program.scope(statement) or program.is_after(statement, use)
    ]
    users = (s for s in program.block(statement) if any(program.within(use, s) for use in uses))
    first = require(next(users, None), "a use in the same block")
    require(all(program.within(u, first) or program.is_after(first, u) for u in uses), "an order")
    reads = reads_in(receiver(step.fit))
    require(all(program.is_portable(read, first) for read in reads), "the same step")
    return first


def _training_labels(program: Program, step: Step, leak: Leak, at: ast.stmt) -> str:
    for split in filter(None, leak.boundaries):
        if is_split(program, split) and len(split.args) == 2:
            rows, labels = (sides_of(program, given, ()).train for given in split.args)
            is_own = program.sole(step.input) is rows
            is_own &= program.is_same(split.args[1], step.labels)
            if is_own and program.reaching(labels.id, at) == {labels}:
                return labels.id
    raise Unsafe("the labels of the training side")


def fit_on_head(draft: Draft, leak: Leak) -> str:
    """Where `result[:n]` is the training side, the step is fitted on `rows[:n]`."""
    program = draft.program
    require(leak.by_use and leak.trains_on_head and not leak.boundaries, "a split by position")
    heads = [
        (end, chain)
        for node in program.nodes
        if (picked := picked_rows(node)) and (end := _end_of_head(picked[1]))
        if (chain := lineage(program, picked[0]).since([leak.fit])).steps
        if not is_glance(program, node)
    ]
    end, chain = require(next(iter(heads), None), "a training slice")
    require(all(program.is_same(end, other) for other, _ in heads), "one training slice")
    step = chain.steps[0]
    require(step.traits.columns is not Columns.LEARNED and not step.traits.resamples, "fixed rows")
    raw_labels(program, chain, step.labels)
    statement = program.statement(step.fit)
    require(isinstance(statement, ast.Assign | ast.Expr), "a plain statement")
    require(program.scope(end) is program.scope(statement), "one scope")

    # The size of the training side is often taken from the result, which has the same length.
    stop = draft.program.code(end)
    moving = _lifted(draft, end, chain, statement)
    rows, labels = (_head(program, given, stop) for given in (rows_of(step.fit), step.labels))
    if not step.is_fused:
        draft.before(statement, moving)
        draft.replace(rows_of(step.fit), rows)
        draft.add(*([draft.of(step.labels, labels)] if step.labels else []))
        return TITLE
    replay = Replay(draft, Lineage(chain.result, chain.links[:1]))
    fit = f"{replay.subject(step)}.fit({', '.join(filter(None, [rows, labels]))})"
    draft.before(statement, moving)
    draft.just_before(statement, [*replay.makers(statement), fit])
    draft.add(*replay.call(step, fits=False))
    return TITLE


def _lifted(draft: Draft, end: ast.expr, chain: Lineage, above: ast.stmt) -> list[str]:
    """The lines that compute where the training side ends, if they come too late for the fit."""
    program, root = draft.program, chain.root
    fixed = statements(program, chain)

    def is_count(read: ast.Name) -> bool:
        is_result = lineage(program, read).since([chain.steps[0].fit]).root is root
        return is_length(program, read) and is_result and isinstance(root, ast.Name)

    require(not any(map(is_count, reads_in(end))), "a size with a name")
    require(not program.has_effects(end), "a plain size")
    moving = needed(program, reads_in(end), above, fixed, spare=is_count)
    check_passage(program, moving, above)
    lines = []
    for statement in moving:
        lengths = filter(is_count, reads_in(statement))
        splices = [_length(draft, read, program.code(root)) for read in lengths]
        lines += [*draft.lift(statement), draft.rewritten(statement, splices)]
    return lines


def _length(draft: Draft, read: ast.Name, table: str) -> Splice:
    if draft.program.attribute(read):
        return draft.of(draft.program.parent[draft.program.parent[read]], f"len({table})")
    return draft.of(read, table)


def _end_of_head(rows: ast.expr) -> ast.expr | None:
    match rows:
        case ast.Slice(lower=None | ast.Constant(value=0), upper=end, step=None):
            return end
    return None


def _head(program: Program, table: ast.expr | None, stop: str) -> str:
    if table is None:
        return ""
    require(isinstance(table, ast.Name | ast.Attribute | ast.Subscript | ast.Call), "plain rows")
    require(program.is_portable(table, table) and can_be_split(program, table), "plain rows")
    return f"{program.code(table)}[:{stop}]"
