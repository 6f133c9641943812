"""Finds data leakage in Python scripts and Jupyter notebooks."""

from leaklint.api import lint_paths, lint_source
from leaklint.diagnostic import Diagnostic, Position, Related, Span
from leaklint.errors import ConfigError

__version__ = "0.1.0"
__all__ = ["ConfigError", "Diagnostic", "Position", "Related", "Span", "lint_paths", "lint_source"]
