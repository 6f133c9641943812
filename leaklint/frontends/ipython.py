"""`%load_ext leaklint`: after each cell, warn of new leaks in the cells as they really ran."""

from __future__ import annotations

import json
import sys
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leaklint.config.lookup import Config
from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute
from leaklint.core.lines import split_lines
from leaklint.engine.executor import RunOptions
from leaklint.engine.result import Report, Sources
from leaklint.engine.runner import run_source
from leaklint.frontends import passes
from leaklint.report.frame import frame
from leaklint.report.terminal import printable
from leaklint.syntax.parse import parse_cell

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell

# Where VS Code and Jupyter leave the notebook's path.
_PATH_VARIABLES = ("__vsc_ipynb_file__", "__session__")
_CELLS_TO_WAIT = 3
_EVENTS = ("pre_run_cell", "post_run_cell")

_watchers: dict[InteractiveShell, _Watcher] = {}


def load(shell: InteractiveShell) -> None:
    unload(shell)
    watcher = _watchers[shell] = _Watcher(shell)
    for event in _EVENTS:
        shell.events.register(event, getattr(watcher, event))


def unload(shell: InteractiveShell) -> None:
    if watcher := _watchers.pop(shell, None):
        for event in _EVENTS:
            shell.events.unregister(event, getattr(watcher, event))


class _Watcher:
    """Keeps the session as a notebook in which cell 3 is `In [3]`."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        history = shell.history_manager.input_hist_raw[1:] if shell.history_manager else []
        self._cells = list(map(_if_it_parses, history))
        self._path = _notebook_path(shell)
        self._running: ExecutionInfo | None = None
        self._told: set[Hashable] = set()
        self._complaint = ""
        self._waiting: dict[Span, int] = {}
        # With the cache, the writers of its tables are traced only once.
        self._options = RunOptions(cache={}, passes=[passes.held_out])

    def pre_run_cell(self, info: ExecutionInfo) -> None:
        # `%%capture` runs its body as a cell within the cell.
        self._running = self._running or info

    def post_run_cell(self, result: ExecutionResult | None) -> None:
        if self._running:
            if result and result.info is not self._running:
                return
            self._cells.append(_part_that_ran(result) if result else "")
            self._running = None
        limit = sys.getrecursionlimit()
        try:
            self._warn()
        except ConfigError as error:
            if str(error) != self._complaint:
                self._print(f"leaklint: {printable(str(error))}\n")
            self._complaint = str(error)
        else:
            self._complaint = ""
        finally:
            sys.setrecursionlimit(limit)  # The analysis raises it, and this process is the user's.

    def _warn(self) -> None:
        cells = [{"cell_type": "code", "source": source} for source in self._cells]
        notebook = json.dumps({"nbformat": 4, "nbformat_minor": 4, "cells": cells})
        report = run_source(notebook, self._path, Config(), self._options)
        for finding in report.diagnostics:
            span = finding.span  # A cell that runs again has a new number, and the same text.
            source = report.sources.get((span.path, span.cell))
            key = finding.code, finding.columns, span.path, source, span.start
            if key not in self._told and not self._is_too_early(finding, report):
                self._told.add(key)
                self._print(self._draw(finding, report.sources))

    def _is_too_early(self, finding: Diagnostic, report: Report) -> bool:
        """Where rows are held out, their score usually follows the training score."""
        if finding.code != "LK202" or self._path not in report.attachments:
            return False
        first_seen = self._waiting.setdefault(finding.span, len(self._cells))
        return len(self._cells) < first_seen + _CELLS_TO_WAIT

    def _draw(self, finding: Diagnostic, sources: Sources) -> str:
        """A place is named by its prompt, since the number is not that of a cell on the page."""
        shown: dict[tuple[Path, int | None], str] = {}

        def at_prompt(span: Span) -> Span:
            source = sources.get((span.path, span.cell), "")
            if span.path == self._path:
                span = replace(span, path=Path(f"In [{span.cell}]"), cell=None)
            shown[span.path, span.cell] = source
            return span

        related = tuple(replace(step, span=at_prompt(step.span)) for step in finding.related)
        # `--fix` cannot reach a session's history.
        finding = replace(finding, span=at_prompt(finding.span), related=related, fix=None)
        return frame(finding, shown)

    def _print(self, text: str) -> None:
        click.echo(text, sys.stderr, nl=False, color=self._shell.colors.lower() != "nocolor")


def _notebook_path(shell: InteractiveShell) -> Path:
    """It decides which settings apply. Imports start from the current folder, as the kernel's."""
    names = (str(shell.user_ns.get(variable, "")) for variable in _PATH_VARIABLES)
    return absolute(next((Path(n).name for n in names if n.endswith(".ipynb")), "session.ipynb"))


def _part_that_ran(result: ExecutionResult) -> str:
    """A cell that fails has still run the top-level statements before the one that raised."""
    source = (result.info and result.info.raw_cell) or ""
    if result.error_before_exec:
        return ""
    if result.error_in_exec is None:
        return source
    traceback = result.error_in_exec.__traceback__
    if not (traceback and traceback.tb_next):  # The first frame is IPython's own.
        return ""
    lines = split_lines(source)
    # IPython drops blank lines from the top before it counts.
    blank = next((index for index, line in enumerate(lines) if line.strip()), 0)
    failed = (traceback.tb_next.tb_lineno or 0) + blank
    return _if_it_parses("\n".join(lines[: _statement_start(source, failed) - 1]))


def _statement_start(source: str, row: int) -> int:
    parsed = parse_cell(source)
    starts = (parsed.locate(index, node)[0].row for index, node in enumerate(parsed.body))
    return max((start for start in starts if start <= row), default=1)


def _if_it_parses(source: str) -> str:
    """IPython has shown the syntax error already."""
    return "" if parse_cell(source).fault else source
