"""Pretrained networks, the pipelines around them, and the evaluators of sentence encoders."""

from __future__ import annotations

from dataclasses import dataclass

from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Kind, Mark, of_kind, values_of
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Scoring
from leaklint.interp import classes, convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores
from leaklint.interp.values import (
    NONE,
    Class,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
    options,
)
from leaklint.libraries.language import checkpoints, prompts
from leaklint.libraries.language.tokenizers import Tokenizer
from leaklint.libraries.learning.estimators import FITS
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.stub import words
from leaklint.libraries.tables import passing
from leaklint.libraries.training import networks
from leaklint.libraries.training.networks import Network

_ITSELF = words("merge_and_unload merge_adapter unload to_bettertransformer freeze unfreeze")


class Pretrained(Network):
    def __init__(self, call: Call) -> None:
        super().__init__(call, Predicts(resumes=True))

    def method(self, call: Call) -> Value:
        if call.name in _ITSELF:
            return self
        if call.name.startswith(("push_to_hub", "save_pretrained")):
            call = call.but(name="save_pretrained")
        result = super().method(call)
        given = (convert.as_data(value) for value in call.values[1:])
        is_lost = isinstance(result, Table) and result.data.grain is Grain.SUMMARY
        if (
            is_lost
            and call.name not in ("evaluate", "score")
            and any(d and d.is_per_row for d in given)
        ):
            return super().method(call.but(name="forward"))  # one of its parts, by name
        return result

    def predict(self, call: Call, rows: Value) -> Data:
        """The output keeps what the prompt showed. Until it is trained, it is made of the text."""
        given, output = call.rows(rows), super().predict(call, rows)
        output = output.marked(of_kind(given.marks, *prompts.SHOWN))
        if call.name == "generate":
            call.flow.record.replies |= dict.fromkeys(values_of(output.marks, Kind.MODEL), output)
        elif not self.marks:
            return output.holding(output.flat._replace(origins=given.flat.origins))
        return output


def extended(call: Call) -> Value:
    """`from_pretrained` of a class of the user's. The library builds the first argument."""
    cls = call.first
    if not isinstance(cls, Class):
        return call.passed_through()
    own = {name: value for name, value in call.kwargs.items() if name != "config"}
    return classes.instantiate(cls, call.but(args=[convert.unknown(), *call.args[2:]], kwargs=own))


def with_tokenizer(call: Call) -> Value:
    return Items([Pretrained(call), Tokenizer(call)])


def network_of(call: Call, given: Value | None) -> Network:
    """The network in whatever a trainer is given as its model, which may be only a name."""
    for option in options(given):
        if isinstance(option, Table):
            networks.as_network(call.having(option, name="parameters"))
        found = option.state.get("model") if isinstance(option, Table) else option
        found = found.base if isinstance(found, Instance) else found
        if isinstance(found, Network):
            return found
    return Pretrained(call.having())


@dataclass(frozen=True, eq=False)
class Pipeline(LibraryObject):
    model: Value | None

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        found = prompts.reply(own, own.values)
        trained = of_kind(convert.marks_of(self.model), Kind.MODEL, Kind.SCORE)
        return convert.marked(found, trained)


def pipeline(call: Call) -> Value:
    is_encoder = call.literal(0, "task") == "feature-extraction"
    return prompts.Embedder() if is_encoder else Pipeline(call.get(1, "model"))


class Encoder(Pretrained):
    """A model of sentence-transformers."""

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if call.name.startswith("encode"):
            vectors = prompts.embedded(own, own.first)
            return convert.marked(vectors, of_kind(self.marks, Kind.MODEL, Kind.SCORE))
        if call.name.startswith("similarity"):
            return similarity(own)
        if call.name == "evaluate" and own.first:
            return call.invoke(own.first, self)
        if call.name not in FITS | {"old_fit"}:
            return super().method(call)
        given = own.get(0, "train_objectives", "train_dataloader") or NONE
        pairs = given.members if isinstance(given, Items) else [given]
        loaders = [p.items[0] if isinstance(p, Items) and p.items else p for p in pairs]
        trained = checkpoints.train(call, self, loaders)
        keeps_best = own.literal(None, "save_best_model", default=True) is True
        if isinstance(judge := own.get(1, "evaluator"), Evaluator):
            best = checkpoints.watch(
                call, self.copy(), judge.rows, trained, keeps_best and "output_path" in call.kwargs
            )
            checkpoints.keep(call, best, own.get(None, "output_path"))
        return NONE


def encoder(call: Call) -> Value:
    kept = checkpoints.kept(call, call.first)
    return kept if isinstance(kept, Encoder) else Encoder(call)


def similarity(call: Call) -> Value:
    """How alike the first vectors are to others is a prediction for their rows."""
    data = call.input
    marks = convert.marks_of(*call.values) | {
        Mark(call.flow.record.fact(Kind.MODEL, call.site, Rows()))
    }
    return Table(data.holding(Column(marks)))


@dataclass(frozen=True, eq=False)
class Evaluator(LibraryObject):
    """Holds rows, and scores the model that it is called with on them."""

    rows: tuple[Value, ...]

    def attribute(self, call: Call) -> Value:
        return convert.unknown()

    def method(self, call: Call) -> Value:
        model = call.get(1, "model")
        if not isinstance(model, Network):
            return convert.unknown()
        found = convert.join(
            [checkpoints.score(call, model, rows, Scoring.METRIC) for rows in self.rows]
        )
        scores.report(call.flow, call.site, found)  # It logs the score itself.
        return found


def evaluator(call: Call) -> Value:
    given = [each for each in convert.contents(Items(call.values)) if isinstance(each, Evaluator)]
    rows = [rows for each in given for rows in each.rows]
    first = next((data for data in passing.operands(call) if data.is_per_row), None)
    return Evaluator(tuple(rows) or (Table(first) if first else convert.unknown(),))
