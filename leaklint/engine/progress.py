"""A progress bar on standard error, which shows only once a run has turned out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

T = TypeVar("T")

_PATIENCE = 1.0  # seconds


def with_progress(items: Iterable[T], total: int) -> Iterator[T]:
    started, rest = time.monotonic(), iter(items)
    for done, item in enumerate(rest, 1):
        yield item
        if done < total and time.monotonic() - started >= _PATIENCE:
            with click.progressbar(
                length=total, label="Linting", show_pos=True, file=sys.stderr
            ) as bar:
                bar.update(done)
                for item in rest:
                    yield item
                    bar.update(1)
