"""Optimisers that call an objective again and again, and keep the settings that did best."""

from __future__ import annotations

from dataclasses import dataclass

from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Kind, Marks, as_guard, of_kind
from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores
from leaklint.interp.values import NONE, Entries, Items, LibraryObject, Table, Value
from leaklint.libraries.learning.estimators import Estimator


def _scores_in(*values: Value | None) -> Marks:
    return of_kind(convert.marks_of(*values), Kind.SCORE)


def _best(call: Call, tried: Marks) -> Table:
    return Table(Data.scalar(tried | scores.best_of(call.flow, call.site, tried, is_list=True)))


def _chosen_by(tried: Marks) -> Entries:
    return Entries(more=Table(Data.scalar(tried)))


def minimizes(call: Call) -> Value:
    result = call.invoke(call.get(0, "fn", "fun", "func") or NONE, convert.unknown())
    loss = result.entries.get("loss", result) if isinstance(result, Entries) else result
    return _best(call, _scores_in(loss))


class Study(Estimator):
    """Optuna's."""

    def method(self, call: Call) -> Value:
        if call.name == "optimize" and (objective := call.get(1, "func")):
            tried = _scores_in(call.invoke(objective, convert.unknown()))
            call.flow.memory.write(self, "marks", tried)
            scores.chose(call.flow, call.site, Choice.BEST, tried)
            return NONE
        return super().method(call)

    def attribute(self, call: Call) -> Value:
        if call.name == "best_trial":
            return self
        if call.name in ("best_params", "params"):  # The score picked them, and is none of them.
            return Table(Data.scalar(as_guard(self.marks)))
        is_score = call.name in ("best_value", "value")
        return _best(call, self.marks) if is_score else super().attribute(call)


class BayesianOptimizer(Estimator):
    """It gives its objective one keyword for each setting."""

    def method(self, call: Call) -> Value:
        if call.name == "maximize" and (objective := self.setting(0, "f")):
            trial = call.having()
            trial.complete = False
            call.flow.memory.write(self, "marks", _scores_in(call.flow.call(objective, trial)))
        return super().method(call)

    def attribute(self, call: Call) -> Value:
        if call.name == "max":
            return Entries({"params": _chosen_by(self.marks), "target": _best(call, self.marks)})
        if call.name in ("res", "space"):  # every trial
            return convert.marked(convert.unknown(), self.marks)
        return super().attribute(call)


# Ray Tune


class _Reports(list[Value]):
    """What the running trial has reported."""


def reports(call: Call) -> Value:
    metrics = call.get(0, "metrics") or Entries(call.kwargs)
    call.flow.process.kept(_Reports).append(metrics)
    return call.passed_through()


@dataclass(frozen=True, eq=False)
class Tuner(LibraryObject):
    made: Call

    def method(self, call: Call) -> Value:
        if call.name != "fit":
            return super().method(call)
        config = self.made.get(None, "tune_config")
        metric = config.entries.get("metric") if isinstance(config, Entries) else None
        return _run_trial(call, self.made.get(0, "trainable"), metric)


def runs_trials(call: Call) -> Value:
    return _run_trial(call, call.get(0, "run_or_experiment"), call.get(None, "metric"))


def _run_trial(call: Call, trainable: Value | None, metric: Value | None) -> Value:
    reported = call.flow.process.kept(_Reports)
    reported.clear()
    result = call.invoke(trainable or NONE, convert.unknown())
    every = (each for value in (*reported, result) for each in _dicts_in(value))
    metrics: dict[object, Marks] = {}
    for name, value in (item for each in every for item in each.entries.items()):
        metrics[name] = metrics.get(name, NO_MARKS) | _scores_in(value)
    return _Trials(metrics, convert.literal(metric))


def _dicts_in(value: Value) -> list[Entries]:
    """A trainable may also return its metrics, or yield them."""
    given = value.members if isinstance(value, Items) else [value]
    return [each for each in given if isinstance(each, Entries)]


@dataclass(frozen=True, eq=False)
class _Trials(LibraryObject):
    """The results, and also the best of them. Only the `metric` chooses: others are watched."""

    metrics: dict[object, Marks]
    metric: object

    def method(self, call: Call) -> Value:
        ranked = _Trials(self.metrics, call.literal(1, "metric") or self.metric)
        if call.name == "get_best_config":
            return ranked._config()
        is_best = call.name in ("get_best_result", "get_best_trial")
        return ranked if is_best else super().method(call)

    def attribute(self, call: Call) -> Value:
        if call.name in ("config", "best_config"):
            return self._config()
        if call.name in ("metrics", "last_result", "best_result") and self.metric in self.metrics:
            best = _best(call, self.metrics[self.metric])
            return Entries({self.metric: best}, more=convert.unknown())
        return self if call.name == "best_trial" else convert.unknown()

    def _config(self) -> Value:
        return _chosen_by(self.metrics.get(self.metric, NO_MARKS))
