"""The shape of a rule: its public identity, its explanation, and a query over the trace."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from leaklint.core.diagnostic import Level

if TYPE_CHECKING:
    from leaklint.domain.site import Site
    from leaklint.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Finding:
    """`label` captions the site, and `steps` are the other places that tell the story.

    Of the findings of one rule that have the same `key`, or else the same site, the first stands.
    """

    site: Site
    message: str
    help: str
    label: str
    steps: tuple[tuple[Site, str], ...] = ()
    key: Hashable = None


@dataclass(frozen=True, eq=False)
class Rule:
    """`summary` is one sentence, `why` is Markdown, and the two examples are Python."""

    code: str
    name: str
    level: Level
    summary: str
    why: str
    leaking: str
    repaired: str
    check: Callable[[Evidence], Iterable[Finding]]
    default: bool = True
