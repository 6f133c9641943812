"""Call trees grow exponentially, so following a call has to be paid for.

A program's own functions have a large allowance for each top-level statement. All that it spends
in other files comes out of one, which is smaller the more programs use those files.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from enum import Enum, auto

import libcst as cst

from leaklint.interp.runs.limits import (
    MAX_STATEMENT_STEPS,
    STEPS_OF_A_FILE,
    STEPS_OF_A_STATEMENT,
    STEPS_OF_AN_UNCALLED_FUNCTION,
    STEPS_WITHOUT_DATA,
    LimitError,
)

_SHARE_OF_ONE_FUNCTION = 4  # repeated calls of it may use up a quarter of an allowance


class Verdict(Enum):
    FOLLOW = auto()
    NEEDLESS = auto()  # it is given no data, and has shown none
    TOO_COSTLY = auto()


class Budget:
    def __init__(self, allowance: int) -> None:
        self.steps = self.refusals = 0
        self.calls: Counter[cst.CSTNode] = Counter()
        self.is_abroad = False  # whether the running function is of another file
        self._spent_in: Counter[Hashable] = Counter()
        self._in_statement = self._abroad = 0
        self._own, self._allowance = STEPS_OF_A_STATEMENT, allowance

    def start_statement(self) -> None:
        self._in_statement = 0

    def start_again(self) -> None:
        """For a second run of the program."""
        self.calls.clear()
        self._spent_in.clear()
        self._own, self._abroad = STEPS_OF_A_STATEMENT, 0

    def start_examining(self) -> None:
        """The uncalled functions of a file get one more allowance, and each a little of its own."""
        self._own = max(STEPS_OF_AN_UNCALLED_FUNCTION, self._allowance // _SHARE_OF_ONE_FUNCTION)
        self._abroad = 0
        self._spent_in.clear()

    def step(self, cost: int = 1) -> None:
        self.steps += cost
        self._in_statement += cost
        self._abroad += cost * self.is_abroad
        if self._in_statement > MAX_STATEMENT_STEPS:
            raise LimitError(f"it takes more than the limit of {MAX_STATEMENT_STEPS:,} steps")

    def exempt(self, action: Callable[[], None]) -> None:
        """An import is no part of the work of the statement that happens to ask for it first."""
        before = self._in_statement, self._abroad, self.is_abroad
        self._in_statement, self.is_abroad = 0, False
        action()
        self._in_statement, self._abroad, self.is_abroad = before

    def charge(self, function: Hashable, steps: int) -> None:
        self._spent_in[function] += steps

    def judge(self, function: Hashable, is_abroad: bool, matters: Callable[[], bool]) -> Verdict:
        spent = self._spent_in[function]
        used, allowance = (
            (self._abroad, self._allowance) if is_abroad else (self._in_statement, self._own)
        )
        has_steps = used < allowance and (not spent or self.steps < STEPS_OF_A_FILE)
        if has_steps and spent < STEPS_WITHOUT_DATA:
            return Verdict.FOLLOW
        if spent and not matters():
            return Verdict.NEEDLESS
        is_allowed = has_steps and spent < allowance // _SHARE_OF_ONE_FUNCTION
        return Verdict.FOLLOW if is_allowed or not (spent or is_abroad) else Verdict.TOO_COSTLY
