"""skorch: a network behind the interface of scikit-learn."""

from dataclasses import replace

from leaklint.domain.trace import Choice
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Const, Items, LibraryObject, Table, Value
from leaklint.libraries.learning.models import Model, Predicts
from leaklint.libraries.learning.stopping import Callback


class Net(Model):
    """Each `fit` starts afresh. It watches the rows of `train_split`."""

    def __init__(self, call: Call) -> None:
        super().__init__(call, Predicts(resumes=call.literal(None, "warm_start") is True))

    def fit(self, call: Call, rows: Value | None, given_labels: Value | None) -> None:
        given = self.setting(None, "train_split")
        watched = {"validation_data": given} if isinstance(given, Table | Items) else {}
        super().fit(call.but(kwargs={**call.kwargs, **watched}), rows, given_labels)


def _monitors(metric: object, choice: Choice) -> Callback:
    name = metric if isinstance(metric, str) else "valid_loss"
    is_checkpoint = choice is Choice.CHECKPOINT
    where = Const("params.pt") if is_checkpoint else None
    return Callback(None, choice, name, not name.startswith("valid"), where)


def stops(call: Call) -> Value:
    return _monitors(call.literal(0, "monitor"), Choice.STOP)


def schedules(call: Call) -> Value:
    policy = call.get(0, "policy") or NONE
    if "Plateau" not in str(getattr(policy, "name", policy)):
        return LibraryObject()
    return _monitors(call.literal(1, "monitor", default="train_loss"), Choice.SCHEDULE)


def keeps_best(call: Call) -> Value:
    metric = call.literal(0, "monitor", default="valid_loss_best")
    callback = _monitors(metric or "train_loss", Choice.CHECKPOINT)
    return replace(callback, restores=call.literal(None, "load_best") is True)
