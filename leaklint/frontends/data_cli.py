"""The `leaklint-data` command. Without the extra `data`, it can still help and explain."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from leaklint import __version__
from leaklint.config.lookup import Config, Overrides
from leaklint.config.selection import Selection
from leaklint.core.codes import TABLE_CODES
from leaklint.core.diagnostic import Level
from leaklint.core.errors import ConfigError
from leaklint.core.impact import Impact
from leaklint.engine.result import Report
from leaklint.frontends import cli
from leaklint.frontends.arguments import Program
from leaklint.frontends.console import echo, is_interactive
from leaklint.frontends.outputs import check_output, write_output
from leaklint.report import FORMATS, summary
from leaklint.report.terminal import printable
from leaklint.report.text import about_minor

_TABLES = (".csv", ".tsv", ".parquet", ".gz", ".zst", ".bz2", ".xz", ".zip")
_SHARED = {
    *("select", "extend_select", "ignore", "config_file", "output_file", "statistics"),
    *("fail_on", "min_impact", "exit_zero", "explain", "list_rules"),
}


@click.command(cls=Program, context_settings=cli.main.context_settings, epilog=cli.main.epilog)
@click.argument("tables", nargs=-1, type=click.Path(path_type=Path, exists=True, readable=False))
@click.option("--target", metavar="COLUMN", help="The column to predict.")
@click.option("--id", metavar="COLUMN", help="The column that names each row.")
@click.option("--group", metavar="COLUMN", help="The entity that must stay on one side.")
@click.option("--time", metavar="COLUMN", help="The time by which training must come first.")
@click.option("--text", metavar="COLUMN", multiple=True, help="Look for near duplicates here.")
@click.option("--forbidden", metavar="PATTERN", multiple=True, help="Also forbid these columns.")
@click.option("--split-column", metavar="COLUMN", help="Take the sides from one table.")
@click.option("--train-value", metavar="VALUE", help="What that column calls the training rows.")
@click.option("--date-format", metavar="FORMAT", help="How dates are written, such as %d/%m/%Y.")
@click.option("--show-values", is_flag=True, help="Print the cells of the example rows.")
@click.option(
    "--output-format",
    type=click.Choice([name for name, form in FORMATS.items() if not form.needs_audit]),
    default="full",
    show_default=True,
    help="How to write the findings.",
)
@click.version_option(__version__, "-V", "--version", message="leaklint-data %(version)s")
def main(
    tables: tuple[Path, ...],
    explain: str | None,
    list_rules: bool,
    output_format: str,
    output_file: Path | None,
    statistics: bool,
    exit_zero: bool,
    **options: Any,
) -> None:
    """Check the tables of a split for leaks that no code shows.

    TABLES are the training table and then each held-out one: CSV, TSV, Parquet or JSON Lines,
    compressed or as a folder of parts. The contract in pyproject.toml supplies the columns that
    are not named here.
    """
    with cli.exit_statuses():
        if explain is not None or list_rules:
            echo(cli.describe_rules(explain, TABLE_CODES), sys.stdout)
            return
        if output_file:
            if output_file.suffix.lower() in _TABLES:  # A forgotten name makes it the first table.
                raise ConfigError(f"--output-file will not write to {output_file}, a table's name.")
            check_output("--output-file", output_file, tables)
        report, fails = _check(tables, **options)
        form = FORMATS[output_format]
        text = (form.statistics if statistics else form.findings)(report)
        if output_file:
            write_output(output_file, click.unstyle(text).encode(errors="backslashreplace"))
        else:
            echo(text, sys.stdout)
        echo((summary if form.for_people else about_minor)(report), sys.stderr)
        sys.exit(int(fails and not exit_zero))


main.params[-1:-1] = [option for option in cli.main.params if option.name in _SHARED]


def _check(
    tables: tuple[Path, ...],
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    config_file: Path | None,
    fail_on: Level | None,
    min_impact: Impact | None,
    **options: Any,
) -> tuple[Report, bool]:
    try:
        from leaklint.data.runner import Request, run
    except ModuleNotFoundError as error:
        raise ConfigError(str(error)) from error

    selection = Selection(select or None, extend_select, ignore)
    config = Config(Overrides(selection, fail_on=fail_on, min_impact=min_impact), config_file)
    try:
        outcome = run(Request(tables, **options), config, _show_step)
    finally:
        _show_step("")
    echo("".join(f"warning: {printable(notice)}\n" for notice in outcome.notices), sys.stderr)
    settings = outcome.settings
    shown = tuple(found for found in outcome.findings if settings.shows(found))
    minor = tuple(found for found in outcome.findings if not settings.shows(found))
    report = Report(shown, {}, len(tables), minor=minor)
    return report, any(settings.fails(found.level) for found in shown)


def _show_step(step: str) -> None:
    """One line on a terminal, which the next step overwrites."""
    if is_interactive(sys.stderr):
        width = shutil.get_terminal_size().columns - 1
        echo(f"\r{printable(step)[:width]:{width}}\r", sys.stderr)


if __name__ == "__main__":
    main(prog_name="leaklint-data")
