"""The callbacks and schedules that act on a logged score."""

from __future__ import annotations

from leaklint.domain.data import Data
from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.memory import Mutable
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Table, Value, options
from leaklint.libraries.training import backpropagation, epochs


class Watcher(Mutable, LibraryObject):
    """A callback or a schedule that acts on a logged score."""

    def __init__(self, choice: Choice, metric: Value, where: Value = NONE) -> None:
        super().__init__(chosen=None)
        self.choice, self.metric = choice, metric
        self.where = where

    def attribute(self, call: Call) -> Value:
        chosen = convert.marks_of(self.state["chosen"])
        if call.name in ("best_model_score", "best_score", "best_k_models"):
            return Table(Data.scalar(epochs.as_best(chosen)))
        if call.name in ("best_model_path", "kth_best_model_path"):
            return self.where
        return Const("last.ckpt") if call.name == "last_model_path" else convert.unknown()


def stops(call: Call) -> Value:
    return Watcher(Choice.STOP, call.get(0, "monitor") or Const("val_loss"))


def keeps_best(call: Call) -> Value:
    """With no metric to watch, or with room for all, it keeps checkpoints and chooses none."""
    is_choosy = call.literal(5, "save_top_k") not in (0, -1)
    metric = (call.get(2, "monitor") if is_choosy else None) or NONE
    folder, name = call.literal(0, "dirpath"), call.literal(1, "filename")
    is_known = isinstance(folder, str) and isinstance(name, str)
    where = Const(f"{folder}/{name}.ckpt") if is_known else Table(Data.scalar())
    return Watcher(Choice.CHECKPOINT, metric, where)


class Plateau(LibraryObject):
    """A schedule that is given a score at each step."""

    def method(self, call: Call) -> Value:
        return backpropagation.steps(call) if call.name == "step" else super().method(call)


def schedules_in(configured: Value | None, metric: Value = NONE, depth: int = 4) -> list[Watcher]:
    """The plateau schedules in what `configure_optimizers` gives, each with its `monitor`."""
    found = []
    for value in options(configured):
        if isinstance(value, Plateau):
            found.append(Watcher(Choice.SCHEDULE, metric))
        elif isinstance(value, Items | Entries) and depth:
            own = value.entries.get("monitor", metric) if isinstance(value, Entries) else metric
            found += (w for member in value.members for w in schedules_in(member, own, depth - 1))
    return found
