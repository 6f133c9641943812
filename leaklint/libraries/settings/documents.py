"""Settings files: YAML, TOML and JSON. Each key is a setting, at the value that is written."""

import re
from pathlib import Path
from typing import Any

from leaklint.domain.losses import Cause, Loss
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.runs.limits import MAX_CONSTANTS, MAX_TEXT
from leaklint.interp.values import NONE, Const, Entries, Items, Value
from leaklint.libraries.disk import files, paths, storage
from leaklint.libraries.disk.paths import Places
from leaklint.project.settings_files import UNKNOWN, Parsed, parse

FORMS = {".yaml": "YAML", ".yml": "YAML", ".toml": "TOML", ".json": "JSON"}
_NAMED_SO = re.compile(r"conf|cfg|param|setting|option|experiment", re.IGNORECASE)
_MAX_RECORDS = 20  # A JSON file with a longer list of them holds rows, not settings.
_MAX_GUESSES = 12


def read(call: Call, places: Places, form: str) -> Parsed | None:
    """The first of these files that is there. If it cannot be read, that is a loss."""
    for path in places:
        if parsed := call.flow.project.settings(path, form):
            if not parsed.fault:
                return parsed
            if form != "JSON" or _NAMED_SO.search(path.name):
                lose(call, path, parsed.fault)
            break
    return None


def lose(call: Call, path: Path, fault: str) -> None:
    detail = f"the settings in `{path.name}` were not read, as {fault}"
    advice = "Mend that file, or check by hand the code that depends on it."
    call.flow.record.trace.losses.append(Loss(Cause.UNREAD_INPUT, call.site, detail, advice))


def as_value(call: Call, data: Any, key: str = "") -> Value:
    """`key` is the dotted name of the setting."""
    if isinstance(data, dict):
        start = f"{key}." if key else ""
        return Entries({k: as_value(call, v, f"{start}{k}") for k, v in data.items()})
    if isinstance(data, list):
        return Items(
            as_value(call, each, f"{key}.{index}") if isinstance(each, dict) else plain(each)
            for index, each in enumerate(data)
        )
    return call.flow.settings.written(call.flow, key, plain(data), call.site)


def plain(data: Any) -> Value:
    if isinstance(data, dict):
        return Entries({key: plain(entry) for key, entry in data.items()})
    if isinstance(data, list):
        return Items(map(plain, data))
    if data is UNKNOWN or (isinstance(data, str) and len(data) > MAX_TEXT):
        return convert.unknown()
    if isinstance(data, int) and data.bit_length() > 64:
        return convert.unknown()
    return Const(data if isinstance(data, str | int | float | None) else str(data))


def loads(form: str) -> Effect:
    """It is given an open file, the text of one, or a path."""

    def effect(call: Call) -> Value:
        places, text = files.read_from(call, call.first), call.literal(0)
        if isinstance(text, str) and text.endswith(tuple(FORMS)):
            places = paths.places(call, call.first)
        elif isinstance(text, str) and not (written := parse(text, form)).fault:
            return plain(written.data)
        if any(path in call.flow.record.files for path in places):
            return storage.take(call, places) or NONE
        parsed = read(call, places, form)
        if parsed and (form != "JSON" or _is_settings(parsed.data)):
            return as_value(call, parsed.data)
        if form == "JSON" and isinstance(call.first, files.OpenFile):
            return files.restores(call)
        return call.passed_through() if form == "JSON" else convert.unknown()

    return effect


def _is_settings(data: Any) -> bool:
    return isinstance(data, dict) and not _has_rows(data)


def _has_rows(data: Any) -> bool:
    if not isinstance(data, dict | list):
        return False
    members = list(data.values() if isinstance(data, dict) else data)
    records = sum(not isinstance(each, str) for each in members) if isinstance(data, list) else 0
    return len(members) > MAX_CONSTANTS or records > _MAX_RECORDS or any(map(_has_rows, members))


def likely_files(call: Call) -> list[str]:
    """What an option such as `--config`, with no default, may be given."""
    project, found = call.flow.project, []
    root = project.root(call.site.path)
    for folder in ("", "conf/", "config/", "configs/"):
        names = project.names_in(root / folder, *FORMS)
        found += [folder + name for name in names if folder or _NAMED_SO.match(name)]
    return found[:_MAX_GUESSES]
