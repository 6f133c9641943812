"""Every file under `cases` gets the findings that its `# expect:` comments name, and no others."""

import re
from functools import cache
from pathlib import Path

import pytest

from leaklint import lint_paths
from leaklint.syntax.formats import SUFFIXES
from leaklint.syntax.reading import read_document

CASES = Path(__file__).parent / "cases"


def files_of(case):
    return [
        p for p in (sorted(case.rglob("*")) if case.is_dir() else [case]) if p.suffix in SUFFIXES
    ]


def expected(path):
    document = read_document(path, path.read_bytes())
    return {
        (cell, row, code)
        for cell in {cell.number for cell in document.cells}
        for row, line in enumerate(re.split(r"\r\n|\r|\n", document.source_of(cell)), 1)
        for code in re.findall(r"LK\d{3}", line.partition("# expect:")[2])
    }


@cache
def findings(group):
    return lint_paths([group])


@pytest.mark.parametrize(
    "case",
    [case for case in sorted(CASES.glob("*/*")) if files_of(case)],
    ids=lambda case: f"{case.parent.name}/{case.stem}",
)
def test_case(case):
    for path in files_of(case):
        here = [d for d in findings(case.parent) if d.span.path == path]
        found = {(d.span.cell, d.span.start.row, d.code) for d in here}
        if path.name.startswith("refuse_"):
            assert {code for _, _, code in found} == {"LK001"}
        else:
            assert found == (set() if path.name.startswith("ok_") else expected(path))
