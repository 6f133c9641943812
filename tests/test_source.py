"""Reading scripts and notebooks: magics, positions and the causes of unreadable input."""

import ast
import json
from pathlib import Path

import libcst as cst
import libcst.matchers as m
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from libcst.metadata import MetadataWrapper, PositionProvider

from leaklint.core.diagnostic import Position
from leaklint.core.lines import split_lines
from leaklint.syntax.magics import mask
from leaklint.syntax.nesting import nested
from leaklint.syntax.parse import parse_cell
from leaklint.syntax.reading import read_document
from leaklint.syntax.walk import descendants

INPUTS = Path(__file__).parent / "cases" / "inputs"
SCRIPT, NOTEBOOK = Path("/project/a.py"), Path("/project/a.ipynb")


def text_of(document, pattern):
    """Cut each matching node out of the user's text, by its span."""
    sources = {cell.number: split_lines(cell.source) for cell in document.cells}
    spans = [s.span(node) for s in document.statements for node in m.findall(s.node, pattern)]
    return [sources[s.cell][s.start.row - 1][s.start.column - 1 : s.end.column - 1] for s in spans]


@pytest.mark.parametrize(
    "path",
    [
        path
        for path in sorted(INPUTS.iterdir())
        if path.suffix in (".py", ".ipynb") and not path.name.startswith(("ok_", "refuse_"))
    ],
    ids=lambda path: path.name,
)
def test_awkward_input_keeps_its_positions(path):
    document = read_document(path, path.read_bytes())
    fit = m.Call(m.Attribute(attr=m.Name("fit_transform")))
    assert text_of(document, fit) == ["StandardScaler().fit_transform(X)"]
    broken = [cell.number for cell in document.cells if "expect: LK001" in cell.source]
    assert [problem.span.cell for problem in document.problems] == broken


@pytest.mark.parametrize(
    "source",
    [
        "# header\n\n\nx = 1\n\n# lead\n@decorate\ndef f():\n\tg()\n\t# tail\n\n# lead\nfit(X)",
        "if a:\n    pass\n  # odd\nelse:\n    b = '''\n'''; fit(X)",
        "x = 1 + \\\n    2\nfit(X)",
        'a = f"{"("}"\n\n# lead\nb = 1\n\nfit(X)',
        "\fa = 1\nb = 2\ntry: c\nexcept: d\n@e\n\n@f\nclass G: pass\nelse_ = fit(X)",
        "%time fit(X)",
        "%time   y = fit(X)",
        "y = %time fit(X)",
        "time y = fit(X)",
        "%time for x in xs: fit(X)",
        "for x in xs:\n    %time y = fit(X)\n    z = 1",
        "%%capture out\n%%time\n    %time fit(X)",
        "  # note\n!ls\nif a:\n  fit(X)",
        ">>> if a:\n...     fit(X)",
        "%run other.py\nfit(X)",
        *(f"%%{magic}\nfit(X)" for magic in ("pyspark", "python", "python3.12", "local", "px")),
        *(f"%%spark{options}\nfit(X)" for options in ("", " -o df", " -l python -c spark")),
        "%%script --bg /usr/bin/python3 -u\nfit(X)",
        "%%time\n%%script python\nfit(X)",
        '!ls\nprint("score = %f" % fit(X))',
        "name = '\ud83d'; fit(X)",
    ],
    ids=ascii,
)
def test_spans_are_in_the_users_text(source, notebook):
    document = read_document(NOTEBOOK, notebook(source))
    assert text_of(document, m.Call(m.Name("fit"))) == ["fit(X)"]


def test_statements_can_be_located_in_any_order():
    statements = read_document(SCRIPT, "a\n\nb = f(\n)\n# note\nc\n").statements
    rows = [statements[i].span(statements[i].node).start.row for i in (1, 2, 0)]
    assert rows == [3, 6, 1]


def test_deep_trees_have_positions():
    source = "x = " + " + ".join(["1"] * 600) + "\ny = a" + ".b()" * 300
    statements = read_document(SCRIPT, source).statements
    assert statements[1].span(statements[1].node).end == Position(2, 1206)


@pytest.mark.parametrize(
    ("source", "python"),
    [
        ("%run prep.py -n 3", 'get_ipython().run_line_magic("run", "prep.py -n 3")'),
        ("run prep.py  # why", 'get_ipython().run_line_magic("run", "prep.py") # why'),
        ("files = !ls", "files = __magic__()"),
        ("rows['a'], (b, c) = %sql select 1", "rows['a'], (b, c) = __magic__()"),
        ("!echo a \\\n b\nx", "pass\n\nx"),
        ("%time", "pass"),
        ("%time !ls", "pass"),
        ("df.head?", "pass"),
        ("time = 1\ncat -= 1\nx = a != b", "time = 1\ncat -= 1\nx = a != b"),
    ],
)
def test_masking(source, python):
    assert mask(source).text == python


@pytest.mark.parametrize(
    "source",
    [
        *("%%bash\nls (", "#@title Go\n%%sql\nselect *", "%sql\nselect * from t", "%%time"),
        *("%%spark -c sql\nselect *", "%%spark --language=scala\nx (", "%%spark\nval x = 1"),
        *("%%spark config\n{", "%%sparkr\nx (", "%%script bash\nls (", "%%python2\nprint 1"),
        "%%timeit\nx",
    ],
)
def test_cells_without_python_are_silent(source):
    parsed = parse_cell(source)
    assert (list(parsed.body), parsed.fault) == ([], None)


def test_cells_of_another_language_are_counted_but_not_read(notebook):
    prose = {"cell_type": "markdown", "source": "x = ("}
    sql = {"cell_type": "code", "source": "x = (", "metadata": {"vscode": {"languageId": "sql"}}}
    blank = {"cell_type": "code", "source": None, "outputs": None}
    document = read_document(NOTEBOOK, notebook(prose, sql, blank, "x = 1"))
    assert [statement.cell for statement in document.statements] == [4]
    assert not document.problems


@pytest.mark.parametrize(
    ("path", "content", "cause", "row"),
    [
        (SCRIPT, b"a = 1\nb = 2\nc = '\xe9'\n", "byte 0xe9 is not valid UTF-8", 3),
        (SCRIPT, b"c = '\xe9'\n", "Cannot decode", 1),
        (SCRIPT, b"# coding: nonsense\n", "unknown encoding", 1),
        (SCRIPT, b"# coding: hex\n", "Cannot decode", 1),
        (SCRIPT, b"a = 1\n\x00", "null bytes", 2),
        (SCRIPT, "a = 1\nb = 'x' b'y'\n", "Syntax error", 2),
        (SCRIPT, "a = (\nb = 1\n", "never closed", 1),
        (SCRIPT, "a = (", "never closed", 1),
        (SCRIPT, "a = 1\nif a:\n", "indented block", 2),
        (SCRIPT, "a = 1\n<<<<<<< HEAD\n", "merge conflict", 2),
        (SCRIPT, "version https://git-lfs.github.com/spec/v1\n", "Git LFS", 1),
        (NOTEBOOK, b"", "empty file", 1),
        (NOTEBOOK, b"\xff\xfe{\x00", "not valid UTF-8", 1),
        (NOTEBOOK, '{\n"cells": [,', "not valid JSON", 2),
        (NOTEBOOK, "[]", "no `nbformat` version", 1),
        (NOTEBOOK, '{"cells": []}', "no `nbformat` version", 1),
        (NOTEBOOK, '{"nbformat": 5}', "version 5 is not supported", 1),
        (NOTEBOOK, '{"nbformat": 4, "cells": null}', "notebook format", 1),
        pytest.param(NOTEBOOK, "[" * 100_000, "Not a Jupyter notebook", 1, id="deep JSON"),
    ],
)
def test_unreadable_input_names_its_cause(path, content, cause, row):
    (problem,) = read_document(path, content).problems
    assert cause in problem.message
    assert problem.span.start.row == row


@pytest.mark.parametrize("new", ["t'{a}'", "type A = int", 'f"{a["b"]}"', "try: a\nexcept A, B: c"])
def test_new_syntax_is_not_blamed_for_a_later_error(new):
    assert not read_document(SCRIPT, f"{new}\nmatch a:\n case {{1: b, **c,}}: d").problems
    (problem,) = read_document(SCRIPT, f"{new}\n\nx = 1 +\ny = 2").problems
    assert problem.span.start.row == new.count("\n") + 3


@pytest.mark.parametrize(
    ("kernel", "read"),
    [("ir", [2]), ("julia-1.10", [2]), ("python3", [1, 2, 3]), ("iris", [1, 2, 3])],
)
def test_the_name_of_a_kernel_tells_the_language(notebook, kernel, read):
    content = notebook("x <- 1", "%%python\nx = 1", "%%spark\nx", kernelspec={"name": kernel})
    assert [cell.number for cell in read_document(NOTEBOOK, content).cells] == read


def test_conflict_markers_in_a_string_are_just_text():
    assert not read_document(SCRIPT, '"""\n<<<<<<< HEAD\n"""\n').problems


FRAGMENTS = [
    *("%time ", "%%time", "!", "%", "?", "%run ", ">>> ", "ls "),
    *("x", " = ", "f(", ")", "'", '"""', "#", "\\", "if x:"),
    *("\n", "\r\n", "    ", "\t", "\f", "\u2028"),
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_any_cell_is_read_without_moving_a_line(source):
    lines = split_lines(source)
    assert mask("\n".join(lines)).text.count("\n") == len(lines) - 1
    cell = {"cell_type": "code", "source": source}
    document = read_document(NOTEBOOK, json.dumps({"nbformat": 4, "cells": [cell]}))
    assert all(1 <= problem.span.start.row <= len(lines) for problem in document.problems)


def opened(top):
    """The statements that the sieve took out here, or else the statement itself."""
    names = m.findall(top.node, m.Name()) if m.matches(top.node, m.SimpleStatementLine()) else []
    return [top.opened(glance) for name in names for glance in top.glances(name)] or [top]


def test_positions_agree_with_pythons_own():
    path = Path(ast.__file__)
    expected = [node.lineno for node in ast.parse(path.read_bytes()).body]
    tops = read_document(path, path.read_bytes()).statements
    statements = [statement for top in tops for statement in opened(top)]
    assert [s.span(s.node).start.row for s in statements] == expected


def test_positions_agree_with_libcsts_own():
    source = Path(json.__file__).read_text() + "a = 1\na = 1\nif a:\n    a = 1\na = 1\n"
    document = read_document(SCRIPT, source)
    parsed = document.cells[0].parsed
    wrapper, rows = MetadataWrapper(parsed.module, unsafe_skip_copy=True), [0, *parsed.sieved.rows]
    ranges = wrapper.resolve(PositionProvider)
    for statement in reversed(document.statements):
        for node in m.findall(statement.node, m.MatchIfTrue(bool)):
            if isinstance(node, cst.BaseExpression | cst.BaseStatement):
                span, expected = statement.span(node), ranges[node]
                assert span.start == Position(rows[expected.start.line], expected.start.column + 1)
                assert span.end == Position(rows[expected.end.line], expected.end.column + 1)


def test_unchanged_cells_keep_their_trees_and_share_none(notebook):
    def trees(path, *cells):
        return [cell.parsed for cell in read_document(path, notebook(*cells)).cells]

    before = trees(NOTEBOOK, "a", "b", "a")
    after = trees(NOTEBOOK, "c", "a", "a", "a")
    assert after[1:3] == [before[0], before[2]]
    assert len({*after, *trees(NOTEBOOK.with_stem("other"), "a")}) == 5


def test_trees_are_kept_for_a_few_files_only(monkeypatch):
    monkeypatch.setattr("leaklint.syntax.recent._MAX_CHARACTERS", 50)
    first = read_document(SCRIPT, "a").cells[0].parsed
    for number in range(100):
        read_document(SCRIPT.with_stem(str(number)), "a")
    assert read_document(SCRIPT, "a").cells[0].parsed is not first


NESTED = '''\
@a
@b(1,
   2)
class A:
\t# note
\tdef f(self): return 1; x = 2
\t@c

\tasync def g(self):
\t  try:
\t      x = f(a,
  b, """
 c""") + \\
\t        d
\t  except E: y = 1
\t  except F:
\t      z = [1]; w = z
\t  else:
\t      match z:
\t        case 1:
\t          v = 1
\t        case _: v = 2
\t  finally:
\t      if a:
\t        u = 1
\t      elif b:
\t        while c: u = 2
\t        else:
\t          u = 3
\t      else:
\t        u = 4
'''


@pytest.mark.parametrize(
    ("source", "is_narrowed"),
    [
        (NESTED, True),
        (Path(json.decoder.__file__).read_text(), True),
        ("""if a:\n  b = f"{c["("]}"\n  d = e(1)\n  f = 2\n""", False),
    ],
    ids=["clauses", "real", "misleading quotes"],
)
def test_the_statement_around_a_node_changes_no_position(source, is_narrowed):
    document = read_document(SCRIPT, source)
    assert not document.problems
    parsed = document.cells[0].parsed
    assert bool(nested(parsed.module, parsed.sieved.lines)) is is_narrowed
    for top in document.statements:
        nodes = list(descendants(top.node))
        for around in (n for n in nodes if isinstance(n, cst.BaseStatement | cst.Assign)):
            for node in (*descendants(around), top.node):
                assert top.span(node, around) == top.span(node)
