"""Pairs the places of a run's findings with the entries that stand for them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from leaklint.core.codes import UNREADABLE
from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.engine.baseline.entries import Entry, Extent, entry_at, extent_of
from leaklint.engine.result import Sources


@dataclass(eq=False)
class Sighting:
    """A finding at one of its places: the entry that would accept it, and the stored one."""

    span: Span
    seen: Entry
    stored: Entry | None = None


def sightings(found: Diagnostic, sources: Sources) -> list[Sighting]:
    """An LK001 has none. It is never accepted, for it may hide any new leak."""
    spans = () if found.code == UNREADABLE else (found.span, *found.repeats)
    extent = extent_of(found, sources)
    return [Sighting(span, entry_at(span, found.code, extent, sources)) for span in spans]


def pair(seen: Sequence[Sighting], entries: Iterable[Entry]) -> list[Entry]:
    """Give each sighting its entry, and return the entries that are left over.

    A file may hold one statement twice, with different extents, so the best fits go first.
    """
    free = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: len(entry.extent or ())):
        free[entry.key].append(entry)
    for fits in _FITS:
        for sighting in (each for each in seen if not each.stored):
            alike, extent = free[sighting.seen.key], sighting.seen.extent or Extent()
            if best := next((entry for entry in alike if fits(entry.extent, extent)), None):
                sighting.stored = best
                alike.remove(best)
    return [entry for alike in free.values() for entry in alike]


def has_old_entry(places: Iterable[Sighting]) -> bool:
    return any(place.stored and place.stored.extent is None for place in places)


_FITS: tuple[Callable[[Extent | None, Extent], bool], ...] = (
    lambda stored, seen: stored == seen,
    lambda stored, seen: stored is None or stored >= seen,
    lambda stored, seen: bool(stored and stored & seen),
    lambda stored, seen: True,
)
