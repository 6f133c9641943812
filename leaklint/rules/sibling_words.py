"""Phrases for rows that were made from rows."""

from leaklint.domain.facts import Fact
from leaklint.domain.siblings import Shuffle
from leaklint.domain.site import Site
from leaklint.rules import wording


def noun(fact: Fact) -> str:
    return fact.making.piece.value if fact.making else "rows"


def overlapping(fact: Fact) -> str:
    """What a split deals out, and the harm."""
    stretch = fact.making and fact.making.overlap
    width, stride = (stretch.width, stretch.low.stride) if stretch else (None, None)
    size = ""
    if width and stride and width.number and stride.number:
        size = f" ({width.number:.0f} long, {abs(stride.number):.0f} apart)"
    return (
        f"overlapping {noun(fact)} of {wording.code(fact.subject, 'one source')}{size} to both "
        f"sides, so the held-out {noun(fact)} share their values with training {noun(fact)}"
    )


def step(fact: Fact) -> wording.Step:
    return fact.site, f"the {noun(fact)} are made here"


def shuffle_step(shuffle: Shuffle | None) -> tuple[Site, str] | None:
    return (shuffle.site, "shuffled here") if shuffle else None
