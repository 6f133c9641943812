"""The user's own classes that act as transformers or as models, by the names of their methods."""

from collections.abc import Callable

import libcst as cst

from leaklint.domain.data import Data
from leaklint.domain.facts import Kind, Mark
from leaklint.domain.trace import Applied, Use
from leaklint.interp import classes, convert, decorators, functions
from leaklint.interp.library import Call
from leaklint.interp.values import Class, External, Function, Instance, Table, Value
from leaklint.syntax.walk import descendants

FITTING = frozenset({"fit", "fit_transform"})
_TRAINING = ("fit", "train", "learn")
_MODEL = "<model>"


def method(instance: Instance, call: Call, run: Callable[[], Value]) -> Value:
    cls, record = instance.cls, call.flow.record
    if call.name in FITTING and classes.member(cls, "transform"):
        sites = {"subject": call.site_of(call.first), "learner": call.site_of(instance)}
        with record.enclosing(call.site, owner=instance.serial, **sites):
            if classes.member(cls, call.name) or call.name == "fit":
                return run()
            call.flow.call_method(instance, call.but(name="fit"))
            return call.invoke_method(instance, "transform", call.values[:1])
    if call.name not in (*_TRAINING, "predict", "score") or not _is_model(instance):
        return run()
    since = len(record.trace.events)
    result = run()
    events = record.trace.events[since:]
    if any(isinstance(event, Use) for event in events):
        return result
    return _stood_in_for(instance, call, [e for e in events if isinstance(e, Applied)]) or result


def fits(method: Function) -> bool:
    """A trainer has a `fit` too, but nothing to apply afterwards."""
    cls = method.owner
    if cls is None or method.name.rpartition(".")[2].lstrip("_") not in FITTING:
        return False
    uses = ("predict", "predict_proba", "transform")
    return _is_declared(cls) or any(classes.member(cls, name) for name in uses)


def predicts(method: Function) -> bool:
    """A trainer's `predict` may score as it goes. That of scikit-learn's protocol cannot."""
    is_named = method.name.endswith((".predict", ".predict_proba"))
    return is_named and method.owner is not None and _is_declared(method.owner)


def _is_declared(cls: Class) -> bool:
    bases = (base for each in cls.lineage for base in each.bases if isinstance(base, External))
    return any(base.name.startswith("sklearn.") for base in bases)


def _is_model(instance: Instance) -> bool:
    has = (classes.member(instance.cls, name) for name in _TRAINING[: 1 if instance.base else None])
    return any(has) and bool(classes.member(instance.cls, "predict"))


def _stood_in_for(instance: Instance, call: Call, applied: list[Applied]) -> Value | None:
    """A model that is written from scratch shows no training of its own, so the call stands for
    it. Which of the columns it uses is not known."""
    given = [convert.as_rows(value).vague() for value in call.values[:2]]
    if call.name in _TRAINING:
        given = given[:1] if _ignores_labels(instance, call.name) else given or _held(instance)
        is_pair = len(given) == 2 and given[0].rows.overlaps(given[1].rows)
        if call.name == "fit" or is_pair:
            stand_in = instance.state.setdefault(_MODEL, convert.unknown())
            call.invoke_method(stand_in, "fit", [Table(data) for data in given])
        return None
    if not given or (call.name == "score" and not (given[1:] and _MODEL in instance.state)):
        return None
    given[0] = given[0].marked(_from_argument(instance, call, applied))
    stand_in = instance.state.setdefault(_MODEL, convert.unknown())
    return call.invoke_method(stand_in, call.name, [Table(data) for data in given])


def _ignores_labels(instance: Instance, method: str) -> bool:
    """As the `fit(X, y=None)` of a detector does."""
    found = classes.member(instance.cls, method)
    if not isinstance(found, Function):
        return False
    function = decorators.written(found)
    labels = [name for name in functions.parameters(function)[2:3] if name in function.defaults]
    read = (node.value for node in descendants(function.node.body) if isinstance(node, cst.Name))
    return bool(labels) and labels[0] not in read


def _held(instance: Instance) -> list[Data]:
    """The rows that its constructor was given."""
    tables = (value.data for value in instance.state.values() if isinstance(value, Table))
    return [data.vague() for data in tables if data.is_table and not data.is_opaque][:2]


def _from_argument(instance: Instance, call: Call, applied: list[Applied]) -> frozenset[Mark]:
    """What the method has learned from the very rows that it was given, and applied to them."""
    found = classes.member(instance.cls, call.name)
    names = functions.parameters(decorators.written(found)) if isinstance(found, Function) else []
    return frozenset(
        Mark(fact)
        for event in applied
        for fact in event.facts
        if fact.kind in (Kind.STATISTIC, Kind.TRANSFORMER) and call.site in fact.callers
        if fact.rows == event.rows and fact.subject and fact.subject.text in names[1:2]
    )
