"""Airflow: tasks that are joined by `>>`, by what they are given, and through XCom."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from leaklint.interp import convert, decorators, functions
from leaklint.interp.library import Call
from leaklint.interp.rows import indexing
from leaklint.interp.values import NONE, Const, Entries, Function, Items, LibraryObject, Value
from leaklint.libraries.settings import environment
from leaklint.libraries.workflows import graph
from leaklint.libraries.workflows.graph import Stage

_RETURNED = "return_value"
_PULLED = re.compile(r"\{\{\s*\w+\.xcom_pull\((?:task_ids=)?['\"]([\w.-]+)['\"]\)\s*\}\}")


class _XCom(dict[tuple[Hashable, Hashable], Value]):
    """By task and key."""


class Context(Entries):
    """That of the task which runs."""


class Task(LibraryObject):
    """An operator, which also stands for what it will return."""

    operators = ("RightShift", "LeftShift")

    def __init__(self, call: Call, name: str, function: Value | None) -> None:
        self.name = name
        self.result: Value = convert.unknown(name)
        self.stage = Stage(call, partial(self._run, call, function))
        self.stage.needs += (task.stage for task in _tasks(Items(call.values)))
        graph.declare(self.stage)

    def _run(self, call: Call, function: Value | None) -> None:
        if function is None:
            return
        args = [_resolved(call, value) for value in call.args]
        kwargs = {name: _resolved(call, value) for name, value in call.kwargs.items()}
        instance = _TaskInstance(self.name)
        context = {"ti": instance, "task_instance": instance, "ds": Const("$ds")}
        call.flow.process.kept(Context).state["entries"] = context
        if isinstance(function, Function):
            written = decorators.written(function)
            wanted = functions.parameters(written)[len(args) :]
            takes_all = written.node.params.star_kwarg
            kwargs = {k: v for k, v in context.items() if takes_all or k in wanted} | kwargs
        self.result = call.flow.call(function, call.but(args=args, kwargs=kwargs))
        xcom = call.flow.process.kept(_XCom)
        xcom[self.name, _RETURNED] = self.result
        for key, value in self.result.entries.items() if isinstance(self.result, Entries) else ():
            xcom.setdefault((self.name, key), value)

    def attribute(self, call: Call) -> Value:
        return Const(self.name) if call.name == "task_id" else self

    def method(self, call: Call) -> Value:
        if call.name in ("RightShift", "set_downstream"):
            chains(call)
        elif call.name in ("LeftShift", "set_upstream"):
            chains(call.having(*call.args[::-1]))
        elif call.name == "__getitem__":
            return _Part(self, call.args[1])
        elif call.name == "__iter__":
            return Items([self])
        return call.args[-1] if call.name in self.operators else self


@dataclass(frozen=True, eq=False)
class _Part(LibraryObject):
    task: Task
    key: Value


@dataclass(frozen=True, eq=False)
class _TaskInstance(LibraryObject):
    name: str

    def method(self, call: Call) -> Value:
        xcom = call.flow.process.kept(_XCom)
        if call.name == "xcom_push":
            xcom[self.name, call.literal(1, "key")] = call.get(2, "value") or NONE
        elif call.name == "xcom_pull":
            tasks, key = call.literal(1, "task_ids"), call.literal(3, "key", default=_RETURNED)
            if isinstance(tasks, tuple):
                return Items(_pulled(call, task, key) for task in tasks)
            return _pulled(call, tasks, key)
        return NONE


def _pulled(call: Call, task: object, key: object) -> Value:
    name = task and str(task).rpartition(".")[2]  # without its group
    xcom = reversed(call.flow.process.kept(_XCom).items())
    found = (value for (by, under), value in xcom if under == key and name in (by, None))
    return next(found, None) or convert.unknown(str(task if key == _RETURNED else key))


def _tasks(value: Value) -> list[Task]:
    parts = (part.task if isinstance(part, _Part) else part for part in convert.contents(value))
    return [part for part in parts if isinstance(part, Task)]


def _resolved(call: Call, value: Value) -> Value:
    match value:
        case Task():
            return value.result
        case _Part():
            return indexing.read(call.flow, call.site, value.task.result, value.key)
        case Items() if _tasks(value):
            return Items((_resolved(call, item) for item in value.items), value.more)
        case Entries() if _tasks(value):
            return Entries({key: _resolved(call, entry) for key, entry in value.entries.items()})
        case Const(value=str(text)) if pulled := _PULLED.fullmatch(text):
            return _pulled(call, pulled[1], _RETURNED)
    return value


def chains(call: Call) -> Value:
    for before, after in zip(call.args, call.args[1:], strict=False):
        for task in _tasks(after):
            task.stage.needs += (each.stage for each in _tasks(before))
    return NONE


def operator(call: Call) -> Value:
    args, kwargs = call.get(None, "op_args"), call.get(None, "op_kwargs")
    given = call.but(
        args=list(args.items) if isinstance(args, Items) else [],
        kwargs={str(k): v for k, v in kwargs.entries.items()}
        if isinstance(kwargs, Entries)
        else {},
    )
    return Task(given, str(call.literal(None, "task_id")), call.get(None, "python_callable"))


@dataclass(frozen=True, eq=False)
class _Decorated(LibraryObject):
    """A function under `@task`. Calling it only declares the task."""

    function: Value
    name: str
    bound: dict[str, Value]

    def attribute(self, call: Call) -> Value:
        return self.function if call.name == "function" else self

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if call.name == "override":
            return _Decorated(self.function, str(own.literal(None, "task_id") or self.name), {})
        if call.name == "partial":
            return _Decorated(self.function, self.name, own.kwargs)
        if call.name == "expand":
            own.kwargs = {name: _any_of(value) for name, value in own.kwargs.items()}
        elif call.name != "__call__":
            return NONE
        return Task(own.but(kwargs=self.bound | own.kwargs), self.name, self.function)


def _any_of(value: Value) -> Value:
    return convert.join(value.members) if isinstance(value, Items) else value


def task(call: Call) -> Value:
    def decorated(function: Value) -> Value:
        own = decorators.written(function).name if isinstance(function, Function) else ""
        return _Decorated(function, str(call.literal(None, "task_id") or own), {})

    return decorators.either_way(call, decorated)


def variable(call: Call) -> Value:
    default = call.get(1, "default_var", "default")
    return environment.variable(call, str(call.literal(0, "key")), default, is_required=True)
