"""Does a job: from files and settings to the findings that stand after suppression."""

import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.codes import NOT_TRACED, UNREADABLE, UNUSED
from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.domain.columns import Named
from leaklint.domain.data import Data
from leaklint.engine import notices
from leaklint.engine.analysis import Analysis, Pass, judge
from leaklint.engine.job import Job, Task
from leaklint.engine.result import FileResult, Written
from leaklint.engine.suppression import suppressions
from leaklint.interp.interpreter import Interpreter
from leaklint.interp.runs.programs import ModuleTracer, Traced, trace_program
from leaklint.interp.values import External, Function
from leaklint.libraries.registry import Libraries
from leaklint.project.index import Index, closure
from leaklint.project.view import Project
from leaklint.rules import RULES
from leaklint.syntax import recent
from leaklint.syntax.document import Document, Problem
from leaklint.syntax.faults import Fault, internal_error

# Each call or bracket in the user's code takes a dozen frames of the interpreter.
_RECURSION_LIMIT = 5000


class Linter:
    def __init__(self, job: Job, config: Config, project: Project, short_cut: bool = True) -> None:
        self._job = job
        self._config = config
        self._project = project
        self._reached = frozenset(job.reached)
        libraries = Libraries(config.settings_for(job.paths[0]).declared)
        self._start = partial(Interpreter, libraries, project, short_cut, job.sharers)
        self._modules = ModuleTracer(self._start)

    def results(self, passes: Sequence[Pass]) -> Iterator[FileResult]:
        yield from (self._result(self._project.open(path), passes) for path in self._job.paths)
        if self._job.task is not Task.MODULES and not self._job.is_imported:
            recent.forget(self._job.paths[0])  # No other job will read it.

    def analyse(self, document: Document, codes: Collection[str]) -> Analysis:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        return judge(document, self._project, self._trace(document), codes, self._config)

    def _trace(self, document: Document) -> Traced:
        if self._job.task is Task.MODULES:
            return self._modules.trace(document, self._is_due)
        earlier = list(filter(None, map(self._project.read, self._job.earlier)))
        return trace_program(self._start, document, earlier, self._is_due)

    def _is_due(self, function: Function) -> bool:
        if self._job.is_imported:
            return function.scope.parent is not None
        is_left_out = not self._job.with_tests and self._is_test(function)
        return not is_left_out and (function.site.path, function.name) not in self._reached

    def _is_test(self, function: Function) -> bool:
        bases = function.owner.bases if function.owner else ()
        if any(isinstance(base, External) and base.name.endswith("TestCase") for base in bases):
            return True
        imports = self._project.index.outline(function.site.path).imports
        return function.name.lower().startswith("test") and any(
            i.module == "pytest" for i in imports
        )

    def _result(self, document: Document, passes: Sequence[Pass]) -> FileResult:
        path, settings = document.path, self._config.settings_for(document.path)
        result, found = FileResult(path), list[Diagnostic]()
        try:
            if self._job.task is not Task.SYNTAX:
                analysis = self.analyse(document, settings.codes)
                for extend in passes:
                    analysis = extend(analysis)
                result, found = self._summary(analysis), list(analysis.diagnostics)
        except Exception as error:
            found.append(_as_diagnostic(Problem.at(path, None, internal_error(error))))
        found += map(_as_diagnostic, self._problems(document))
        kept, used = self._sift(found)
        is_whole = all(diagnostic.code != UNREADABLE for diagnostic in found)
        idle = _idle_comments(document, used, settings.codes_for(path)) if is_whole else ()
        return replace(
            result,
            diagnostics=kept,
            sources=self._project.sources(span for d in (*kept, *idle) for span in d.spans),
            used_comments=used,
            idle_comments=idle,
            notices=(*result.notices, *notices.of_comments(document)),
        )

    def _problems(self, document: Document) -> list[Problem]:
        """Its own, and those of the code that it has loaded."""
        broken = [each for each in self._project.documents.values() if each.problems]
        if broken and len(self._job.paths) > 1:
            loaded = closure([document.path], self._project.index.imported)
            broken = [each for each in broken if each.path in loaded]
        return [problem for each in broken for problem in each.problems]

    def _summary(self, analysis: Analysis) -> FileResult:
        path, job = analysis.document.path, self._job
        traces = [evidence.trace for evidence in (analysis.evidence, *analysis.variations)]
        is_shared = job.is_imported or job.task is Task.MODULES
        calls = {site for t in traces for site in t.fit_calls if is_shared or site.path != path}
        lost = {found.span for found in analysis.diagnostics if found.code == NOT_TRACED}
        writes = {Written(file, _gist(t.writes[file])) for t in traces for file in t.writes}
        return FileResult(
            path,
            reads=frozenset().union(*(trace.reads for trace in traces)),
            writes=frozenset(writes),
            hands=frozenset(job.earlier).union(*(trace.hands for trace in traces)),
            entered=frozenset(f for t in traces for f in t.entered if is_shared or f[0] != path),
            followed=frozenset(site.span for site in calls) - lost,
            attachments=analysis.attachments,
            notices=tuple(notices.of_contract(analysis.evidence)),
        )

    def _sift(self, found: list[Diagnostic]) -> tuple[tuple[Diagnostic, ...], frozenset[Span]]:
        """Return the findings that stand, and the comments that silence the others.

        A finding answers to the settings and comments of the file where it stands.
        """
        kept, used = [], set[Span]()
        for path in dict.fromkeys(diagnostic.span.path for diagnostic in found):
            codes = self._config.settings_for(path).codes_for(path) | {NOT_TRACED}
            comments = suppressions(self._project.open(path))
            for diagnostic in found:
                if diagnostic.span.path == path and diagnostic.code in codes:
                    if covering := [each.span for each in comments if each.covers(diagnostic)]:
                        used.update(covering)
                    else:
                        kept.append(diagnostic)
        return tuple(kept), frozenset(used)


def analyse(path: Path, config: Config, index: Index) -> Analysis:
    """One file as a program, by every rule, whatever the settings and comments say."""
    project = Project(index, path.parent)
    linter = Linter(Job(Task.PROGRAM, (path,), with_tests=True), config, project)
    analysis = linter.analyse(project.open(path), RULES)
    leaks = (found for found in analysis.diagnostics if found.code != NOT_TRACED)
    return replace(analysis, diagnostics=tuple(leaks))


def crashed(path: Path, cause: str) -> FileResult:
    """The result of a file that took its process with it. No comment or setting can silence it."""
    fault = Fault(
        f"The process that analysed this file died: {cause}",
        "If memory ran out, allow more or lower `--jobs`. If not, please report it, with the file.",
    )
    return FileResult(path, (_as_diagnostic(Problem.at(path, None, fault)),))


def _gist(tables: list[Data]) -> str | None:
    for data in tables:
        is_derived = any(type(origin) is Named and origin.version for origin in data.flat.origins)
        if is_derived or data.marks or any(part.conditions for part in data.rows):
            return None
    return " ".join(source.name for data in tables for source in data.rows.sources) or None


def _as_diagnostic(problem: Problem) -> Diagnostic:
    rule = RULES[UNREADABLE]
    return Diagnostic(rule.code, rule.name, rule.level, problem.message, problem.help, problem.span)


def _idle_comments(
    document: Document, used: frozenset[Span], codes: frozenset[str]
) -> tuple[Diagnostic, ...]:
    comments = suppressions(document) if UNUSED in codes else []
    idle = (c.as_unused() for c in comments if c.span not in used and c.can_be_judged(codes))
    return tuple(found for found in idle if not any(c.covers(found) for c in comments))
