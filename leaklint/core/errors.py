"""Mistakes in what the user asked for, as opposed to findings in their code."""

from collections.abc import Iterable

INTERNAL_ERROR = "Internal error in leaklint"


class ConfigError(ValueError):
    """A setting or option is wrong. The message says which, and how to put it right."""


def did_you_mean(word: str, choices: Iterable[str], otherwise: str) -> str:
    from difflib import get_close_matches  # Slow to import, and rarely needed.

    close = get_close_matches(word, list(choices), n=1)
    return f"Did you mean `{close[0]}`?" if close else otherwise
