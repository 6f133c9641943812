"""Brings a baseline up to date. A run on a part of the project has no say about the rest."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.codes import UNREADABLE
from leaklint.core.files import absolute, is_file, is_folder
from leaklint.engine.baseline import baselines, storage
from leaklint.engine.baseline.entries import Entry, Extent, real
from leaklint.engine.baseline.matching import Sighting, has_old_entry, pair, sightings
from leaklint.engine.result import Report


@dataclass(frozen=True, eq=False)
class Revision:
    """The entries that `file` should hold, and the number of those that are left out as stale."""

    file: Path
    entries: list[Entry]
    stale: int

    def save(self) -> None:
        storage.write(self.file, self.entries)


def accepting(file: Path, report: Report, paths: Sequence[Path], config: Config) -> Revision:
    """Accept all that the run on `paths` found."""
    seen = [sightings(found, report.sources) for found in report.findings()]
    part = _Part(report, paths, config)
    return _revise(file, storage.read_to_replace(file), seen, part, accept=True)


def pruned(report: Report, paths: Sequence[Path], config: Config) -> list[Revision]:
    """For each baseline in use: accept nothing new, and nothing that is gone."""

    def baseline_of(path: Path) -> Path | None:
        return config.settings_for(path).baseline

    within = [absolute(path) / "*" if is_folder(path) else absolute(path) for path in paths]
    revisions = []
    for file in filter(is_file, baselines(report, baseline_of, within)):
        seen = [
            [p for p in places if baseline_of(p.span.path) == file]
            for places in (sightings(found, report.sources) for found in report.findings())
        ]
        part = _Part(report, paths, config)
        revisions.append(_revise(file, storage.read(file), seen, part, accept=False))
    return revisions


def _revise(
    file: Path, stored: list[Entry], seen: list[list[Sighting]], part: "_Part", *, accept: bool
) -> Revision:
    left = pair([place for places in seen for place in places], stored)
    entries = []
    for places in seen:
        takes_all = accept or has_old_entry(places)
        for place in places:
            old, extent = place.stored, place.seen.extent or Extent()
            if old is None:
                entries += [place.seen] * takes_all
            elif old.extent is None and not part.judges(old.file, old.rule):
                entries.append(old)
            else:
                extent = extent if takes_all else extent & (old.extent or Extent())
                extent |= part.unseen(old) or Extent()
                entries.append(replace(place.seen, extent=extent, reason=old.reason))
    kept = [(entry, unseen) for entry in left if (unseen := part.unseen(entry)) is not None]
    entries += (old if old.extent is None else replace(old, extent=rest) for old, rest in kept)
    return Revision(file, entries, len(left) - len(kept))


class _Part:
    """The files and rules of which a run has seen every finding."""

    def __init__(self, report: Report, paths: Iterable[Path], config: Config) -> None:
        self._config = config
        self._unit_tests = report.unit_tests
        self._minor = {(s.path, d.code) for d in report.minor for s in (d.span, *d.repeats)}
        self._named = {p.resolve() if is_folder(p) else real(absolute(p)) for p in paths}
        unread = {found.span.path for found in report.diagnostics if found.code == UNREADABLE}
        self._linted = {real(path): path for path in report.linted - unread}

    def judges(self, file: Path, rule: str) -> bool:
        if self._named.isdisjoint((file, *file.parents)):
            return False
        if not (path := self._linted.get(file)):
            return not os.path.lexists(file)
        is_run = rule in self._config.settings_for(path).codes_for(path)
        return is_run and path not in self._unit_tests and (path, rule) not in self._minor

    def unseen(self, entry: Entry) -> Extent | None:
        """What of its extent may still hold outside this part. None if all of it lies within."""
        extent = entry.extent or Extent()
        files = {entry.file, *(item.file for item in extent if item.file)}
        judged = {file for file in files if self.judges(file, entry.rule)}
        if judged == files:
            return None
        callers = judged & {item.file for item in extent if item.kind == "entry point"}
        return Extent({item: n for item, n in extent.items() if item.file not in callers})
