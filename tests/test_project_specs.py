"""Pages under `cases/projects`: each heading is a project, and each block one of its files."""

import re
from pathlib import Path

import pytest

from leaklint import lint_paths

PAGES = Path(__file__).parent / "cases" / "projects"
FILE = re.compile(r"^```\w+ (\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PROJECTS = [
    pytest.param(dict(FILE.findall(section)), id=f"{page.stem}: {section.splitlines()[0]}")
    for page in sorted(PAGES.glob("*.md"))
    for section in page.read_text(encoding="utf-8").split("\n## ")[1:]
]


@pytest.mark.parametrize("files", PROJECTS)
def test_project(files, write, notebook):
    """A notebook is written as its one cell."""
    root = write({n: notebook(text) if n.endswith(".ipynb") else text for n, text in files.items()})
    expected = [
        (name, row, code)
        for name, text in files.items()
        for row, line in enumerate(text.splitlines(), 1)
        for code in re.findall(r"LK\d{3}", line.partition("# expect:")[2])
    ]
    found = [
        (d.span.path.relative_to(root).as_posix(), d.span.start.row, d.code)
        for d in lint_paths(root)
    ]
    assert sorted(found) == sorted(expected)


def test_the_trace_crosses_files(write):
    write(
        {
            "prep.py": "def fill(table):\n    return table.fillna(table.mean())\n",
            "train.py": "import prep\nX = prep.fill(pd.read_csv('a'))\na, b = train_test_split(X)",
        }
    )
    (finding,) = lint_paths("train.py")
    assert finding.span.path.name == "prep.py"
    assert {(r.span.path.name, r.span.start.row, r.message) for r in finding.related} == {
        ("train.py", 2, "called from here"),
        ("train.py", 3, "split here"),
    }
