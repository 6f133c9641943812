"""The variables that a split gives its sides."""

import ast
from collections.abc import Collection
from dataclasses import dataclass

from leaklint.fix.reading.program import Program
from leaklint.fix.reading.syntax import Unsafe, is_spelled_out, require
from leaklint.fix.reading.tables import is_split
from leaklint.fix.reading.uses import is_measure


@dataclass(frozen=True, eq=False)
class Sides:
    """Where the training side is split again, `last` is the statement that does so."""

    train: ast.Name
    held: tuple[ast.Name, ...]
    last: ast.stmt
    calls: frozenset[ast.Call]


def sides_of(program: Program, rows: ast.expr, crossed: Collection[ast.AST | None]) -> Sides:
    """`rows` is an argument of a split. A later split is followed if it is among `crossed`."""
    call = require(program.taker(rows), "a split")
    statement = program.statement(call)
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=targets) | ast.List(elts=targets)]):
            names = [target for target in targets if isinstance(target, ast.Name)]
        case _:
            raise Unsafe("a name for each side")
    is_plain = statement.value is call and is_spelled_out(call) and rows in call.args
    require(is_plain and len(names) == len(targets) == 2 * len(call.args), "a name for each side")
    train, held = names[2 * call.args.index(rows) :][:2]
    ids = [name.id for name in names if name.id != "_"]
    require(len(set(ids)) == len(ids), "a name for each side")
    sides = Sides(train, (held,), statement, frozenset({call}))

    readers = [read for read in program.readers(train) if not is_measure(program, read)]
    again = [r for r in readers if is_split(program, t := program.taker(r)) and t in crossed]
    again = [read for read in again if isinstance(program.parent[read], ast.Call)]
    if not again:
        return sides
    inner = sides_of(program, again[0], crossed)
    is_direct = program.sole(again[0]) is train and inner.last in program.block(statement)
    require(is_direct and all(program.within(r, inner.last) for r in readers), "one more split")
    uses = [read for read in program.readers(held) if not is_measure(program, read)]
    require(all(program.is_after(inner.last, read) for read in uses), "held-out rows that wait")
    following = program.block(statement)[program.block(statement).index(inner.last) :][:2]
    require(held in program.reaching(held.id, following[-1]) or held.id == "_", "the same side")
    return Sides(inner.train, (*inner.held, held), inner.last, sides.calls | inner.calls)


def splits_held_out(program: Program, call: ast.Call, sides: Sides) -> bool:
    """Whether a split only divides the held-out rows further."""
    return is_split(program, call) and any(program.sole(a) in sides.held for a in call.args)
