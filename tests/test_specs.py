"""The pages under `cases/specs` read as a specification: a heading, then code that shows it.

`# expect: LK101` marks a finding, and `# trace: scored held-out` the start of a step of `--trace`.
"""

import re
from pathlib import Path

import pytest

from leaklint import lint_source
from leaklint.config.lookup import Config
from leaklint.engine.executor import RunOptions
from leaklint.engine.runner import run_source
from leaklint.frontends import passes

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


@pytest.mark.parametrize("source", [each for each in examples() if "# trace:" in each.values[0]])
def test_steps(source):
    steps = run_source(source, Path("<source>"), Config(), RunOptions(passes=[passes.steps]))
    for row, line in enumerate(source.splitlines(), 1):
        seen = [step.text for step in steps.attachments if step.span.start.row == row]
        for wanted in re.findall(r"# trace: ([^#]*[^# ])", line):
            assert any(text.startswith(wanted) for text in seen), (line, seen)
