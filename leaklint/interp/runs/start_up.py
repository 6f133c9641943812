"""A service loads its model in a hook that the server calls before any request."""

from __future__ import annotations

from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.data import Shape
from leaklint.domain.rows import Certainty
from leaklint.interp.memory import JoinPoint
from leaklint.interp.runs import relevance
from leaklint.interp.values import NONE, Entries, Function, Scope, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def may_be_hook(flow: Interpreter, function: Function) -> bool:
    """It is given the application at most, and loads something."""
    if function.owner or not isinstance(function.node, cst.FunctionDef):
        return False
    is_bare = len(function.node.params.params) <= 1
    return is_bare and relevance.mentions(function, flow.library.restoring)


def keep_what_was_loaded(flow: Interpreter, undo: JoinPoint) -> None:
    """Take back all that the hook did, but for objects that it put into empty places."""
    history = undo.history()  # It may let go of them again, for when the server shuts down.
    undo.rewind()
    for holder, key, value in history:
        if isinstance(holder, Entries) and key == "entries":
            loaded = {k: new for k, new in value.items() if _fills(holder.entries.get(k), new)}
            flow.memory.write(holder, key, holder.entries | loaded)
        elif isinstance(holder, Scope) and _fills(holder.state.get(key), value):
            flow.memory.write(holder, key, value)


def _fills(old: Value | None, new: Value | None) -> bool:
    if old not in (None, NONE) or not isinstance(new, Table):
        return False
    rows, is_object = new.data.rows, new.data.shape is Shape.UNKNOWN
    return is_object and rows.certainty is Certainty.LOADED and not rows.conditions
