"""Estimators that are made of other estimators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from leaklint.domain import algebra
from leaklint.domain.data import Data, Shape
from leaklint.domain.facts import Marks
from leaklint.domain.trace import Act
from leaklint.interp import classes, containers, convert
from leaklint.interp.library import Call
from leaklint.interp.rows import indexing, selection
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    Instance,
    Items,
    Slice,
    Table,
    Value,
    options,
)
from leaklint.libraries.learning.estimators import FITS, Estimator, cloned, features_of, labels_of
from leaklint.libraries.learning.models import SCORES, Model, is_of_models, is_predicting
from leaklint.libraries.learning.transformers import Transformer

_FITTING = FITS | {"fit_transform", "fit_resample", "fit_sample", "fit_predict"}


def columns_seen(call: Call, step: Value, data: Data) -> Data:
    if isinstance(step, Estimator):
        return step.columns_seen(call, data)
    return data if isinstance(step, Const) else data.vague()


def note_fits(call: Call, value: Value) -> None:
    """Note what each fold of a cross-validation fits, as that is not followed step by step."""
    for part in options(value):
        if isinstance(part, Composite):
            for step in part.steps:
                note_fits(call, step)
        elif isinstance(part, Model):
            call.flow.record.note(Act.FITS_MODEL, call.site, name=part.name)
        elif isinstance(part, Transformer) and part.spec.kind:
            call.flow.record.note(Act.FITS_STEP, call.site, name=part.name)


def _predicts(step: Value) -> bool:
    if isinstance(step, Instance):
        return classes.member(step.cls, "transform") is None
    if isinstance(step, Pipeline):
        return bool(step.steps) and _predicts(step.steps[-1])
    return any(isinstance(option, Model | Table) for option in options(step))


class Composite(Estimator):
    """Whatever its steps learn stands on the call that fits the whole."""

    steps: list[Value]

    @property
    def marks(self) -> Marks:
        inner = [
            step.state.get("model") if isinstance(step, Table) else step for step in self.steps
        ]
        return super().marks | convert.marks_of(*inner)

    @property
    def is_fitted(self) -> bool:
        return any(isinstance(step, Estimator) and step.is_fitted for step in self.steps[-1:])

    def cloned(self) -> Self:
        twin = super().cloned()
        twin.steps = [cloned(step) for step in self.steps]
        return twin

    def method(self, call: Call) -> Value:
        rows = features_of(call)
        takes_rows = call.name in _FITTING | SCORES | {"transform"} or is_predicting(call.name)
        if rows is None or not takes_rows:
            return super().method(call)
        if call.name not in _FITTING:
            return self.run(call, rows, fits=False)
        sites = {"subject": call.site_of(rows), "learner": call.site_of(self)}
        with call.flow.record.enclosing(call.site, owner=self.serial, **sites):
            result = self.run(call, rows, fits=True)
        return self if call.name in FITS else result

    def run(self, call: Call, rows: Value, fits: bool) -> Value:
        raise NotImplementedError

    def _through(self, call: Call, step: Value, rows: Value, labels: Value, fits: bool) -> Value:
        if isinstance(step, Const):
            return rows
        if fits:
            return call.invoke_method(step, "fit_transform", [rows, labels])
        return call.invoke_method(step, "transform", [rows])


class Pipeline(Composite):
    def __init__(self, call: Call) -> None:
        super().__init__(call)
        listed = call.get(0, "steps", "stages")
        is_listed = not call.name.startswith("make_")
        entries = (
            (listed.members if isinstance(listed, Items) else [convert.unknown()])
            if is_listed
            else call.args
        )
        pairs = [
            e.items if isinstance(e, Items) and len(e.items) == 2 else (NONE, e) for e in entries
        ]
        self.names = [
            convert.literal(name) or getattr(step, "name", "").lower() for name, step in pairs
        ]
        self.steps = [step for _, step in pairs]

    def columns_seen(self, call: Call, data: Data) -> Data:
        for step in self.steps[:-1] if _predicts(self) else self.steps:
            data = columns_seen(call, step, data)
        return data

    def attribute(self, call: Call) -> Value:
        if call.name == "named_steps":
            return Entries(dict(zip(self.names, self.steps, strict=True)))
        if call.name == "steps":
            return Items(
                Items([Const(n), step]) for n, step in zip(self.names, self.steps, strict=True)
            )
        return Items(self.steps) if call.name == "stages" else super().attribute(call)

    def method(self, call: Call) -> Value:
        if call.name != "__getitem__":
            return super().method(call)
        key = call.args[1]
        if isinstance(convert.literal(key), str):
            return containers.lookup(Entries(dict(zip(self.names, self.steps, strict=True))), key)
        found = containers.lookup(Items(self.steps), key)
        if not (isinstance(key, Slice) and isinstance(found, Items)):
            return found
        part = self.copy()
        part.steps, part.names = found.members, [""] * len(found.members)
        return part

    def run(self, call: Call, rows: Value, fits: bool) -> Value:
        given, labels = convert.as_rows(rows), labels_of(call) or NONE
        has_model = _predicts(self) and (is_of_models(call.name) or _is_spark(self))
        for step in self.steps[:-1] if has_model else self.steps:
            if not _is_sampler(step):
                rows = self._through(call, step, rows, labels, fits)
            elif fits:
                drawn = call.invoke_method(step, "fit_resample", [rows, labels])
                rows, labels = drawn.items if isinstance(drawn, Items) else (rows, labels)
        if not has_model:
            return Items([rows, labels]) if call.name in ("fit_resample", "fit_sample") else rows
        # What the steps learn is a part of the model, and is judged with it.
        features = Table(_only_facts_of(given, convert.as_rows(rows)))
        if node := call.nodes.get(id(features_of(call))):
            call.nodes[id(features)] = node
        if isinstance(labels, Table):
            labels = Table(_only_facts_of(convert.as_rows(labels_of(call)), labels.data))
        final = call.but(args=[features, labels], kwargs=_for_final_step(call))
        result = call.flow.call_method(self.steps[-1], final)
        return convert.marked(result, self.state["tuned"]) if is_predicting(call.name) else result


def _is_sampler(step: Value) -> bool:
    return isinstance(step, Transformer) and step.is_sampler


def _is_spark(pipeline: Pipeline) -> bool:
    last = pipeline.steps[-1]
    return isinstance(last, Model) and last.spec.by_column is not None


def _for_final_step(call: Call) -> dict[str, Value]:
    routed = {name: v for name, v in call.kwargs.items() if "__" in name or name.endswith("_val")}
    return {name.rpartition("__")[2]: value for name, value in routed.items()}


def _only_facts_of(given: Data, result: Data) -> Data:
    facts = {mark.fact for mark in given.marks}
    return result.each(
        lambda column: column._replace(marks=frozenset(m for m in column.marks if m.fact in facts))
    )


class Router(Composite):
    """Sends some columns to each step, or all of them to every step, and joins the results."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        listed = call.get(0, "transformers", "transformer_list", "features")
        is_made = call.name.startswith("make_")
        entries = call.args if is_made else listed.members if isinstance(listed, Items) else []
        self.steps, self.keys = [], list[Value | None]()
        for entry in entries or [convert.unknown()]:
            parts = list(entry.items) if isinstance(entry, Items) else [entry]
            parts = parts[1:] if not is_made and len(parts) > 1 else parts
            self.steps.append(parts[0] if parts else NONE)
            self.keys.append(parts[1] if len(parts) > 1 else None)

    def columns_seen(self, call: Call, data: Data) -> Data:
        return self._routed(call, data, lambda step, part: columns_seen(call, step, part))

    def run(self, call: Call, rows: Value, fits: bool) -> Value:
        labels = labels_of(call) or NONE

        def through(step: Value, part: Data) -> Data:
            return convert.as_rows(self._through(call, step, Table(part), labels, fits))

        return Table(self._routed(call, convert.as_rows(rows), through).but(shape=Shape.ARRAY))

    def _routed(self, call: Call, data: Data, through: Callable[[Value, Data], Data]) -> Data:
        parts, remainder = [], data
        for step, key in zip(self.steps, self.keys, strict=True):
            remainder = selection.drop_columns(remainder, key) if key else remainder
            if convert.literal(step) != "drop":
                axes = indexing.Axes((indexing.ALL, key or indexing.ALL))
                is_named = key and all(isinstance(n, str) for n in convert.names_in(key) or [0])
                part = convert.as_rows(
                    indexing.read(
                        call.flow,
                        call.site,
                        Table(data.but(shape=Shape.FRAME if is_named else Shape.ARRAY)),
                        axes,
                    )
                )
                parts.append(through(step, part))
        last = self.setting(None, "remainder")
        if last and convert.literal(last) != "drop":
            parts.append(through(last, remainder))
        return algebra.beside(parts, call.flow.record.family) if parts else data.vague()
