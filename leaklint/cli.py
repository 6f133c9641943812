"""The `leaklint` command. The analysis is imported late, so that `--help` answers at once."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

import click

from leaklint import __version__
from leaklint.diagnostic import Level
from leaklint.errors import ConfigError
from leaklint.report import FORMATS, summary
from leaklint.report.terminal import printable

if TYPE_CHECKING:
    from leaklint.config import Config
    from leaklint.result import Report

Command = TypeVar("Command", bound=Callable[..., Any])

STDIN = Path("-")


class Refusal(click.ClickException):
    """Wrong usage or configuration."""

    exit_code = 2

    def format_message(self) -> str:
        return printable(self.message)


def _list_option(name: str, metavar: str, help: str) -> Callable[[Command], Command]:
    """An option that can be repeated and takes comma-separated values."""

    def split(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
        return tuple(item.strip() for text in given for item in text.split(",") if item.strip())

    return click.option(name, metavar=metavar, multiple=True, callback=split, help=help)


@click.command(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 clean, 1 findings, 2 wrong usage or configuration.",
)
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@_list_option("--select", "RULES", "Run only these rules: codes, prefixes or names.")
@_list_option("--extend-select", "RULES", "Run these rules too.")
@_list_option("--ignore", "RULES", "Do not run these rules.")
@_list_option("--exclude", "PATTERNS", "Also skip the files and folders that match.")
@click.option(
    "--force-exclude/--no-force-exclude",
    default=None,
    help="Skip excluded files even when they are named.",
)
@click.option(
    "--config",
    "config_file",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Take the settings from this file, not from the nearest pyproject.toml.",
)
@click.option(
    "--stdin-filename",
    type=click.Path(path_type=Path, readable=False),
    help="Lint standard input as if it were this file.",
)
@click.option(
    "--output-format",
    type=click.Choice(list(FORMATS)),
    default="full",
    show_default=True,
    help="How to write the findings.",
)
@click.option(
    "-o",
    "--output-file",
    type=click.Path(path_type=Path, dir_okay=False, readable=False),
    help="Write the findings here, not to standard output.",
)
@click.option("--statistics", is_flag=True, help="Count the findings of each rule instead.")
@click.option(
    "--fail-on",
    type=click.Choice(["warning", "error"]),
    help="The lowest level that makes the exit status 1.  [default: warning]",
)
@click.option("--exit-zero", is_flag=True, help="Exit with 0 whatever is found.")
@click.option("--no-cache", is_flag=True, expose_value=False, help="Read and write no cache.")
@click.option("--lsp", is_flag=True, help="Run as a language server, for an editor.")
@click.option("--explain", metavar="RULE", help="Explain a rule, with an example, and exit.")
@click.option("--list-rules", is_flag=True, help="List the rules and exit.")
@click.version_option(__version__, "-V", "--version", message="leaklint %(version)s")
def main(
    paths: tuple[Path, ...],
    stdin_filename: Path | None,
    output_format: str,
    output_file: Path | None,
    statistics: bool,
    exit_zero: bool,
    explain: str | None,
    list_rules: bool,
    lsp: bool,
    **settings: Any,
) -> None:
    """Find data leakage in Python scripts and Jupyter notebooks.

    PATHS are files and folders, by default the current folder. Use - for standard input.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if explain is not None or list_rules:
            _echo(_describe_rules(explain), sys.stdout)
            return
        config = _config(**settings)
        if lsp:
            from leaklint.lsp import serve

            serve(partial(_config, **settings))
            return
        form = FORMATS[output_format]
        report = _run(paths, stdin_filename, config, form.needs_audit)
        _write((form.statistics if statistics else form.findings)(report), output_file)
    except ConfigError as error:
        raise Refusal(str(error)) from error
    except BrokenPipeError:
        raise  # click ends quietly when the reader has gone.
    except OSError as error:
        raise Refusal(f"{error.filename or 'leaklint'}: {error.strerror}.") from error
    if form.for_people or not report.file_count:
        _echo(summary(report), sys.stderr)
    fails = any(config.settings_for(d.span.path).fails(d.level) for d in report.diagnostics)
    sys.exit(1 if fails and not exit_zero else 0)


def _describe_rules(selector: str | None) -> str:
    from leaklint.report.catalogue import explanation, listing
    from leaklint.rules import RULES
    from leaklint.selection import codes_of

    if selector is None:
        return listing(RULES.values())
    return "\n".join(explanation(RULES[code]) for code in sorted(codes_of(selector)))


def _config(
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    exclude: tuple[str, ...],
    force_exclude: bool | None,
    fail_on: Level | None,
    config_file: Path | None,
) -> Config:
    from leaklint.config import Config, Overrides
    from leaklint.patterns import typed_patterns
    from leaklint.selection import Selection

    selection = Selection(select or None, extend_select, ignore)
    overrides = Overrides(selection, typed_patterns(exclude), force_exclude, fail_on)
    return Config(overrides, config_file)


def _run(
    paths: tuple[Path, ...], stdin_filename: Path | None, config: Config, audit: bool
) -> Report:
    from leaklint.runner import run_paths, run_source

    if STDIN not in paths and stdin_filename is None:
        return run_paths(paths or [Path()], config, audit=audit)
    if any(path != STDIN for path in paths):
        raise Refusal("Standard input cannot be linted together with paths.")
    return run_source(sys.stdin.buffer.read(), stdin_filename or STDIN, config, audit=audit)


def _write(text: str, file: Path | None) -> None:
    if file is None:
        _echo(text, sys.stdout)
    else:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(click.unstyle(text), encoding="utf-8")


def _echo(text: str, stream: TextIO) -> None:
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    click.echo(text, stream, nl=False, color=colour)
