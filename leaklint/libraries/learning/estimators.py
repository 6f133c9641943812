"""What transformers, models and pipelines have in common."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping
from typing import Any, Self

from leaklint.domain.accesses import Access
from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Kind, Marks, of_kind
from leaklint.domain.trace import Act, Configured
from leaklint.interp import convert
from leaklint.interp.library import UNKNOWN, Call
from leaklint.interp.memory import Mutable, new_serial
from leaklint.interp.values import NONE, Bound, Const, Items, LibraryObject, Table, Value, options
from leaklint.libraries.disk import files

FITS = frozenset({"fit", "partial_fit", "fit_on_texts", "adapt", "fit_generator", "train_on_batch"})
SAVES = frozenset({"save", "save_model", "save_weights", "save_pretrained", "to_json"})
_FEATURES = ("X", "x", "X_train", "data", "raw_documents", "texts", "dataset", "df", "generator")
_LABELS = ("y", "Y", "y_train", "label", "labels")


def features_of(call: Call, position: int = 1) -> Value | None:
    return call.get(position, *_FEATURES)


def labels_of(call: Call, position: int = 2) -> Value | None:
    return call.get(position, *_LABELS)


class Estimator(Mutable, LibraryObject):
    """`state["marks"]` is what it has learned, and `state["tuned"]` the scores that chose it."""

    def __init__(self, call: Call) -> None:
        tuned = of_kind(convert.marks_of(*call.values), Kind.SCORE)
        super().__init__(marks=NO_MARKS, tuned=tuned, is_fitted=False)
        self.name = call.name
        self.args = list(call.args)
        self.settings: Mapping[str, Value] = call.kwargs
        self.is_complete = call.complete  # whether these are all of its settings
        self._announce(call, call.complete)
        call.flow.record.trace.accesses.append(Access("", True, 0, call.site, self))

    @property
    def marks(self) -> Marks:
        marks: Marks = self.state["marks"] | self.state["tuned"]
        return marks

    @property
    def is_fitted(self) -> bool:
        """On every branch that leads here."""
        return bool(self.state["is_fitted"])

    def set_fitted(self, call: Call, marks: Marks, goes_on: bool = False) -> None:
        call.flow.memory.write(self, "marks", marks | self.state["marks"] if goes_on else marks)
        call.flow.memory.write(self, "is_fitted", True)

    def join(self, key: str, versions: Any, join_values: Any) -> Any:
        if key in ("marks", "tuned"):
            return NO_MARKS.union(*versions)
        if key == "is_fitted":
            return all(versions)
        if key == "since":  # Weights that are reset on some branch, as in all folds but the first.
            return max(versions)
        return join_values(versions) if isinstance(versions[0], Value) else versions[-1]

    def setting(self, position: int | None, *names: str) -> Value | None:
        given = [self.settings[name] for name in names if name in self.settings]
        return next(iter(given or ([] if position is None else self.args[position:])), None)

    def copy(self, **state: Any) -> Self:
        twin = copy.copy(self)
        twin.state = {**self.state, **state}
        return twin

    def copied(self, call: Call) -> Self:
        """As the user's code copies it."""
        return self.copy()

    def cloned(self) -> Self:
        twin = self.copy(marks=NO_MARKS, is_fitted=False, since=new_serial())
        twin.serial = new_serial()
        return twin

    def marked(self, marks: Marks) -> Value:
        scores = of_kind(marks, Kind.SCORE)
        return self.copy(tuned=self.state["tuned"] | scores) if scores else self

    def columns_seen(self, call: Call, data: Data) -> Data:
        """What is left of the columns when this has dealt with them."""
        return data

    def attribute(self, call: Call) -> Value:
        is_method = not call.name.endswith("_") and call.name.startswith(_METHOD_NAMES)
        return Bound(self, call.name) if is_method else self.learned()

    def learned(self) -> Value:
        """Anything that is read from the fitted state."""
        return Table(Data.scalar(self.marks))

    def method(self, call: Call) -> Value:
        if call.name.startswith("get_feature_names"):
            call.flow.record.note(Act.READS_FEATURE_NAMES, call.site, Data.scalar(self.marks))
        if call.name == "__sklearn_is_fitted__" and self.is_fitted:
            return Const(True)
        if call.name == "set_params":
            self.settings = {**self.settings, **call.kwargs}
            tuned = of_kind(convert.marks_of(*call.kwargs.values()), Kind.SCORE)
            call.flow.memory.write(self, "tuned", self.state["tuned"] | tuned)
            self._announce(call, complete=False)
        elif re.fullmatch(r"set[A-Z]\w+", call.name) and len(call.args) == 2:  # as Spark has them
            self.settings = {**self.settings, call.name[3].lower() + call.name[4:]: call.args[1]}
        elif call.name in SAVES:
            return files.save(call, self, call.get(1))
        elif not call.name.startswith("set") and call.name not in _GIVE_THEMSELVES:
            return self.learned()
        return self

    def _announce(self, call: Call, complete: bool) -> None:
        settings = {name: convert.literal(value, UNKNOWN) for name, value in call.kwargs.items()}
        call.flow.record.event(
            Configured,
            call.site,
            name=self.name,
            owner=self.serial,
            settings=settings,
            complete=complete,
        )


_METHOD_NAMES = ("fit", "transform", "predict", "inverse_transform", "score", "texts_to")
_GIVE_THEMSELVES = frozenset({"to", "cuda", "cpu", "train", "eval", "write", "overwrite"})


def clones(call: Call) -> Value:
    return cloned(call.first or convert.unknown())


def cloned(value: Value) -> Value:
    return convert.join([_unfitted(option) for option in options(value)])


def _unfitted(value: Value) -> Value:
    if isinstance(value, Table) and "model" in value.state:
        return Table(value.data)
    return value.cloned() if isinstance(value, Estimator) else value


def checks_fitted(call: Call) -> Value:
    passed, given = call.flow.process.checks, options(call.first or NONE)
    are_fitted = all(isinstance(each, Estimator) and each.is_fitted for each in given)
    passed["NotFittedError"] = are_fitted and passed.get("NotFittedError", True)
    return NONE


def checks(call: Call) -> Value:
    """Gives back a copy of the features, with the labels if it is given any."""
    rows, labels = features_of(call, 0) or convert.unknown(), labels_of(call, 1)
    rows = Table(rows.data) if isinstance(rows, Table) else rows
    return rows if labels is None or isinstance(labels, Const) else Items([rows, labels])
