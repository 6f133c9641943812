"""The options of a command line, whichever library declares them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import indexing
from leaklint.interp.values import Const, Items, LibraryObject, Value
from leaklint.libraries.settings import documents

_FOLDER = re.compile(r"(?:dir|directory|folder|root|bucket|prefix)$")
_SETTINGS_FILE = re.compile(r"(?:^|_)(?:config|conf|cfg|params|settings)(?:_?(?:file|path))?$")
_NUMBER = re.compile(r"-[\d.]")


@dataclass(frozen=True)
class Option:
    """`call` declares it. One that is `spelled` with no dash is given by its position."""

    call: Call
    name: str  # of the attribute or parameter that gets its value
    spelled: Sequence[str]
    default: Value | None = None
    when_given: Value | None = None  # for a flag
    is_many: bool = False
    converter: Value | None = None

    @property
    def title(self) -> str:
        return next((s for s in self.spelled if s[:2] == "--"), "".join(self.spelled[:1]))


def values_of(options: Sequence[Option], words: Sequence[str] | None) -> dict[str, Value]:
    """`words` are the arguments that the program is known to be started with."""
    given, values = dict(_matched(options, list(words or ()))), {}
    for option in options:
        if option.name not in values:
            values[option.name] = _value(option, given.get(option.name) or option.default)
    return values


def _value(option: Option, default: Value | None) -> Value:
    call, flow = option.call, option.call.flow
    if convert.literal(default, default) is None:
        if _FOLDER.search(option.name.lower()):  # Two programs may meet in a file below it.
            default = Const(f"${option.name}")
        elif _SETTINGS_FILE.search(option.name.lower()):
            flow.settings.choice(option.title, None, documents.likely_files(call), call.site)
    value = flow.settings.value(flow, option.title, default, call.site)
    if option.converter and isinstance(value, Const) and isinstance(value.value, str):
        converted = call.invoke(option.converter, Const(value.value))
        if isinstance(converted, Const):
            return replace(value, value=converted.value)
    return value


def _matched(options: Sequence[Option], words: list[str]) -> Iterator[tuple[str, Value]]:
    named = {s.replace("_", "-"): o for o in options for s in o.spelled if s.startswith("-")}
    placed = [o for o in options if any(not s.startswith("-") for s in o.spelled)]
    while words:
        if not _is_name(words[0]):
            option = placed.pop(0) if placed else None
        else:
            name, equals, value = words.pop(0).partition("=")
            words[:0] = [value] if equals else []
            if (option := named.get(name.replace("_", "-"))) in placed:
                placed.remove(option)
            if option and option.when_given and not equals:
                yield option.name, option.when_given
                continue
        taken: list[Value] = []
        while words and not _is_name(words[0]) and (not taken or (option and option.is_many)):
            taken.append(literal(words.pop(0), option.default if option else None))
        if option and taken:
            yield option.name, Items(taken) if option.is_many else taken[0]


def _is_name(word: str) -> bool:
    return word.startswith("-") and not _NUMBER.match(word)


def literal(word: str, like: Value | None) -> Const:
    """The word as a value of the same type as the default."""
    example = convert.literal(like)
    if isinstance(example, bool):
        return Const(word.lower() in ("true", "1", "yes", "on"))
    try:
        return Const(type(example)(word) if isinstance(example, int | float) else word)
    except ValueError:
        return Const(word)


class Argv(LibraryObject):
    """`sys.argv`."""

    def method(self, call: Call) -> Value:
        flow, words = call.flow, call.flow.process.launch.arguments
        if words is None:
            index = call.literal(1)
            if not isinstance(index, int):
                return convert.unknown()
            return flow.process.symbol(f"argv[{index}]")
        listed = Items(map(Const, [call.site.path.name, *words]))
        if call.name == "__getitem__":
            return indexing.read(flow, call.site, listed, call.args[1])
        return (
            listed if call.name == "__iter__" else flow.call_method(listed, call.without_receiver())
        )
