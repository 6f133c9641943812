"""The order in which the trainer calls the hooks, and what it learns and scores by them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Kind, Marks, of_kind, values_of
from leaklint.domain.roles import Role, role_of
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Choice, Event, Scored, Scoring, Trained
from leaklint.interp import classes, convert
from leaklint.interp.library import Call
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import tables
from leaklint.interp.values import NONE, Const, Entries, Instance, Items, Table, Value, options
from leaklint.libraries.learning import scoring
from leaklint.libraries.learning.models import Model
from leaklint.libraries.training import backpropagation, checkpoints, epochs
from leaklint.libraries.training.lightning.callbacks import Watcher, schedules_in
from leaklint.libraries.training.lightning.modules import Module, networks_in

if TYPE_CHECKING:
    from leaklint.libraries.training.lightning.trainer import Trainer


class Stage(NamedTuple):
    """What the hooks and the loaders of one stage are called."""

    name: str
    loaders: str


_TRAINING = Stage("train", "train_dataloader")
_VALIDATION = Stage("validation", "val_dataloader")
EVALUATIONS = {
    "validate": _VALIDATION,
    "test": Stage("test", "test_dataloader"),
    "predict": Stage("predict", "predict_dataloader"),
}


class Run:
    """One call of `fit`, `validate`, `test` or `predict`."""

    def __init__(self, call: Call, trainer: Trainer, module: Value) -> None:
        self._call, self._trainer, self._module = call, trainer, module
        if isinstance(module, Instance):
            classes.finish(call.flow, module)
        self.network = self._network_of(module)
        given = [call.get(None, "datamodule"), call.get(2, "train_dataloaders", "dataloaders")]
        self._sources = [each for value in given for each in options(value) if _is_provider(each)]
        if not self._sources and call.name != "fit":
            self._sources = list(options(trainer.state.get("datamodule")))
        self._stage, self._loader, self._suffix = _TRAINING, Rows(), ""
        self._watched = Rows()  # by the last loader of validation rows
        write = call.flow.memory.write
        write(trainer, "model", module)
        write(trainer, "datamodule", convert.join(self._sources) if self._sources else None)
        write(self.network, "trainer", trainer)

    def _network_of(self, module: Value) -> Model:
        """The module as a whole. If its class cannot be seen, it is known by its use here."""
        call = self._call
        holder = module if isinstance(module, Instance | Table) else None
        own = module.base if isinstance(module, Instance) else module
        network = own if isinstance(own, Model) else holder and holder.state.get("model")
        if not isinstance(network, Model):
            network = Module(call.having(name=""))
            if isinstance(holder, Instance):
                holder.base = network
            elif holder:
                call.flow.memory.write(holder, "model", network)
        if node := call.nodes.get(id(module)):
            call.nodes[id(network)] = node
            for part in networks_in(module):  # A message speaks of the module, not of `self`.
                call.flow.record.learners[part.serial] = call.site_of(module)
        return network

    def fit(self) -> Value:
        call = self._call
        self._set_up("fit")
        training = self._loaders(_TRAINING, call.get(2, "train_dataloaders", "train_dataloader"))
        watched = self._loaders(_VALIDATION, call.get(3, "val_dataloaders"))
        has_step = epochs.defines(self._module, "validation_step")
        is_own = epochs.defines(self._module, "training_step")
        watched = watched if self._trainer.validates and (has_step or not is_own) else []
        schedules = schedules_in(epochs.hook(call, self._module, "configure_optimizers"))
        own = epochs.listed(epochs.hook(call, self._module, "configure_callbacks"))
        self._trainer.callbacks += own

        def epoch() -> None:
            self._tell("on_train_epoch_start")
            for loader in training:
                self._train(loader)
            self._score(_VALIDATION, watched, Scoring.MONITOR)
            self._stage = _TRAINING
            self._tell("on_train_epoch_end on_epoch_end")

        self._tell("on_fit_start on_train_start")
        epochs.repeat(call, epoch)
        trained = Rows.union(fact.rows for fact in values_of(self.network.marks, Kind.MODEL))
        watchers = [*schedules, *self._trainer.watchers]
        for watcher in sorted(watchers, key=lambda each: each.choice is Choice.CHECKPOINT):
            self._act(watcher, trained)
        self._tell("on_train_end on_fit_end")
        return NONE

    def evaluate(self, stage: Stage) -> Value:
        call, keeper = self._call, self._trainer.keeper
        where = call.get(3, "ckpt_path") or NONE
        if where == Const("best") or (where == NONE and call.get(1, "model") in (None, NONE)):
            self._mark(convert.marks_of(keeper and keeper.state["chosen"]))
        elif where not in (NONE, Const("last")):
            for network in networks_in(self._module) or [self.network]:
                network.restore(call, where)
        self._set_up(call.name)
        keywords = ("dataloaders", f"{stage.loaders}s")
        loaders = self._loaders(stage, call.get(2, *keywords))
        if call.name == "predict":
            found = [Table(self.network.predict(call, loader)) for loader in loaders]
            return convert.join(found) if found else convert.unknown()
        results = self._score(stage, loaders, Scoring.METRIC)
        return Items(more=Entries(more=convert.join(results))) if results else convert.unknown()

    def _set_up(self, stage: str) -> None:
        epochs.hooks(self._call, [*self._sources, self._module], "prepare_data setup", Const(stage))

    def _loaders(self, stage: Stage, given: Value | None) -> list[Value]:
        found = [each for each in options(given) if each != NONE and not _is_provider(each)]
        if not found:
            holders = [
                h for h in (*self._sources, self._module) if epochs.defines(h, stage.loaders)
            ]
            found = [self._call.invoke_method(h, stage.loaders) for h in holders[:1]]
        loaders = [each for value in found for each in epochs.listed(value) if each != NONE]
        return loaders or ([convert.unknown()] if stage is _TRAINING else [])

    def _tell(self, names: str) -> None:
        for name in names.split():
            epochs.hooks(self._call, self._trainer.callbacks, name, self._trainer, self._module)
            epochs.hook(self._call, self._module, name)

    def _step(self, name: str, data: Data, place: int = 0) -> Value | None:
        batch = Table(tables.one_row(data))
        return epochs.hook(self._call, self._module, name, batch, epochs.counter(), Const(place))

    def _train(self, loader: Value) -> None:
        """On the rows of the loss. If that cannot be followed, on those of the loader."""
        call, data, start = self._call, self._call.rows(loader), new_serial()
        self._stage, self._loader, self._suffix = _TRAINING, data.rows, ""
        result = self._step("training_step", data) or NONE
        losses = [
            e.entries.get("loss", NONE) if isinstance(e, Entries) else e for e in options(result)
        ]
        if values_of(convert.marks_of(*losses), Kind.SCORE):
            backpropagation.backpropagates(call, convert.join(losses))
        parts = networks_in(self._module)
        facts = values_of(convert.marks_of(*parts), Kind.MODEL)
        if all(fact.serial < start for fact in facts):
            labels = data.labels or convert.piece(data, 1)
            self.network.train_on(call, loader, data.vague(), labels)
        self._mark(of_kind(convert.marks_of(self.network, *parts), Kind.MODEL))

    def _mark(self, marks: Marks) -> None:
        """The module and the networks in it have one history."""
        for network in dict.fromkeys([self.network, *networks_in(self._module)]):
            self._call.flow.memory.write(network, "marks", network.state["marks"] | marks)

    def _score(self, stage: Stage, loaders: list[Value], how: Scoring) -> list[Value]:
        call, events = self._call, self._call.flow.record.trace.events
        outputs, results = [], []
        self._stage = stage
        for place, loader in enumerate(loaders):
            data, start = call.rows(loader), len(events)
            self._loader = data.rows
            self._suffix = f"/dataloader_idx_{place}" if loaders[1:] else ""
            outputs.append(self._step(f"{stage.name}_step", data, place) or NONE)
            rows = _judged(events[start:], data.rows)
            self._watched = rows if place == 0 else self._watched
            predictions = self.network.predict(call, Table(data.but(rows=rows)))
            results.append(scoring.score(call, predictions, data.labels, how))
        if loaders:
            self._loader, self._suffix = Rows() if loaders[1:] else self._watched, ""
            epochs.hook(call, self._module, f"{stage.name}_epoch_end", Items(more=outputs[0]))
            self._tell(f"on_{stage.name}_epoch_end on_{stage.name}_end")
        return results

    def log(self, name: str, value: Value, is_numbered: bool) -> None:
        """A value whose way from the model is lost is a score on the rows of the running stage."""
        if isinstance(value, scoring.Criterion):
            value = value.state["total"] or NONE
        if not epochs.rows_behind(value):
            is_named = self._stage is _TRAINING and role_of(f"{name} set") is Role.VALIDATION
            rows = self._watched if is_named else self._loader
            value = scoring.of_rows(self._call, Data.scalar(rows=rows)) if rows else NONE
        logs = self._trainer.state["logs"]
        key = name + self._suffix if is_numbered else name
        self._call.flow.memory.write(logs, "entries", {**logs.entries, key: value})

    def logged(self, name: Value) -> Value | None:
        """A name that no call in sight logs is of the validation rows, unless it says otherwise."""
        text, logs = convert.literal(name, "val_loss"), self._trainer.state["logs"].entries
        if not isinstance(text, str):
            return None
        found: Value | None = logs.get(text) or logs.get(text.removesuffix("_epoch"))
        if found or not self._watched or "train" in text or text == "loss":
            return found
        return scoring.of_rows(self._call, Data.scalar(rows=self._watched))

    def _act(self, watcher: Watcher, trained: Rows) -> None:
        call, rows = self._call, epochs.rows_behind(self.logged(watcher.metric))
        chosen = NO_MARKS
        if rows and not rows.within(trained):
            chosen = epochs.decides(call, rows, watcher.choice)
            epochs.shows_best(call, chosen)  # It was logged, or it could not be watched.
        call.flow.memory.write(watcher, "chosen", Table(Data.scalar(chosen)))
        if watcher.choice is not Choice.CHECKPOINT:
            self._mark(chosen)
        else:
            best = self.network.copy(marks=self.network.state["marks"] | chosen)
            checkpoints.keep(call, best, watcher.where)


def _judged(step: list[Event], batch: Rows) -> Rows:
    """A step may score only the nodes of a mask, or the rest of a task that it has adapted to."""
    adapted = [event.rows for event in step if isinstance(event, Trained)]
    scored = (e.rows for e in step if isinstance(e, Scored) and e.rows not in adapted)
    return Rows.union(rows for rows in scored if rows.within(batch)) or batch


def _is_provider(value: Value) -> bool:
    """Whether it has the loaders, rather than being one."""
    stages = (_TRAINING, *EVALUATIONS.values())
    return any(epochs.defines(value, stage.loaders) for stage in stages)
