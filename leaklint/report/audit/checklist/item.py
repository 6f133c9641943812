"""The shape of an item of the checklist."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from leaklint.report.audit.model import Remark, State
from leaklint.report.audit.study import Study

Verdict = tuple[State, tuple[Remark, ...]]


def holds(proof: Iterable[Remark]) -> Verdict:
    """Without a line that shows it, nothing holds."""
    remarks = tuple(dict.fromkeys(proof))
    return State.HOLDS if any(remark.span for remark in remarks) else State.UNSEEN, remarks


def fails(proof: Iterable[Remark]) -> Verdict:
    return State.FAILS, tuple(dict.fromkeys(proof))


def unseen(hints: Iterable[Remark] = ()) -> Verdict:
    return State.UNSEEN, tuple(dict.fromkeys(hints))


@dataclass(frozen=True)
class Item:
    """A finding of one of `rules` fails it. Else `judge` decides, on evidence in the trace.

    What code cannot show is left to the project's `question` of that key. A practice guards against
    leaks, and to lack it is none.
    """

    title: str
    judge: Callable[[Study], Verdict]
    rules: tuple[str, ...] = ()
    question: str = ""
    is_practice: bool = False
