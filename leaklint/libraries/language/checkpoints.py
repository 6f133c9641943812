"""What every trainer of language models does: it trains, scores, and keeps the best checkpoint."""

from collections.abc import Sequence

from leaklint.domain import algebra
from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import NO_MARKS, Influence, Mark, Marks
from leaklint.domain.roles import Role
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Choice, Reported, Scoring
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores
from leaklint.interp.values import Table, Value
from leaklint.libraries.disk import paths, storage
from leaklint.libraries.learning import scoring
from leaklint.libraries.training.networks import Network


def labels_of(data: Data) -> Data:
    """They are among the columns, or are the text itself."""
    return data.labels or data.holding(Column())


def train(call: Call, model: Network, given: Sequence[Value], tokenized: Marks = NO_MARKS) -> Rows:
    """`tokenized` tells of the tokenizer that the trainer itself applies."""
    data = algebra.stacked([call.rows(each) for each in given] or [convert.unknown().data])
    rows = Table(data.but(grain=Grain.ROWS).vague().marked(tokenized))
    if given and (node := call.nodes.get(id(given[0]))):
        call.nodes[id(rows)] = node
    call.flow.record.trace.fit_calls.add(call.site)
    model.fit(call.having(), rows, Table(labels_of(rows.data)))
    return data.rows


def score(call: Call, model: Network, rows: Value, how: Scoring) -> Value:
    return scoring.score(call, model.predict(call, rows), labels_of(call.rows(rows)), how)


def watch(
    call: Call,
    model: Network,
    watched: Sequence[Value],
    trained: Rows,
    keeps_best: bool,
    stops: bool = False,
) -> Network:
    """Score these sets while training. The first decides, and leaves its mark on the model."""
    marks = [convert.marks_of(score(call, model, rows, Scoring.MONITOR)) for rows in watched]
    rows = call.rows(watched[0]).rows if watched else trained
    claim = call.flow.record.trace.roles.of(rows)
    # To keep the best epoch is what validation rows are for.
    is_meant = claim is not None and claim.role is Role.VALIDATION
    if rows != trained and (stops or (keeps_best and not is_meant)):
        choose(call, model, marks[0], Choice.STOP if stops else Choice.CHECKPOINT)
    return model


def choose(call: Call, model: Network, marks: Marks, what: Choice) -> None:
    """The library logs the best score itself."""
    best = frozenset(Mark(mark.fact, Influence.BEST) for mark in marks)
    scores.chose(call.flow, call.site, what, marks)
    call.flow.record.event(Reported, call.site, marks=marks | best)
    call.flow.memory.write(model, "tuned", model.state["tuned"] | best)


def keep(call: Call, model: Network, where: Value | None) -> None:
    storage.put(call, paths.places(call, where, to_write=True), model)


def kept(call: Call, where: Value | None) -> Value | None:
    """The model that this program has saved there."""
    saved = call.flow.record.files
    return next((saved[path] for path in paths.places(call, where) if path in saved), None)
