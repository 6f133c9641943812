"""Standard output and standard error."""

import os
from typing import TextIO

import click


def is_interactive(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def echo(text: str | bytes, stream: TextIO) -> None:
    colour = is_interactive(stream) and not os.environ.get("NO_COLOR")
    click.echo(text, stream, nl=False, color=colour)
