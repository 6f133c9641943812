"""Command-line parsers. Each option becomes a setting."""

from __future__ import annotations

from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import (
    NONE,
    Change,
    Class,
    Const,
    Entries,
    Instance,
    Items,
    LibraryObject,
    Scope,
    Value,
)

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
            case "add_argument" | "add_option":
                self.options.append(own)
            case "set_defaults":
                self.defaults |= own.kwargs
            case "add_subparsers":
                self.command_option = own
            case "add_parser":
                return self.commands.setdefault(str(own.literal(0, "name")), Parser(own))
            case "parse_args" | "parse_known_args":
                namespace = own.get(1, "namespace")
                if not isinstance(namespace, Instance):
                    namespace = Instance(Class("Namespace", (), Scope()))
                for name, value in self._values().items():
                    call.flow.memory.write(namespace, name, value)
                has_rest = call.name != "parse_args" or any(
                    o.name == "add_option" for o in self.options
                )
                return Items([namespace, convert.unknown()]) if has_rest else namespace
        return self

    def _values(self) -> dict[str, Value]:
        values = dict(self.defaults)
        for option in self.options:
            names = [
                name for value in option.args if isinstance(name := convert.literal(value), str)
            ]
            spelled = next((name for name in names if name.startswith("--")), "".join(names[:1]))
            attribute = str(option.literal(None, "dest") or spelled.lstrip("-").replace("-", "_"))
            if attribute not in values or attribute in self.defaults:
                default = self.defaults.get(attribute) or _default(option)
                values[attribute] = option.flow.settings.value(
                    option.flow, spelled, default, option.site
                )
        return values | self._of_command()

    def _of_command(self) -> dict[str, Value]:
        """The first command counts as the default, and each other one gets its own trace."""
        if not (self.commands and (call := self.command_option)):
            return {}
        settings, name = call.flow.settings, str(call.literal(None, "dest") or "command")
        first, *others = self.commands
        chosen = settings.value(call.flow, name, Const(first), call.site)
        command = convert.literal(chosen)
        for other in others if command == first else ():
            settings.ask((call.site.node, other), call.site, Change(name, other))
        parser = self.commands.get(str(command))
        return {name: chosen, **(parser._values() if parser else {})}


def _default(option: Call) -> Value | None:
    action = option.literal(None, "action")
    given, choices = option.get(None, "default"), option.get(None, "choices")
    if given is None and action in _FLAGS:
        return Const(_FLAGS[str(action)])
    if given is None and option.literal(None, "required") is not False:
        listed = choices.keys if isinstance(choices, Entries) else choices
        is_needed = option.literal(None, "required") is True or not str(
            option.literal(0)
        ).startswith("-")
        if (
            is_needed
            and isinstance(listed, Items)
            and listed.items
            and not option.get(None, "nargs")
        ):
            return listed.items[0]
    return given
