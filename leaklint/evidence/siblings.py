"""Where a boundary runs between rows that were made from one source, or through a shuffle."""

from __future__ import annotations

from collections.abc import Iterable

from leaklint.domain.conditions import Cut, OnPosition, Sliding
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Fact, Influence, with_influence
from leaklint.domain.siblings import Shuffle
from leaklint.domain.site import Site
from leaklint.evidence.boundaries import Boundary, Form


def siblings_in(tables: Iterable[Data | None]) -> list[Fact]:
    """What made the rows of these tables, oldest first."""
    facts = {
        m.fact for data in tables if data for m in with_influence(data.marks, Influence.SIBLING)
    }
    return sorted(facts, key=lambda fact: fact.serial)


def parted_siblings(boundary: Boundary) -> list[Fact]:
    """The makings whose pieces the boundary deals out one by one."""
    tables = (data for data in _divided(boundary) if not data.entities)
    return siblings_in(data for data in tables if data.grain is not Grain.GROUPS)


def shuffle_before(boundary: Boundary) -> Shuffle | None:
    """The shuffle by hand that makes a cut by position, or a split in order, a random one."""
    if boundary.scheme.keeps_time_order is False or boundary.scheme.keeps_groups:
        return None
    for data in _divided(boundary):
        shuffle = data.shuffle
        if not (shuffle and shuffle.rows):
            continue
        if boundary.form is not Form.BY_USE:
            return shuffle
        since = (c for c in data.rows.conditions if c not in shuffle.rows.conditions)
        is_cut = any(
            isinstance(c.cut, OnPosition | Cut) and not isinstance(c.side, Sliding) for c in since
        )
        if (is_cut or shuffle.deals) and shuffle.rows.overlaps(boundary.train):
            return shuffle
    return None


def dealing_site(boundary: Boundary) -> Site:
    """The split or CV call. Slices and masks have none, so their shuffle stands for it."""
    shuffle = shuffle_before(boundary)
    return shuffle.site if shuffle and boundary.form is Form.BY_USE else boundary.site


def _divided(boundary: Boundary) -> list[Data]:
    """The tables that a call was given to divide, or else the held-out ones."""
    if split := boundary.split:
        return [data for data in split.tables if data is not split.labels]
    return [u.features for u in boundary.uses if u.features and u.rows.overlaps(boundary.held)]
