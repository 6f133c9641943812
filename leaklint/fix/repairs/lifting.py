"""Moves statements up, with whatever they need, where that cannot change what they compute."""

import ast
from collections.abc import Callable, Collection, Iterable
from itertools import filterfalse

from leaklint.fix.reading.names import name_of
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.syntax import method, reads_in, require

_EXITS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def needed(
    program: Program,
    reads: Iterable[ast.Name],
    above: ast.stmt,
    fixed: Collection[ast.AST],
    spare: Callable[[ast.Name], bool] = lambda read: False,
) -> list[ast.stmt]:
    """The statements that must go above `above`, for these reads to have their values there.

    `fixed` are statements that must stay. `spare` tells the reads that will be rewritten.
    """
    found: set[ast.stmt] = set()
    for read in filterfalse(spare, reads):
        later = {
            program.statement(binding)
            for binding in program.reaching(read.id, read) - program.reaching(read.id, above)
            if binding and not program.within(binding, program.statement(read))
        }
        require(not program.changes(read, above, read), f"`{read.id}` to stay as it is")
        for statement in later:
            require(statement in program.block(above) and statement not in fixed, "a free line")
            is_plain = isinstance(statement, ast.Import | ast.ImportFrom | ast.Assign)
            require(is_plain and not program.has_effects(statement), "a plain assignment")
            found |= {statement, *needed(program, reads_in(statement), above, fixed, spare)}
    return sorted(found, key=program.start)


def check_passage(program: Program, moving: Collection[ast.stmt], above: ast.stmt) -> None:
    """The code that these statements overtake must not notice."""
    start, scope = program.start(above), program.scope(above)
    for statement in moving:
        end = program.start(statement)
        seeds = (call for call in program.calls if "seed" in method(call))
        require(not any(start <= program.start(call) < end for call in seeds), "the same seed")
        exits = (node for node in program.nodes if isinstance(node, _EXITS))
        require(not any(start <= program.start(node) < end for node in exits), "no guard")
        for name in _bound_by(statement):
            for node in (*program.reads[name], *program.bindings[name]):
                if program.within(node, *moving) or program.owner(name, node) is not scope:
                    continue
                moments = program.moments(node, scope)
                is_met = moments is None or any(start <= program.start(m) < end for m in moments)
                is_import = not isinstance(statement, ast.Assign) and program.imported(name, node)
                require(not is_met or is_import, f"no use of `{name}` in between")


def _bound_by(statement: ast.stmt) -> set[str]:
    nodes = (n for n in ast.walk(statement) if not isinstance(getattr(n, "ctx", None), ast.Load))
    return set(map(name_of, nodes)) - {""}
