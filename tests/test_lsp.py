"""The language server, over standard input and output. Most tests share one, to be quick."""

import json
import subprocess
import sys

import pytest
import pytest_asyncio
from lsp_editor import applied, span, start
from lsprotocol import types
from pygls.workspace import Workspace

from leaklint import lint_paths
from leaklint.frontends.lsp.buffers import snapshot

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOAD = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
X = pd.read_csv("data.csv")
"""
SCALE = "X = StandardScaler().fit_transform(X)\n"
SPLIT = "X, X_test = train_test_split(X)\n"
HELPER = """\
from sklearn.preprocessing import StandardScaler
def scale(X):
    return StandardScaler().fit_transform(X)
"""
IMPORTER = LOAD + "from helper import scale\nX = scale(X)\n" + SPLIT


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def editor(tmp_path_factory):
    """Without a root, a document that has no name would be a part of this checkout."""
    async with start(root=tmp_path_factory.mktemp("workspace")) as editor:
        yield editor


@pytest.fixture
def script(tmp_path):
    return (tmp_path / "tr ain é.py").as_uri()


@pytest.fixture
def book(tmp_path):
    return (tmp_path / "train.ipynb").as_uri()


async def test_an_unsaved_script_gets_its_finding_with_the_trace(editor, script, leak):
    editor.open(script, leak)
    (found,) = await editor.diagnostics(script)
    assert (found.code, found.source, found.range) == ("LK101", "leaklint", span(4, 4, 4, 37))
    assert found.severity == types.DiagnosticSeverity.Error
    assert found.related_information[-1].location == types.Location(script, span(5, 18, 5, 37))


async def test_findings_follow_edits_and_go_with_the_file(editor, script, leak):
    editor.open(script, leak)
    editor.replace(script, "\n", span(0, 0, 0, 0))
    assert await editor.found(script) == [("LK101", 5)]
    editor.replace(script, LOAD + SPLIT + SCALE)
    assert await editor.found(script) == []
    editor.replace(script, leak)
    assert await editor.found(script) == [("LK101", 4)]
    editor.close(script)
    assert await editor.found(script) == []


async def test_a_reloaded_file_is_told_its_findings_again(editor, script, leak):
    await editor.found(editor.open(script, leak))
    editor.close(script)
    del editor.client.diagnostics[script]
    assert await editor.found(editor.open(script, leak)) == [("LK101", 4)]


async def test_a_file_without_a_name_is_linted(editor, leak):
    assert await editor.found(editor.open("untitled:Untitled-1", leak)) == [("LK101", 4)]
    cells = editor.open_notebook("untitled:Untitled-2.ipynb?jupyter-notebook", LOAD, SCALE, SPLIT)
    assert await editor.found(cells[1]) == [("LK101", 0)]


@pytest.mark.parametrize("odd", ["\f", "\u2028", "\x85", "😀"])
async def test_only_line_ends_end_a_line_when_a_range_is_edited(editor, script, odd):
    editor.open(script, f"# {odd} one\r\n{LOAD}{SPLIT}")
    editor.replace(script, SCALE, span(5, 0, 5, 0))
    assert await editor.found(script) == [("LK101", 5)]


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
async def test_positions_are_in_the_editors_units(script, encoding, width):
    general = types.GeneralClientCapabilities(position_encodings=[encoding])
    async with start(capabilities=types.ClientCapabilities(general=general)) as editor:
        editor.open(script, f"{LOAD}'é😀'; X = X\n{SPLIT}")
        editor.replace(script, SCALE[4:-1], span(4, width + 8, 4, width + 9))
        (found,) = await editor.diagnostics(script)
        assert found.range == span(4, width + 8, 4, width + 41)
        assert await editor.hover(script, 4, width + 7) is None
        # This editor does not say that it shows related information.
        assert "\n`train_test_split(X)`: " in found.message


async def test_the_data_is_followed_across_cells(editor, book):
    _, scale, split = editor.open_notebook(book, "%matplotlib inline\n" + LOAD, SCALE, SPLIT)
    (found,) = await editor.diagnostics(scale)
    assert found.range == span(0, 4, 0, 37)
    assert found.related_information[-1].location == types.Location(split, span(0, 12, 0, 31))


async def test_cells_are_added_moved_edited_and_deleted(editor, book):
    load, split = editor.open_notebook(book, LOAD, SPLIT)
    scale = editor.add_cell(book, 1, SCALE)
    assert await editor.found(scale) == [("LK101", 0)]
    editor.splice(book, 1, 2, [split, scale])
    assert await editor.found(scale) == []
    editor.splice(book, 1, 2, [scale, split])
    editor.edit_cell(book, scale, "# why\n", span(0, 0, 0, 0))
    assert await editor.found(scale) == [("LK101", 1)]
    editor.delete_cell(book, 2, split)
    assert await editor.found(scale) == []
    again = editor.add_cell(book, 2, SPLIT)
    assert await editor.found(scale) == [("LK101", 1)]
    editor.close_notebook(book, [load, scale, again])
    assert await editor.found(scale) == []


async def test_jupyterlab_sends_a_notebook_as_one_python_text(editor, book, leak):
    editor.open(book, 'get_ipython().run_line_magic("matplotlib", "inline")\n\n\n' + leak)
    assert await editor.found(book) == [("LK101", 7)]


async def test_a_closed_notebook_has_its_cell_named(editor, book, write, notebook):
    other = (write({"prepare.ipynb": notebook(LOAD, SCALE)}) / "prepare.ipynb").as_uri()
    editor.open_notebook(book, "%run prepare.ipynb", SPLIT)
    (found,) = await editor.diagnostics(other)
    assert found.message.startswith("cell 2, line 1: ")


@pytest.mark.parametrize("typed", ["model.fit(", "x = '", "for row in X:", "<<<<<<< HEAD", "\0"])
async def test_half_typed_code_is_no_finding_and_hides_none(editor, script, book, typed):
    editor.open(script, f"{LOAD}{typed}\n{SCALE}{SPLIT}")
    cells = editor.open_notebook(book, LOAD, typed, SCALE, SPLIT)
    assert await editor.found(script) == [("LK101", 5)]
    assert [await editor.found(cell) for cell in cells] == [[], [], [("LK101", 0)], []]


@pytest.mark.parametrize(
    "killer", ["(" * 20_000 + ")" * 20_000, "-" * 100_000 + "1"], ids=["brackets", "signs"]
)
async def test_text_that_would_kill_the_parser_does_not(editor, script, leak, killer):
    editor.open(script, killer)
    assert await editor.found(script) == []
    assert "is not fully checked" in editor.client.messages.pop().message
    editor.close(script)
    await editor.found(script)
    editor.open(script, "")
    editor.replace(script, leak)
    assert await editor.found(script) == [("LK101", 4)]


async def test_hover_explains_the_finding(editor, script, leak):
    editor.open(script, leak)
    text = (await editor.hover(script, 4, 10)).contents.value
    assert text.startswith("**LK101 fit-before-split**")
    assert "- `train_test_split(X)`" in text
    advice = text.split("```")[1]
    assert advice.startswith("python\n") and "\nX_test = " in advice
    assert await editor.hover(script, 3, 10) is None


async def test_hover_keeps_the_users_text_as_text(editor, script):
    hostile = "`<img src=x>[a](command:b)"
    editor.open(
        script, f"{LOAD}X = StandardScaler().fit_transform(X.drop(columns='{hostile}'))\n{SPLIT}"
    )
    text = (await editor.hover(script, 4, 10)).contents.value
    assert r"\<img src=x>\[a\](command:b)" in text


@pytest.mark.parametrize(
    ("statement", "silenced"),
    [
        ("X = s.fit_transform(X)", "X = s.fit_transform(X)  # leaklint: ignore[LK101]"),
        ("X = s.fit_transform(X) # why", "X = s.fit_transform(X) # why  # leaklint: ignore[LK101]"),
        ("X = s.fit_transform(\\\nX)", "X = s.fit_transform(\\\nX)  # leaklint: ignore[LK101]"),
        (
            "X = s.fit_transform(X)  # leaklint: ignore[LK105] fixed bounds",
            "X = s.fit_transform(X)  # leaklint: ignore[LK105, LK101] fixed bounds",
        ),
        (
            "X = s.fit_transform(X); '''\n'''",
            "X = s.fit_transform(X); '''\n'''  # leaklint: ignore[LK101]",
        ),
    ],
)
async def test_an_action_adds_the_suppression_comment(editor, script, statement, silenced):
    template = LOAD + "s = StandardScaler()\n{}\n" + SPLIT
    editor.open(script, "")
    version = editor.replace(script, template.format(statement))
    action = (await editor.actions(script, 5))[-1]
    assert action.edit.document_changes[0].text_document.version == version
    edited = applied(action, script, template.format(statement))
    assert edited == template.format(silenced)
    editor.replace(script, edited)
    assert await editor.found(script) == []


async def test_the_comment_goes_into_the_right_cell(editor, book):
    _, scale, _ = editor.open_notebook(book, LOAD, f"%%time\n{SCALE}", SPLIT)
    action = (await editor.actions(scale, 1))[-1]
    assert applied(action, scale, f"%%time\n{SCALE}").endswith("(X)  # leaklint: ignore[LK101]\n")


async def test_an_edit_to_the_settings_takes_effect(editor, script, leak, write):
    assert await editor.found(editor.open(script, leak)) == [("LK101", 4)]
    write({"pyproject.toml": "[tool.leaklint.per-file-ignores]\n'tr*.py' = ['LK101']"})
    await editor.until_found(script, [])
    write({"pyproject.toml": "[tool.leaklint]"})
    await editor.until_found(script, [("LK101", 4)])


async def test_wrong_settings_are_shown_once_and_cost_no_other_file(editor, script, leak, write):
    root = write({"bad/pyproject.toml": "[tool.leaklint]\nselct = []"})
    editor.client.messages.clear()
    bad = editor.open((root / "bad/a.py").as_uri(), leak)
    assert await editor.found(bad) == []
    assert await editor.found(editor.open(script, leak)) == [("LK101", 4)]
    (shown,) = editor.client.messages
    assert "Did you mean `select`?" in shown.message
    write({"bad/pyproject.toml": ""})
    await editor.until_found(bad, [("LK101", 4)])


@pytest.mark.parametrize("name", ["old/a.py", "lib/site-packages/a.py"])
async def test_excluded_and_installed_files_are_passed_over(editor, leak, write, name):
    root = write({"pyproject.toml": "[tool.leaklint]\nexclude = ['old']"})
    assert await editor.found(editor.open((root / name).as_uri(), leak)) == []


async def test_options_of_the_command_apply(script, leak):
    async with start("--ignore", "LK101") as editor:
        assert await editor.found(editor.open(script, leak)) == []
        assert script in editor.client.diagnostics


async def test_an_imported_module_is_followed_on_disk_and_unsaved(editor, script, write):
    helper = (write({}) / "helper.py").as_uri()
    assert await editor.found(editor.open(script, IMPORTER)) == []
    write({"helper.py": HELPER})
    await editor.until_found(helper, [("LK101", 2)])
    assert (await editor.diagnostics(helper))[0].related_information[-1].location.uri == script
    editor.open(helper, "def scale(X):\n    return X\n")
    assert await editor.found(helper) == []
    editor.close(helper)
    assert await editor.found(helper) == [("LK101", 2)]


async def test_open_files_agree_with_the_command_on_saved_data(editor, write):
    files = {
        "prepare.py": LOAD + SCALE + "pd.DataFrame(X).to_csv('scaled.csv')\n",
        "train.py": LOAD.replace("data.csv", "scaled.csv") + SPLIT,
    }
    root = write(files)
    prepare, _ = (editor.open((root / name).as_uri(), text) for name, text in files.items())
    assert [(d.code, d.span.start.row - 1) for d in lint_paths(root)] == [("LK101", 4)]
    assert await editor.found(prepare) == [("LK101", 4)]


@pytest.mark.parametrize(
    "typed",
    [
        "@cache\ndef f():",
        "@a\n@b(\n  1,\n)\nclass C:",
        "@a\n@b",
        "class C:\n  @a\n  def f(self):",
        "@a\ndef f(",
    ],
)
async def test_a_half_typed_decorated_definition_hides_no_finding(editor, script, typed):
    editor.open(script, f"{LOAD}{SCALE}{typed}\n{SPLIT}")
    assert await editor.found(script) == [("LK101", 4)]
    editor.replace(script, f"{LOAD}{SCALE}{SPLIT}{typed}\n")
    assert await editor.found(script) == [("LK101", 4)]


@pytest.mark.parametrize(("shuts_down", "status"), [(True, 0), (False, 1)])
async def test_the_exit_status_tells_whether_shutdown_came_first(shuts_down, status):
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        *[{"id": 2, "method": "shutdown"}] * shuts_down,
        {"method": "exit"},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    command = [sys.executable, "-m", "leaklint", "--lsp"]
    done = subprocess.run(command, input=sent, capture_output=True)
    assert (done.returncode, done.stderr) == (status, b"")


async def test_only_the_kinds_of_action_that_are_asked_for(editor, script, leak):
    editor.open(script, leak)
    assert await editor.actions(script, 4, only=["source.organizeImports", "quickfix"])
    assert not await editor.actions(script, 4, only=["source.fixAll"])


async def test_hover_is_plain_text_unless_the_editor_prefers_markdown(script, leak):
    async with start(capabilities=types.ClientCapabilities()) as editor:
        shown = (await editor.hover(editor.open(script, leak), 4, 10)).contents
    assert shown.kind == types.MarkupKind.PlainText
    assert shown.value.startswith("LK101 fit-before-split: ") and "```" not in shown.value


async def test_a_remote_document_is_checked_with_the_modules_beside_it(editor, script, write):
    helper = (write({"helper.py": HELPER}) / "helper.py").as_uri()
    editor.open(script.replace("file://", "vscode-remote://ssh-remote%2Bbox"), IMPORTER)
    assert await editor.found(helper) == [("LK101", 2)]


async def test_another_version_of_a_file_does_not_take_its_place(editor, script, leak):
    editor.open(script, LOAD)
    old = editor.open(script.replace("file://", "git:") + "?HEAD", leak)
    assert [await editor.found(uri) for uri in (script, old)] == [[], [("LK101", 4)]]


async def test_cells_that_are_sent_as_plain_documents_make_a_notebook(editor, book):
    uri = book.replace("file://", "vscode-notebook-cell:")
    cells = [editor.open(f"{uri}#W{n}", text) for n, text in enumerate([LOAD, SCALE, SPLIT])]
    assert [await editor.found(cell) for cell in cells] == [[], [("LK101", 0)], []]


async def test_a_cell_of_another_language_moves_no_finding(editor, book):
    _, scale, _ = editor.open_notebook(book, LOAD, SCALE, SPLIT)
    assert await editor.found(scale) == [("LK101", 0)]
    other = editor.add_cell(book, 0, "%%R -i X\nsummary(X)")
    assert [await editor.found(cell) for cell in (other, scale)] == [[], [("LK101", 0)]]


async def test_a_cell_of_another_language_is_kept_as_the_file_marks_it(book):
    items = [types.TextDocumentItem(f"cell:{kind}", kind, 0, "X") for kind in ("r", "python")]
    cells = [types.NotebookCell(types.NotebookCellKind.Code, item.uri) for item in items]
    notebook, workspace = (
        types.NotebookDocument(book, "jupyter-notebook", 0, cells),
        Workspace(None),
    )
    workspace.put_notebook_document(types.DidOpenNotebookDocumentParams(notebook, items))
    (buffer,) = snapshot(workspace).values()
    saved = json.loads(buffer.content(buffer.sources))["cells"]
    assert [cell["metadata"]["vscode"]["languageId"] for cell in saved] == ["python", "r"]


FETCHED = "from warehouse import fetch\nX, y = fetch('loans')\nSVC().fit(X, y)\n"


async def test_a_call_that_is_not_traced_gets_a_lens_and_a_line_in_the_log(editor, script):
    editor.open(script, FETCHED)
    (lens,) = await editor.lenses(script)
    assert (lens.range.start.line, await editor.found(script)) == (2, [])
    assert "what `fetch` gives" in lens.command.title
    assert lens.command.title in editor.client.log_messages[-1].message
    editor.replace(script, LOAD + "SVC().fit(X[['a']], X['y'])\n")
    assert not await editor.lenses(script)


async def test_with_its_rule_on_it_is_underlined_instead(editor, script, tmp_path):
    (tmp_path / "pyproject.toml").write_text('tool.leaklint.extend-select = ["LK003"]')
    editor.open(script, FETCHED)
    assert await editor.found(script) == [("LK003", 2)]
    assert not await editor.lenses(script)


async def test_an_open_helper_shows_the_leak_of_a_closed_caller(editor, tmp_path):
    (tmp_path / "train.py").write_text(IMPORTER)
    helper = editor.open((tmp_path / "helper.py").as_uri(), HELPER)
    assert await editor.found(helper) == [("LK101", 2)]
