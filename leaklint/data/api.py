"""The public function."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeAlias

from leaklint.config.lookup import Config, Overrides
from leaklint.config.selection import Selection
from leaklint.data.finding import Finding
from leaklint.data.runner import Request, run


class Frame(Protocol):
    """A table of pandas, polars or Arrow."""

    @property
    def columns(self) -> object: ...


Source: TypeAlias = Frame | str | PathLike[str]


def check_split(
    train: Source,
    *held_out: Source,
    target: str | None = None,
    id: str | None = None,
    group: str | None = None,
    time: str | None = None,
    text: str | Iterable[str] = (),
    forbidden: str | Iterable[str] = (),
    split_column: str | None = None,
    train_value: str | None = None,
    date_format: str | None = None,
    select: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] = (),
    show_values: bool = False,
) -> list[Finding]:
    """Check tables or files as `leaklint-data` does: `assert not check_split(train, test)`.

    The nearest `pyproject.toml` supplies what is not given. Raises FileNotFoundError for a missing
    path and ConfigError for a wrong column, setting or rule, and warns of a check that cannot run.
    """
    request = Request(
        tuple(Path(s) if isinstance(s, str | PathLike) else s for s in (train, *held_out)),
        target=target,
        id=id,
        group=group,
        time=time,
        text=_several(text),
        forbidden=_several(forbidden),
        split_column=split_column,
        train_value=train_value,
        date_format=date_format,
        show_values=show_values,
    )
    selection = Selection(None if select is None else _several(select), ignore=_several(ignore))
    outcome = run(request, Config(Overrides(selection)))
    for notice in outcome.notices:
        warnings.warn(notice, stacklevel=2)
    return [found for found in outcome.findings if outcome.settings.shows(found)]


def _several(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
