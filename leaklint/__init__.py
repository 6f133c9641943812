"""Finds data leakage in Python scripts and Jupyter notebooks."""

# Nothing is imported here, not even `typing`: under `python -m leaklint`, the user's folder leads
# `sys.path` until `__main__` has run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from leaklint.core.diagnostic import Diagnostic, Position, Related, Span
    from leaklint.core.errors import ConfigError
    from leaklint.frontends.api import lint_paths, lint_source

__version__ = "0.1.0"
__all__ = ["ConfigError", "Diagnostic", "Position", "Related", "Span", "lint_paths", "lint_source"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from leaklint.core import diagnostic, errors
    from leaklint.frontends import api

    return (vars(diagnostic) | vars(errors) | vars(api))[name]


def __dir__() -> list[str]:
    return [*globals(), *__all__]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Called by `%load_ext leaklint`."""
    from leaklint.frontends.ipython import load

    load(shell)


def unload_ipython_extension(shell: "InteractiveShell") -> None:
    """Called by `%unload_ext leaklint`."""
    from leaklint.frontends.ipython import unload

    unload(shell)
