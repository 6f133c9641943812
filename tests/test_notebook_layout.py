"""Where the cells of a notebook stand in its raw text."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaklint import Position
from leaklint.core.lines import split_lines
from leaklint.syntax.formats.jupyter import NotANotebook, code_cells
from leaklint.syntax.layout import cell_layouts, position_at

INPUTS = Path(__file__).parent / "cases" / "inputs"


def test_the_sources_are_those_that_are_linted():
    compared = 0
    for path in INPUTS.glob("*.ipynb"):
        text = path.read_bytes().decode(errors="replace")
        try:
            cells = code_cells(text.removeprefix("\ufeff"))
        except NotANotebook:
            continue
        layouts = cell_layouts(text)
        for number, source, _ in cells:
            if source:
                assert layouts[number].source == source, path.name
                compared += 1
    assert compared > 30


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    pieces=st.lists(st.text('ab"\\\t\r\n]},:é😀\u2028', max_size=6), min_size=1, max_size=4),
    as_list=st.booleans(),
    indent=st.sampled_from([None, 1]),
    ascii_only=st.booleans(),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_every_character_is_found(pieces, as_list, indent, ascii_only, line_end):
    source = "".join(pieces)
    decoy = {"cell_type": "markdown", "source": pieces, "metadata": {"source": "x", "cells": []}}
    cell = {"source": pieces if as_list else source, "cell_type": "code"}
    text = json.dumps(
        {"cells": [decoy, cell], "nbformat": 4}, indent=indent, ensure_ascii=ascii_only
    )
    text = "\ufeff" + text.replace("\n", line_end)
    [(number, layout)] = cell_layouts(text).items()
    assert (number, layout.source) == (2, source)
    assert json.loads(text[layout.start : layout.end]) == cell["source"]
    for row, line in enumerate(split_lines(source), 1):
        for column, character in enumerate(line, 1):
            written = json.dumps(character, ensure_ascii=ascii_only)[1:-1]
            assert text.startswith(written, layout.offset(Position(row, column)))


@pytest.mark.parametrize("version", [2, 3])
def test_old_notebooks_without_line_ends_and_with_two_worksheets(version):
    sheets = [{"cells": [{"cell_type": "code", "input": [name, "b = 2"]}]} for name in ("x", "y")]
    text = json.dumps({"nbformat": version, "worksheets": sheets})
    layout = cell_layouts(text)[2]
    assert layout.source == "y\nb = 2"
    assert text[layout.offset(Position(1, 1)) : layout.offset(Position(1, 2))] == "y"
    assert text[layout.offset(Position(2, 1)) : layout.offset(Position(2, 6))] == "b = 2"


@pytest.mark.parametrize("text", ["", "3", "[]", '{"nbformat": 4}', '{"nbformat": 4, "cells": [1'])
def test_what_is_no_notebook_is_refused(text):
    with pytest.raises(ValueError, match=r"not a notebook|Expecting"):
        cell_layouts(text)


def test_positions_are_those_that_an_editor_shows():
    assert position_at("\ufeffab", 2) == Position(1, 2)
    assert position_at("a\r\nb\u2028c", 5) == Position(2, 3)
    assert position_at("a\nb\rc\r\nde", 8, (2, Position(2, 1))) == Position(4, 2)
