"""What does not change where the data goes does not change the findings."""

import ast
import builtins
from random import Random

import pytest
from generated.programs import Program, write_program
from generated.wrapping import names

from leaklint import lint_source

PLOT = """\
import matplotlib.pyplot as plt
from sklearn import decomposition
for shown in [{variables}]:
    filled = shown.fillna(shown.mean())
    plt.plot(decomposition.PCA(2).fit_transform(filled / filled.std()))"""


@pytest.fixture(params=range(40))
def program(request):
    return write_program(Random(request.param))


def calls_reported(text):
    """Each finding as its code and the number of its call, which no rewriting here changes."""
    calls = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
    ends = [(call.end_lineno, call.end_col_offset + 1) for call in calls]
    return sorted(
        (d.code, ends.index((d.span.end.row, d.span.end.column))) for d in lint_source(text)
    )


def lines_reported(program):
    def line(span):
        text = program.cells[span.cell - 1] if span.cell else program.script
        return text.splitlines()[span.start.row - 1]

    return [
        (d.code, line(d.span), d.message) for d in lint_source(program.source, program.filename)
    ]


def renamed(text):
    """The variables get names that say nothing."""
    tree = ast.parse(text)
    stored = sorted(names([text], ast.Store))
    stored += [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
    new = {
        old: f"v{i}" for i, old in enumerate(dict.fromkeys(stored)) if not hasattr(builtins, old)
    }
    own = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new[node.arg]
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) in own:
            for keyword in node.keywords:
                keyword.arg = new[keyword.arg]
    return ast.unparse(tree)


def test_renaming(program):
    assert calls_reported(renamed(program.script)) == calls_reported(program.script)


def test_reformatting(program):
    spread = program.script.replace("(", "(  # fit(X)\n\t").replace("'", '"')
    assert calls_reported(spread) == calls_reported(program.script)


def test_an_added_plot(program):
    at = Random(program.script).randint(1, len(program.cells))
    top_level = [cell for cell in program.cells[:at] if not cell.startswith(("def ", "class "))]
    plot = PLOT.format(variables=", ".join(sorted(names(top_level, ast.Store))))
    cells = (*program.cells[:at], plot, *program.cells[at:])
    assert lines_reported(Program(cells)) == lines_reported(Program(program.cells))


def test_script_against_notebook(program):
    script, notebook = (Program(program.cells, is_notebook) for is_notebook in (False, True))
    assert lines_reported(notebook) == lines_reported(script)
