"""Columns that a step overwrites are overwritten after the split, on each side."""

import ast

from leaklint.fix.chains import Chain, Leak, Link, refitted, require_own_rows, subject
from leaklint.fix.draft import Draft
from leaklint.fix.looks import is_measure
from leaklint.fix.program import Program
from leaklint.fix.readers import Readers
from leaklint.fix.repairs.split import require_later, sides_of
from leaklint.fix.source import argument, method, names_in, receiver, require
from leaklint.fix.steps import parts, rows_of, step_of
from leaklint.fix.tables import is_portable, memory_of, require_unchanged
from leaklint.interp import convert
from leaklint.libraries.refit import Columns


def overwrite_by(program: Program, fit: ast.Call) -> ast.Assign | None:
    """The statement `table[columns] = step.transform(table[columns])` that goes with a fit."""
    block, rows = program.block(program.statement(fit)), ast.unparse(rows_of(fit))
    for statement in block[block.index(program.statement(fit)) :]:
        match statement:
            case ast.Assign([ast.Subscript(ast.Name()) as target], ast.Call(args=[given]) as call):
                if (
                    "transform" in method(call)
                    and ast.unparse(target) == ast.unparse(given) == rows
                ):
                    return statement if step_of(program, call).fit is fit else None
    return None


def move_overwrite(draft: Draft, leak: Leak, statement: ast.Assign, splits: list[ast.Call]) -> None:
    program, call, target = draft.program, statement.value, statement.targets[0]
    assert isinstance(call, ast.Call) and isinstance(target, ast.Subscript)
    step, split = step_of(program, call), program.statement(splits[0])
    require(step.refit.columns is Columns.SAME and not step.labels, "The step changes the columns.")
    require_own_rows(Chain(program, call, (Link(call, rows_of(call), step),), {}))
    moved = list(dict.fromkeys([program.statement(step.fit), statement]))
    require(set(moved) <= set(program.block(split)), "The step and the split are in other blocks.")
    table, held = program.source(target.value), program.values(target.value)
    names = {a.name for a in program.accesses if any(part in held for part in parts(a.value))}
    is_alone = len(names) == 1 and len(memory_of(program, target.value)) == 1
    table = require(table if is_alone else None, "{} may have another name.", target.value)
    carriers = [table]
    given = _way_to(program, splits[0], carriers, _columns(program, target.slice), moved)
    readers = Readers(program, [step], leak.facts, [*moved, *map(program.statement, carriers)])
    readers.check()
    require_later(readers, moved[0], split, [])
    for name in (*names_in(target.slice), *names_in(step.subject), *names_in(receiver(step.fit))):
        require(is_portable(program, name, split, moved), "{} changes before the split.", name)
        require_unchanged(program, name, split, moved)

    sides = sides_of(program, splits, given)
    train, test = (draft.spliced(target, [draft.of(target.value, side)]) for side in sides)
    lines = [
        *([] if step.is_fused else refitted(draft, step, train, "")),
        *draft.heading(statement),
    ]
    learner, action = subject(draft, step, lines), "fit_transform" if step.is_fused else "transform"
    lines.append(f"{train} = {learner}.{action}({train}){draft.remark(statement)}")
    draft.after(split, [*lines, f"{test} = {learner}.transform({test})"])
    for each in moved:
        draft.lift(each)


def _way_to(
    program: Program,
    split: ast.Call,
    carriers: list[ast.Name],
    columns: set[str],
    moved: list[ast.stmt],
) -> ast.expr:
    """The argument by which the columns get to the split. Nothing else may see them on the way."""
    found = []
    for carrier in carriers:
        require(not program.is_exported(carrier.id), "Another file may read {}.", carrier)
        for read in program.readers(carrier):
            keeps, statement = _picks(program, read, columns), program.statement(read)
            if program.within(read, *moved) or is_measure(program, read) or keeps is False:
                continue
            if program.precedes(statement, moved[0]) and not program.loops(moved[0]):
                is_stored = isinstance(getattr(statement, "targets", [None])[0], ast.Subscript)
                is_view = isinstance(statement, ast.Assign) and memory_of(program, statement.value)
                require(is_stored or not is_view, "{} may keep a view of the table.", statement)
            elif read in split.args and program.source(read):
                found.append(read)
            else:
                name = (
                    program.target(program.called(read) or program.parent[read]) if keeps else None
                )
                carriers.append(require(name, "{} reads the overwritten columns.", statement))
    require(len(found) == 1, "The table does not go straight to the split.")
    return found[0]


def _columns(program: Program, key: ast.expr | None) -> set[str]:
    """The names that a key spells out, if it is known to."""
    written = [getattr(part, "value", 0) for part in getattr(key, "elts", [key])]
    found = [convert.names_in(value) or [0] for value in program.values(key)] or [written]
    is_named = len(found) == 1 and all(isinstance(name, str) for name in found[0])
    return set(map(str, found[0])) if is_named else set()


def _picks(program: Program, read: ast.Name, columns: set[str]) -> bool | None:
    """Whether a choice of columns has all of these, or none. None is for any other read."""
    parent, call = program.parent[read], program.called(read)
    if columns and call and method(call) == "drop" and not argument(call, None, "inplace"):
        is_across = getattr(argument(call, 1, "axis"), "value", 0) in (1, "columns")
        dropped = _columns(program, argument(call, 0 if is_across else None, "columns"))
        return True if dropped and dropped.isdisjoint(columns) else None
    if columns and isinstance(parent, ast.Subscript) and (names := _columns(program, parent.slice)):
        return False if names.isdisjoint(columns) else columns < names or None
    return None
