"""The pages under `cases/specs` read as a specification: a heading, then code that shows it."""

import re
from pathlib import Path

import pytest

from leaklint import lint_source

SPECS = Path(__file__).parent / "cases" / "specs"
BLOCK = re.compile(
    r"^(?:## ([^\n]+)\n(?:(?!```).)*)?```python\n(.*?)^```", re.MULTILINE | re.DOTALL
)


def examples():
    """A page's first block has no heading. It runs before each of the others."""
    for page in sorted(SPECS.glob("*.md")):
        (_, prelude), *blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
        for title, code in blocks:
            yield pytest.param(prelude + code, id=f"{page.stem}: {title}")


@pytest.mark.parametrize("source", list(examples()))
def test_spec(source):
    lines = source.splitlines()
    expected = [
        (code, line)
        for line in lines
        for code in re.findall(r"LK\d{3}", line.partition("# expect:")[2])
    ]
    found = [(d.code, lines[d.span.start.row - 1]) for d in lint_source(source)]
    assert sorted(found) == sorted(expected)
