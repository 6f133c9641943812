"""The trainer, as the user's code sees it."""

from __future__ import annotations

from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.memory import Mutable
from leaklint.interp.rows import scores
from leaklint.interp.values import (
    NONE,
    Bound,
    Const,
    Entries,
    Instance,
    LibraryObject,
    Value,
    options,
)
from leaklint.libraries.disk import files
from leaklint.libraries.training import epochs
from leaklint.libraries.training.lightning.callbacks import Watcher
from leaklint.libraries.training.lightning.runs import EVALUATIONS, Run


class Trainer(Mutable, LibraryObject):
    """`state["logs"]` has the latest score of each name."""

    def __init__(self, call: Call) -> None:
        super().__init__(logs=Entries())
        names = ("callbacks", "checkpoint_callback", "early_stop_callback")
        self.callbacks = [c for name in names for c in epochs.listed(call.get(None, name))]
        self.validates = call.literal(None, "limit_val_batches") != 0
        self.run: Run | None = None

    @property
    def watchers(self) -> list[Watcher]:
        found = (each.base if isinstance(each, Instance) else each for each in self.callbacks)
        return [each for each in found if isinstance(each, Watcher)]

    @property
    def keeper(self) -> Watcher | None:
        return next((w for w in self.watchers if w.choice is Choice.CHECKPOINT), None)

    def attribute(self, call: Call) -> Value:
        if call.name.endswith("_metrics"):
            return _Metrics(self)
        if call.name == "checkpoint_callback":
            return self.keeper or Watcher(Choice.CHECKPOINT, NONE, Const("last.ckpt"))
        if call.name in ("fit", *EVALUATIONS):
            return Bound(self, call.name)
        name = "model" if call.name == "lightning_module" else call.name
        return self.state.get(name) or convert.unknown(name)

    def assigned(self, call: Call) -> None:
        if call.name == "should_stop":
            scores.chose(call.flow, call.site, Choice.STOP)

    def method(self, call: Call) -> Value:
        if call.name == "save_checkpoint" and self.run:
            kept = call.flow.record.checkpoint = self.run.network.copied(call)
            return files.save(call, kept, call.get(1, "filepath"))
        if call.name in ("log", "log_dict") and self.run:
            _log(call, self.run)
        if call.name != "fit" and call.name not in EVALUATIONS:
            return convert.unknown()
        given = options(call.get(1, "model"))
        modules = [each for each in given if each != NONE] or options(self.state.get("model"))
        return call.flow.for_each(modules or [convert.unknown()], lambda m: self._start(call, m))

    def _start(self, call: Call, module: Value) -> Value:
        self.run = Run(call, self, module)
        return self.run.fit() if call.name == "fit" else self.run.evaluate(EVALUATIONS[call.name])


def _log(call: Call, run: Run) -> None:
    given = call.get(1, "name", "dictionary")
    value = call.get(2, "value") or NONE
    named = given.entries if isinstance(given, Entries) else {convert.literal(given): value}
    scores.report(call.flow, call.site, *call.values[1:])
    for name, score in named.items():
        if isinstance(name, str):
            run.log(name, score, call.literal(None, "add_dataloader_idx") is not False)


class _Metrics(LibraryObject):
    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer

    def method(self, call: Call) -> Value:
        run, name = self._trainer.run, call.get(1)
        return (run and name and run.logged(name)) or convert.unknown()
