"""The shape of a rule: its public identity, its explanation, and a query over the trace."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from leaklint.core.codes import NAMES, OFF_BY_DEFAULT
from leaklint.core.diagnostic import Level

if TYPE_CHECKING:
    from leaklint.domain.site import Site
    from leaklint.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Finding:
    """`label` captions the site, and `steps` are the other places that tell the story.

    Of the findings of one rule that have the same `key`, or else the same site, the first stands.
    `columns`, `reaches` and `is_time_ordered` are as in a `Diagnostic`.
    """

    site: Site
    message: str
    help: str
    label: str
    steps: tuple[tuple[Site, str], ...] = ()
    key: Hashable = None
    columns: tuple[str, ...] = ()
    reaches: tuple[Site, ...] = ()
    is_time_ordered: bool = False


@dataclass(frozen=True, eq=False)
class Rule:
    """`summary` is one sentence, `why` is Markdown, and the two examples are Python."""

    code: str
    level: Level
    summary: str
    why: str
    leaking: str
    repaired: str
    check: Callable[[Evidence], Iterable[Finding]]

    @property
    def name(self) -> str:
        return NAMES[self.code]

    @property
    def default(self) -> bool:
        return self.code not in OFF_BY_DEFAULT
