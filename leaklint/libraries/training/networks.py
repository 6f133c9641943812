"""Networks, recognised by use, and their forward passes."""

from __future__ import annotations

import re
from typing import Self

from leaklint.domain import algebra
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.facts import NO_MARKS, Kind, Mark, Marks, of_kind, values_of
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Choice, Scoring
from leaklint.interp import classes, convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.memory import new_serial
from leaklint.interp.recorder import Pass
from leaklint.interp.rows import indexing, scores, siblings
from leaklint.interp.values import (
    NONE,
    Class,
    Const,
    Function,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
)
from leaklint.libraries.disk import files
from leaklint.libraries.learning import scoring
from leaklint.libraries.learning.estimators import SAVES
from leaklint.libraries.learning.models import Model, Predicts, is_of_models
from leaklint.libraries.stub import words
from leaklint.libraries.tables import passing

_LABELS = re.compile(r"(?:^|_)(?:labels?|targets?|gt|ground_truth|y_true)(?:$|_)")
_GIVES_LOSS = re.compile(r"loss|criterion|metric", re.IGNORECASE)
_RESETS = re.compile(r"(?:^|_)(?:reset|init|initiali[sz]e)(?:$|_(?:param|weight))")
# Whoever goes through the layers may be giving them fresh weights.
_VISITS = words("apply children modules named_children named_modules")
_ITSELF = words("to cuda cpu half float double bfloat16 type requires_grad_ compile")
_LOADS = words("load_state_dict set_weights")
_RUNS = re.compile(r"forward|generate|encode|embed|infer|predict|sample|call|apply")
_OWN_RUN = re.compile(r"loss|predict|scor|rating|recommend", re.IGNORECASE)
_KEEPING = words("add add_module append register_buffer log log_dict build summary")
_WEIGHTS = words("state_dict get_weights")


class Network(Model):
    """`cls` is the user's class, if it has one. Its `forward` is never entered."""

    cls: Class | None = None

    def extended_by(self, cls: Class) -> None:
        self.cls = cls

    def hides(self, method: Function) -> bool:
        has_forward = self.cls is not None and classes.member(self.cls, "forward") is not None
        return has_forward and method.name.endswith((".__init__", ".forward"))

    def before(self, call: Call) -> Value | None:
        if _RESETS.search(call.name):
            self._start_afresh(call)
        return _forward(self, call) if call.name == "forward" and not _is_inside(call) else None

    def returned(self, call: Call, result: Value) -> Value:
        """A method such as `bpr_loss` may run the layers itself, with no `forward`."""
        if not _OWN_RUN.search(call.name) or not isinstance(result, Table | Items):
            return result
        if of_kind(convert.marks_of(result, *call.values), Kind.MODEL, Kind.SCORE):
            return result
        return _forward(self, call) or result

    def attribute(self, call: Call) -> Value:
        if call.name in ("module", "_orig_mod"):
            return self
        if call.name == "training" and (mode := self.state.get("is_training")):
            assert isinstance(mode, Value)
            return mode
        return super().attribute(call)

    def method(self, call: Call) -> Value:
        name, given = call.name, call.without_receiver()
        if name in ("train", "eval") and len(call.values) < 3:
            mode = call.get(1, "mode") or Const(name == "train")
            call.flow.memory.write(self, "is_training", mode)
            return self
        if name in _ITSELF:
            return self
        if name in _LOADS:
            self._load(given)
            return NONE
        if name in _WEIGHTS | SAVES:  # To save weights, however unpacked, is to save the model.
            kept = call.flow.record.checkpoint = self.copied(call)
            return Items(more=kept) if name in _WEIGHTS else files.save(call, kept, call.get(1))
        is_run = name == "__call__" or not is_of_models(name)
        is_run &= name != "apply" or len(given.values) > 1
        is_fed = any(data and not data.is_opaque for data in map(_input, given.values))
        if (
            is_run
            and (_RUNS.search(name) or (is_fed and name not in _KEEPING))
            and (result := _forward(self, given))
        ):
            return result
        if name in _VISITS or _RESETS.search(name):
            self._start_afresh(call)
            return self if name == "apply" else convert.unknown()
        return super().method(call)

    def copied(self, call: Call) -> Self:
        scores.chose(call.flow, call.site, Choice.CHECKPOINT)
        tuned = self.state["tuned"] | of_kind(call.flow.guards, Kind.SCORE)
        twin = self.copy(since=new_serial(), tuned=tuned)
        twin.serial = new_serial()
        return twin

    def _start_afresh(self, call: Call) -> None:
        call.flow.memory.write(self, "since", new_serial())
        call.flow.memory.write(self, "marks", NO_MARKS)

    def _load(self, call: Call) -> None:
        """A checkpoint brings along the rows that it has learned, and the scores that chose it."""
        self._start_afresh(call)
        kept = [each for each in convert.contents(call.first or NONE) if isinstance(each, Model)]
        if not kept and call.flow.record.checkpoint:  # by a path that could not be followed
            chosen = of_kind(convert.marks_of(call.flow.record.checkpoint), Kind.SCORE)
            call.flow.memory.write(self, "tuned", chosen)
        elif kept:
            call.flow.memory.write(self, "marks", NO_MARKS.union(*(m.state["marks"] for m in kept)))
            call.flow.memory.write(self, "tuned", of_kind(convert.marks_of(*kept), Kind.SCORE))

    def labels_among(self, call: Call) -> Value | None:
        """What is given as labels. A network that gets them gives its own loss."""
        forward = classes.member(self.cls, "forward") if self.cls else None
        parameters = forward.node.params.params[1:] if isinstance(forward, Function) else ()
        names = [parameter.name.value for parameter in parameters]
        given = {**dict(zip(names, call.args, strict=False)), **call.kwargs}
        found = next((value for name, value in given.items() if _LABELS.search(name)), None)
        return found if found and found is not call.first and found != NONE else None


def _is_inside(call: Call) -> bool:
    function = call.flow.frame.function
    return function is not None and function.name.endswith(".__call__")


def builds(spec: Predicts) -> Effect:
    return lambda call: Network(call, spec)


network = builds(Predicts(resumes=True))


def _forward(model: Network, call: Call) -> Value | None:
    labels = model.labels_among(call)
    given = {
        value: data for value in call.values if (data := _input(value)) and value is not labels
    }
    if not given:
        return None
    first = _main_input(list(given.values()))
    is_criterion = model.cls is not None and _GIVES_LOSS.search(model.cls.name)
    if is_criterion and any(data.is_prediction for data in given.values()):
        return scoring.loss(call)
    rows = next(value for value, data in given.items() if data is first)
    output = model.predict(call, rows if isinstance(rows, Table) else Table(first))
    fact = call.flow.record.fact(Kind.MODEL, call.site, Rows())
    fed = [model, *_networks_behind(call, first.marks)]
    call.flow.record.passes[fact] = Pass(tuple(dict.fromkeys(fed)), first, call.site_of(rows))
    if (name := call.site_of(model)) and name.text != "self":
        call.flow.record.learners.setdefault(model.serial, name)
    output = output.marked(frozenset({Mark(fact)}))
    if labels:
        truth = convert.as_data(labels)
        output = output.marked(scores.record(call.flow, call.site, output, truth, Scoring.BY_HAND))
    return Table(output)


def _main_input(inputs: list[Data]) -> Data:
    """A batch or a window, as against a graph or a grid of times that all batches share."""
    if inputs[0].grain is Grain.ONE_ROW and not inputs[0].is_opaque:
        inputs = [data for data in inputs if data.grain is Grain.ONE_ROW]
    pieces = list(filter(siblings.in_rows, inputs))
    batches = [data for data in pieces if data.grain is Grain.ONE_ROW]
    return algebra.owner_of(batches or pieces or inputs)


def _input(value: Value) -> Data | None:
    data = None if isinstance(value, Instance | LibraryObject) else convert.as_data(value)
    is_counter = (
        data is not None and data.content is Content.POSITIONS and data.grain is Grain.ONE_ROW
    )
    return (
        data if data and data.is_per_row and not (is_counter and not data.rows.conditions) else None
    )


def _networks_behind(call: Call, marks: Marks) -> list[Value]:
    passes = call.flow.record.passes
    facts = sorted(values_of(marks, Kind.MODEL) & passes.keys(), key=lambda fact: fact.serial)
    return [model for fact in facts for model in passes[fact].networks]


def _may_be_a_network(holder: Table) -> bool:
    """Anything unknown, and any object of an unknown class, even one that was given data."""
    return holder.data.is_opaque or holder.is_object


def as_network(call: Call) -> Value:
    """An unknown object that has parameters, or modes for training and evaluation, is a network."""
    holder = call.args[0]
    if not (isinstance(holder, Table) and _may_be_a_network(holder)):
        return call.passed_through()
    if call.name in ("train", "eval") and not isinstance(call.literal(1, default=True), bool):
        return call.without_receiver().passed_through()
    if not isinstance(model := holder.state.get("model"), Network):
        model = holder.state["model"] = Network(call.having(name=""), Predicts(resumes=True))
    result = call.flow.call_method(model, call.without_receiver())
    return holder if result is model else result


def is_called(call: Call) -> Value:
    """An unknown object is called."""
    holder, given = call.args[0], call.without_receiver()
    model = holder.state.get("model") if isinstance(holder, Table) else None
    if not isinstance(model, Network):
        return given.passed_through()
    if node := call.nodes.get(id(holder)):
        call.nodes[id(model)] = node
    return _forward(model, given) or given.passed_through()


def moves(call: Call) -> Value:
    """To another device or type. An unknown object stays itself, since it may be a network."""
    holder = call.args[0]
    return (
        holder if isinstance(holder, Table) and _may_be_a_network(holder) else passing.keeps(call)
    )


def own_loss(call: Call) -> Value:
    """The attribute `loss`: of a network's output, or else a column."""
    data = call.input
    if not any(mark.fact in call.flow.record.passes for mark in data.marks):
        return indexing.read(call.flow, call.site, call.args[0], Const(call.name))
    if score := scores.added_up(call.flow, data):
        return Table(score)
    return Table(Data.scalar(scores.record(call.flow, call.site, data, data, Scoring.BY_HAND)))
