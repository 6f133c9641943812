"""A network trains on the rows of the loss that reaches its gradients."""

from collections.abc import Callable
from functools import partial

from leaklint.domain.conditions import Cut
from leaklint.domain.data import Data, Grain, Shape
from leaklint.domain.facts import Fact, Influence, Kind, Mark, of_kind, values_of, with_influence
from leaklint.domain.losses import Cause
from leaklint.domain.roles import Role
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Act, Choice, Trained
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.memory import new_serial
from leaklint.interp.recorder import Pass
from leaklint.interp.rows import scores
from leaklint.interp.values import NONE, Const, Function, Items, LibraryObject, Table, Value
from leaklint.libraries.training.networks import Network


class _Gradients(list[Callable[[], None]]):
    """Those that train a network only if an optimiser goes on to take a step."""


def backpropagates(call: Call, loss: Value | None = None) -> Value:
    """A step of training by hand. The loss tells which networks learn, and from which rows."""
    record, data = call.flow.record, call.rows(loss) if loss else call.input
    record.trace.fit_calls.add(call.site)
    scored = [record.scores[f] for f in values_of(data.marks, Kind.SCORE) if f in record.scores]
    scored.sort(key=lambda event: event.serial)
    losses = values_of(data.marks, Kind.SCORE).union(
        *(values_of(each.marks, Kind.MODEL) for each in (data, *(e.predictions for e in scored)))
    )
    outputs = [(event.predictions, event.truth) for event in scored] or [(data, None)]
    steps: dict[tuple[Value, Rows], tuple[Pass, Data | None]] = {}
    for output, labels in outputs:
        for fact in sorted(values_of(output.marks, Kind.MODEL), key=lambda fact: fact.serial):
            if found := record.passes.get(fact):
                rows = output.rows if output.rows.overlaps(found.input.rows) or labels else None
                steps |= {(n, rows or found.input.rows): (found, labels) for n in found.networks}
    waiting = call.flow.process.kept(_Gradients)
    waiting.clear()
    for (model, rows), (found, labels) in steps.items():
        assert isinstance(model, Network)
        fed = found._replace(input=found.input.but(rows=rows))
        train = partial(_train, call, model, fed, labels, losses)
        if call.name == "backward" and _may_only_look(call, model, rows):
            waiting.append(train)
        else:
            train()
    if not steps:
        record.loss(Cause.UNKNOWN_MODEL, call.site, "it does not see which model gave this loss")
    record.last_training = new_serial()
    return NONE


def _may_only_look(call: Call, model: Network, rows: Rows) -> bool:
    """An attack or an explanation takes the gradients of a finished network."""
    claim = call.flow.record.trace.roles.of(rows)
    is_held_out = (
        claim.role is not Role.TRAINING
        if claim
        else any(isinstance(c.cut, Cut) and 0 not in c.side for c in rows.conditions)
    )
    return bool(model.marks) and (is_held_out or model.state.get("is_training") == Const(False))


def _train(
    call: Call, model: Network, fed: Pass, labels: Data | None, losses: frozenset[Fact]
) -> None:
    record = call.flow.record
    features = fed.input.but(grain=Grain.ROWS, labels=None)
    if features.shape is not Shape.ARRAY:  # `forward` takes from a record what it likes.
        features = features.vague()
    sites = {"subject": fed.subject, "learner": record.learners.get(model.serial)}
    fact = record.fact(Kind.MODEL, call.site, features.rows, owner=model.serial, **sites)
    record.note(Act.FITS_MODEL, call.site, name=model.name)
    record.event(
        Trained,
        call.site,
        features=features,
        labels=labels and labels.but(grain=Grain.ROWS),
        subject=fed.subject,
        model=fact,
        resumes_from=model.state["since"],
        losses=losses,
    )
    earlier = (
        m for m in model.state["marks"] if (m.fact.site, m.fact.rows) != (fact.site, fact.rows)
    )
    call.flow.memory.write(model, "marks", frozenset({Mark(fact), *earlier}))


def backpropagates_argument(call: Call) -> Value:
    """`loss.backward()`, or as a method of a scaler, an accelerator or a gradient tape."""
    given, towards = call.get(1, "loss", "target"), call.get(2, "sources")
    if isinstance(towards, Table) and towards.data.is_per_row and not towards.data.is_opaque:
        return Table(towards.data.but())  # A tape gives the slope of the input, to explain it.
    is_loss = given is not None and bool(of_kind(convert.marks_of(given), Kind.SCORE, Kind.MODEL))
    backpropagates(call, given if is_loss else None)
    return convert.unknown()


def steps(call: Call) -> Value:
    """`step` of an optimiser, which may be given a closure, or of a schedule that gets a score."""
    waiting = call.flow.process.kept(_Gradients)
    while waiting and "sched" not in call.site.text.lower():
        waiting.pop(0)()
    marks = with_influence(convert.marks_of(*call.values[1:]), Influence.VALUE)
    scores.chose(call.flow, call.site, Choice.SCHEDULE, marks)
    closures = (value for value in call.values[1:] if isinstance(value, Function))
    return next((call.invoke(closure) for closure in closures), None) or call.passed_through()


class _OfTensors(LibraryObject):
    """An optimiser that leaves every network as it is."""

    def method(self, call: Call) -> Value:
        call.flow.process.kept(_Gradients).clear()
        return NONE


def optimiser(call: Call) -> Value:
    """It may be given no weights, but a perturbation or a temperature."""
    given = call.get(0, "params")
    tensors = given.members if isinstance(given, Items) else []
    if tensors and all(isinstance(t, Table) and t.data.shape is Shape.ARRAY for t in tensors):
        return _OfTensors()
    return call.passed_through()
