"""A `fit` that scores other rows after each epoch, and the callbacks that act on those scores."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from leaklint.domain.conditions import Cut
from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Marks
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Choice, Scoring
from leaklint.interp import convert
from leaklint.interp.library import UNKNOWN, Call
from leaklint.interp.memory import Mutable
from leaklint.interp.values import NONE, Instance, Items, LibraryObject, Table, Value
from leaklint.libraries.learning import scoring, stopping
from leaklint.libraries.learning.stopping import Callback, Watched
from leaklint.libraries.training import checkpoints, epochs

if TYPE_CHECKING:
    from leaklint.libraries.learning.models import Model


class Logs(Mutable, LibraryObject):
    """One epoch's scores by name: those of the watched rows, and those that callbacks add."""

    def __init__(self, watched: Marks) -> None:
        super().__init__()
        self._watched = watched

    def score(self, name: object) -> Value | None:
        is_watched = isinstance(name, str) and name.startswith("val") and self._watched
        own: Value | None = self.state.get(str(name))
        return own or (Table(Data.scalar(self._watched)) if is_watched else None)

    def method(self, call: Call) -> Value:
        name = call.literal(1)
        if call.name == "__setitem__":
            call.flow.memory.write(self, str(name), call.args[2])
        return self.score("val_loss" if name is UNKNOWN else name) or convert.unknown()


class History(LibraryObject):
    """The scores of all the epochs, by name."""

    def __init__(self, logs: Logs) -> None:
        self.logs = logs

    def attribute(self, call: Call) -> Value:
        return self if call.name == "history" else self._curve(call.name)

    def method(self, call: Call) -> Value:
        return self._curve(call.literal(1))

    def _curve(self, name: object) -> Value:
        score = self.logs.score(name)
        return Items(more=score) if score else convert.unknown()


class Hooks(LibraryObject):
    """The base of a callback of the user's, or one that is given its hooks as functions."""

    def __init__(self, call: Call) -> None:
        self._functions = call.kwargs

    def method(self, call: Call) -> Value:
        function = self._functions.get(call.name)
        return call.invoke(function, *call.args[1:]) if function else NONE


class Monitor:
    def __init__(self, call: Call, model: Model, watched: list[Watched]) -> None:
        self._call, self._model, self._watched = call, model, watched
        named = {**model.settings, **call.kwargs}
        self._settings = stopping.settings_of(*model.args, *call.args, **named)
        self._rows: dict[Watched, Rows] = {}
        self._logs = Logs(NO_MARKS)

    def run(self, train: Callable[[], None], trained: Rows) -> None:
        call, given = self._call, epochs.listed(self._settings.get("callbacks"))
        own = [c for c in given if isinstance(c.base if isinstance(c, Instance) else c, Hooks)]

        def tell(name: str, *args: Value) -> None:
            for callback in own:
                call.invoke_method(callback, name, args)

        def epoch() -> None:
            train()
            self._score()
            tell("on_epoch_end", epochs.counter(), self._logs)

        for callback in own:
            if isinstance(callback, Instance):
                call.flow.memory.write(callback, "model", self._model)
        tell("on_train_begin", self._logs)
        if own:
            epochs.repeat(call, epoch)
        else:
            epoch()
        self._act(trained)
        tell("on_train_end", self._logs)

    def _score(self) -> None:
        call, score = self._call, None
        for each in self._watched:
            predictions = self._model.predict(call, each.features)
            self._rows[each] = predictions.rows
            score = scoring.score(call, predictions, convert.as_data(each.labels), Scoring.MONITOR)
        self._logs = Logs(convert.marks_of(score))
        if score:
            call.flow.memory.write(self._model, "history", History(self._logs))

    def _act(self, trained: Rows) -> None:
        """The scores that steer the training leave their mark on the model."""
        call, model, stops = self._call, self._model, self._model.spec.stops
        callbacks = [*filter(None, [stops.implied(self._settings)])]
        callbacks += stopping.callbacks_in(self._settings)
        for callback in sorted(callbacks, key=lambda each: each.checkpoint is not None):
            rows = Rows.union(rows for rows in self._read_by(callback) if rows != trained)
            if not rows:
                continue
            chosen = epochs.decides(call, rows, callback.choice)
            if callback.checkpoint:
                best = model.copy(marks=model.state["marks"] | chosen)
                checkpoints.keep(call, best, callback.checkpoint)
            if callback.choice is not Choice.CHECKPOINT or callback.restores:
                call.flow.memory.write(model, "marks", model.state["marks"] | chosen)
            if callback.announces or (callback.metric and self._is_shown(rows)):
                epochs.shows_best(call, chosen)

    def _read_by(self, callback: Callback) -> list[Rows]:
        if added := self._logs.state.get(callback.metric):
            return [epochs.rows_behind(added)]
        return [self._rows[each] for each in self._model.spec.stops.read(self._watched, callback)]

    def _is_shown(self, rows: Rows) -> bool:
        """A progress bar prints every score. That counts unless the rows are a side of the
        program's own split, which is often called test and is only meant to validate."""
        is_side = any(isinstance(condition.cut, Cut) for condition in rows.conditions)
        return not is_side and self._call.literal(None, "verbose") not in (0, False)
