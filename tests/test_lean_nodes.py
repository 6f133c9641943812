"""The command's processes build libcst's nodes cheaply. This one has libcst as it comes."""

import dataclasses
import gc
import subprocess
import sys
from pathlib import Path

import libcst as cst
import pytest
from command import run, spawn
from fuzzing import mutant

from leaklint.config.lookup import Config
from leaklint.engine.job import Job
from leaklint.engine.lean_nodes import import_lean_libcst

ROOT = Path(__file__).parent.parent


def both_ways(folder):
    options = str(folder), "--no-cache", "--select=ALL", "--output-format=json"
    return spawn(*options).communicate()[0].decode(), run(*options).stdout


def test_the_cases_give_the_same_output():
    lean, plain = both_ways(ROOT / "tests" / "cases")
    assert lean == plain
    assert "LK101" in lean


def test_damaged_code_gives_the_same_output(write, notebook):
    lean, plain = both_ways(write({f"{n}.ipynb": notebook(*mutant(n)) for n in range(150)}))
    assert lean == plain
    assert "LK001" in lean


def test_punctuation_is_shared_and_other_dataclasses_stay_frozen():
    program = """
import dataclasses
from leaklint.engine.lean_nodes import import_lean_libcst
import_lean_libcst()
import libcst
first, second, _ = libcst.parse_expression("f(a, a, b)").args
print(first.comma is second.comma, first.value is second.value, dataclasses.dataclass.__module__)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["True", "False", "dataclasses"]


def test_a_libcst_that_is_in_use_is_left_alone():
    import_lean_libcst()
    with pytest.raises(cst.CSTValidationError):
        cst.Name("no name")
    with pytest.raises(dataclasses.FrozenInstanceError):
        cst.Name("a").value = "b"


def test_an_analysis_leaves_no_tree_for_the_garbage_collector(write, leak):
    helper = "def columns(df):\n    return [c for c in df if c]\ncolumns(X)\n"
    job = Job(write({"a.py": leak + helper}) / "a.py")
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(each, cst.FunctionDef) for each in gc.get_objects())
        assert job.run(Config()).diagnostics
        assert sum(isinstance(each, cst.FunctionDef) for each in gc.get_objects()) == before
    finally:
        gc.enable()
