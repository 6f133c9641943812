"""Where the interpreter is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import libcst as cst

from leaklint.domain.conditions import Conditions
from leaklint.domain.data import Data
from leaklint.interp import convert
from leaklint.interp.memory import JoinPoint
from leaklint.interp.values import NONE, Function, Items, Scope, Table, Value
from leaklint.syntax.document import Statement


class Appended(NamedTuple):
    data: Data
    path: Conditions


@dataclass
class Loop:
    """One pass of a loop."""

    serial: int
    summarised: bool  # one pass stands for any number of them
    over_rows: bool
    branches: int  # how many had been taken when it began
    after: JoinPoint
    next_pass: JoinPoint
    element: Value = NONE
    iterable: Value = NONE
    verdict: Data | None = None  # the prediction for one row that a branch has asked about
    appended: dict[Items, list[Appended]] = field(default_factory=dict)

    @property
    def dealt(self) -> list[Data]:
        """The tables in this pass's element."""
        return [part.data for part in convert.contents(self.element) if isinstance(part, Table)]


@dataclass
class Frame:
    """A module, or one call of a function, while it runs."""

    scope: Scope
    top: Statement
    statement: cst.CSTNode
    function: Function | None = None
    receiver: Value | None = None
    subjects: Sequence[Value] = ()  # the function, and the objects and dicts that it was given
    has_row: bool = False  # whether it was given a single row
    is_partial: bool = False  # its arguments ruled out code that is still to be traced
    exit: JoinPoint | None = None
    returned: list[Value] = field(default_factory=list)
    yielded: list[Value] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    forks: int = 0  # branches that are open
    live: bool = True  # False after return, raise, break or continue
