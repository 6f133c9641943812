"""The YAML at the top of a Markdown notebook."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from leaklint.core.diagnostic import Position
from leaklint.syntax.faults import Fault

_ADVICE = "Correct the header. It says which cells run, and in which language."


class Header(NamedTuple):
    """The rows of its two rules. Each is 0 if it is not there."""

    start: int = 0
    end: int = 0
    text: str = ""

    @classmethod
    def of(cls, lines: Sequence[str]) -> Self:
        start = next((row for row, line in enumerate(lines, 1) if line.strip()), 0)
        if not start or lines[start - 1].rstrip() != "---":
            return cls()
        for index in range(start, len(lines)):
            if lines[index].rstrip() in ("---", "..."):
                return cls(start, index + 1, "\n".join(lines[start:index]))
            if lines[index].startswith("```"):
                break
        return cls(start)


def header_of(header: Header) -> tuple[dict[str, Any], list[Fault]]:
    """Every value is text, whatever its tag."""
    if header.start and not header.end:
        message = "The header is never closed by a line of `---`"
        return {}, [Fault(message, _ADVICE, Position(header.start, 1), 3)]
    if not header.text:
        return {}, []
    import yaml  # Slow to import, and only these notebooks need it.

    try:
        settings = yaml.load(header.text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        row, column = (mark.line + 1, mark.column + 1) if mark else (0, 1)
        reason = getattr(error, "problem", None) or str(error).partition("\n")[0]
        place = Position(header.start + row, column)
        return {}, [Fault(f"The header is not valid YAML: {reason}", _ADVICE, place)]
    return settings if isinstance(settings, dict) else {}, []


def option(settings: object, *keys: str) -> str:
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, str) else ""
