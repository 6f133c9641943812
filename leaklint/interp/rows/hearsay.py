"""Where the way from a model to a number was lost, names say that it is a score, and of what."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.columns import Column
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.facts import Fact, Kind, Mark, of_kind, values_of
from leaklint.domain.roles import Claim, Role, role_of
from leaklint.domain.rows import Certainty
from leaklint.domain.trace import Scoring
from leaklint.interp import convert
from leaklint.interp.rows import scores
from leaklint.interp.values import Const, Table, Value
from leaklint.syntax.walk import descendants, last_name

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

_EVALUATES = re.compile(
    r"(?i)^_?(?:(?:run_|do_)?(?:eval|validat(?:e|ion)$)"
    r"|(?:test|valid|val)(?:ing|_?(?:one_)?(?:epoch|model))?$)"
)
_NO_NUMBER = re.compile(
    r"(?i)(?:fn|func\w*|name|path|file|dir|meter|weight|criterion|type|loader|set|data|pred\w*)s?$"
)


def evaluates(function: str) -> bool:
    return function != "eval" and bool(_EVALUATES.search(function))


def named(flow: Interpreter, name: str, value: Value) -> Value:
    """The value, as a score if this variable or the call that it is set from makes it one."""
    record = flow.record
    if isinstance(value, Const) or not (record.last_training or record.loops):
        return value
    if not (scores.names_a_measure(name) or _is_evaluation(flow.frame.statement)):
        return value
    role = role_of(name)
    claim = (
        Claim(role, name, len(record.callers), True) if role and role is not Role.TRAINING else None
    )
    if facts := values_of(convert.marks_of(value), Kind.SCORE):
        if not (claim and (_are_misnamed(flow, facts, claim) or _are_astray(flow, facts, claim))):
            return value
    elif not any(_is_computed(part, name) for part in convert.contents(value)):
        return value
    judged = _just_predicted(flow) if record.last_training and not facts else None
    if claim and not (judged and _are_meant(flow, judged, claim)):
        judged = record.named_rows.setdefault(claim.role, convert.unknown().data)
        record.trace.roles.add(judged.rows, claim)
    if judged is None:
        return value
    marks = scores.record(flow, flow.site(flow.frame.statement), judged, None, Scoring.BY_NAME)
    return (
        Table(Data.scalar(marks)) if isinstance(value, Table) else convert.marked(value, marks, 3)
    )


def _is_evaluation(statement: cst.CSTNode) -> bool:
    if not (isinstance(statement, cst.Assign) and isinstance(statement.value, cst.Call)):
        return False
    return evaluates(last_name(statement.value.func))


def _are_meant(flow: Interpreter, predicted: Data, claim: Claim) -> bool:
    """The rows have the name's role, or are all that was given: `val_acc = run(test_loader)`."""
    own = flow.record.trace.roles.of(predicted.rows)
    if own is None or own.role is Role.TRAINING:
        return False
    return own.role is claim.role or _roles_given(flow) == {own.role}


def _are_misnamed(flow: Interpreter, facts: frozenset[Fact], claim: Claim) -> bool:
    """A helper may call any result `test_acc`. In `val_acc = f(val_loader)`, two names agree."""
    guessed = {data.rows for role, data in flow.record.named_rows.items() if role is not claim.role}
    return all(fact.rows in guessed for fact in facts) and claim.role in _roles_given(flow)


def _roles_given(flow: Interpreter) -> set[Role]:
    """What the arguments are called, in the call that the current statement assigns."""
    match flow.frame.statement:
        case cst.Assign(value=cst.Call(args=given)):
            names = (n for each in given for n in descendants(each) if isinstance(n, cst.Name))
            return set(filter(None, (role_of(name.value) for name in names)))
    return set()


def _are_astray(flow: Interpreter, facts: frozenset[Fact], claim: Claim) -> bool:
    """Give the scored rows the name's role. True if they cannot be told from the training rows."""
    roles = flow.record.trace.roles
    roles.speaks_of_held_out = True
    trained = [fact for fact in facts if _is_trained_on(flow, fact)]
    for fact in facts.difference(trained):
        if not roles.of(fact.rows):
            roles.add(fact.rows, claim)
    is_lost = all(
        fact.rows and fact.rows.certainty is not Certainty.LOADED and not fact.rows.conditions
        for fact in facts
    )
    return is_lost and len(trained) == len(facts) and facts <= flow.record.scores.keys()


def _is_computed(value: Value, name: str) -> bool:
    """No array that waits to be filled, no mask of the input, and not the predictions."""
    if not isinstance(value, Table) or "model" in value.state or _NO_NUMBER.search(name):
        return False
    data = value.data
    is_output = "score" in name.lower() and data.is_prediction
    is_output |= data.content is Content.MASK and data.is_per_row and not data.is_prediction
    is_blank = bool(data.rows) and data.rows.certainty is Certainty.BLANK and not data.marks
    return not is_output and not (is_blank and data.grain is Grain.ROWS)


def _just_predicted(flow: Interpreter) -> Data | None:
    """The rows that a network has been run on within this call, and has not learned from."""
    fact = next(reversed(flow.record.passes), None)
    if fact is None or fact.serial < max(flow.record.last_training, flow.frame.scope.serial):
        return None
    found = flow.record.passes[fact]
    trained = of_kind(convert.marks_of(*found.networks), Kind.MODEL)
    return found.input.holding(Column(trained | {Mark(fact)}))


def _is_trained_on(flow: Interpreter, score: Fact) -> bool:
    event = flow.record.scores.get(score)
    models = values_of(event.predictions.marks, Kind.MODEL) if event else ()
    return event is None or any(score.rows.within(model.rows) for model in models)
