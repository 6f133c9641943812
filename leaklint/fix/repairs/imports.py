"""Brings names from a library into a program."""

import ast
from collections.abc import Mapping

from leaklint.fix.reading.names import name_of
from leaklint.fix.repairs.draft import Draft

_FAMILY = ("sklearn", "imblearn")


def imported(draft: Draft, module: str, places: Mapping[str, list[ast.AST]]) -> dict[str, str]:
    """What each name of a module is called at its places, once it is imported where need be."""
    spelled, missing = {}, []
    for name in sorted(places):
        if found := _at_hand(draft, f"{module}.{name}", places[name]):
            spelled[name] = found
        else:
            spelled[name] = _free_name(draft, module, name)
            missing.append(name)
    if missing:
        names = (n if spelled[n] == n else f"{n} as {spelled[n]}" for n in missing)
        first = min((p for name in missing for p in places[name]), key=draft.program.start)
        _insert(draft, module, f"from {module} import {', '.join(names)}", first)
    return spelled


def _at_hand(draft: Draft, dotted: str, places: list[ast.AST]) -> str | None:
    program = draft.program
    for alias in (a for a in program.nodes_of(ast.alias) if program.import_of(a) == dotted):
        name, statement = name_of(alias), program.statement(alias)
        if statement not in draft.lifted and all(
            program.is_after(statement, place) and program.imported(name, place) == dotted
            for place in places
        ):
            return name
    return None


def _free_name(draft: Draft, module: str, name: str) -> str:
    """A later import of the same thing does no harm, but another meaning of the name does."""
    program, dotted = draft.program, f"{module}.{name}"
    meanings = set(map(program.import_of, program.bindings[name]))
    is_free = meanings == {dotted} or not (meanings or program.reads[name])
    if is_free and name not in draft.names.values():
        return draft.names.setdefault(dotted, name)
    prefix = "imb" if module.startswith("imblearn") else "sk"
    return draft.fresh(dotted, f"{prefix.title()}{name}" if name.istitle() else f"{prefix}_{name}")


def _insert(draft: Draft, module: str, line: str, first: ast.AST) -> None:
    """In its alphabetical place among the imports of its family."""
    program = draft.program
    body = program.tree.body
    place = next(i for i, statement in enumerate(body) if program.within(first, statement))
    neighbours = [
        statement
        for statement in body[:place]
        if isinstance(statement, ast.ImportFrom) and (statement.module or "").startswith(_FAMILY)
        if statement not in draft.lifted and statement.lineno - 1 not in program.masked_rows
    ]
    if earlier := [n for n in neighbours if (n.module or "") <= module]:
        draft.after(earlier[-1], [line])
    else:
        draft.before(next(iter(neighbours), body[place]), [line])
