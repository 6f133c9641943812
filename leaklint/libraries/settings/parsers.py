"""Parsers to which options are added one by one: argparse, optparse and absl's flags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import (
    NONE,
    Class,
    Const,
    Entries,
    Instance,
    Items,
    LibraryObject,
    Scope,
    Value,
)
from leaklint.libraries.settings.options import Argv, Option, values_of

_FLAGS = {"store_true": False, "store_false": True}


class Parser(LibraryObject):
    """argparse's and optparse's, and their groups."""

    def __init__(self, call: Call) -> None:
        parents = convert.contents(call.get(None, "parents") or NONE)
        self.options: list[Call] = [o for p in parents if isinstance(p, Parser) for o in p.options]
        self.defaults: dict[str, Value] = {}
        self.commands: dict[str, Parser] = {}
        self.command_option: Call | None = None

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        match call.name:
            case "add_argument" | "add_option" | "add":
                self.options.append(own)
            case "set_defaults":
                self.defaults |= own.kwargs
            case "add_subparsers":
                self.command_option = own
            case "add_parser":
                return self.commands.setdefault(str(own.literal(0, "name")), Parser(own))
            case "parse_args" | "parse_known_args" | "parse_intermixed_args":
                return self._parse(own)
            case "error" | "exit":
                call.flow.frame.live = False
        return self

    def _parse(self, call: Call) -> Value:
        namespace, listed = call.get(1, "namespace"), call.literal(0, "args")
        if not isinstance(namespace, Instance):
            namespace = Instance(Class("Namespace", (), Scope()))
        words = tuple(map(str, listed)) if isinstance(listed, tuple) else None
        for name, value in self._values(words or call.flow.process.launch.arguments).items():
            call.flow.memory.write(namespace, name, value)
        has_rest = "known" in call.name or any(o.name == "add_option" for o in self.options)
        return Items([namespace, convert.unknown()]) if has_rest else namespace

    def _values(self, words: Sequence[str] | None) -> dict[str, Value]:
        options = [_option(call) for call in self.options]
        options = [replace(o, default=self.defaults.get(o.name) or o.default) for o in options]
        place = next((i for i, word in enumerate(words or ()) if word in self.commands), None)
        own, rest = (words[:place], words[place:]) if words and place is not None else (words, None)
        return self.defaults | values_of(options, own) | self._of_command(rest)

    def _of_command(self, words: Sequence[str] | None) -> dict[str, Value]:
        """Unless one is given, the first counts as the default, and each other gets its trace."""
        if not (self.commands and (call := self.command_option)):
            return {}
        name = str(call.literal(None, "dest") or "command")
        names = list(words[:1] if words else self.commands)
        chosen = call.flow.settings.command(name, names, call.site)
        parser = self.commands.get(chosen, self.commands[names[0]])
        return {name: Const(chosen), **parser._values(words and words[1:])}


def _option(call: Call) -> Option:
    names = [name for value in call.args if isinstance(name := convert.literal(value), str)]
    action, default = call.literal(None, "action"), call.get(None, "default")
    is_flag = action in _FLAGS
    option = Option(
        call,
        "",
        names,
        default or (Const(_FLAGS[str(action)]) if is_flag else _first_choice(call)),
        Const(not _FLAGS[str(action)]) if is_flag else call.get(None, "const"),
        call.literal(None, "nargs") not in (None, "?"),
        call.get(None, "type"),
    )
    name = call.literal(None, "dest") or option.title.lstrip("-").replace("-", "_")
    return replace(option, name=str(name))


def _first_choice(call: Call) -> Value | None:
    choices = call.get(None, "choices")
    listed = choices.keys if isinstance(choices, Entries) else choices
    is_needed = call.literal(None, "required") is True or not str(call.literal(0)).startswith("-")
    is_one = isinstance(listed, Items) and is_needed and not call.get(None, "nargs")
    return next(iter(listed.items), None) if is_one and isinstance(listed, Items) else None


class _Defined(dict[str, Option]):
    """absl's flags, which belong to the whole program."""


class Flags(LibraryObject):
    """absl's `FLAGS` or, with a name, one of them."""

    def __init__(self, name: str = "") -> None:
        self._name = name

    def attribute(self, call: Call) -> Value:
        defined, name = call.flow.process.kept(_Defined), self._name or call.name
        if name not in defined:
            return call.flow.process.symbol(name)
        return values_of([defined[name]], call.flow.process.launch.arguments)[name]

    def method(self, call: Call) -> Value:
        return Flags(str(call.literal(1))) if call.name == "__getitem__" else convert.unknown()


def defines_flag(call: Call) -> Value:
    if not call.name.startswith("DEFINE"):
        return NONE
    name, on = str(call.literal(0, "name")), Const(True) if "bool" in call.name else None
    option = Option(call, name, [f"--{name}"], call.get(1, "default"), on)
    call.flow.process.kept(_Defined)[name] = option
    return Flags(name)


def runs_main(call: Call) -> Value:
    return call.invoke(call.get(0, "main") or call.flow.lookup("main"), Argv())
