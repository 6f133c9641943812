"""The baseline's file. Its paths start at its own folder, so it holds in any checkout."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute, is_file, read_bytes, write_atomically
from leaklint.engine.baseline.entries import Entry, Item, real
from leaklint.engine.fingerprint import digest

VERSION = 2

_RENEW = "Mend it, restore it from version control, or write it anew with `--write-baseline`."


def read(file: Path) -> list[Entry]:
    try:
        data = json.loads(read_bytes(file))
    except OSError as error:
        raise ConfigError(f"{file}: Unreadable baseline: {error.strerror}. {_RENEW}") from error
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{file}: The baseline is not valid JSON: {error}. {_RENEW}") from error
    match data:
        case {"version": int(version)} if version not in (1, VERSION):
            raise ConfigError(
                f"{file}: The baseline has format version {version}, and this leaklint reads up to "
                f"version {VERSION}. Upgrade leaklint, or write it anew with `--write-baseline`."
            )
        case {"version": int(), "findings": list(records)}:
            folder, entries = real(file).parent, []
            for number, record in enumerate(records, 1):
                try:
                    entries.append(_entry(record, folder))
                except ValueError as error:
                    raise ConfigError(
                        f"{file}: Entry {number} of the baseline is damaged: {error}. {_RENEW}"
                    ) from error
            return entries
    raise ConfigError(f"{file}: This is no baseline, or a damaged one. {_RENEW}")


def read_to_replace(file: Path) -> list[Entry]:
    """A missing or damaged baseline is written anew, unless that would lose someone's reasons."""
    try:
        return read(file)
    except ConfigError as error:
        if is_file(file) and re.search(rb'"reason"\s*:\s*"[^"]', read_bytes(file)):
            cause = str(error).removesuffix(_RENEW).rstrip()
            advice = "Writing it anew would lose its reasons: mend it, or delete it first."
            raise ConfigError(f"{cause} {advice}") from error
        return []


def write(file: Path, entries: Iterable[Entry]) -> None:
    folder = real(file).parent
    records = [_record(entry, folder) for entry in entries]
    records.sort(key=lambda record: (record["file"], record["rule"], record.get("statement", "")))
    text = json.dumps({"version": VERSION, "findings": records}, indent=2, ensure_ascii=False)
    # What cannot be seen could mislead a reviewer, so it is escaped.
    text = "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(Path(os.path.realpath(file)), f"{text}\n".encode(), durable=True)


def name_from(folder: Path, path: Path) -> str:
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        path = Path(os.path.relpath(path, folder))
    return path.as_posix()


def _record(entry: Entry, folder: Path) -> dict[str, Any]:
    record: dict[str, Any] = {"file": name_from(folder, entry.file), "rule": entry.rule}
    if entry.extent is None:
        return record | {"fingerprint": entry.fingerprint, "reason": entry.reason}
    items = sorted(
        (item.kind, name_from(folder, item.file) if item.file else "", item.text)
        for item in entry.extent.elements()
    )
    lists = {
        "columns": [text for kind, _, text in items if kind == "column"],
        "boundaries": [{"file": f, "statement": t} for kind, f, t in items if kind == "boundary"],
        "entry_points": [file for kind, file, _ in items if kind == "entry point"],
    }
    filled = {key: values for key, values in lists.items() if values}
    return record | {"statement": entry.statement, **filled, "reason": entry.reason}


def _entry(record: object, folder: Path) -> Entry:
    """Raises ValueError with the cause."""
    if isinstance(record, list) and len(record) == 3:  # as version 1 has it
        record = dict(zip(("file", "rule", "fingerprint"), record, strict=True))
    if not isinstance(record, dict):
        raise ValueError("it is no object")
    rest = {"reason": ""} | record

    def text(key: str) -> str:
        if not isinstance(value := rest.pop(key, None), str):
            raise ValueError(f"`{key}` must be a string")
        return value

    file, rule, reason = absolute(folder / text("file")), text("rule"), text("reason")
    if "fingerprint" in rest:
        entry = Entry(file, rule, text("fingerprint"), reason=reason)
    else:
        code, keys = text("statement"), ("columns", "boundaries", "entry_points")
        items = [item for key in keys for item in _items(key, rest.pop(key, []), folder)]
        entry = Entry(file, rule, digest(rule, code), code, Counter(items), reason)
    if rest:  # A misspelt `reason` would be lost at the next writing.
        raise ValueError(f"`{next(iter(rest))}` is no key of it")
    return entry


def _items(key: str, values: object, folder: Path) -> Iterable[Item]:
    for value in values if isinstance(values, list) else [None]:
        match key, value:
            case "columns", str(name):
                yield Item.column(name)
            case "boundaries", {"file": str(name), "statement": str(code)}:
                yield Item.boundary(absolute(folder / name), code)
            case "entry_points", str(name):
                yield Item("entry point", absolute(folder / name))
            case _:
                raise ValueError(f"`{key}` has the wrong form")
