"""Text that would overflow the parser's stack is refused by name, and the rest is parsed."""

from pathlib import Path

import pytest

from leaklint import lint_source
from leaklint.syntax.reading import read_document

SHAPES = {
    "sum": lambda n: "x = " + " + ".join("1" * n),
    "sum over lines": lambda n: "x = (" + "1 +  # a, b\n" * n + "1)",
    "continued sum": lambda n: "x = " + "1 + \\\n" * n + "1",
    "strings with commas": lambda n: "x = (" + "'a, b;'\n" * n + ")",
    "chain": lambda n: "x = a" + ".b(1, 2)" * n,
    "signs": lambda n: "x = " + "-" * n + "1",
    "not": lambda n: "x = " + "not " * n + "1",
    "lambdas": lambda n: "x = " + "lambda a, b: " * n + "1",
    "conditions": lambda n: "x = (1" + "\nif a else 1" * n + ")",
    "comprehension": lambda n: "[1 " + "for a, b in c " * n + "]",
    "elif": lambda n: "if a: b\n" + "elif a:\n    if b: c\n" * n,
    "f-string": lambda n: "x = f'{" + "1+" * n + "1}'",
    "quotes in an f-string": lambda n: "x = f'{'#'" + "+1" * n + "}'",
}


def read(source):
    return read_document(Path("/a.py"), f"'''\n'''\n{source}\nlast")


@pytest.mark.parametrize("shape", SHAPES)
def test_deep_code_is_parsed(shape):
    document = read(SHAPES[shape](1000))
    deep = document.statements[1]
    assert (document.problems, deep.span(deep.node).start.row) == ((), 3)


@pytest.mark.parametrize("tail", ["", " $ ("])
@pytest.mark.parametrize("shape", SHAPES)
def test_deeper_code_names_the_limit(shape, tail):
    (problem,) = read(SHAPES[shape](20_000) + tail).problems
    assert "limit of 3,000 levels" in problem.message
    assert problem.span.start.row == 3 or shape == "elif"


def test_brackets_nest_as_deep_as_in_python():
    assert not read("{1: " * 200 + "1" + "}" * 200).problems
    assert "limit of 200" in read("[" * 201 + "]" * 201).problems[0].message


def test_width_and_prose_are_no_depth():
    prose = "a.b (" * 500_000
    assert not read(f"x = [{'-1.5, ' * 4000}]\ny = '{prose}'  # {prose}").problems


@pytest.mark.parametrize("line", ["x = 1\n", "x.a()\n", "x.sum\n"])
def test_long_code_names_the_limit(line):
    assert "limit of 2,000,000 characters" in read(line * 400_000).problems[0].message


def test_a_chain_of_elifs_within_the_limit_is_analysed(leak):
    chain = "if a: b\n" + "".join(f"elif a == {n}:\n    b = {n}\n" for n in range(2900))
    assert [found.code for found in lint_source(chain + leak)] == ["LK101"]
