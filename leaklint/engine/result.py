"""What linting gives back: plain data, small enough to keep for every file or to send on."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from leaklint.core.codes import UNREADABLE
from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.core.impact import rank

# The text of each cell that a diagnostic points into, by path and cell number.
Sources = Mapping[tuple[Path, int | None], str]

ONLY_WHEN = "only when"  # starts the step of a finding that names a setting which it needs


@dataclass(frozen=True)
class Written:
    """A data file. Where it is only a copy of other tables, `gist` names those."""

    path: Path
    gist: str | None


@dataclass(frozen=True)
class FileResult:
    """What came of tracing one file. The findings may stand in any file that it loads.

    `idle_comments` are this file's suppressions that silenced nothing here. They are reported
    unless they are among the `used_comments` of a file that imports this one.
    """

    path: Path
    diagnostics: tuple[Diagnostic, ...] = ()
    sources: Sources = field(default_factory=dict)
    reads: frozenset[tuple[Path, ...]] = frozenset()  # the places that each may mean
    writes: frozenset[Written] = frozenset()
    hands: frozenset[Path] = frozenset()  # the other files that had a hand in its data
    entered: frozenset[tuple[Path, str]] = frozenset()  # functions, by file and name
    followed: frozenset[Span] = frozenset()  # calls of `fit` that need no LK003
    attachments: tuple[object, ...] = ()
    notices: tuple[str, ...] = ()
    used_comments: frozenset[Span] = frozenset()
    idle_comments: tuple[Diagnostic, ...] = ()


@dataclass(frozen=True)
class Accepted:
    """A finding that a baseline holds. If `is_open`, its entry sets no bound on its extent."""

    diagnostic: Diagnostic
    reason: str
    is_open: bool


@dataclass(frozen=True)
class Report:
    """A whole run: each finding once, in order of file, cell and position."""

    diagnostics: tuple[Diagnostic, ...]
    sources: Sources
    file_count: int
    attachments: tuple[object, ...] = ()  # what the passes have made
    untraced: tuple[Diagnostic, ...] = ()  # each LK003, whether or not it is reported
    minor: tuple[Diagnostic, ...] = ()  # left out of `diagnostics` for their low impact
    notices: tuple[str, ...] = ()  # about settings and comments that do nothing
    linted: frozenset[Path] = frozenset()
    unit_tests: frozenset[Path] = frozenset()  # those among them that were left out
    accepted: tuple[Accepted, ...] = ()  # These are left out of `diagnostics`.
    stale: int = 0  # entries of a baseline whose findings are gone

    def findings(self) -> list[Diagnostic]:
        """The new and the accepted ones, in reading order."""
        both = (*self.diagnostics, *(each.diagnostic for each in self.accepted))
        return sorted(both, key=lambda d: (d.span.path, d.span.cell or 0, d.span.start))

    def by_impact(self) -> list[Diagnostic]:
        """The costliest first. Among equals, leaks go before unread code, and errors first."""
        return sorted(
            self.diagnostics,
            key=lambda d: (-rank(d.impact), d.code == UNREADABLE, d.level != "error"),
        )

    def counts(self) -> list[tuple[Diagnostic, int]]:
        """One finding of each rule with the rule's count, the commonest first."""
        examples = {diagnostic.code: diagnostic for diagnostic in self.diagnostics}
        counts = Counter(sorted(diagnostic.code for diagnostic in self.diagnostics))
        return [(examples[code], count) for code, count in counts.most_common()]
