"""What the command does once its options are read: lint, repair, write, and choose the status."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

import click

from leaklint.config.lookup import Config
from leaklint.core.codes import UNREADABLE
from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute, is_file
from leaklint.engine import cache
from leaklint.engine.baseline import apply, revision, without_accepted
from leaklint.engine.discovery import is_source
from leaklint.engine.executor import RunOptions
from leaklint.engine.result import Report
from leaklint.engine.runner import run_paths, run_source
from leaklint.frontends import passes
from leaklint.frontends.console import echo, is_interactive
from leaklint.frontends.outputs import check_output, write_output
from leaklint.report import FORMATS, summary
from leaklint.report.terminal import filename, printable
from leaklint.report.text import about_minor, stale

STDIN = Path("-")

# The name and the content of standard input, if that is what is linted.
Piped = tuple[Path, bytes] | None


@dataclass(frozen=True, eq=False)
class Command:
    """The fields are the options of the same names."""

    paths: tuple[Path, ...]
    hook: bool
    config_file: Path | None
    stdin_filename: Path | None
    output_format: str
    output_file: Path | None
    statistics: bool
    exit_zero: bool
    fix: bool
    diff: bool
    add_ignore: str | None
    write_baseline: Path | None
    prune_baseline: bool
    jobs: int | None
    no_cache: bool
    cache_dir: Path | None

    def execute(self, config: Config) -> int:
        """Return the exit status."""
        self._check_usage()
        piped = self._read_stdin()
        report = self._lint(piped, config)
        echo("".join(f"warning: {printable(notice)}\n" for notice in report.notices), sys.stderr)
        if self.diff:
            return self._status(self._show_diff(report, piped, config))
        if self.fix:
            report = self._repair(report, piped, config)
        if self.add_ignore is not None:
            report = self._silence(report, config, self.add_ignore)
        part = [] if piped else self.paths or [Path()]  # Unsaved text makes no entry stale.
        if self.write_baseline:
            report = _accept(absolute(self.write_baseline), report, part, config)
        elif self.prune_baseline:
            report = _prune(report, part, config)
        else:
            report = replace(
                report, stale=sum(r.stale for r in revision.pruned(report, part, config))
            )
        self._write(report, is_stdout_taken=bool(self.fix and piped))
        if self.write_baseline:
            echo(_next_steps(self.write_baseline, report), sys.stderr)
        found = report.diagnostics
        return self._status(any(config.settings_for(d.span.path).fails(d.level) for d in found))

    def _check_usage(self) -> None:
        if self.write_baseline and (self.fix or self.diff):
            raise ConfigError("--write-baseline cannot be used together with --fix or --diff.")
        if self.prune_baseline and (self.write_baseline or self.diff):
            raise ConfigError("--prune-baseline cannot be used with --write-baseline or --diff.")
        if self.add_ignore is not None:
            if self.fix or self.diff or self.write_baseline or self.prune_baseline:
                raise ConfigError("--add-ignore cannot be used with another option that writes.")
            if STDIN in self.paths or self.stdin_filename:
                raise ConfigError("--add-ignore edits files, and not standard input.")
            if not self.add_ignore.isprintable():
                raise ConfigError("The reason of --add-ignore must be one line of text.")
        in_use = [*self.paths, *filter(None, (self.stdin_filename, self.config_file))]
        if self.write_baseline:
            check_output("--write-baseline", self.write_baseline, in_use)
            in_use.append(self.write_baseline)
        if self.output_file:
            check_output("--output-file", self.output_file, in_use)

    def _read_stdin(self) -> Piped:
        if STDIN not in self.paths and self.stdin_filename is None:
            return None
        if any(path != STDIN for path in self.paths):
            raise ConfigError("Standard input cannot be linted together with paths.")
        return self.stdin_filename or STDIN, sys.stdin.buffer.read()

    def _lint(self, piped: Piped, config: Config) -> Report:
        if FORMATS[self.output_format].needs_audit:  # It shows more than the cache keeps.
            options = RunOptions(short_cut=False, passes=[passes.repairs, passes.audit])
        else:
            folder = None if self.no_cache else self.cache_dir or cache.default_folder()
            kept = cache.DiskCache(folder) if folder and not piped else None
            options = RunOptions(cache=kept, passes=[passes.repairs])
        if piped:
            return run_source(piped[1], piped[0], config, options)
        options = replace(
            options, workers=self.jobs or _cores(), progress=is_interactive(sys.stderr)
        )
        paths = self.paths or (Path(),)
        if self.hook:  # Of the files that pre-commit names, only those that a search would take.
            paths = tuple(path for path in paths if not is_file(path) or is_source(path))
        return run_paths(paths, config, options, hook=self.hook)

    def _show_diff(self, report: Report, piped: Piped, config: Config) -> bool:
        from leaklint.frontends.repairing import repair

        outcome = repair(report, config, stdin=piped)
        self._put(outcome.diff(terminal=not self.output_file and sys.stdout.isatty()), sys.stdout)
        echo(outcome.summary(dry_run=True) if report.file_count else summary(report), sys.stderr)
        return bool(outcome.repairs)

    def _repair(self, report: Report, piped: Piped, config: Config) -> Report:
        """Return what is left. Standard input goes to standard output, repaired or not."""
        from leaklint.frontends.repairing import repair

        outcome = repair(report, config, stdin=piped)
        if piped:
            piped = piped[0], outcome.repairs[0].new if outcome.repairs else piped[1]
            echo(piped[1], sys.stdout)
        else:
            outcome.save()
        echo(outcome.summary(dry_run=False), sys.stderr)
        return self._lint(piped, config) if outcome.repairs else report

    def _silence(self, report: Report, config: Config, reason: str) -> Report:
        """Return what is left."""
        from leaklint.frontends.repairing import silence

        outcome = silence(report, reason)
        outcome.save()
        echo(outcome.summary_of_comments(), sys.stderr)
        return self._lint(None, config) if outcome.repairs else report

    def _write(self, report: Report, is_stdout_taken: bool) -> None:
        form = FORMATS[self.output_format]
        text = (form.statistics if self.statistics else form.findings)(report)
        self._put(text, sys.stderr if is_stdout_taken else sys.stdout)
        if not self.statistics and (caveat := form.caveat(report, text)):
            echo(f"warning: {caveat}\n", sys.stderr)
        if form.for_people or not report.file_count:
            echo(summary(report), sys.stderr)
        else:
            echo(about_minor(report), sys.stderr)

    def _put(self, output: str | bytes, stream: TextIO) -> None:
        if self.output_file is None:
            echo(output, stream)
        elif isinstance(output, bytes):
            write_output(self.output_file, output)
        else:
            write_output(self.output_file, click.unstyle(output).encode(errors="backslashreplace"))

    def _status(self, fails: bool) -> int:
        return int(fails and not self.exit_zero)


def _accept(file: Path, report: Report, part: Sequence[Path], config: Config) -> Report:
    """Write the baseline, and return what a run with it would report."""
    revision.accepting(file, report, part, config).save()
    return apply(report, lambda path: file)


def _next_steps(baseline: Path, report: Report) -> str:
    name = printable(filename(absolute(baseline)))
    text = f"Wrote the baseline {name}. Runs use it once `baseline` in [tool.leaklint] names it.\n"
    if any(found.code == UNREADABLE for found in report.diagnostics):
        advice = "Mend that input, exclude it, or mark it with `# leaklint: ignore[LK001]`."
        text += f"A baseline takes no LK001, which could hide new leaks. {advice}\n"
    return text


def _prune(report: Report, part: Sequence[Path], config: Config) -> Report:
    if not (revisions := revision.pruned(report, part, config)):
        raise ConfigError("There is no baseline to prune. Name it with --baseline.")
    for revised in revisions:
        revised.save()
        name = printable(filename(revised.file))
        echo(f"Pruned {stale(revised.stale)} from the baseline {name}.\n", sys.stderr)
    accepted = replace(report, diagnostics=tuple(each.diagnostic for each in report.accepted))
    return replace(report, accepted=without_accepted(accepted, report.linted, config).accepted)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
