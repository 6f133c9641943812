"""Keras's callbacks, its saved models, and Keras Tuner."""

from leaklint.domain.data import Data
from leaklint.domain.facts import Marks
from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import UNKNOWN, Call
from leaklint.interp.values import NONE, Entries, Instance, Items, LibraryObject, Table, Value
from leaklint.libraries.disk import files
from leaklint.libraries.learning.estimators import Estimator
from leaklint.libraries.learning.models import Model
from leaklint.libraries.learning.stopping import Callback
from leaklint.libraries.training import checkpoints, epochs, networks
from leaklint.libraries.training.monitoring import History


def _monitors(call: Call, choice: Choice, checkpoint: Value | None = None) -> Callback:
    """A metric is taken on the training rows unless its name starts with `val_`."""
    given = call.literal(int(choice is Choice.CHECKPOINT), "monitor")
    metric = given if isinstance(given, str) else "val_loss"
    is_verbose = call.literal(2, "verbose") not in (None, 0, UNKNOWN)
    announces = checkpoint is not None and (
        is_verbose or f"{{{metric}" in str(convert.literal(checkpoint))
    )
    return Callback(None, choice, metric, metric[:4] != "val_", checkpoint, announces=announces)


def stops(call: Call) -> Value:
    return _monitors(call, Choice.STOP)


def schedules(call: Call) -> Value:
    return _monitors(call, Choice.SCHEDULE)


def keeps_best(call: Call) -> Value:
    if call.literal(3, "save_best_only") in (None, False, UNKNOWN):
        return LibraryObject()
    return _monitors(call, Choice.CHECKPOINT, call.get(0, "filepath") or convert.unknown())


def loads_model(call: Call) -> Value:
    where = call.get(0, "filepath")
    if kept := checkpoints.recall(call, where):
        return kept.copy() if isinstance(kept, Model) else kept
    chosen = checkpoints.chosen_by(call, where)
    return convert.marked(fresh_network(call), chosen) if chosen else files.restores(call)


def fresh_network(call: Call) -> Value:
    return networks.network(call.having())


class Tuner(Estimator):
    """Builds and fits a model for each trial, and ranks the trials by their objective."""

    def attribute(self, call: Call) -> Value:
        return self if call.name in ("hypermodel", "oracle") else self.learned()

    def method(self, call: Call) -> Value:
        chosen: Marks = self.state["marks"]
        match call.name:
            case "search":
                self._search(call)
            case "build":
                return self._build(call, call.get(1, "hp") or NONE)
            case "get_best_models":
                return Items(more=self.state.get("best") or convert.unknown())
            case "get_best_hyperparameters":
                return Items(more=_Settings(chosen))
            case "get_best_trials":
                return Items(more=Table(Data.scalar(epochs.as_best(chosen))))
            case "results_summary":
                epochs.shows_best(call, chosen)
        return NONE

    def _build(self, call: Call, settings: Value) -> Value:
        source = self.setting(0, "hypermodel") or NONE
        is_object = isinstance(source, Instance)
        built = epochs.hook(call, source, "build", settings) if is_object else None
        built = built or call.invoke(source, settings)
        model = built if isinstance(built, Model) else fresh_network(call)
        return convert.marked(model, convert.marks_of(settings))

    def _search(self, call: Call) -> None:
        model = self._build(call, _Settings(self.state["marks"]))
        assert isinstance(model, Model)
        call.nodes[id(model)] = call.nodes.get(id(self), call.site.node)
        call.flow.call_method(model, call.without_receiver().but(name="fit"))
        history, objective = model.state.get("history"), self.setting(1, "objective")
        name = convert.literal(objective, "val_loss")
        if isinstance(history, History) and (rows := epochs.rows_behind(history.logs.score(name))):
            call.flow.memory.write(self, "marks", epochs.decides(call, rows, Choice.BEST))
        call.flow.memory.write(self, "best", model.marked(self.state["marks"]))


class _Settings(LibraryObject):
    """The hyperparameters of a trial, with the scores that picked it."""

    def __init__(self, chosen: Marks) -> None:
        self._chosen = chosen

    @property
    def marks(self) -> Marks:
        return self._chosen

    def attribute(self, call: Call) -> Value:
        return Entries(more=self.method(call))

    def method(self, call: Call) -> Value:
        return Table(Data.scalar(self._chosen))
