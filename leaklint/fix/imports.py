"""Brings a name from a library into a program."""

import ast

from leaklint.fix.draft import Draft

_FAMILY = ("sklearn", "imblearn")


def imported(draft: Draft, module: str, name: str, first: ast.AST) -> str:
    """What the name is called from `first` on, once it is imported where need be."""
    program, dotted = draft.program, f"{module}.{name}"
    if dotted in draft.names:
        return draft.names[dotted]
    body = program.tree.body
    place = next(i for i, statement in enumerate(body) if program.within(first, statement))
    earlier = [statement for statement in body[:place] if isinstance(statement, ast.ImportFrom)]

    def means_it(spelling: str) -> bool:
        return all(
            (getattr(program.parent[b], "module", ""), getattr(b, "name", "")) == (module, name)
            for b in program.bindings[spelling]
        )

    spellings = (a.asname or a.name for s in earlier if s.module == module for a in s.names)
    if found := next((each for each in spellings if each != "*" and means_it(each)), None):
        return found
    prefix = "imb" if module.startswith("imblearn") else "sk"
    other = f"{prefix.title()}{name}" if name.istitle() else f"{prefix}_{name}"
    is_free = means_it(name) and (program.bindings[name] or name not in program.timeline)
    is_free = is_free and name not in draft.names.values()
    spelt = draft.names.setdefault(dotted, name) if is_free else draft.fresh(dotted, other)
    line = f"from {module} import {name}" + ("" if spelt == name else f" as {spelt}")
    family = [s for s in earlier if (s.module or "").startswith(_FAMILY)]
    family = [s for s in family if s.lineno - 1 not in program.masked_rows]
    if before := [statement for statement in family if (statement.module or "") <= module]:
        draft.after(before[-1], [line])
    else:
        draft.before(next(iter(family), body[place]), [line])
    return spelt
