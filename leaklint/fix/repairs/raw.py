"""Makes the rows that went into a step available further down."""

import ast

from leaklint.fix.reading.steps import FITS
from leaklint.fix.reading.syntax import method, reads_in, require
from leaklint.fix.repairs.draft import Draft

_SHORT = 40


def raw(
    draft: Draft, root: ast.expr, at: ast.AST, stem: str = "X", *, always_named: bool = False
) -> str:
    """Code that gives, at another place, the value that `root` has where it stands."""
    program = draft.program
    statement, code = program.statement(root), program.code(root)
    if program.within(root, at):
        return code
    is_simple = isinstance(root, ast.Name) or (len(code) <= _SHORT and "\n" not in code)
    is_simple &= not always_named
    if is_simple and root not in draft.names and program.is_portable(root, at, draft.gone):
        return code
    require(not program.is_changed(root, at, draft.gone), "raw rows that stay as they are")
    require(program.is_after(statement, at), "raw rows on every path")
    is_fitted = any(method(node) in FITS for node in ast.walk(root))
    is_repeated = statement not in draft.gone and not isinstance(root, ast.Name)
    require(not is_repeated or (program.is_portable(root, root) and not is_fitted), "plain rows")
    name = draft.fresh(root, f"{root.id if isinstance(root, ast.Name) else stem}_raw")
    bound = (program.sole(read) for read in reads_in(root))
    require(not any(b and program.within(b, *draft.gone) for b in bound), "raw rows that are kept")
    draft.before(statement, [f"{name} = {f'({code})' if _needs_brackets(code) else code}"])
    return name


def _needs_brackets(code: str) -> bool:
    try:
        ast.parse(code, mode="eval")
    except SyntaxError:  # It was broken over lines within the brackets of a call.
        return True
    return False
