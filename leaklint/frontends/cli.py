"""The `leaklint` command. The analysis is imported late, so that `--help` answers at once."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from leaklint import __version__
from leaklint.core.codes import NAMES, TABLE_CODES
from leaklint.core.diagnostic import Level
from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute
from leaklint.core.impact import IMPACTS, Impact
from leaklint.engine.garbage import collect_rarely
from leaklint.frontends.arguments import Program, expanded
from leaklint.frontends.console import echo
from leaklint.report import FORMATS
from leaklint.report.terminal import printable

if TYPE_CHECKING:
    from leaklint.config.lookup import Config

Main = TypeVar("Main", bound=Callable[..., Any])

_FILE = click.Path(path_type=Path, dir_okay=False, readable=False)
_INTERRUPTED = 130


class Refusal(click.ClickException):
    """Wrong usage or configuration."""

    exit_code = 2

    def format_message(self) -> str:
        return printable(self.message)


def _list_option(name: str, metavar: str, help: str) -> Callable[[Main], Main]:
    """An option that can be repeated and takes comma-separated values."""

    def split(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
        return tuple(item.strip() for text in given for item in text.split(",") if item.strip())

    return click.option(name, metavar=metavar, multiple=True, callback=split, help=help)


@click.command(
    cls=Program,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 clean, 1 findings, 2 wrong usage or configuration.",
)
@click.argument(
    "paths",
    nargs=-1,
    type=click.Path(path_type=Path, readable=False),
    callback=lambda context, argument, paths: tuple(expanded(paths)),
)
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
    type=_FILE,
    help="Write the findings or the diff here, not to standard output.",
)
@click.option("--statistics", is_flag=True, help="Count the findings of each rule instead.")
@click.option(
    "--fail-on",
    type=click.Choice(["warning", "error"]),
    help="The lowest level that makes the exit status 1.  [default: warning]",
)
@click.option(
    "--min-impact",
    type=click.Choice(IMPACTS),
    help="Leave out the findings whose likely harm to the score is less.  [default: low]",
)
@click.option("--exit-zero", is_flag=True, help="Exit with 0 whatever is found.")
@click.option("--fix", is_flag=True, help="Apply the repairs. This changes what the code computes.")
@click.option("--diff", is_flag=True, help="Show the repairs as a diff, and change no code.")
@click.option(
    "--add-ignore",
    "--add-noqa",
    metavar="[=REASON]",
    help="Accept the present findings with comments in the code.",
)
@click.option("--baseline", type=_FILE, help="Leave out the findings that this file accepts.")
@click.option("--no-baseline", is_flag=True, help="Report the accepted findings too.")
@click.option("--write-baseline", type=_FILE, help="Accept the present findings in this file.")
@click.option("--prune-baseline", is_flag=True, help="Drop from the baseline what is gone.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Use at most this many processes.  [default: one for each core]",
)
@click.option(
    "--no-cache", is_flag=True, envvar="LEAKLINT_NO_CACHE", help="Read and write no cache."
)
@click.option(
    "--cache-dir",
    type=click.Path(path_type=Path, readable=False),
    envvar="LEAKLINT_CACHE_DIR",
    help="Keep the cache here.  [default: .leaklint_cache in the project's root]",
)
@click.option("--hook", is_flag=True, help="Take the files as pre-commit passes them.")
@click.option(
    "--trace",
    type=click.Path(path_type=Path, exists=True, dir_okay=False),
    help="Show how the data of this file was followed, and exit.",
)
@click.option("--show-files", is_flag=True, help="List the files that would be linted, and exit.")
@click.option("--show-settings", is_flag=True, help="Show the first file's settings, and exit.")
@click.option("--lsp", is_flag=True, help="Run as a language server, for an editor.")
@click.option("--explain", metavar="RULE", help="Explain a rule, with an example, and exit.")
@click.option("--list-rules", is_flag=True, help="List the rules and exit.")
@click.version_option(__version__, "-V", "--version", message="leaklint %(version)s")
def main(
    explain: str | None,
    list_rules: bool,
    lsp: bool,
    trace: Path | None,
    show_files: bool,
    show_settings: bool,
    **options: Any,
) -> None:
    """Find data leakage in Python scripts and Jupyter notebooks.

    PATHS are files and folders, by default the current folder. Use - for standard input.
    """
    collect_rarely()
    from leaklint.frontends.command import Command

    command = Command(**{field.name: options.pop(field.name) for field in fields(Command)})
    options["no_baseline"] |= command.write_baseline is not None
    with exit_statuses():
        if explain is not None or list_rules:
            echo(describe_rules(explain), sys.stdout)
            return
        config = _config(command.config_file, **options)
        if lsp:
            from leaklint.frontends.lsp import serve

            serve(partial(_config, command.config_file, **options))
            return
        if trace or show_files or show_settings:
            from leaklint.frontends import inspection

            show = inspection.files if show_files else inspection.settings
            echo(
                inspection.trace(trace, config) if trace else show(command.paths, config),
                sys.stdout,
            )
            return
        sys.exit(command.execute(config))


@contextmanager
def exit_statuses() -> Iterator[None]:
    """Whatever goes wrong ends in a message and a status, and no text fails to print."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except ConfigError as error:
        raise Refusal(str(error)) from error
    except BrokenPipeError:
        raise  # click ends quietly when the reader has gone.
    except OSError as error:
        raise Refusal(f"{error.filename or 'leaklint'}: {error.strerror}.") from error
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)  # click would exit with 1, which means findings.


def describe_rules(selector: str | None, listed: Collection[str] = NAMES) -> str:
    from leaklint.config.selection import codes_of
    from leaklint.report.catalogue import explanation, listing
    from leaklint.rules import RULES

    if selector is None:
        return listing(RULES[code] for code in listed)
    return "\n".join(explanation(RULES[code]) for code in sorted(codes_of(selector)))


def _config(
    config_file: Path | None,
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    exclude: tuple[str, ...],
    force_exclude: bool | None,
    fail_on: Level | None,
    baseline: Path | None,
    no_baseline: bool,
    min_impact: Impact | None,
) -> Config:
    from leaklint.config.lookup import Config, Overrides
    from leaklint.config.patterns import typed_patterns
    from leaklint.config.selection import Selection, codes_of

    if select and all(codes_of(selector) <= TABLE_CODES for selector in select):
        raise ConfigError("These rules look at tables and not at code. Run `leaklint-data`.")
    selection = Selection(select or None, extend_select, ignore)
    accepted = baseline and absolute(baseline)
    overrides = Overrides(
        selection,
        typed_patterns(exclude),
        force_exclude,
        fail_on,
        accepted,
        no_baseline,
        min_impact,
    )
    return Config(overrides, config_file)
