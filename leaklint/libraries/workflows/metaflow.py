"""Metaflow: steps that name the next one, and hand on the attributes of their flow."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from leaklint.interp import classes, containers, convert, decorators, functions, loops
from leaklint.interp.library import Call
from leaklint.interp.values import (
    NONE,
    Bound,
    Class,
    Const,
    Function,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
)
from leaklint.libraries.settings.options import Option, values_of

_MAX_STEPS = 200
_MAX_BRANCHES = 4  # of a `foreach`; past that, one stands for all


class _Next(list[Call]):
    """The calls of `self.next` in the step that runs."""


@dataclass(frozen=True, eq=False)
class _Inputs(LibraryObject):
    """What a join is given: the flow as each branch has left it."""

    branches: list[tuple[str, Instance]]

    def attribute(self, call: Call) -> Value:
        return dict(self.branches).get(call.name) or convert.unknown()

    def method(self, call: Call) -> Value:
        listed = Items(state for _, state in self.branches)
        return listed if call.name == "__iter__" else containers.lookup(listed, call.args[-1])


def parameter(call: Call) -> Value:
    name = str(call.literal(0, "name"))
    default = call.get(1, "default") or (Const(False) if call.literal(None, "is_flag") else None)
    option = Option(call, name, [f"--{name}"], default)
    return values_of([option], call.flow.process.launch.arguments)[name]


def goes_on(call: Call) -> Value:
    call.flow.process.kept(_Next).append(call)
    return NONE


def merges(call: Call) -> Value:
    state, inputs = call.args[0], call.get(1, "inputs")
    if isinstance(state, Instance) and isinstance(inputs, _Inputs):
        for _, branch in inputs.branches:
            state.state = branch.state | state.state
    return NONE


def runs(call: Call) -> Value:
    """Making the flow runs it."""
    cls, named = call.args[0], call.flow.process.kept(_Next)
    assert isinstance(cls, Class)
    ready, joins = [("start", "", Instance(cls))], dict[str, _Inputs]()
    for _ in range(_MAX_STEPS):
        args: list[Value] = []
        if ready:
            name, before, state = ready.pop(0)
            if _is_join(cls, name):
                joins.setdefault(name, _Inputs([])).branches.append((before, state))
                continue
        elif joins:
            name, inputs = joins.popitem()
            state, args = Instance(cls), [inputs]
        else:
            break
        named.clear()
        step = classes.member(cls, name)
        site = decorators.written(step).heading if isinstance(step, Function) else call.site
        call.but(site=site).invoke_method(state, name, args)
        for each in list(named):
            ready += ((target, name, copy) for target, copy in _branches(each, state))
    return Instance(cls)


def _is_join(cls: Class, name: str) -> bool:
    step = classes.member(cls, name)
    return isinstance(step, Function) and len(functions.parameters(decorators.written(step))) > 1


def _branches(call: Call, state: Instance) -> Iterator[tuple[str, Instance]]:
    targets = [each.name for each in convert.contents(Items(call.args[1:])) if type(each) is Bound]
    inputs: list[dict[str, Value]] = [{}]
    if listed := state.state.get(str(call.literal(None, "foreach"))):
        members = loops.elements(call.flow, listed).members or [convert.unknown()]
        few = members if len(members) <= _MAX_BRANCHES else [convert.join(members)]
        inputs = [{"input": member} for member in few]
    for target in targets:
        for given in inputs:
            copy = Instance(state.cls)
            own = {
                k: Table(v.data) if type(v) is Table and len(targets) > 1 else v
                for k, v in state.state.items()
            }
            copy.state = own | given
            yield target, copy
