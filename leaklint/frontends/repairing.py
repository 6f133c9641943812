"""What `--fix`, `--diff` and `--add-ignore` do. Nothing here prints."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.codes import UNREADABLE, UNUSED
from leaklint.core.diagnostic import Fix
from leaklint.core.errors import INTERNAL_ERROR
from leaklint.core.files import absolute, read_bytes
from leaklint.engine.executor import RunOptions
from leaklint.engine.result import Report
from leaklint.engine.runner import run_source
from leaklint.fix import verify
from leaklint.fix.comments import comments_for
from leaklint.fix.content import edited
from leaklint.fix.saving import ChangedMeanwhile, save
from leaklint.frontends import passes
from leaklint.report.diff import diff, for_terminal
from leaklint.report.terminal import filename, printable
from leaklint.syntax.reading import read_document

_HONEST = "The score will now be the honest one, which is often lower: run the code again."


@dataclass(frozen=True)
class Repair:
    """One file, before and after. `count` is the number of findings that are gone."""

    path: Path
    old: bytes
    new: bytes
    count: int


@dataclass
class Outcome:
    repairs: list[Repair] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def save(self) -> None:
        """Write the repairs. One that cannot be written is dropped, with a warning."""
        for repair in list(self.repairs):
            try:
                save(repair.path, repair.old, repair.new)
            except OSError as error:
                self.repairs.remove(repair)
                self.leave(repair.path, error.strerror)

    def leave(self, path: Path, reason: str | None) -> None:
        self.warnings.append(f"warning: {printable(filename(path))} was left alone. {reason}.\n")

    def diff(self, *, terminal: bool) -> bytes | str:
        patch = b"".join(diff(repair.path, repair.old, repair.new) for repair in self.repairs)
        return for_terminal(patch) if terminal else patch

    def summary(self, *, dry_run: bool) -> str:
        warnings = "".join(self.warnings)
        if not self.repairs:
            return warnings + ("No finding has a repair.\n" if dry_run else "")
        what = self._extent()
        if dry_run:
            return f"{warnings}Would repair {what}. Run with --fix to do so.\n"
        return f"{warnings}Repaired {what}. {_HONEST}\n"

    def summary_of_comments(self) -> str:
        return "".join(self.warnings) + f"Added comments to ignore {self._extent()}.\n"

    def _extent(self) -> str:
        findings = _counted(sum(repair.count for repair in self.repairs), "finding")
        return f"{findings} in {_counted(len(self.repairs), 'file')}"


def silence(report: Report, reason: str) -> Outcome:
    """Work out the comments for the linted files. Code that was not read is never accepted."""
    outcome, wanted = Outcome(), defaultdict(list)
    for found in report.diagnostics:
        if found.code not in (UNREADABLE, UNUSED) and found.span.path in report.linted:
            wanted[found.span.path].append(found)
    for path, findings in wanted.items():
        try:
            old = read_bytes(path)
            document = read_document(path, old)
            cells = {found.span.cell for found in findings}
            if any(document.source_of(cell) != report.sources.get((path, cell)) for cell in cells):
                raise ChangedMeanwhile
            new = edited(path, old, comments_for(findings, document, reason))
        except (OSError, UnicodeError) as error:
            outcome.leave(path, getattr(error, "strerror", None) or str(error))
        else:
            outcome.repairs.append(Repair(path, old, new, len(findings)))
    return outcome


def repair(report: Report, config: Config, *, stdin: tuple[Path, bytes] | None = None) -> Outcome:
    """Work out the repairs of a run's findings, and write nothing."""
    outcome = Outcome()
    for path in dict.fromkeys(d.span.path for d in report.diagnostics if d.fix):
        try:
            old = stdin[1] if stdin and path == absolute(stdin[0]) else read_bytes(path)
        except OSError as error:
            outcome.leave(path, error.strerror)
            continue
        try:
            new, count = repaired(path, old, config)
        except Exception as error:  # The other files still get their repairs.
            outcome.leave(path, f"{INTERNAL_ERROR}: {printable(repr(error))}. Please report it")
            continue
        if count:
            outcome.repairs.append(Repair(path, old, new, count))
        else:
            outcome.leave(path, "No repair passed the check of its result")
    return outcome


def repaired(path: Path, content: bytes, config: Config) -> tuple[bytes, int]:
    """Repair until nothing changes. That ends, for each round leaves fewer findings."""

    def load(wanted: Path) -> bytes:
        return content if wanted == path else read_bytes(wanted)

    count = 0
    while True:
        offers = _offers(run_source(content, path, config, RunOptions(passes=[passes.repairs])))
        fix = next((fix for fix in offers if verify(path, fix, config, load)), None)
        if fix is None:
            return content, count
        content, count = edited(path, content, fix.edits), count + len(fix.repairs)


def _offers(report: Report) -> Iterator[Fix]:
    """A repair of several findings is made only if each of them is reported."""
    shown = {diagnostic.span for diagnostic in report.diagnostics}
    fixes = dict.fromkeys(diagnostic.fix for diagnostic in report.diagnostics)
    return (fix for fix in fixes if fix and shown.issuperset(fix.repairs))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
