"""A file of accepted findings, so that only new ones fail a run."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.codes import UNREADABLE
from leaklint.core.diagnostic import Diagnostic
from leaklint.core.errors import ConfigError
from leaklint.core.files import read_bytes, write_atomically
from leaklint.engine import fingerprint
from leaklint.engine.result import Report

# It rises with that of the fingerprints, and by one more for each change to the layout.
VERSION = fingerprint.VERSION

_RENEW = "Restore it from version control, or write it anew with `--write-baseline`."

# A file, a rule's code and a fingerprint.
Entry = tuple[str, str, str]


def write_baseline(file: Path, report: Report) -> int:
    """Return how many findings it accepts. An LK001 is never one: it may hide any new leak."""
    accepted = [found for found in report.diagnostics if found.code != UNREADABLE]
    entries = sorted(_entry(found, report, file) for found in accepted)
    # One line for each finding, so that a review shows what was added.
    lines = ",".join(f"\n    {json.dumps(entry)}" for entry in entries)
    text = f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(Path(os.path.realpath(file)), text.encode(), durable=True)
    return len(entries)


def without_accepted(report: Report, linted: Iterable[Path], config: Config) -> Report:
    """Raises ConfigError for a damaged baseline of a linted file, also if nothing was found."""
    paths = (*linted, *(found.span.path for found in report.diagnostics))
    files = dict.fromkeys(config.settings_for(path).baseline for path in paths)
    unclaimed = {file: _read(file) for file in files if file}
    new = []
    for found in report.diagnostics:
        file = config.settings_for(found.span.path).baseline
        if file and found.code != UNREADABLE:
            entry = _entry(found, report, file)
            if unclaimed[file][entry]:
                unclaimed[file][entry] -= 1
                continue
        new.append(found)
    return replace(report, diagnostics=tuple(new), accepted=len(report.diagnostics) - len(new))


def _entry(found: Diagnostic, report: Report, baseline: Path) -> Entry:
    """Paths start at the baseline, so it holds in any checkout and from any current folder."""
    path = found.span.path
    folder = os.path.relpath(os.path.realpath(path.parent), os.path.realpath(baseline.parent))
    name = Path(folder, path.name).as_posix()
    return name, found.code, fingerprint.fingerprint(found, report.sources)


def _read(file: Path) -> Counter[Entry]:
    try:
        data = json.loads(read_bytes(file))
    except OSError as error:
        raise ConfigError(f"{file}: Unreadable baseline: {error.strerror}. {_RENEW}") from error
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{file}: The baseline is not valid JSON: {error}. {_RENEW}") from error
    match data:
        case {"version": int(version)} if version != VERSION:
            raise ConfigError(
                f"{file}: The baseline has format version {version}, and this leaklint reads "
                f"version {VERSION}. Upgrade leaklint, or write it anew with `--write-baseline`."
            )
        case {"version": int(), "findings": list(entries)} if all(map(_is_entry, entries)):
            return Counter(map(tuple, entries))
    raise ConfigError(f"{file}: This is no baseline, or a damaged one. {_RENEW}")


def _is_entry(entry: object) -> bool:
    return isinstance(entry, list) and list(map(type, entry)) == [str, str, str]
