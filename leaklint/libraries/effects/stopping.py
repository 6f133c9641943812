"""Early stopping: the rows that a `fit` watches, and which of them steer it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from leaklint.domain.data import Data
from leaklint.domain.facts import Marks
from leaklint.interp import convert
from leaklint.interp.library import UNKNOWN, Call
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Table, Value, options

Settings = Mapping[str, Value]
_LISTS = ("eval_set", "validation_data", "evals", "valid_sets", "tuning_data")
_APART = {"X_valid": "y_valid", "X_val": "y_val", "eval_X": "eval_y"}


class Watched(NamedTuple):
    features: Value
    labels: Value | None = None
    name: str = ""  # as a callback would call it


@dataclass(frozen=True)
class Callback(LibraryObject):
    """Acts on a watched score: it stops, lowers the learning rate, or keeps a checkpoint."""

    watches: str | None = None  # the name of a watched set, if not the library's default
    checkpoint: Value | None = None  # the path at which the best model is kept


def stops(call: Call) -> Value:
    name = call.literal(2 if call.name == "EarlyStopping" else None, "data_name")
    return Callback(name if isinstance(name, str) else None)


def monitors(call: Call) -> Value:
    """A Keras callback, which reads the training rows unless its metric starts with `val_`."""
    is_checkpoint = call.name == "ModelCheckpoint"
    metric = call.literal(int(is_checkpoint), "monitor", default="val_loss")
    if isinstance(metric, str) and not metric.startswith("val_"):
        return LibraryObject()
    if not is_checkpoint:
        return Callback()
    keeps_best = call.literal(3, "save_best_only") not in (None, False, UNKNOWN)
    return Callback(checkpoint=call.get(0, "filepath")) if keeps_best else LibraryObject()


@dataclass(frozen=True)
class Stopping:
    """How a library stops early. The last watched set decides, unless `every` one does."""

    settings: tuple[str, ...] = ("early_stopping_rounds", "early_stopping_round")
    every: bool = False
    by_default: bool = False  # unless the first of the settings is turned off

    def steering(self, watched: list[Watched], settings: Settings) -> list[Watched]:
        """The watched sets whose scores decide what the fitted model is."""
        callbacks = [c for c in callbacks_in(settings) if c.checkpoint is None]
        is_set = any(convert.literal(settings.get(name, NONE), True) for name in self.settings)
        is_off = any(settings.get(name) == Const(False) for name in self.settings[:1])
        usual = watched if self.every else watched[-1:]
        found = list(usual) if is_set or (self.by_default and not is_off) else []
        for callback in callbacks:
            found += [w for w in watched if w.name == callback.watches] or usual
        return found


def callbacks_in(settings: Settings) -> list[Callback]:
    return [c for c in convert.contents(settings.get("callbacks", NONE)) if isinstance(c, Callback)]


def settings_of(*values: Value, **named: Value) -> Settings:
    """The keywords, with the entries of any dict of parameters among the arguments."""
    found = dict(named)
    for value in (option for given in (*values, *named.values()) for option in options(given)):
        if isinstance(value, Entries):
            found = {str(key): entry for key, entry in value.entries.items()} | found
    return found


def watched_by(call: Call) -> list[Watched]:
    found = [entry for value in options(call.get(None, *_LISTS)) for entry in _listed(call, value)]
    for name in _APART.keys() & call.kwargs.keys():
        given = call.kwargs[name]
        if name == "eval_X" and isinstance(given, Items):
            found += map(Watched, given.members)
        else:
            found.append(Watched(given, call.get(None, _APART[name])))
    return [
        watched._replace(name=watched.name or f"validation_{index}")
        for index, watched in enumerate(w for w in found if not isinstance(w.features, Const))
    ]


def _listed(call: Call, value: Value) -> list[Watched]:
    """One set, a pair of features and labels, or a list of either."""
    if not isinstance(value, Items) or not value.members:
        return [] if isinstance(value, Items) else [Watched(value)]
    is_list = "validation_data" not in call.kwargs and (
        "valid_sets" in call.kwargs or any(map(_is_whole_set, value.members))
    )
    if is_list:
        return [watched for member in value.members for watched in _paired(member)]
    return _paired(value)


def _is_whole_set(value: Value) -> bool:
    data = convert.as_data(value)
    return isinstance(value, Items) or (data is not None and data.labels is not None)


def _paired(value: Value) -> list[Watched]:
    features, second, *_ = (*value.members, NONE, NONE) if type(value) is Items else (value, NONE)
    name = convert.literal(second)
    return [Watched(features, None, name) if isinstance(name, str) else Watched(features, second)]


@dataclass(frozen=True)
class History(LibraryObject):
    """The scores of each epoch, by the name of the metric."""

    watched: Marks

    def method(self, call: Call) -> Value:
        name = call.literal(1)
        if not (isinstance(name, str) and name.startswith("val_")):
            return convert.unknown()
        return Items(more=Table(Data.scalar(self.watched)))
