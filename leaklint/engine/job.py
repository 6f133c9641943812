"""One piece of work."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class Task(Enum):
    SYNTAX = "syntax"  # of a script in which no finding can start
    PROGRAM = "program"  # from its entry point
    MODULES = "modules"  # their bodies, and the functions that no program reached


@dataclass(frozen=True)
class Job:
    """`earlier` are the programs that write the data which this one reads."""

    task: Task
    paths: tuple[Path, ...]
    earlier: tuple[Path, ...] = ()
    reached: tuple[tuple[Path, str], ...] = ()  # functions that another job has traced
    is_imported: bool = False  # then others may reach its functions, which wait for a later job
    with_tests: bool = False
    sharers: int = 1  # about how many programs use the files that this one imports
