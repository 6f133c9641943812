"""Mutates the cases, and looks for input that leaklint answers with a bug.

python tests/fuzzing.py MINUTES [FIRST_SEED]
"""

import ast
import copy
import json
import random
import re
import sys
import time
import warnings
from functools import cache
from pathlib import Path

from leaklint import lint_source
from leaklint.core.errors import INTERNAL_ERROR
from leaklint.core.lines import split_lines
from leaklint.syntax.reading import read_document

CASES = Path(__file__).parent / "cases"
NOISE = [
    *("%time ", "%%time\n", "%%capture\n", "!", "%", "?", "%run ", ">>> ", "ls ", " = !", "*", ":"),
    *("(", ")", "[", "'", '"""', "#", "\\\n", ";", "\n", "\r", "    ", "\t", "\f", "\u2028", "\0"),
    *("é", "\ud83d", "  # leaklint: ignore[LK1, x]", "# noqa: LK101\n"),
]
ODD = ["None", "0", "-1", "1e999", "''", "[]", "{}", "()", "...", "True", "[[]]", "lambda: 0"]


@cache
def programs():
    paths = [path for path in sorted(CASES.rglob("*")) if path.suffix in (".py", ".ipynb")]
    documents = (read_document(path, path.read_bytes()) for path in paths)
    return ["\n".join(cell.source for cell in d.cells) for d in documents if d.statements]


def parsed(text):
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.parse("x = f(y)")


def mutate_tree(text, rng):
    """Valid Python that makes no sense: this is what reaches the interpreter."""
    tree, donor = parsed(text), parsed(rng.choice(programs()))
    for _ in range(rng.randint(1, 6)):
        pool = list(ast.walk(rng.choice([tree, donor])))
        values = [node for node in pool if isinstance(node, ast.expr) and is_read(node)]
        value = copy.deepcopy(rng.choice(values)) if values and rng.random() < 0.7 else None
        value = value or ast.parse(rng.choice(ODD), mode="eval").body
        node = rng.choice([n for n in ast.walk(tree) if isinstance(n, ast.expr | ast.stmt)] or [0])
        if isinstance(node, ast.Call) and node.args and rng.random() < 0.7:
            index = rng.randrange(len(node.args))
            node.args[index : index + 1] = rng.choice([[], [value], [ast.Starred(value)]])
        elif isinstance(node, ast.Attribute) and rng.random() < 0.7:
            names = [n.attr for n in pool if isinstance(n, ast.Attribute)]
            node.attr = rng.choice(names or ["fit"])
        elif node:
            slots = [n for n, v in ast.iter_fields(node) if isinstance(v, ast.expr) and is_read(v)]
            if slots:
                setattr(node, rng.choice(slots), value)
    return ast.unparse(ast.fix_missing_locations(tree))


def is_read(node):
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and not isinstance(
        node, ast.FormattedValue | ast.Slice | ast.Starred
    )


def mutate_text(text, rng):
    for _ in range(rng.randint(1, 4)):
        starts = [0, *(found.end() for found in re.finditer(r"\n *|= ", text))]
        at = rng.choice(starts) if rng.random() < 0.6 else rng.randint(0, len(text))
        text = text[:at] + rng.choice(NOISE) + text[at + rng.choice([0, 0, 1, 9]) :]
    return text


def mutant(seed):
    """The cells of a notebook."""
    rng = random.Random(seed)
    text = rng.choice(programs())
    try:
        text = mutate_tree(text, rng) if rng.random() < 0.75 else mutate_text(text, rng)
    except ValueError:  # `unparse` refuses some f-strings.
        text = mutate_text(text, rng)
    lines = text.split("\n")
    cut = rng.choice([0, rng.randint(0, len(lines))])
    return ["\n".join(lines[:cut]), "\n".join(lines[cut:])]


def flaws(cells):
    """Internal errors, and places that are not in the text."""
    notebook = {"nbformat": 4, "cells": [{"cell_type": "code", "source": c} for c in cells]}
    for found in lint_source(json.dumps(notebook), "/fuzz/mutant.ipynb", select=["ALL"]):
        if found.message.startswith(INTERNAL_ERROR):
            yield found.message
            continue
        for span in (found.span, *(step.span for step in found.related)):
            rows = len(split_lines(cells[span.cell - 1]))
            if not (1 <= span.start.row <= span.end.row <= rows and span.start <= span.end):
                yield f"{found.code} stands outside its cell"


def main(minutes, seed=0):
    deadline, first = time.monotonic() + minutes * 60, seed
    while time.monotonic() < deadline:
        for flaw in flaws(mutant(seed)):
            print(f"seed {seed}: {flaw}", flush=True)
        seed += 1
    print(f"{seed - first} mutants")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
