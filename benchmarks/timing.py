"""Times whole processes."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from statistics import median

LEAKLINT = [sys.executable, "-m", "leaklint", "--exit-zero"]


@dataclass
class Cost:
    seconds: float
    megabytes: float  # of the largest process, which may be a worker


def cost(command):
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        print(f"This failed, so its time means little: {command}", file=sys.stderr)
    scale = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(time.perf_counter() - start, usage.ru_maxrss / scale)


def costs(commands, rounds):
    """The median of each command. They take turns, so that a busy machine slows all alike."""
    runs = [[cost(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(median(run.seconds for run in its), max(run.megabytes for run in its))
        for its in zip(*runs, strict=True)
    ]


def show(title, measured, yardstick, target=""):
    print(
        f"  {title:<42}{measured.seconds:8.2f} s{measured.megabytes:6.0f} MB"
        f"{measured.seconds / yardstick.seconds:8.2f} x   {target and f'target {target}'}".rstrip(),
        flush=True,
    )
