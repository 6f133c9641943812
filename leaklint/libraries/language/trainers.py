"""The trainers of transformers, TRL, sentence-transformers and SetFit; and Accelerate."""

from __future__ import annotations

from leaklint.domain.conditions import Cut, OnPosition
from leaklint.domain.data import Data
from leaklint.domain.roles import Claim, Role, role_of
from leaklint.domain.trace import Choice, Scoring
from leaklint.interp import calls, convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.memory import Mutable
from leaklint.interp.rows import scores
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
    options,
)
from leaklint.libraries.disk import files
from leaklint.libraries.language import checkpoints, pretrained
from leaklint.libraries.language.tokenizers import Collator
from leaklint.libraries.learning import scoring, stopping
from leaklint.libraries.tables import passing
from leaklint.libraries.training import backpropagation


class Trainer(Mutable, LibraryObject):
    """`positions` names the arguments that may come without their keywords."""

    def __init__(self, call: Call, positions: list[str]) -> None:
        super().__init__()
        self._positions = positions
        self.configure(call)

    def configure(self, call: Call) -> None:
        self.state |= dict(zip(self._positions, call.args, strict=False)) | call.kwargs
        self._nodes = dict(call.nodes)
        self._hear(call)
        model, build = self.state.get("model", NONE), self.state.get("model_init", NONE)
        self.state["model"] = model = call.invoke(build) if build != NONE else model
        self._network = pretrained.network_of(call, model)
        if model == NONE or isinstance(model, Const):
            self.state["model"] = self._network

    def _hear(self, call: Call) -> None:
        """What a trainer evaluates on is for validation, if it is called so or was cut out."""
        given = self.state.get("eval_dataset")
        if isinstance(given, Table) and (conditions := given.data.rows.conditions):
            site = call.site_of(given)
            is_called_so = site is not None and role_of(site.text) is Role.VALIDATION
            claim = call.flow.record.trace.roles.of(given.data.rows)
            is_slice = isinstance(conditions[-1].cut, OnPosition)
            is_test = claim is not None and claim.role is Role.TEST
            if (is_called_so and isinstance(conditions[-1].cut, Cut)) or (is_slice and not is_test):
                call.flow.record.claim(given, Claim(Role.VALIDATION, "eval_dataset"))

    def attribute(self, call: Call) -> Value:
        if call.name == "state":
            return Table(Data.scalar(self._network.state["tuned"]))
        found: Value | None = self.state.get(call.name)
        return found or (Accelerator() if call.name == "accelerator" else convert.unknown())

    def method(self, call: Call) -> Value:
        name, model = call.name, self._network
        if node := call.nodes.get(id(self)):
            call.nodes[id(model)] = node
        if name in ("train", "hyperparameter_search"):
            return self._train(call)
        if name == "evaluate":
            given = _sets(call.get(1, "eval_dataset", "dataset") or NONE) or self._watched
            found = [checkpoints.score(call, model, rows, Scoring.METRIC) for rows in given]
            return convert.join(found) if found else convert.unknown()
        if name == "predict" and (rows := call.get(1, "test_dataset")):
            return self._predict(call, rows)
        if name in ("save_model", "push_to_hub"):
            return files.save(call, Items([model, *self._tokenizers]), None)
        if name == "add_callback":
            added = Items([self.state.get("callbacks", NONE), *call.values[1:]])
            call.flow.memory.write(self, "callbacks", added)
        scores.report(call.flow, call.site, *call.values[1:])
        return convert.unknown()

    @property
    def _tokenizers(self) -> list[Value]:
        given = (self.state.get(key) for key in ("processing_class", "tokenizer", "data_collator"))
        return [each.tokenizer if isinstance(each, Collator) else each for each in given if each]

    @property
    def _watched(self) -> list[Value]:
        judge = self.state.get("evaluator")
        held = judge.rows if isinstance(judge, pretrained.Evaluator) else ()
        return [*_sets(self.state.get("eval_dataset", NONE)), *held]

    def _argument(self, call: Call, name: str) -> object:
        found = calls.attribute(self.state.get("args") or Entries(), call.having(name=name))
        return convert.literal(found)

    def _train(self, call: Call) -> Value:
        model, given = self._network, _sets(self.state.get("train_dataset", NONE))
        call.nodes.update({id(v): self._nodes[id(v)] for v in given if id(v) in self._nodes})
        trained = checkpoints.train(call, model, given, convert.marks_of(*self._tokenizers))
        if call.name == "hyperparameter_search" and self._watched:
            score = checkpoints.score(call, model, self._watched[0], Scoring.BY_NAME)
            checkpoints.choose(call, model, convert.marks_of(score), Choice.BEST)
            return Table(Data.scalar(convert.marks_of(score) | model.state["tuned"]))
        keeps_best = self._argument(call, "load_best_model_at_end") is True
        stops = bool(stopping.callbacks_in(self.state))
        when = (self._argument(call, name) for name in ("eval_strategy", "evaluation_strategy"))
        if keeps_best or stops or any(each not in (None, "no") for each in when):
            checkpoints.watch(call, model, self._deciding(call), trained, keeps_best, stops)
        return convert.unknown()

    def _deciding(self, call: Call) -> list[Value]:
        """The watched sets. Of several, the one that the metric is named for goes first."""
        given, metric = (
            self.state.get("eval_dataset"),
            self._argument(call, "metric_for_best_model"),
        )
        named = given.entries if isinstance(given, Entries) else {}
        first = [rows for name, rows in named.items() if f"{name}_" in str(metric)]
        return list(dict.fromkeys([*first, *self._watched]))

    def _predict(self, call: Call, rows: Value) -> Value:
        predictions = self._network.predict(call, rows)
        labels = checkpoints.labels_of(call.rows(rows))
        return _Output(
            Table(predictions), Table(labels), lambda at: scoring.score(call, predictions, labels)
        )


class _Output(LibraryObject):
    """What `predict` gives. Its metrics count as a score only if they are read."""

    def __init__(self, predictions: Value, labels: Value, metrics: Effect) -> None:
        self._fields = {"predictions": predictions, "label_ids": labels}
        self._metrics = metrics

    def attribute(self, call: Call) -> Value:
        return self._fields.get(call.name) or self._metrics(call)

    def method(self, call: Call) -> Value:
        if call.name == "__iter__":
            return Items([*self._fields.values(), self._metrics(call)])
        name = {0: "predictions", 1: "label_ids"}.get(call.literal(1), "metrics")  # type: ignore[call-overload]
        return self.attribute(call.having(name=name))


def _sets(given: Value) -> list[Value]:
    """One data set, or a dict of them."""
    found = (m for v in options(given) for m in (v.members if isinstance(v, Entries) else [v]))
    return [each for each in found if not isinstance(each, Const)]


def trainer(positions: str) -> Effect:
    return lambda call: Trainer(call, positions.split())


def configures(call: Call) -> Value:
    """`__init__` of a trainer that the user's class extends."""
    holder = call.args[0]
    if isinstance(holder, Instance) and isinstance(holder.base, Trainer):
        holder.base.configure(call.without_receiver())
    return NONE


def arguments(call: Call) -> Value:
    return Entries(call.kwargs)


class Accelerator(LibraryObject):
    def attribute(self, call: Call) -> Value:
        return convert.unknown()

    def method(self, call: Call) -> Value:
        name, own = call.name, call.without_receiver()
        if name.startswith(("prepare", "gather", "unwrap", "pad_across", "reduce", "skip_first")):
            return Items(own.args) if name == "prepare" and own.args[1:] else passing.same(own)
        if name == "backward":
            return backpropagation.backpropagates(own)
        if name == "get_state_dict" and own.first:
            return call.invoke_method(own.first, "state_dict")
        if name in ("save", "save_model"):
            return files.saves(what=0, where=1)(own)
        return own.passed_through()
