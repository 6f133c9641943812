"""Literal text that is cut or filled in, as the names of files, modules and classes are."""

import re
from collections.abc import Mapping, Sequence
from string import Formatter

from leaklint.interp import convert
from leaklint.interp.runs import settings
from leaklint.interp.runs.limits import MAX_TEXT
from leaklint.interp.values import Const, Entries, Items, Slice, Value

_WIDE = re.compile(r"\d{3}|\*")  # A width in a format can ask for any amount of memory.
_PERCENT_FIELD = re.compile(r"%[^a-zA-Z%]*")


def part(text: Const, key: Value) -> Const | None:
    bounds = (key.low, key.high, key.step) if isinstance(key, Slice) else (key,)
    numbers = [convert.literal(bound, bound) for bound in bounds]
    try:
        found = text.value[slice(*numbers) if numbers[1:] else numbers[0]]  # type: ignore[index]
    except (TypeError, ValueError, IndexError):
        return None
    return settings.derived(Const(found, text.marks), [text])


def percent(template: Value, given: Value) -> Const | None:
    text = convert.literal(template)
    if not isinstance(text, str) or any(map(_WIDE.search, _PERCENT_FIELD.findall(text))):
        return None
    parts = given.members if isinstance(given, Items | Entries) else [given]
    literals = [each.value for each in parts if isinstance(each, Const)]
    if len(literals) < len(parts):
        return None
    named = dict(zip(given.entries, literals, strict=False)) if isinstance(given, Entries) else {}
    try:
        return _made(text % (named or tuple(literals)), [template, *parts])
    except (TypeError, ValueError, KeyError, OverflowError):
        return None


def formatted(template: Value, args: Sequence[Value], named: Mapping[str, Value]) -> Const | None:
    """`str.format`, where each field is a literal."""
    text, pieces, used, unnumbered = convert.literal(template), [], [template], iter(args)
    if not isinstance(text, str):
        return None
    fields = {**{str(index): value for index, value in enumerate(args)}, **named}
    try:
        for before, name, spec, _ in Formatter().parse(text):
            pieces.append(before)
            if name is not None:
                value = fields.get(name) if name else next(unnumbered, None)
                if not isinstance(value, Const) or _WIDE.search(spec or ""):
                    return None
                pieces.append(format(value.value, spec or ""))
                used.append(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return _made("".join(pieces), used)


def _made(text: str, parts: Sequence[Value]) -> Const | None:
    made = settings.derived(Const(text, convert.marks_of(*parts)), parts)
    return made if len(text) <= MAX_TEXT else None
