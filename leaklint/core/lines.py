"""What can be told of Python text without reading it as code."""

import re

LINE_END = re.compile(r"\r\n|\r|\n")

# What is not code: a comment, a continuation or a string.
PROSE = re.compile(
    r"""
      \#[^\n]* | \\\n
    | \"\"\"(?>[^"\\]++|\\.|"(?!""))*+(?:\"\"\")? | '''(?>[^'\\]++|\\.|'(?!''))*+(?:''')?
    | "(?>[^"\\\n]++|\\.)*+"? | '(?>[^'\\\n]++|\\.)*+'?
    """,
    re.VERBOSE | re.DOTALL,
)


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this ends no line at a form feed or U+2028, and nor does Python."""
    return (LINE_END.sub("\n", text) if "\r" in text else text).split("\n")
