"""Steps that overwrite some columns of a table: `X[columns] = step.fit_transform(X[columns])`."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from leaklint.fix.leaks import Leak
from leaklint.fix.reading.catalogue import Columns
from leaklint.fix.reading.lineage import Lineage, lineage
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import APPLIES, mentions, rows_of
from leaklint.fix.reading.syntax import Unsafe, expect, method, reads_in, receiver, require
from leaklint.fix.reading.tables import column_names, dropped_columns, is_split, picked_columns
from leaklint.fix.reading.uses import is_about_columns, is_glance, is_measure
from leaklint.fix.repairs.draft import Draft
from leaklint.fix.repairs.replay import Replay
from leaklint.fix.repairs.sides import sides_of, splits_held_out

# As an attribute, only such a name is surely a column and no part of pandas.
_LABELS = ("y", "target", "label", "labels", "class", "outcome")


@dataclass(frozen=True, eq=False)
class Overwrite:
    """`names` are those of the columns, if they are written out."""

    statement: ast.Assign
    table: ast.Name
    chain: Lineage
    names: frozenset[str] | None


def move_overwrites(
    draft: Draft, leak: Leak, movable: Mapping[ast.Call, Leak]
) -> tuple[str, list[Leak]]:
    """All the overwrites of one table, from this one on, move to just below the split."""
    program = draft.program
    assignments = program.nodes_of(ast.Assign)
    found = [each for s in assignments if (each := _overwrite(program, s, movable))]
    first = require(next((o for o in found if o.chain.steps[0].fit is leak.fit), None), "columns")
    table = require(program.sole(first.table), "a known table")
    block = program.block(first.statement)
    splits = [call for call in filter(None, leak.boundaries) if is_split(program, call)]
    split = require(min(splits, key=program.start, default=None), "a split")
    between = block[block.index(first.statement) :]
    between = [s for s in between if program.end(s) < program.start(split)]
    overwrites = [o for o in found if o.statement in between and program.sole(o.table) is table]
    group = [movable[o.chain.steps[0].fit] for o in overwrites]
    crossed = {call for each in group for call in each.boundaries}
    moved = {program.statement(o.chain.steps[0].fit) for o in overwrites}
    moved |= {o.statement for o in overwrites}

    rows, holders = _way_to_split(program, table, split, overwrites)
    sides = sides_of(program, rows, crossed)
    is_ended = (c and (c in sides.calls or splits_held_out(program, c, sides)) for c in crossed)
    require(all(is_ended) and not any(each.by_use for each in group), "one split")
    require(all(s in block for s in (sides.last, *moved)), "one block")
    _check_readers(program, holders | dict(_origins(program, table)), overwrites, [*moved, rows])

    names = [name.id for name in (sides.train, *sides.held) if name.id != "_"]
    require(sides.train.id != "_", "a name for the training side")
    lines: list[str] = []
    for statement in sorted(moved, key=program.start):
        own = next(o for o in overwrites if statement in _statements(program, o))
        lines += [*draft.lift(statement), *_for_sides(draft, own, statement, names)]
        others = (r for r in reads_in(statement) if r.id != first.table.id)
        require(all(program.is_portable(r, sides.last, moved) for r in others), "its variables")
        for mention in mentions(program, own.chain.steps[0].maker):
            is_moved = program.within(mention, *moved)
            require(is_moved or program.is_after(sides.last, mention), "a step that waits")
    draft.after(sides.last, lines)
    return "Split first, and fit on the training side", group


def _statements(program: Program, overwrite: Overwrite) -> tuple[ast.stmt, ast.stmt]:
    return program.statement(overwrite.chain.steps[0].fit), overwrite.statement


def _overwrite(program: Program, node: ast.AST, fits: Mapping[ast.Call, Leak]) -> Overwrite | None:
    if not isinstance(node, ast.Assign) or not (picked := picked_columns(node.targets[0])):
        return None
    table, key = picked
    if method(node.value) not in APPLIES:  # No step, and costly to follow back.
        return None
    chain = lineage(program, node.value).since(fits)
    if len(chain.links) != 1 or len(node.targets) != 1 or not isinstance(table, ast.Name):
        return None
    (step,) = chain.steps
    source = picked_columns(step.input)
    is_own = source and program.code(source[0]) == table.id and table.id not in _ids(key, source[1])
    if not source or not is_own or step.labels or step.traits.columns is not Columns.SAME:
        return None
    if not step.is_fused and not program.is_same(rows_of(step.fit), step.input):
        return None
    read, written = column_names(program, source[1]), column_names(program, key)
    is_same = program.code(key) == program.code(source[1]) or (read and read == written)
    return Overwrite(node, expect(source[0], ast.Name, "a table"), chain, read) if is_same else None


def _ids(*nodes: ast.AST) -> set[str]:
    return {read.id for node in nodes for read in reads_in(node)}


def _way_to_split(
    program: Program, table: ast.AST, split: ast.Call, overwrites: list[Overwrite]
) -> tuple[ast.expr, dict[ast.AST, ast.AST | None]]:
    """The argument of the split that has the columns, and the variables that hold them.

    Each variable comes with the read by which the next gets them.
    """
    for rows in split.args:
        if program.sole(rows) is table:
            return rows, {table: None}
        value = program.assigned(program.sole(rows)) or rows
        source, has = _cut(program, value, overwrites)
        if program.sole(source) is table and has:
            last = overwrites[-1].statement
            require(program.is_after(last, value), "features that are cut out afterwards")
            holder = program.sole(rows)
            return rows, {table: source, **({holder: None} if holder else {})}
    raise Unsafe("a table that goes to the split")


def _origins(program: Program, table: ast.AST) -> Iterator[tuple[ast.AST, ast.AST | None]]:
    """The variables of which a table may be a view, so that they are overwritten with it."""
    value = program.assigned(table)
    picked = picked_columns(value) if value else None
    if picked and isinstance(program.value(picked[1]), ast.List):
        return
    for read in program.sharing(value):
        origin = require(program.sole(read), "a known table")
        require(program.is_after(origin, read), "a known table")
        yield origin, read
        yield from _origins(program, origin)


def _cut(
    program: Program, node: ast.AST | None, overwrites: list[Overwrite]
) -> tuple[ast.expr | None, bool | None]:
    """The table that some columns are cut from, and whether they have all or none of those that
    are overwritten. None is for anything else."""
    changed = frozenset[str]().union(*(o.names or () for o in overwrites))
    if node is None or not all(overwrite.names for overwrite in overwrites):
        return None, None
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        is_column = node.attr not in changed and node.attr.lower() in _LABELS
        return node.value, False if is_column else None
    if (gone := column_names(program, dropped_columns(node))) is not None:
        return receiver(node), True if not changed & gone else False if changed <= gone else None
    picked = picked_columns(node)
    if picked and (kept := column_names(program, picked[1])) is not None:
        is_frame = isinstance(program.value(picked[1]), ast.List)
        return picked[0], False if not changed & kept else (changed <= kept and is_frame) or None
    return None, None


def _check_readers(
    program: Program,
    holders: Mapping[ast.AST, ast.AST | None],
    overwrites: list[Overwrite],
    own: list[ast.AST],
) -> None:
    """No other code may see that the columns stay raw."""
    first = overwrites[0]
    start = program.statement(first.chain.steps[0].fit)
    for holder, onward in holders.items():
        require(isinstance(holder, ast.Name), "a table that no caller has")
        for read in program.readers(holder):
            if program.scope(read) is program.scope(start) and program.is_certain(read, start):
                require(not _is_kept(program, read), "a table with one name")
            elif read is not onward and not program.within(read, *own):
                use = program.called(read) or program.parent[read]
                is_apart = _cut(program, use, overwrites)[1] is False
                is_look = any(t(program, read) for t in (is_glance, is_measure, is_about_columns))
                require(is_apart or is_look, "no other use of the overwritten columns")
    require(not program.loops(start), "one pass")


def _is_kept(program: Program, read: ast.Name) -> bool:
    """Whether the table itself gets another name here."""
    is_held = isinstance(program.parent[read], ast.Assign | ast.List | ast.Tuple | ast.Dict)
    return is_held and not is_glance(program, read)


def _for_sides(draft: Draft, own: Overwrite, statement: ast.stmt, names: list[str]) -> list[str]:
    replay, step = Replay(draft, own.chain), own.chain.steps[0]
    reads = [r for r in reads_in(statement) if r.id == own.table.id]
    if statement is not own.statement:
        return [draft.rewritten(statement, [draft.of(read, names[0]) for read in reads])]
    reads = [r for r in reads if not draft.program.within(r, step.fit) or step.fit is step.call]
    lines = list(replay.makers(statement))
    for name in names:
        fits = name == names[0]
        splices = [*(draft.of(read, name) for read in reads), *replay.call(step, fits)]
        lines.append(draft.rewritten(statement, splices, remark=fits))
    return lines
