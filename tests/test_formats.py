"""Notebooks that are saved as text. `# expect:` marks a finding, and `LEAK` stands for one line."""
# ruff: noqa: E501

import random
import re
import textwrap
from pathlib import Path

import pytest
from command import places, run
from lsp_editor import applied, start
from lsprotocol import types

from leaklint import lint_paths, lint_source
from leaklint.frontends.lsp.actions import suppression
from leaklint.frontends.lsp.buffers import Buffer, Text
from leaklint.frontends.lsp.error_recovery import mended

PARTS = {
    "LOAD": "import pandas as pd; X = pd.read_csv('a.csv')",
    "IMPORTS": "from sklearn import preprocessing as p, model_selection as m",
    "FIT": "X = p.StandardScaler().fit_transform(X)",
    "LEAK": "X = p.StandardScaler().fit_transform(X)  # expect: LK101",
    "MAKE": "Z = p.StandardScaler().fit_transform(X)",
    "SPLIT": "a, b = m.train_test_split(X)",
    "CUT": "a, b = m.train_test_split(Z)",
}
KERNEL = "---\nkernelspec:\n  name: python3\n---\n"
JUPYTEXT = "---\njupyter:\n  kernelspec:\n    language: python\n---\n"
MARIMO = "import marimo\napp = marimo.App()\n@app.cell\ndef _():\n    LOAD\n    IMPORTS\n"
DATABRICKS = "# Databricks notebook source\nLOAD\nIMPORTS\n# COMMAND ----------\n"
NEXT = "\n# COMMAND ----------\n"


def spelled(text):
    return re.sub(r"\b[A-Z]+\b", lambda word: PARTS.get(word[0], word[0]), text)


def around(middle, opening="```{python}", head=""):
    return f"{head}{opening}\nLOAD\nIMPORTS\n```\n\n{middle}\n\n{opening}\nSPLIT\n```\n"


def myst(middle, head=KERNEL):
    return around(middle, "```{code-cell} ipython3", head)


def jupytext(middle):
    return around(middle, "```python", JUPYTEXT)


def percent(middle):
    return f"# %%\nLOAD\nIMPORTS\n\n{middle}\n\n# %%\nSPLIT\n"


NO_EVAL = "---\nexecute:\n  eval: false\n---\n"
CASES = {
    "options.qmd": around("```{python fit, echo=FALSE}\n#| fig-cap: |\n#|   x\nLEAK\n```"),
    "long_fence.qmd": around("```` {python}\ns = '''\n```\n'''\nLEAK\n````"),
    "in_list.qmd": around("1. Scale:\n\n    ```{python}\n    if X is not None:\n        LEAK\n    ```"),
    "in_quote.qmd": around("> ```{python}\n> LEAK\n> ```"),
    "timed.qmd": around("```{python}\n#| label: a\n%%time\nLEAK\n```"),
    "inline_code.qmd": around("```x``` is inline.\n```{python}\nLEAK\n```"),
    "shown_only.qmd": around("```{.python}\nFIT\n```\n```{{python}}\nFIT\n```\n~~~\nFIT\n~~~"),
    "quoted_cell.qmd": around("````markdown\n```{python}\nFIT\n```\n````"),
    "not_evaluated.qmd": around("```{python, eval=FALSE}\nFIT\n```\n```{python}\n# | eval: false\nFIT\n```"),
    "nothing_evaluated.qmd": around("```{python}\nFIT\n```", head=NO_EVAL),
    "evaluated_all_the_same.qmd": NO_EVAL + "```{python}\n#| eval: true\nLOAD\nIMPORTS\nLEAK\nSPLIT\n```",
    "tagged_header.qmd": around("```{python}\nLEAK\n```", head="---\ndate: !expr Sys.Date()\n---\n"),
    "silenced.qmd": around("```{python}\n# leaklint: ignore[LK101]\nFIT\n```"),
    "bad_cell.qmd": around("  ```{python}\n  f(  # expect: LK001\n  ```\n```{python}\nLEAK\n```"),
    "bad_header.qmd": around("```{python}\nLEAK\n```", head="---\na: b: c  # expect: LK001\n---\n"),
    "r_only.qmd": "```{r}\nx <- 1\n```\n",
    "empty.qmd": "",
    "myst_options.md": myst("```{code-cell}\n---\ntags: [a]\nmystnb:\n  b: c\n---\nLEAK\n```"),
    "myst_colons.md": myst("::::{note}\n:::{code-cell} python\n:label: a\nLEAK\n:::\n::::"),
    "myst_no_kernel.md": myst("```{code-cell} python\nLEAK\n```", "---\ntitle: A\n---\n"),
    "myst_skipped.md": myst("```{code-cell} ipython3\n:tags: [skip-execution]\nFIT\n```"),
    "myst_shown_only.md": myst("```python\nFIT\n```\n```{code-block} python\nFIT\n```"),
    "myst_shell.md": myst("+++\n```{code-cell}\n:tags: [a]\n%%bash\nls (\n```"),
    "myst_in_r.md": myst("```{code-cell} r\nx <- %a\n```", "---\nkernelspec:\n  name: ir\n---\n"),
    "about_myst.md": "---\ntitle: A\n---\n````md\n```{code-cell}\nf(\n```\n````\n",
    "post.md": around("```python\nFIT\nf(\n```", "```python", "---\ntitle: jupyter\n---\n"),
    "jupytext.md": jupytext('```python tags=["parameters"]\nLEAK\n```\n```bash\nls (\n```'),
    "jupytext_region.md": jupytext("<!-- #region -->\n```python\nFIT\n```\n<!-- #endregion -->"),
    "jupytext_idle.md": jupytext('```python .noeval\nFIT\n```\n```python active="md"\nFIT\n```'),
    "jupytext_active.md": jupytext('```python active="ipynb,md"\nLEAK\n```\n~~~python\nf(\n~~~'),
    "percent_time.py": percent("# %% Scale\nif X is not None:\n    # %time LEAK\n    pass"),
    "percent_assigned.py": percent("# %%\n# X = %time p.scale(X)  # expect: LK105"),
    "percent_vs_code.py": percent("#%%\n#!%time LEAK"),
    "percent_remarks.py": percent("# %%\n# %time is too slow\n# # %time FIT\n# %run it again"),
    "percent_prose.py": percent("# %% [markdown]\n# %time FIT"),
    "percent_timeit.py": percent("# %%\n# %%timeit\nFIT"),
    "percent_cell_time.py": percent("# %%\n# %%time\nLEAK"),
    "percent_in_block.py": percent("if X is None:\n    pass\n# %%\nelse:\n    X\n# %%\n    LEAK"),
    "percent_in_string.py": percent("s = '''\n# %%\nf(\n'''\nt = [\n# %%\n1]\nLEAK"),
    "percent_bad_cell.py": percent("# %%\nf(  # expect: LK001\n# %%\nLEAK"),
    "script_comment.py": "LOAD\nIMPORTS\n# %time FIT\nSPLIT\n",
    "databricks_python.py": DATABRICKS + "# DBTITLE 1,Scale\n# MAGIC %python\n# MAGIC LEAK" + NEXT + "SPLIT",
    "databricks_time.py": DATABRICKS + "# MAGIC %%time\n# MAGIC\n# MAGIC LEAK" + NEXT + "SPLIT",
    "databricks_prose.py": DATABRICKS + "# MAGIC %md-sandbox A\n# MAGIC FIT" + NEXT + "SPLIT",
    "databricks_skipped.py": DATABRICKS + "# MAGIC %skip\n# MAGIC FIT" + NEXT + "SPLIT",
    "databricks_pip.py": DATABRICKS + "# MAGIC %pip install a \\\n# MAGIC  b" + NEXT + "LEAK\nSPLIT",
    "databricks_bad_cell.py": DATABRICKS + "f(  # expect: LK001" + NEXT + "LEAK\nSPLIT",
    "marimo_stale_signature.py": MARIMO
    + "@app.cell\ndef _():\n    CUT\n@app.cell(\n    hide_code=True,\n)\nasync def _(\n    X,\n):\n"
    "    await f()\n    MAKE  # expect: LK101\n    return (\n        Z,\n    )\n",
    "marimo_class.py": MARIMO
    + "@app.cell\ndef _():\n    Z = Scale().of(X)\n    CUT\n@app.class_definition\nclass Scale:\n"
    "    def of(self, X):\n        LEAK\n        return X\n",
    "marimo_disabled.py": MARIMO + "@app.cell(disabled=True)\ndef _():\n    MAKE\n@app.cell\ndef _():\n    CUT",
    "marimo_string.py": MARIMO
    + "@app.cell\ndef _():\n    s = '''\n@app.cell\nf(\n'''\n    MAKE  # expect: LK101\n    CUT\n",
    "marimo_bad_cell.py": MARIMO
    + "@app.cell\ndef _():\n    f(  # expect: LK001\n    return\n"
    "@app.cell\ndef _():\n    MAKE  # expect: LK101\n    CUT\n",
    "marimo_cycle.py": MARIMO + "@app.cell\ndef _():\n    u = v  # expect: LK001\n@app.cell\ndef _():\n    v = u\n",
    "marimo_comprehension.py": MARIMO + "@app.cell\ndef _():\n    u = [v for v in X]\n@app.cell\ndef _():\n    v = u\n",
    "marimo_silenced.py": "# leaklint: ignore-file\n" + MARIMO + "    MAKE\n    CUT\n",
    "marimo.md": "---\nmarimo-version: 0.20.0\n---\n```python {.marimo}\nCUT\n```\n"
    '```{.python.marimo name="a"}\nLOAD\nIMPORTS\nMAKE  # expect: LK101\n```\n',
}  # fmt: skip


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("name", CASES)
def test_findings_stand_on_the_real_lines(write, name, line_end):
    lines = spelled(CASES[name]).split("\n")
    write({name: line_end.join(lines)})
    found = lint_paths(".")
    marks = ((row, line.partition("# expect: ")[2]) for row, line in enumerate(lines, 1))
    assert [(d.span.start.row, d.code) for d in found] == [mark for mark in marks if mark[1]]
    for span in (d.span for d in found if d.code == "LK101"):
        code = lines[span.start.row - 1][span.start.column - 1 : span.end.column - 1]
        assert (span.cell, code) == (None, "p.StandardScaler().fit_transform(X)")


@pytest.mark.parametrize(
    "files",
    [
        {"a.qmd": around("{{< include parts/_fit.qmd >}}"), "parts/_fit.qmd": "```{python}\nLEAK\n```"},
        {"posts/a.qmd": around('{{< include "/_fit.qmd" >}}'), "_fit.qmd": "```{python}\nLEAK\n```"},
        {"a.md": myst("```{code-cell}\n:load: fit.py\n```"), "fit.py": "LEAK"},
        {"a.py": percent("# %%\n# %run -i fit.py"), "fit.py": "LEAK"},
        {"a/a.py": DATABRICKS + '# MAGIC %run\n# MAGIC "../b/my fit" $n="1"' + NEXT + "SPLIT", "b/my fit.py": "LEAK"},
    ],
)  # fmt: skip
def test_an_included_file_runs_in_place_also_when_only_it_is_staged(write, files):
    write({"pyproject.toml": ""} | {name: spelled(text) for name, text in files.items()})
    included = list(files)[1]
    for arguments in ((), ("--hook", included)):
        assert [place[:2] for place in places(*arguments)] == [("LK101", included)]


def test_databricks_runs_a_jupyter_notebook_by_its_bare_name(write, notebook):
    main = DATABRICKS + "# MAGIC %run ./fit" + NEXT + "SPLIT"
    write({"a.py": spelled(main), "fit.ipynb": notebook(spelled("FIT"))})
    assert places() == [("LK101", "fit.ipynb", 1, 1)]


@pytest.mark.parametrize(
    ("name", "content", "row", "cause"),
    [
        ("a.qmd", "Text\n```{python}\nx = 1\n", 2, "never closed"),
        ("a.qmd", "```{python}\nx = 1\n```{python}\ny = 1\n```\n", 1, "never closed"),
        ("a.md", KERNEL[:-4] + "```{code-cell}\nx = 1\n```\n", 1, "header is never closed"),
        ("a.md", myst("").encode("utf-16"), 1, "Cannot decode"),
        ("a.md", myst("é").encode("latin-1"), 10, "Cannot decode"),
        ("a.qmd", "```{python}\n<<<<<<< a\nx = 1\n=======\n>>>>>>> b\n```", 2, "merge conflict"),
        ("a.qmd", "<<<<<<< a\n```{python}\nx\n```\n=======\n>>>>>>> b\n", 1, "merge conflict"),
        ("a.qmd", "version https://git-lfs.github.com/spec/v1\noid sha256:1\n", 1, "LFS"),
        ("a.py", MARIMO + "<<<<<<< a\n    x = 1\n=======\n>>>>>>> b\n", 7, "merge conflict"),
    ],
)
def test_a_broken_notebook_is_told_its_cause(name, content, row, cause):
    [found] = lint_source(content, name)
    assert (found.code, found.span.start.row) == ("LK001", row)
    assert cause in found.message


@pytest.mark.parametrize("seed", range(3))
def test_a_notebook_with_lines_lost_or_cut_never_crashes(write, seed):
    chance = random.Random(seed)
    for name, text in CASES.items():
        lines = spelled(text).split("\n")
        for _ in range(chance.randint(1, 3)):
            at, other = chance.randrange(len(lines)), chance.choice(lines)
            lines[at] = chance.choice(["", other, f"  {other}", other[: len(other) // 2]])
        text = "\n".join(lines)
        for found in lint_source(text, name):
            assert "Internal error" not in found.message, text
            assert found.span.start.row <= len(lines), text
        typed = mended(Buffer(Path(name), {None: Text("", 1, text)})).content
        for found in lint_source(typed, name):
            suppression(found, text)


def test_prose_is_not_among_the_files(write):
    write({"a.md": "# A\n", "b.md": "---\ntitle: é\n---\n".encode("latin-1"), "c.md": myst("")})
    for arguments in ((), ("--hook", "a.md", "b.md", "c.md")):
        assert "in 1 file" in run(*arguments).stderr


IN_CELLS = [
    "import pandas as pd\nfrom sklearn.model_selection import train_test_split\n"
    "from sklearn.preprocessing import StandardScaler\nX, s = pd.read_csv('a.csv'), StandardScaler()",
    "print(1)\nX = s.fit_transform(X)",
    "a, b = train_test_split(X)",
]  # fmt: skip
REPAIRED = [IN_CELLS[0], "print(1)", f"{IN_CELLS[2]}\na = s.fit_transform(a)\nb = s.transform(b)"]


@pytest.mark.parametrize(
    ("name", "cell"), [("a.qmd", "Text\n```{{python}}\n{}\n```\n"), ("a.py", "# %%\n{}\n\n")]
)
def test_a_repair_stays_within_the_cells(write, name, cell):
    write({name: "".join(map(cell.format, IN_CELLS))})
    assert run("--fix").exit_code == 0
    assert Path(name).read_text() == "".join(map(cell.format, REPAIRED))


def test_marimo_is_not_repaired():
    cells = (f"@app.cell\ndef _():\n{textwrap.indent(cell, '    ')}\n" for cell in IN_CELLS)
    text = "import marimo\napp = marimo.App()\n" + "".join(cells)
    text = text.replace("X = s.", "Z = s.").replace("split(X)", "split(Z)")
    assert "which marimo does not allow" in run("-", stdin=text).stdout


async def test_the_editor_keeps_a_finding_while_a_line_is_typed(tmp_path):
    uri = (tmp_path / "a.qmd").as_uri()
    text = spelled(around("- A\n  ```{python}\n  FIT\n  print(X.\n  ```"))
    async with start() as editor:
        item = types.TextDocumentItem(uri, "quarto", 1, text)
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        assert await editor.found(uri) == [("LK101", 7)]
        [ignore] = await editor.actions(uri, 7)
        assert "transform(X)  # leaklint: ignore[LK101]\n" in applied(ignore, uri, text)
        as_notebook = editor.open(
            (tmp_path / "b.md").as_uri(), spelled("LOAD\nIMPORTS\nFIT\nSPLIT")
        )
        assert await editor.found(as_notebook) == [("LK101", 2)]
