"""The language server offers the repairs of `--fix` as quick fixes."""

import pytest
import pytest_asyncio
from lsp_editor import applied, start

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOAD = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
X, scaler = pd.read_csv("data.csv"), StandardScaler()
"""
SCALE = "X = scaler.fit_transform(X)\n"
SPLIT = "a, b = train_test_split(X)\n"
MOVED = "a = scaler.fit_transform(a)\nb = scaler.transform(b)\n"
IGNORE = "Ignore LK101 in this statement"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def editor():
    async with start() as editor:
        yield editor


@pytest.fixture
def script(tmp_path):
    return (tmp_path / "train.py").as_uri()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_a_script_is_repaired(editor, script, line_end):
    text = (LOAD + SCALE + SPLIT).replace("\n", line_end)
    repair, ignore = await editor.actions(editor.open(script, text), 4)
    assert (repair.title, ignore.title) == ("Split first, and fit on the training side", IGNORE)
    assert repair.is_preferred
    edited = applied(repair, script, text)
    assert edited == (LOAD + SPLIT + MOVED).replace("\n", line_end)
    editor.replace(script, edited)
    assert await editor.found(script) == []


async def test_a_repair_spans_cells(editor, tmp_path):
    sources = LOAD[:-1], SCALE[:-1], SPLIT[:-1]
    cells = editor.open_notebook((tmp_path / "train.ipynb").as_uri(), *sources)
    repair, _ = await editor.actions(cells[1], 0)
    edited = [applied(repair, *each) for each in zip(cells, sources, strict=True)]
    assert edited == [LOAD[:-1], "", SPLIT + MOVED[:-1]]


async def test_columns_count_as_the_editor_counts_them(editor, script):
    start = "print('😀'); b = scaler."
    text = f"{LOAD}{SPLIT}a = scaler.fit_transform(a)\n{start}fit_transform(b)\n"
    repair, _ = await editor.actions(editor.open(script, text), 6)
    last = repair.edit.document_changes[0].edits[-1]
    assert last.range.end.character == len(f"{start}fit_transform(b)".encode("utf-16-le")) // 2


async def test_a_repair_that_cannot_be_shown_to_hold_is_not_offered(editor, script):
    editor.open(script, f"{LOAD}{SCALE}X[0] = 0\n{SPLIT}")
    assert [action.title for action in await editor.actions(script, 4)] == [IGNORE]


async def test_no_repair_is_offered_past_a_half_typed_statement(editor, script):
    editor.open(script, f"{LOAD}{SCALE}{SPLIT}print(X[:, 0\n")
    assert [action.title for action in await editor.actions(script, 4)] == [IGNORE]


async def test_nor_past_a_half_typed_cell(editor, tmp_path):
    uri = (tmp_path / "train.ipynb").as_uri()
    cells = editor.open_notebook(uri, LOAD, SCALE, SPLIT, "print(X[:, 0")
    assert [action.title for action in await editor.actions(cells[1], 0)] == [IGNORE]
