"""From source and settings to diagnostics. The command line, the API and the editor end here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from leaklint.analysis import analyse
from leaklint.config import Config
from leaklint.diagnostic import Diagnostic
from leaklint.files import read_bytes
from leaklint.fix.proposal import propose
from leaklint.project import Project
from leaklint.result import FileResult, Sources
from leaklint.rules import RULES
from leaklint.selection import UNREADABLE
from leaklint.source import Document, read_document, unreadable
from leaklint.source.document import Problem
from leaklint.source.faults import Fault
from leaklint.suppression import suppressions

Load = Callable[[Path], bytes | str]


def lint(
    path: Path,
    config: Config,
    load: Load = read_bytes,
    earlier: Sequence[Path] = (),
    *,
    audit: bool = False,
) -> FileResult:
    """Lint the file at an absolute path.

    `load` gives the content of this file and of those it imports, so unsaved text is no special
    case. `earlier` names the files that write the data which this one reads. `audit` asks for
    what the audit page shows, which costs more than the findings.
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
        )
        found += propose(analysis, document)
        if audit:
            from leaklint.audit import examine

            audited = examine(analysis, document, project)
    except Exception as error:
        found.append(_as_diagnostic(Problem.at(path, None, _internal_error(error))))
    else:
        reads, writes = analysis.reads, analysis.writes
    kept = tuple(_unsilenced(found, config, project))
    consulted = frozenset(project.consulted)
    return FileResult(kept, _sources(kept, project), reads, writes, consulted, audited)


def _open(path: Path, load: Load) -> Document:
    try:
        return read_document(path, load(path))
    except OSError as error:
        advice = "Make it readable, or add it to `exclude`."
        return unreadable(path, Fault(f"Cannot read the file: {error.strerror}", advice))
    except Exception as error:
        return unreadable(path, _internal_error(error))


def _internal_error(error: Exception) -> Fault:
    return Fault(
        f"Internal error in leaklint: {type(error).__name__}: {error}",
        "The file was not analysed. This is a bug in leaklint: please report it, with the file.",
    )


def _as_diagnostic(problem: Problem) -> Diagnostic:
    rule = RULES[UNREADABLE]
    return Diagnostic(rule.code, rule.name, rule.level, problem.message, problem.help, problem.span)


def _unsilenced(found: list[Diagnostic], config: Config, project: Project) -> Iterator[Diagnostic]:
    """A finding answers to the settings and comments of the file where it stands."""
    for path in dict.fromkeys(diagnostic.span.path for diagnostic in found):
        codes = config.settings_for(path).codes_for(path)
        document = project.read(path)
        comments = suppressions(document) if document else []
        for diagnostic in found:
            wanted = diagnostic.span.path == path and diagnostic.code in codes
            if wanted and not any(comment.covers(diagnostic) for comment in comments):
                yield diagnostic


def _sources(diagnostics: Iterable[Diagnostic], project: Project) -> Sources:
    spans = (span for d in diagnostics for span in (d.span, *(r.span for r in d.related)))
    places = {(span.path, span.cell) for span in spans}
    return {
        (path, cell.number): cell.source
        for path in {path for path, _ in places}
        if (document := project.read(path))
        for cell in document.cells
        if (path, cell.number) in places
    }
