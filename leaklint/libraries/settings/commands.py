"""Functions that a library turns into commands: click, Typer and Fire."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from leaklint.interp import calls, classes, convert, decorators, functions
from leaklint.interp.library import Builtin, Call
from leaklint.interp.values import (
    NONE,
    Bound,
    Class,
    Const,
    Entries,
    Function,
    Instance,
    LibraryObject,
    Module,
    Partial,
    Value,
)
from leaklint.libraries.settings.options import Option, values_of

Words = Sequence[str] | None


class _Declared(defaultdict[Function, list[Option]]):
    """The options that click's decorators have put on each function."""

    def __init__(self) -> None:
        super().__init__(list)


class _Context(Entries):
    """click's."""


@dataclass(frozen=True, eq=False)
class Parameter(LibraryObject):
    """`typer.Option(...)` and `typer.Argument(...)`, as the default of a parameter."""

    call: Call


class Command(LibraryObject):
    """A function, a group of commands, or both."""

    def __init__(self, function: Value | None = None, name: str = "") -> None:
        self.function, self.name = function, name
        self.commands: dict[str, Command] = {}

    def attribute(self, call: Call) -> Value:
        return (
            self.function if call.name == "callback" and self.function else Bound(self, call.name)
        )

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        match call.name:
            case "__call__" | "main" | "<launch>":
                listed = own.literal(0, "args")
                words = [str(word) for word in listed] if isinstance(listed, tuple) else None
                return self.run(own.having(), words or call.flow.process.launch.arguments)
            case "command" | "group":
                return decorators.either_way(own, lambda function: self._add(own, function))
            case "callback" if self.function:
                return call.flow.call(self.function, own)
            case "callback":
                return decorators.either_way(own, self._set)
            case "add_command" | "add_typer" if isinstance(other := own.first, Command):
                self.commands[str(own.literal(1, "name") or other.name or own.site.text)] = other
        return NONE

    def _set(self, function: Value) -> Value:
        self.function = function
        return function

    def _add(self, call: Call, function: Value) -> Value:
        command = _named(call, function)
        self.commands[command.name] = command
        return command

    def run(self, call: Call, words: Words) -> Value:
        place = next((i for i, word in enumerate(words or ()) if word in self.commands), None)
        own = words[:place] if words else None
        result = call_with_options(call, self.function, own) if self.function else NONE
        if not self.commands:
            return result
        names = [words[place]] if words and place is not None else list(self.commands)
        title = f"{self.name} command".strip()
        chosen = call.flow.settings.command(title, names, call.site)
        rest = words[0 if place is None else place + 1 :] if words else None
        return self.commands.get(chosen, self.commands[names[0]]).run(call, rest)


class Application(Command):
    """Typer's, whose decorators leave a function as it is."""

    def _add(self, call: Call, function: Value) -> Value:
        command = super()._add(call, function)
        if isinstance(function, Function):
            decorators.written(function).launcher = command
        return function


def _named(call: Call, function: Value) -> Command:
    name = call.literal(0, "name")
    own = decorators.written(function).name if isinstance(function, Function) else ""
    return Command(function, name if isinstance(name, str) else own.replace("_", "-"))


def command(call: Call) -> Value:
    return decorators.either_way(call, lambda function: _named(call, function))


def declares(call: Call) -> Value:
    """`click.option` and `click.argument`."""
    names = [name for value in call.args if isinstance(name := convert.literal(value), str)]
    spelled = [name.partition("/")[0].strip() for name in names]
    is_flag = call.literal(None, "is_flag") is True or "/" in "".join(names)
    dashed = [name for name in spelled if name.startswith("-")]
    name = next((n for n in spelled if n not in dashed), max(dashed, key=len, default=""))
    option = Option(
        call,
        name.lstrip("-").replace("-", "_").lower(),
        dashed or spelled,
        call.get(None, "default") or (Const(False) if is_flag else None),
        Const(True) if is_flag else call.get(None, "flag_value"),
        call.literal(None, "nargs", default=1) != 1,
    )
    return Builtin(lambda on: _declare(on, option))


def passes_context(call: Call) -> Value:
    context = call.flow.process.kept(_Context)
    context.entries.setdefault("obj", Entries())
    context.entries.setdefault("invoke", Partial(Builtin(_invokes)))
    if isinstance(function := call.first, Function):
        for name in functions.parameters(decorators.written(function))[:1]:
            given = Builtin(
                lambda _: context.entries["obj"] if call.name == "pass_obj" else context
            )
            return _declare(call, Option(call, name, (), given))
    return call.first or NONE


def _invokes(call: Call) -> Value:
    target = call.first.function if isinstance(call.first, Command) else call.first
    return call_with_options(call.without_receiver(), target or NONE, None)


def _declare(call: Call, option: Option) -> Value:
    if isinstance(function := call.first, Function):
        call.flow.process.kept(_Declared)[decorators.written(function)].insert(0, option)
    return function or NONE


def call_with_options(call: Call, target: Value, words: Words) -> Value:
    """Each parameter that the call does not give is an option of the command line."""
    options = [option for option in _options(call, target) if option.name not in call.kwargs]
    given = values_of([option for option in options if option.spelled], words)
    given |= {o.name: call.invoke(o.default) for o in options if o.default and not o.spelled}
    return call.flow.call(target, call.but(args=[], kwargs=given | call.kwargs))


def _options(call: Call, target: Value) -> Iterator[Option]:
    found: Value | None = target
    if isinstance(target, Bound) and isinstance(target.receiver, Instance):
        found = classes.member(target.receiver.cls, target.name)
    elif isinstance(target, Class) and not (found := classes.member(target, "__init__")):
        yield from (_of_parameter(call, n, classes.member(target, n)) for n in target.all_fields)
    if not isinstance(found, Function):
        return
    function = decorators.written(found)
    if declared := call.flow.process.kept(_Declared).get(function):
        yield from declared
        return
    skipped = found is not target and "staticmethod" not in function.decorators
    for name in functions.parameters(function)[skipped:]:
        yield _of_parameter(call.but(site=function.heading), name, function.defaults.get(name))


def _of_parameter(call: Call, name: str, default: Value | None) -> Option:
    spelled, is_placed = [f"--{name.replace('_', '-')}"], True
    if isinstance(default, Parameter):
        call, is_placed = default.call, default.call.name == "Argument"
        texts = (str(convert.literal(value)) for value in call.args)
        spelled = [text.partition("/")[0] for text in texts if text.startswith("-")] or spelled
        default = call.get(0, "default")
        default = None if convert.literal(default) in (..., *spelled) else default
    flag = Const(True) if isinstance(convert.literal(default), bool) else None
    return Option(call, name, spelled + [name] * is_placed, default, flag)


def runs(call: Call) -> Value:
    """`typer.run`, and `fire.Fire`, which also takes a class, an object, a dict or nothing."""
    flow, plain = call.flow, call.having()
    target = call.first or flow.importer.of(flow.frame.scope)
    words = flow.process.launch.arguments
    if isinstance(target, Class):
        target = call_with_options(plain, target, [word for word in words or () if "=" in word])
    if call.name == "cli" or not isinstance(target, Instance | Entries | Module):
        return target if isinstance(target, Instance) else call_with_options(plain, target, words)
    group = Command()
    for name in _public(target, call):
        member = calls.attribute(target, call.having(name=name))
        group.commands[name] = Command(member, name)
    return group.run(plain, words and [words[0].replace("-", "_"), *words[1:]])


def _public(holder: Instance | Entries | Module, call: Call) -> list[str]:
    if isinstance(holder, Entries):
        return list(map(str, holder.entries))
    is_module = isinstance(holder, Module)
    scopes = [holder.scope] if isinstance(holder, Module) else [c.scope for c in holder.cls.lineage]
    members = ((name, each) for scope in scopes for name, each in scope.state.items())
    own = ((name, each) for name, each in members if isinstance(each, Function) and name[0] != "_")
    return [name for name, each in own if not is_module or each.site.path == call.site.path]
