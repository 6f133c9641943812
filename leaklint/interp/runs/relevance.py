"""Whether code that was not run could matter: a guess from its names, which errs towards yes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import libcst as cst

from leaklint.domain.roles import Role, role_of, role_of_part
from leaklint.interp import convert, decorators
from leaklint.interp.values import (
    Class,
    Const,
    Entries,
    External,
    Function,
    Instance,
    LibraryObject,
    Module,
    Partial,
    Scope,
    Table,
    Value,
)
from leaklint.syntax.walk import descendants

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_WORDS = (cst.Name, cst.SimpleString)
_MOVES_DATA = (cst.Assign, cst.AugAssign, cst.AnnAssign, cst.Return, cst.IfExp, cst.Del)


def of_choice(flow: Interpreter, node: cst.CSTNode, outcome: bool) -> bool:
    """A branch that returns early keeps the rest of its function from running."""
    frame = flow.frame
    if isinstance(node, cst.MatchCase):
        node = frame.statement
    elif outcome and frame.function and isinstance(node, cst.If):
        leaves = any(isinstance(each, cst.Return) for each in descendants(node.body))
        node = frame.function.node if leaves else node
    return of_code(flow, node)


def of_code(flow: Interpreter, node: cst.CSTNode) -> bool:
    """Whether it moves rows that are traced, or can reach a load, a fit or a split."""
    frame = flow.frame
    moves = (n for n in descendants(node) if isinstance(n, _MOVES_DATA) or _is_in_place(n))
    moved = frozenset().union(*map(_names_in, moves))
    if any(role_of_part(name) is Role.TEST and "_" in name for name in moved):
        return True
    holders = _holders(frame.scope, frame.receiver)
    named = (state[name] for state in holders for name in moved & state.keys())
    return any(map(_is_rows, filter(None, named))) or _reaches(flow, [(node, frame.scope)])


def of_value(flow: Interpreter, value: Value) -> bool:
    parts = list(convert.contents(value.function if isinstance(value, Partial) else value))
    names = [str(getattr(p, "name", "")) for p in parts if isinstance(p, External | LibraryObject)]
    names += (
        p.value
        for p in parts
        if isinstance(p, Const) and isinstance(p.value, str) and "." in p.value
    )
    if any(map(_is_rows, parts)) or any(flow.library.is_decisive(n.split(".")[-1]) for n in names):
        return True
    functions = [function for part in (value, *parts) for function in _functions_of(part)]
    is_function = any(isinstance(part, Function) for part in parts)  # It is given the data.
    return is_function or _reaches(flow, [(f.node, f.scope) for f in functions])


def of_function(flow: Interpreter, function: Function) -> bool:
    """Whether a finding could start in it. The methods of a class work together."""
    together = _functions_of(function.owner or function)
    return _reaches(flow, [(each.node, each.scope) for each in together], _names_a_side)


def of_method(flow: Interpreter, method: Function) -> bool:
    return _reaches(flow, [(method.node, method.scope)])


def mentions(function: Function, names: frozenset[str]) -> bool:
    return not _names_in(function.node).isdisjoint(names)


def may_set(cls: Class, attribute: str) -> bool:
    return any(
        not _names_in(f.node).isdisjoint((attribute, "setattr", "__dict__"))
        for f in _functions_of(cls)
    )


def _reaches(
    flow: Interpreter,
    start: list[tuple[cst.CSTNode, Scope]],
    also: Callable[[str], bool] = lambda name: False,
) -> bool:
    receiver = flow.frame.receiver if flow.frames else None
    seen, pending = {node for node, _ in start}, deque(start)
    while pending:
        node, scope = pending.popleft()
        names = _names_in(node)
        if any(map(flow.library.is_decisive, names)) or any(map(also, names)):
            return True
        holders = _holders(scope, receiver)
        for value in (state[name] for state in holders for name in names & state.keys()):
            for function in _functions_of(value, names):
                if function.node not in seen:
                    seen.add(function.node)
                    pending.append((function.node, function.scope))
    return False


@lru_cache(maxsize=4096)
def _names_in(node: cst.CSTNode) -> frozenset[str]:
    """A short string may be a name too."""
    words: Any = (each for each in descendants(node) if type(each) in _WORDS)
    return frozenset(word.value.strip("'\"") for word in words if len(word.value) < 80)


def _names_a_side(name: str) -> bool:
    return role_of(name) is not None


def _is_in_place(node: cst.CSTNode) -> bool:
    if not (isinstance(node, cst.Expr) and isinstance(node.value, cst.Call)):
        return False
    return not (isinstance(node.value.func, cst.Name) and node.value.func.value == "print")


def _holders(scope: Scope, receiver: Value | None) -> list[dict[str, Any]]:
    """Where a name may be found, as a variable or as an attribute of `self`."""
    holders = [each.state for each in scope.chain()]
    if isinstance(receiver, Instance):
        holders += [receiver.state, *(cls.scope.state for cls in receiver.cls.lineage)]
    return holders


def _is_rows(value: Value) -> bool:
    parts = [] if isinstance(value, Instance) else convert.contents(value)
    return any(isinstance(p, Table) and p.data.is_table and not p.data.is_opaque for p in parts)


def _functions_of(value: Value | None, names: frozenset[str] | None = None) -> Iterator[Function]:
    """All of a class, since it will be used. Of a module or an object, those that are named."""
    match value:
        case Function():
            yield from decorators.layers(value)
        case Class():
            members = (member for cls in value.lineage for member in cls.scope.state.values())
            own = (member for member in members if isinstance(member, Function))
            yield from (layer for method in own for layer in decorators.layers(method))
        case Instance():
            methods = _functions_of(value.cls)
            yield from (m for m in methods if names is None or m.name.split(".")[-1] in names)
        case Partial():
            yield from _functions_of(value.function)
        case Entries():
            for member in value.members:
                yield from _functions_of(member) if isinstance(member, Function | Class) else ()
        case Module():
            for name, member in value.scope.state.items():
                if isinstance(member, Function | Class) and (names is None or name in names):
                    yield from _functions_of(member)
