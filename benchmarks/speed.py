"""leaklint's wall time on a folder, as a multiple of a bare libcst parse in the same run."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from growth import measure_growth
from timing import LEAKLINT, cost, costs, show

from leaklint.config.lookup import Config
from leaklint.engine.discovery import discover

HERE = Path(__file__).parent
SMALL_NOTEBOOK = HERE.parent / "samples" / "scaler" / "leaking.ipynb"
PEERS = {"ml-leakproof": ["check", "--allow-partial"], "timeleak": []}


def measure_folder(folder, scratch, rounds, peers):
    files = list(discover([folder], Config()))
    listing = scratch / "files"
    listing.write_text("\0".join(map(str, files)), encoding="utf-8")
    warm = [*LEAKLINT, "--cache-dir", scratch / "cache", folder]
    cost(warm)
    runs = {
        "libcst.parse_module": ([sys.executable, HERE / "yardstick.py", listing], ""),
        "cold, --jobs 1": ([*LEAKLINT, "--no-cache", "--jobs=1", folder], 1.6),
        "cold, --jobs 2": ([*LEAKLINT, "--no-cache", "--jobs=2", folder], "1.0 (0.15 if not ML)"),
        "warm cache": (warm, 0.1),
        **{p: ([p, *more, folder], "") for p, more in PEERS.items() if peers and shutil.which(p)},
    }
    print(f"{len(files)} files in {folder}")
    measured = costs([command for command, _ in runs.values()], rounds)
    for (title, (_, target)), each in zip(runs.items(), measured, strict=True):
        show(title, each, measured[0], target)


def measure_commit(rounds):
    print("One small notebook, against importing libcst, nbformat and click")
    imports = [sys.executable, "-c", "import libcst, nbformat, click"]
    yardstick, linted = costs([imports, [*LEAKLINT, "--no-cache", SMALL_NOTEBOOK]], rounds * 5)
    show("cold", linted, yardstick, 1.5)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--rounds", default=3, help="Take the median of this many runs.")
@click.option("--peers/--no-peers", default=True, help="Time the peers that are on PATH too.")
@click.option("--growth/--no-growth", default=True, help="Time inputs of growing size too.")
def main(folder, rounds, peers, growth):
    with TemporaryDirectory() as scratch:
        measure_folder(folder, Path(scratch), rounds, peers)
        measure_commit(rounds)
        if growth:
            measure_growth(Path(scratch), rounds)


if __name__ == "__main__":
    main()
