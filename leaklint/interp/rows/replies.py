"""The replies of language models, which code tests and recodes as text before it scores them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leaklint.domain.data import Grain
from leaklint.domain.facts import Influence
from leaklint.interp import convert
from leaklint.interp.values import Const, Table, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def is_reply(flow: Interpreter, value: Value) -> bool:
    replies = flow.record.replies
    return bool(replies) and any(mark.fact in replies for mark in convert.marks_of(value))


def read_off(flow: Interpreter, value: Value) -> Value:
    """A literal that a model's reply has decided on is that reply, put in other words."""
    guards = (mark.fact for mark in flow.guards if mark.influence is Influence.VALUE)
    facts = [fact for fact in guards if fact in flow.record.replies]
    if not facts or not isinstance(value, Const) or value.value is None:
        return value
    reply = flow.record.replies[max(facts, key=lambda fact: fact.serial)]
    return Table(reply.but(grain=Grain.ONE_ROW))
