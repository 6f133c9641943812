"""What the user's modules and data modules inherit."""

from __future__ import annotations

from leaklint.interp import classes, convert
from leaklint.interp.library import Call
from leaklint.interp.memory import Mutable
from leaklint.interp.rows import scores
from leaklint.interp.values import (
    NONE,
    Bound,
    Class,
    Entries,
    Instance,
    LibraryObject,
    Table,
    Value,
)
from leaklint.libraries.learning.models import Model, Predicts
from leaklint.libraries.training import backpropagation
from leaklint.libraries.training.networks import Network


def _arguments(call: Call) -> Entries:
    """What `save_hyperparameters` keeps: its own argument, or those of the running `__init__`."""
    given = call.get(1)
    if isinstance(given, Entries):
        return given
    state = given.state if isinstance(given, Instance) else call.flow.frame.scope.state
    found = {name: value for name, value in state.items() if value and name != "self"}
    extra = found.get("kwargs")
    return Entries({**(extra.entries if isinstance(extra, Entries) else {}), **found})


class DataModule(Mutable, LibraryObject):
    def __init__(self, call: Call) -> None:
        super().__init__()

    def attribute(self, call: Call) -> Value:
        return self.state.get(call.name) or convert.unknown(call.name)

    def method(self, call: Call) -> Value:
        if call.name == "save_hyperparameters":
            call.flow.memory.write(self, "hparams", _arguments(call))
        return convert.unknown()


class Module(Network):
    def __init__(self, call: Call) -> None:
        super().__init__(call, Predicts(resumes=True))

    def attribute(self, call: Call) -> Value:
        if call.name in ("training", "module"):
            return super().attribute(call)
        if call.name in ("log", "log_dict", "forward"):
            return Bound(self, call.name)
        return self.state.get(call.name) or convert.unknown(call.name)

    def method(self, call: Call) -> Value:
        trainer = self.state.get("trainer")
        match call.name:
            case "log" | "log_dict" if trainer:
                call.flow.call_method(trainer, call.without_receiver())
            case "save_hyperparameters":
                call.flow.memory.write(self, "hparams", _arguments(call))
            case "manual_backward":
                backpropagation.backpropagates(call, call.get(1, "loss"))
            case "all_gather":
                return call.get(1, "data") or NONE
            case "optimizers" | "lr_schedulers":
                return convert.unknown()
            case "print":
                scores.report(call.flow, call.site, *call.values[1:])
            case _:
                return super().method(call)
        return NONE


def loads_module(call: Call) -> Value:
    """`load_from_checkpoint`, of a class or of an object."""
    holder, where = call.args[0], call.get(1, "checkpoint_path")
    cls = holder.cls if isinstance(holder, Instance) else holder
    assert isinstance(cls, Class)
    building = call.but(args=[], kwargs=dict(call.kwargs))
    building.complete = False  # The checkpoint holds the other arguments.
    module = classes.instantiate(cls, building)
    classes.finish(call.flow, module)
    for network in networks_in(module):
        network.restore(call, where)
    return module


def networks_in(module: Value) -> list[Model]:
    parts = (p.state.get("model") if isinstance(p, Table) else p for p in convert.contents(module))
    return [part for part in parts if isinstance(part, Model)]
