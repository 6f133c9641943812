"""What the features of a model are made of."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from leaklint.config.contract import Contract
from leaklint.domain.columns import Column, Named, Origin, Remainder
from leaklint.domain.conditions import contradict
from leaklint.domain.data import Data
from leaklint.domain.facts import Influence, Kind, Mark
from leaklint.domain.trace import Use
from leaklint.evidence.siblings import siblings_in


def feature_marks(use: Use, *kinds: Kind) -> list[Mark]:
    """The facts of these kinds that are in the values of the use's features, oldest first."""
    marks = use.features.learned if use.features else ()
    found = (
        mark
        for mark in marks
        if mark.fact.kind in kinds
        and mark.influence is Influence.VALUE
        and not contradict(mark.fact.path, use.path)
    )
    return sorted(found, key=lambda mark: (mark.fact.serial, sorted(map(str, mark.about or ()))))


def lag_in(use: Use) -> Mark | None:
    return next(iter(feature_marks(use, Kind.LAG)), None)


def is_time_ordered(use: Use, contract: Contract) -> bool:
    makings = (fact.making for fact in siblings_in([use.features]))
    has_windows = any(making and making.shows_time for making in makings)
    return contract.time is not None or lag_in(use) is not None or has_windows


def sure_names(data: Data) -> Iterator[tuple[str, Hashable]]:
    """Each raw column that is surely in the data, with the name of the column that holds it."""
    for key, column in [*data.columns.items(), (None, data.rest)]:
        for origin in column.holds if column else ():
            if isinstance(origin, Named):
                names: set[Hashable] = {origin.name}
            else:
                names = origin.seen
            yield from ((name, key) for name in names if isinstance(name, str))


def holders_of(data: Data, origin: Origin) -> Iterator[tuple[Hashable, Column]]:
    """Each column of the data that surely holds `origin`, with its name or else the origin's."""
    for key, column in [*data.columns.items(), (None, data.rest)]:
        if column and _holds(column, origin):
            yield key if isinstance(key, str) else origin.key, column


def _holds(column: Column, origin: Origin) -> bool:
    if origin in column.holds or not isinstance(origin, Named) or origin.version:
        return origin in column.holds
    remainders = [held for held in column.holds if type(held) is Remainder]
    return any(origin.name in held.seen for held in remainders)
