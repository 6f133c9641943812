"""The public functions. They import the rest on first use, so `import leaklint` stays quick."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.diagnostic import Diagnostic

if TYPE_CHECKING:
    from leaklint.config.lookup import Config
    from leaklint.engine.executor import RunOptions


def lint_paths(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]],
    *,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
) -> list[Diagnostic]:
    """Lint files and folders as the command does, with the settings of their `pyproject.toml`.

    Raises FileNotFoundError for a missing path and ConfigError for a wrong setting or rule.
    """
    from leaklint.engine.runner import run_paths

    several = [paths] if isinstance(paths, str | PathLike) else paths
    return list(run_paths(map(Path, several), _config(select, ignore), _options()).diagnostics)


def lint_source(
    source: str | bytes,
    filename: str | PathLike[str] = "<source>",
    *,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
) -> list[Diagnostic]:
    """Lint `source` as if it were saved as `filename`, which need not exist.

    The name decides which settings apply, where imports are looked up, and, by the suffix `.ipynb`,
    whether the source is a notebook. Raises ConfigError for a wrong setting or rule.
    """
    from leaklint.engine.runner import run_source

    return list(run_source(source, Path(filename), _config(select, ignore), _options()).diagnostics)


def _options() -> RunOptions:
    from leaklint.engine.executor import RunOptions
    from leaklint.frontends import passes

    return RunOptions(passes=[passes.repairs])


def _config(select: Iterable[str] | None, ignore: Iterable[str]) -> Config:
    from leaklint.config.lookup import Config, Overrides
    from leaklint.config.selection import Selection

    selected = None if select is None else _selectors(select)
    return Config(Overrides(Selection(selected, ignore=_selectors(ignore))))


def _selectors(given: Iterable[str]) -> tuple[str, ...]:
    """A string is an iterable of strings too, so no type checker would catch `select="LK101"`."""
    return (given,) if isinstance(given, str) else tuple(given)
