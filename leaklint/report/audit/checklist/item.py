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
    """A finding of one of `rules` fails it. Else `judge` decides, on evidence in the trace, and
    what it cannot see goes to a person as `question`."""

    title: str
    question: str
    rules: tuple[str, ...] = ()
    judge: Callable[[Study], Verdict] = lambda study: unseen()
