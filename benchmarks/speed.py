"""leaklint's time on each folder, as a multiple of a bare libcst parse in the same run.

It works on a copy, so no folder is changed.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from timing import LEAKLINT, cost, costs, options

from leaklint.config.lookup import Config
from leaklint.engine.discovery import discover
from leaklint.engine.plan import Plan
from leaklint.engine.runner import index_for

HERE = Path(__file__).parent
RUNS = ("cold, 1 core", "cold, 2 cores", "warm", "one changed")


def copied(folder, scratch):
    """Without Git's folder, but still marked as the root of a project."""
    ignore = shutil.ignore_patterns(".git", ".venv", "venv", "node_modules", ".leaklint_cache")
    copy = shutil.copytree(folder, scratch / "copy", symlinks=True, ignore=ignore)
    (copy / "pyproject.toml").touch()
    return copy


def leaf_of(files, config):
    """Of the programs that are traced and that nothing imports, the one of middle size."""
    index = index_for(config)
    plan = Plan(config, index, ())
    programs = [job.paths[0] for job in plan.programs(plan.at_stake(plan.reaching(files)))]
    leaves = [path for path in programs if not index.importers(path)] or files
    return sorted(leaves, key=lambda path: len(index.outline(path).text))[len(leaves) // 2]


def measure(folder, scratch, rounds, clock):
    """The number of files, and the cost of the bare parse and of each of the `RUNS`."""
    config, folder = Config(), copied(folder, scratch)
    if not (files := list(discover([folder], config))):
        raise click.ClickException("A folder has no script or notebook.")
    listing, leaf = scratch / "files", leaf_of(files, config)
    listing.write_text("\0".join(map(str, files)), encoding="utf-8")
    warm = [*LEAKLINT, "--jobs=2", "--cache-dir", scratch / "cache", folder]

    def changed():
        leaf.write_bytes(leaf.read_bytes() + b"\n")
        return warm

    cost(warm, clock)
    parse = [sys.executable, HERE / "yardstick.py", listing]
    cold = ([*LEAKLINT, "--no-cache", f"--jobs={jobs}", folder] for jobs in (1, 2))
    return len(files), costs([parse, *cold, warm, changed], rounds, clock)


def show(title, files, parse, runs, megabytes):
    ratios = "".join(f"{seconds / parse:15.2f}" for seconds in runs)
    print(f"{title[:32]:<32}{files:6}{parse:8.2f} s{ratios}{megabytes:7.0f} MB", flush=True)


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False))
@options
def main(folders, rounds, clock):
    print(f"{'files':>38}{'parse':>10}{''.join(f'{run:>15}' for run in RUNS)}{'memory':>10}")
    rows, peak = [], 0
    for folder in map(Path, folders):
        with TemporaryDirectory() as scratch:
            files, (parse, *runs) = measure(folder, Path(scratch), rounds, clock)
        seconds, megabytes = [run.seconds for run in runs], max(run.megabytes for run in runs)
        show(folder.resolve().name, files, parse.seconds, seconds, megabytes)
        rows.append((files, parse.seconds, *seconds))
        peak = max(peak, megabytes)
    if len(rows) > 1:
        files, parse, *seconds = map(sum, zip(*rows, strict=True))
        show("in all", files, parse, seconds, peak)


if __name__ == "__main__":
    main()
