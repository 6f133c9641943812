"""OmegaConf: settings that refer to each other, and are laid over each other."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from leaklint.interp import classes, convert
from leaklint.interp.library import Call
from leaklint.interp.runs.limits import MAX_TEXT
from leaklint.interp.values import NONE, Class, Const, Entries, Instance, Items, Value
from leaklint.libraries.disk import files, paths
from leaklint.libraries.settings import documents, environment, records
from leaklint.project.settings_files import parse

_REFERENCE = re.compile(r"\$\{([^${}]*)\}")
_MAX_DEPTH = 32


class _Templates(dict[int, tuple[Value, Const]]):
    """The text that each value came of, by its identity. A merge may change what that means."""


def loads(call: Call) -> Value:
    places = files.read_from(call, call.first) or paths.places(call, call.first)
    parsed = documents.read(call, places, "YAML")
    return resolved(call, documents.as_value(call, parsed.data)) if parsed else convert.unknown()


def creates(call: Call) -> Value:
    given = call.first or Entries()
    if isinstance(convert.literal(given), str):
        given = documents.loads("YAML")(call)
    return resolved(call, as_entries(call, given))


def as_entries(call: Call, value: Value) -> Value:
    value = classes.construct(value, call.having()) if isinstance(value, Class) else value
    return records.as_dict(call.having(value)) if isinstance(value, Instance) else value


def from_command_line(call: Call) -> Value:
    listed = call.literal(0)
    words = listed if isinstance(listed, tuple) else call.flow.process.launch.arguments
    return documents.as_value(call, assigned([str(word) for word in words or ()]))


def assigned(words: Sequence[str]) -> dict[str, Any]:
    """`a.b=1` as a nested dict."""
    data: dict[str, Any] = {}
    for key, equals, text in (word.lstrip("+").partition("=") for word in words):
        if equals:
            data = laid_over(data, nested(key.split(".")[:_MAX_DEPTH], parse(text, "YAML").data))
    return data


def nested(keys: Sequence[str], data: Any) -> Any:
    return {keys[0]: nested(keys[1:], data)} if keys else data


def laid_over(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return below if above == "???" and below is not None else above
    return below | {key: laid_over(below.get(key), entry) for key, entry in above.items()}


def merges(call: Call) -> Value:
    result: Value = Entries()
    for each in call.args:
        layer = as_entries(call, each)
        result = _merged(result, layer, {}) if isinstance(layer, Entries) else result
    return (
        resolved(call, result)
        if isinstance(result, Entries) and result.entries
        else convert.unknown()
    )


def _merged(below: Value | None, above: Value, done: dict[tuple[Value, Value], Value]) -> Value:
    """References let one dict stand in very many places, so each pair is merged once."""
    if not (isinstance(below, Entries) and isinstance(above, Entries)):
        return above
    if (below, above) not in done:
        done[below, above] = above
        new = {k: _merged(below.entries.get(k), entry, done) for k, entry in above.entries.items()}
        done[below, above] = Entries(below.entries | new)
    return done[below, above]


def selects(call: Call) -> Value:
    if not isinstance(call.first, Entries):
        return convert.unknown()
    return at(call.first, str(call.literal(1, "key"))) or call.get(None, "default") or NONE


def at(top: Value | None, key: str) -> Value | None:
    for part in key.split("."):
        top = top.entries.get(part) if isinstance(top, Entries) else None
    return top


def resolved(call: Call, top: Value) -> Value:
    return _Resolver(call, top).value(top, ())


class _Resolver:
    def __init__(self, call: Call, top: Value) -> None:
        self._call, self._top = call, top
        self._templates = call.flow.process.kept(_Templates)
        self._depth = 0
        self._done: dict[int, Value] = {}

    def value(self, value: Value, key: tuple[str, ...]) -> Value:
        if id(value) not in self._done:
            self._done[id(value)] = convert.unknown()  # for a reference to itself, or past many
            if self._depth < 2 * _MAX_DEPTH:
                self._depth += 1
                self._done[id(value)] = self._resolve(value, key)
                self._depth -= 1
        return self._done[id(value)]

    def _resolve(self, value: Value, key: tuple[str, ...]) -> Value:
        template = self._templates.get(id(value), (None, value))[1]
        if isinstance(template, Entries):
            return Entries({k: self.value(v, (*key, str(k))) for k, v in template.entries.items()})
        if isinstance(template, Items):
            return Items(self.value(v, (*key, str(i))) for i, v in enumerate(template.items))
        if not (isinstance(template, Const) and isinstance(template.value, str)):
            return value
        if "${" not in template.value:
            return convert.unknown(".".join(key)) if template.value == "???" else value
        found = self._text(template.value, key)
        if isinstance(found, Const):
            found = replace(found, setting=found.setting or template.setting)
            self._templates[id(found)] = found, template
        return found

    def _text(self, text: str, key: tuple[str, ...]) -> Value:
        for _ in range(text.count("${")):
            if len(text) > MAX_TEXT or not (reference := _REFERENCE.search(text)):
                break
            found = self._referred(reference[1].strip(), key)
            if reference[0] == text and found:
                return found
            piece = convert.literal(found, f"<{reference[1]}>")
            text = (
                text[: reference.start()] + str(piece).replace("${", "") + text[reference.end() :]
            )
        return Const(text) if len(text) <= MAX_TEXT else convert.unknown()

    def _referred(self, name: str, key: tuple[str, ...]) -> Value | None:
        resolver, colon, arguments = name.partition(":")
        first, comma, default = (part.strip(" '\"") for part in arguments.partition(","))
        if resolver in ("oc.env", "env"):
            given = Const(default) if comma and default != "null" else None
            return environment.variable(self._call, first, given, is_required=True)
        if name == "hydra:runtime.cwd":
            return Const(".")
        if colon:
            return convert.unknown()
        level = len(name) - len(name.lstrip("."))
        path = (*(key[:-level] if level else ()), *re.findall(r"[^.\[\]]+", name))
        found: Value | None = self._top
        for index, part in enumerate(path):
            found = self.value(found, path[:index]) if isinstance(found, Const) else found
            if isinstance(found, Items):
                found = {str(i): item for i, item in enumerate(found.items)}.get(part)
            else:
                found = found.entries.get(part) if isinstance(found, Entries) else None
        return found and self.value(found, path)
