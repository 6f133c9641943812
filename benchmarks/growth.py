"""How time and memory grow with ten times the input, on inputs that are made here."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from loans import CELLS
from timing import LEAKLINT, costs, options

COLD = [*LEAKLINT, "--no-cache", "--jobs=1"]
TARGET = 12
LOAD = """\
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("d.csv")
"""
LEAK = """\
X = StandardScaler().fit_transform(df.drop(columns="y"))
a, b, c, d = train_test_split(X, df["y"])
LogisticRegression().fit(a, c).score(b, d)
"""


def notebook(cells, output=""):
    outputs = [{"output_type": "display_data", "data": {"image/png": output}, "metadata": {}}]
    listed = [{"cell_type": "code", "source": cell, "outputs": outputs} for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": listed})


def hub(count):
    """Each module imports the hub, and the hub imports each module."""
    module = "import pandas as pd\nimport hub\ndef step{0}(df):\n    return df.fillna({0})\n"
    return {
        **{f"m{n}.py": module.format(n) for n in range(count)},
        "hub.py": "".join(f"from m{n} import step{n}\n" for n in range(count)),
        "train.py": f"import hub\n{LOAD}df = hub.step0(df)\n{LEAK}",
    }


def rewriters(count):
    return {f"s{n:04}.py": f'{LOAD}{LEAK}df.to_csv("d.csv")\n' for n in range(count)}


def derived(count):
    columns = "".join(f'df["c{n + 1}"] = df["c{n}"] * df["a"]\n' for n in range(count))
    return {"a.py": LOAD + columns + LEAK}


# What makes the files, and the smaller count.
INPUTS = {
    "modules around one hub": (hub, 60),
    "scripts that rewrite one table": (rewriters, 20),
    "columns derived from each other": (derived, 400),
    "cells in a notebook": (lambda n: {"a.ipynb": notebook(CELLS * (n // len(CELLS)))}, 500),
    "scripts that share nothing": (lambda n: {f"{i}.py": "\n".join(CELLS) for i in range(n)}, 20),
}


def written(folder, files):
    folder.mkdir()
    for name, text in {"pyproject.toml": "", **files}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def measure_growth(scratch, rounds, clock):
    print(f"{'Ten times the input':<46}{'time':>22}{'memory':>24}   target {TARGET}")
    for title, (make, count) in INPUTS.items():
        folders = [written(scratch / f"{title} {n}", make(n)) for n in (count, 10 * count)]
        small, large = costs([[*COLD, folder] for folder in folders], rounds, clock)
        print(
            f"  {f'{count} {title}':<44}"
            f"{small.seconds:5.2f} to {large.seconds:5.2f} s{large.seconds / small.seconds:5.1f} x"
            f"{small.megabytes:6.0f} to {large.megabytes:4.0f} MB"
            f"{large.megabytes / small.megabytes:5.1f} x",
            flush=True,
        )


def measure_outputs(scratch, rounds, clock):
    files = {"full.ipynb": notebook(CELLS, "A" * 500_000), "bare.ipynb": notebook(CELLS)}
    full, bare = (written(scratch / name[:4], {name: files[name]}) / name for name in files)
    read = [sys.executable, "-c", "import json, sys; json.load(open(sys.argv[1]))"]
    with_outputs, without, reading, idle = costs(
        [[*COLD, full], [*COLD, bare], [*read, full], [*read, bare]], rounds * 3, clock
    )
    ratio = (with_outputs.seconds - without.seconds) / (reading.seconds - idle.seconds)
    print(
        f"50 MB of outputs in a notebook add {ratio:.1f} times what they add to reading its JSON, "
        f"and take {with_outputs.megabytes:.0f} MB"
    )


@click.command(help=__doc__)
@options
def main(rounds, clock):
    with TemporaryDirectory() as scratch:
        measure_growth(Path(scratch), rounds, clock)
        measure_outputs(Path(scratch), rounds, clock)


if __name__ == "__main__":
    main()
