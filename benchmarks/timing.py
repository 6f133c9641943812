"""Times whole processes."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from statistics import median

import click

LEAKLINT = [sys.executable, "-m", "leaklint", "--exit-zero"]


@dataclass
class Cost:
    seconds: float
    megabytes: float  # of the largest process, which may be a worker


def options(command):
    rounds = click.option("--rounds", default=3, help="Take the median of this many runs.")
    clock = click.option(
        "--clock",
        type=click.Choice(["wall", "cpu"]),
        default="wall",
        help="CPU time, summed over the workers, is steadier on a busy machine.",
    )
    return rounds(clock(command))


def cost(command, clock):
    """A command is a list of arguments, or a function that prepares a run and returns one."""
    arguments = list(map(str, command() if callable(command) else command))
    start = time.perf_counter()
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    seconds = {"wall": time.perf_counter() - start, "cpu": usage.ru_utime + usage.ru_stime}
    if os.waitstatus_to_exitcode(status):
        raise click.ClickException(f"This failed: {' '.join(arguments)}")
    return Cost(seconds[clock], usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def costs(commands, rounds, clock):
    """The median of each command. They take turns, so that a busy machine slows all alike."""
    runs = [[cost(command, clock) for command in commands] for _ in range(rounds)]
    return [
        Cost(median(run.seconds for run in its), max(run.megabytes for run in its))
        for its in zip(*runs, strict=True)
    ]
