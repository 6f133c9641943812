"""INI files, as `configparser` reads them."""

import re
from dataclasses import dataclass, field, replace

from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.runs.limits import MAX_TEXT
from leaklint.interp.values import Const, Entries, LibraryObject, Value
from leaklint.libraries.disk import files, paths
from leaklint.libraries.settings import documents, options

_REFERENCE = re.compile(r"%\((?P<old>[^)]+)\)s|\$\{(?:(?P<section>[^:}]+):)?(?P<key>[^}]+)\}")
_TYPES = {"getint": Const(0), "getfloat": Const(0.0), "getboolean": Const(False)}
_MAX_REFERENCES = 10  # within each other, as in configparser


@dataclass(frozen=True, eq=False)
class Ini(LibraryObject):
    """The parser or, with a `section`, that part of it."""

    sections: dict[str, dict[str, str | None]] = field(default_factory=dict)
    section: str | None = None

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if call.name in ("read", "read_file"):
            for each in convert.contents(own.first or self):
                places = files.read_from(call, each) or paths.places(call, each)
                if parsed := documents.read(call, places, "INI"):
                    for name, keys in parsed.data.items():
                        self.sections[name] = self.sections.get(name, {}) | keys
        elif self.section is None and isinstance(section := own.literal(0, "section"), str):
            part = replace(self, section=section)
            return part if call.name == "__getitem__" else part.method(call.but(args=own.args))
        elif self.section and call.name in ("__getitem__", "get", *_TYPES):
            return self._value(own, str(own.literal(0, "option")).lower())
        elif self.section in self.sections and call.name in ("items", "keys"):
            entries = Entries({key: self._value(own, key) for key in self._keys(str(self.section))})
            return call.invoke_method(entries, call.name)
        return convert.unknown()

    def _value(self, call: Call, key: str) -> Value:
        section = str(self.section)
        text = self._keys(section).get(key)
        if text is None:
            fallback = call.get(1, "fallback") if self.sections else None
            return fallback or call.flow.process.symbol(f"{section}.{key}")

        def referred(found: re.Match[str]) -> str:
            name = (found["old"] or found["key"]).lower()
            return (self._keys(found["section"] or section).get(name) or f"${name}")[:MAX_TEXT]

        for _ in range(_MAX_REFERENCES):
            text = _REFERENCE.sub(referred, text[:MAX_TEXT])
        value = options.literal(text[:MAX_TEXT], _TYPES.get(call.name))
        return call.flow.settings.written(call.flow, f"{section}.{key}", value, call.site)

    def _keys(self, section: str) -> dict[str, str | None]:
        return self.sections.get("DEFAULT", {}) | self.sections.get(section, {})
