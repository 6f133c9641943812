"""Finds data leakage in Python scripts and Jupyter notebooks."""

from typing import TYPE_CHECKING

from leaklint.core.diagnostic import Diagnostic, Position, Related, Span
from leaklint.core.errors import ConfigError
from leaklint.frontends.api import lint_paths, lint_source

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__version__ = "0.1.0"
__all__ = ["ConfigError", "Diagnostic", "Position", "Related", "Span", "lint_paths", "lint_source"]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Called by `%load_ext leaklint`."""
    from leaklint.frontends.ipython import load

    load(shell)


def unload_ipython_extension(shell: "InteractiveShell") -> None:
    """Called by `%unload_ext leaklint`."""
    from leaklint.frontends.ipython import unload

    unload(shell)
