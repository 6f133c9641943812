"""The shape of a rule: its public identity, its explanation, and a query over the trace."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from leaklint.diagnostic import Level

if TYPE_CHECKING:
    from leaklint.rules.evidence import Evidence, Finding


@dataclass(frozen=True)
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
