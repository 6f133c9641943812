"""Calls that are made elsewhere, and whose results are fetched: Prefect, Ray and thread pools."""

from __future__ import annotations

from dataclasses import dataclass

from leaklint.interp import convert, decorators
from leaklint.interp.library import Call
from leaklint.interp.rows import indexing
from leaklint.interp.values import NONE, Entries, Items, LibraryObject, Value
from leaklint.libraries.python import containers
from leaklint.libraries.settings import commands


@dataclass(frozen=True, eq=False)
class Future(LibraryObject):
    value: Value

    def method(self, call: Call) -> Value:
        if call.name == "__getitem__":
            return indexing.read(call.flow, call.site, self.value, call.args[1])
        return self.value if call.name in ("result", "get", "compute", "__iter__") else self


@dataclass(frozen=True, eq=False)
class _Unmapped(Future):
    pass


def awaited(value: Value) -> Value:
    if isinstance(value, Future):
        return value.value
    if isinstance(value, Items) and any(isinstance(each, Future) for each in value.members):
        return Items(map(awaited, value.items), value.more and awaited(value.more))
    return value


def fetches(call: Call) -> Value:
    return awaited(call.first or NONE)


def unmapped(call: Call) -> Value:
    return _Unmapped(awaited(call.first or NONE))


@dataclass(frozen=True, eq=False)
class Task(LibraryObject):
    """A function under `@task`, `@flow` or `@remote`."""

    function: Value

    def attribute(self, call: Call) -> Value:
        return self.function if call.name == "fn" else super().attribute(call)

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        own.kwargs = {k: v for k, v in own.kwargs.items() if k not in ("wait_for", "return_state")}
        match call.name:
            case "__call__" if call.literal(None, "return_state") is True:
                return Future(_made(self.function, own))
            case "__call__" | "fn":
                return _made(self.function, own)
            case "submit" | "delay" | "remote":
                return Future(_made(self.function, own))
            case "map":
                return _Futures(_mapped(self.function, own))
            case "serve" | "deploy" | "<launch>":
                given = own.get(None, "parameters")
                entries = given.entries if isinstance(given, Entries) else {}
                own = own.but(args=[], kwargs={str(name): value for name, value in entries.items()})
                return commands.call_with_options(own, self.function, None)
        return self


@dataclass(frozen=True, eq=False)
class _Futures(Future):
    def method(self, call: Call) -> Value:
        if call.name != "__iter__" or not isinstance(results := self.value, Items):
            return super().method(call)
        return Items(map(Future, results.items), results.more and Future(results.more))


def _made(function: Value, call: Call) -> Value:
    for value in call.values:
        if node := call.nodes.get(id(value)):
            call.nodes.setdefault(id(awaited(value)), node)
    kwargs = {name: awaited(value) for name, value in call.kwargs.items()}
    return call.flow.call(function, call.but(args=list(map(awaited, call.args)), kwargs=kwargs))


def _mapped(function: Value, call: Call) -> Items:
    """One call for each position in the arguments that are lists."""

    def at(value: Value, index: int | None) -> Value:
        if isinstance(value, _Unmapped) or not isinstance(listed := awaited(value), Items):
            return value
        is_known = index is not None and index < len(listed.items)
        return listed.items[index or 0] if is_known else convert.join(listed.members)

    def result(index: int | None) -> Value:
        kwargs = {name: at(value, index) for name, value in call.kwargs.items()}
        return _made(function, call.but(args=[at(v, index) for v in call.args], kwargs=kwargs))

    lists = [awaited(v) for v in call.values if not isinstance(v, _Unmapped)]
    count = max((len(each.items) for each in lists if isinstance(each, Items)), default=0)
    return Items(map(result, range(count))) if count else Items(more=result(None))


def task(call: Call) -> Value:
    return decorators.either_way(call, Task)


class Pool(LibraryObject):
    """An executor of `concurrent.futures`, or a pool of `multiprocessing`."""

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if not own.args:
            return NONE
        if call.name == "submit":
            return Future(_made(own.args[0], own.without_receiver()))
        if call.name in ("map", "imap", "imap_unordered"):
            return containers.maps(own)
        return own.passed_through()
