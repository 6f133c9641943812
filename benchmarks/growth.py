"""How time and memory grow, on inputs that are made here."""

import json
import sys

from loans import CELLS
from timing import LEAKLINT, costs, show

COLD = [*LEAKLINT, "--no-cache", "--jobs=1"]


def notebook(cells, output=""):
    outputs = [{"output_type": "display_data", "data": {"image/png": output}, "metadata": {}}]
    listed = [{"cell_type": "code", "source": cell, "outputs": outputs} for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": listed})


def script(cells):
    return "\n".join(cells)


# Each makes the files of an input, given how many times over. The smaller one is already long
# enough for the start of the process not to hide the growth.
INPUTS = {
    "a script": lambda times: {"a.py": script(CELLS * 5 * times)},
    "a notebook": lambda times: {"a.ipynb": notebook(CELLS * 5 * times)},
    "the files": lambda times: {f"{n}.py": script(CELLS) for n in range(20 * times)},
}


def written(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def measure_growth(scratch, rounds):
    print("Ten times the input, against the input")
    for title, make in INPUTS.items():
        folders = [written(scratch / f"{title} {times}", make(times)) for times in (1, 10)]
        small, large = costs([[*COLD, folder] for folder in folders], rounds)
        show(f"{title}, from {small.seconds:.2f} s and {small.megabytes:.0f} MB", large, small, 12)

    print("50 MB of outputs in a notebook, against reading its JSON")
    files = {"full.ipynb": notebook(CELLS, "A" * 500_000), "bare.ipynb": notebook(CELLS)}
    full, bare = (written(scratch / name[:4], {name: files[name]}) / name for name in files)
    read = [sys.executable, "-c", "import json, sys; json.load(open(sys.argv[1]))"]
    with_outputs, without, reading, idle = costs(
        [[*COLD, full], [*COLD, bare], [*read, full], [*read, bare]], rounds * 3
    )
    with_outputs.seconds -= without.seconds
    reading.seconds -= idle.seconds
    show("what the outputs add", with_outputs, reading)
