"""Tells the files on a command line from its options, where the shell or pre-commit does not."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from leaklint.core.files import absolute, is_file


class Program(click.Command):
    def main(self, *arguments: Any, **options: Any) -> Any:
        """On Windows, click would expand the values of options too, such as `--exclude`'s."""
        options["windows_expand_args"] = False
        return super().main(*arguments, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # The reason is optional, so it comes only after `=`. The next word may be a file.
        args = [f"{word}=" if word in ("--add-ignore", "--add-noqa") else word for word in args]
        return super().parse_args(ctx, _with_plain_files(args) if "--hook" in args else args)


def expanded(paths: Iterable[Path]) -> Iterator[Path]:
    """What a Unix shell does before the command starts, and those of Windows leave to it."""
    for path in paths:
        if sys.platform != "win32" or os.path.lexists(path):
            yield path
        else:
            pattern = os.path.expandvars(os.path.expanduser(path))  # noqa: PTH111
            yield from map(Path, glob.glob(pattern, recursive=True) or [pattern])  # noqa: PTH207


def _with_plain_files(words: list[str]) -> list[str]:
    """pre-commit puts each file once after the user's options, with no `--` between them."""
    options, files = list(words), dict[str, str]()
    while options and options[-1] not in files and is_file(Path(options[-1])):
        name = options.pop()
        files[name] = str(absolute(name)) if name.startswith("-") else name
    return [*options, *reversed(files.values())]
