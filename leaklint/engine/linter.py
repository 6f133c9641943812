"""From source and settings to diagnostics. The command line, the API and the editor end here."""

from collections.abc import Callable, Sequence
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.codes import UNREADABLE, UNUSED
from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.core.files import read_bytes
from leaklint.engine.analysis import analyse
from leaklint.engine.result import INTERNAL_ERROR, FileResult
from leaklint.engine.suppression import suppressions
from leaklint.fix.proposal import propose
from leaklint.project.modules import Project
from leaklint.rules import RULES
from leaklint.syntax import Document, read_document, unreadable
from leaklint.syntax.document import Problem
from leaklint.syntax.faults import Fault

Load = Callable[[Path], bytes | str]


def lint(
    path: Path,
    config: Config,
    load: Load = read_bytes,
    earlier: Sequence[Path] = (),
    *,
    audit: bool = False,
    repairs: bool = True,
    short_cut: bool = True,
) -> FileResult:
    """Lint the file at an absolute path.

    `load` gives the content of this file and of those it imports, so unsaved text is no special
    case. `earlier` names the files that write the data which this one reads. `audit` asks for
    what the audit page shows, which costs more than the findings, and so does planning `repairs`.
    """
    settings = config.settings_for(path)
    document = _open(path, load)
    project = Project(document, load)
    found = [_as_diagnostic(problem) for problem in document.problems]
    reads = writes = frozenset[Path]()
    audited = None
    try:
        analysis = analyse(
            document,
            codes=settings.codes,
            contract=settings.contract_for(path),
            declared=settings.declared,
            modules=project,
            earlier=[writer for writer in map(project.read, earlier) if writer],
            short_cut=short_cut and not audit,
        )
        found += propose(analysis, document) if repairs else analysis.diagnostics
        if audit:
            from leaklint.report.audit import examine

            audited = examine(analysis, document, project)
    except Exception as error:
        found.append(_as_diagnostic(Problem.at(path, None, _internal_error(error))))
    else:
        reads, writes = analysis.reads, analysis.writes
    kept, used = _sift(found, config, project)
    is_whole = all(diagnostic.code != UNREADABLE for diagnostic in found)
    idle = _idle_comments(document, used, settings.codes_for(path)) if is_whole else ()
    spans = (
        span for d in (*kept, *idle) for span in (d.span, *d.reaches, *(r.span for r in d.related))
    )
    sources = project.sources(spans)
    consulted = frozenset(project.consulted)
    return FileResult(kept, sources, reads, writes, consulted, audited, used, idle)


def crashed(path: Path, cause: str) -> FileResult:
    """The result of a file that took its process with it. No comment or setting can silence it."""
    fault = Fault(
        f"The process that analysed this file died: {cause}",
        "If memory ran out, allow more or lower `--jobs`. If not, please report it, with the file.",
    )
    return FileResult((_as_diagnostic(Problem.at(path, None, fault)),))


def _open(path: Path, load: Load) -> Document:
    try:
        return read_document(path, load(path))
    except OSError as error:
        advice = "Make it readable, or add it to `exclude`."
        return unreadable(path, Fault(f"Cannot read the file: {error.strerror}", advice))
    except Exception as error:
        return unreadable(path, _internal_error(error))


def _internal_error(error: Exception) -> Fault:
    if isinstance(error, MemoryError):
        return Fault(f"{INTERNAL_ERROR}: out of memory", "Allow more, or lower `--jobs`.")
    return Fault(
        f"{INTERNAL_ERROR}: {type(error).__name__}: {error}",
        "The file was not analysed. This is a bug in leaklint: please report it, with the file.",
    )


def _as_diagnostic(problem: Problem) -> Diagnostic:
    rule = RULES[UNREADABLE]
    return Diagnostic(rule.code, rule.name, rule.level, problem.message, problem.help, problem.span)


def _sift(
    found: list[Diagnostic], config: Config, project: Project
) -> tuple[tuple[Diagnostic, ...], frozenset[Span]]:
    """Return the findings that stand, and the comments that silence the others.

    A finding answers to the settings and comments of the file where it stands.
    """
    kept, used = [], set[Span]()
    for path in dict.fromkeys(diagnostic.span.path for diagnostic in found):
        codes = config.settings_for(path).codes_for(path)
        document = project.read(path)
        comments = suppressions(document) if document else []
        for diagnostic in found:
            if diagnostic.span.path == path and diagnostic.code in codes:
                if covering := [comment.span for comment in comments if comment.covers(diagnostic)]:
                    used.update(covering)
                else:
                    kept.append(diagnostic)
    return tuple(kept), frozenset(used)


def _idle_comments(
    document: Document, used: frozenset[Span], codes: frozenset[str]
) -> tuple[Diagnostic, ...]:
    comments = suppressions(document) if UNUSED in codes else []
    idle = (c.as_unused() for c in comments if c.span not in used and c.can_be_judged(codes))
    return tuple(found for found in idle if not any(c.covers(found) for c in comments))
