"""Early stopping: the rows that a `fit` watches, and which of them steer it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Value, options

Settings = Mapping[str, Value]
_LISTS = ("eval_set", "validation_data", "evals", "valid_sets", "tuning_data")
_APART = {"X_valid": "y_valid", "X_val": "y_val", "eval_X": "eval_y"}
_POSITIONS = {
    "fit": (3, "batch_size epochs verbose callbacks validation_split validation_data"),
    "fit_generator": (2, "steps_per_epoch epochs verbose callbacks validation_data"),
}


class Watched(NamedTuple):
    features: Value
    labels: Value | None = None
    name: str = ""  # as a callback would call it


@dataclass(frozen=True)
class Callback(LibraryObject):
    """Acts on a watched score: it stops, lowers the learning rate, or keeps a checkpoint."""

    watches: str | None = None  # the name of a watched set, if not the library's default
    choice: Choice = Choice.STOP
    metric: str = ""
    is_of_training: bool = False  # whether that metric is taken on the training rows
    checkpoint: Value | None = None  # the path at which the best model is kept
    restores: bool = False  # whether the training ends by loading that model
    announces: bool = False  # whether it prints the best score, or writes it into the path


def stops(call: Call) -> Value:
    name = call.literal(2 if call.name == "EarlyStopping" else None, "data_name")
    return Callback(name if isinstance(name, str) else None)


@dataclass(frozen=True)
class Stopping:
    """How a library stops early. The last watched set decides, unless `every` one does."""

    settings: tuple[str, ...] = ("early_stopping_rounds", "early_stopping_round")
    every: bool = False
    by_default: bool = False  # unless the first of the settings is turned off

    def implied(self, settings: Settings) -> Callback | None:
        """The callback that the settings amount to."""
        is_set = any(convert.literal(settings.get(name, NONE), True) for name in self.settings)
        is_off = any(settings.get(name) == Const(False) for name in self.settings[:1])
        return Callback() if is_set or (self.by_default and not is_off) else None

    def read(self, watched: list[Watched], callback: Callback) -> list[Watched]:
        """The watched sets whose scores it acts on."""
        usual = [] if callback.is_of_training else watched if self.every else watched[-1:]
        return [each for each in watched if each.name == callback.watches] or usual


def callbacks_in(settings: Settings) -> list[Callback]:
    return [c for c in convert.contents(settings.get("callbacks", NONE)) if isinstance(c, Callback)]


def settings_of(*values: Value, **named: Value) -> Settings:
    """The keywords, with the entries of any dict of parameters among the arguments."""
    found = dict(named)
    for value in (option for given in (*values, *named.values()) for option in options(given)):
        if isinstance(value, Entries):
            found = {str(key): entry for key, entry in value.entries.items()} | found
    return found


def by_keyword(call: Call) -> Call:
    """The call, with the settings that Keras also takes by position under their names."""
    kept, names = _POSITIONS.get(call.name, (len(call.args), ""))
    named = dict(zip(names.split(), call.args[kept:], strict=False))
    return call.but(args=call.args[:kept], kwargs=named | call.kwargs) if named else call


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
    if "validation_data" in call.kwargs and not value.items:  # a generator of batches
        return [Watched(value)]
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
