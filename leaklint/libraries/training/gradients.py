"""JAX and its libraries, in which the weights are a value that is passed to the model."""

from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Kind, Mark, of_kind, values_of
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Act, Trained
from leaklint.interp import convert
from leaklint.interp.library import Builtin, Call
from leaklint.interp.memory import new_serial
from leaklint.interp.values import (
    NONE,
    Bound,
    Entries,
    Items,
    LibraryObject,
    Partial,
    Table,
    Value,
    options,
)
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.tables import passing
from leaklint.libraries.training import backpropagation
from leaklint.libraries.training.networks import Network


class Module(Network):
    """It stands for its latest weights. The scores that chose others travel with those."""

    def __init__(self, call: Call) -> None:
        super().__init__(call.having(), Predicts(resumes=True))

    def attribute(self, call: Call) -> Value:
        return Bound(self, call.name) if call.name in ("apply", "init") else convert.unknown()

    def method(self, call: Call) -> Value:
        if call.name == "init":
            self.restore(call, None)
            return Table(Data.scalar())
        if call.name != "apply" or not call.args[2:]:
            return super().method(call)
        output = super().method(call.but(name="__call__", args=[self, *call.args[2:]], kwargs={}))
        output = convert.marked(output, of_kind(convert.marks_of(call.args[1]), Kind.SCORE))
        is_pair = call.literal(None, "mutable", default=False) is not False
        return Items([output, Table(Data.scalar())]) if is_pair else output


def train_state(call: Call) -> Value:
    """Flax's record of the weights and of the function that applies them."""
    state = Entries({**call.kwargs, "apply_fn": Partial(call.get(None, "apply_fn") or NONE)})
    itself = Partial(Builtin(lambda _: state))
    state.entries.update(params=Table(Data.scalar()), apply_gradients=itself, replace=itself)
    return state


def transforms(call: Call) -> Value:
    """`jit` and its like, as a call or as a decorator with settings."""
    return call.args[0] if call.args else Builtin(passing.same)


class Gradient(LibraryObject):
    """A function that gives the gradient of a loss. To call it is to train."""

    def __init__(self, call: Call) -> None:
        self._loss, self._gives_value = call.first or NONE, "value" in call.name
        self._has_extra = call.literal(None, "has_aux") is True

    def method(self, call: Call) -> Value:
        start, given = new_serial(), call.without_receiver()
        value = call.flow.call(self._loss, given)
        pairs = (v.items[0] if isinstance(v, Items) and v.items else v for v in options(value))
        loss = convert.join(list(pairs))
        latest = next(reversed(call.flow.record.passes), None)
        if latest and latest.serial > start:
            backpropagation.backpropagates(call, loss)
            gradient: Value = Table(Data.scalar())
        else:
            gradient = _by_hand(given, convert.as_rows(loss), start)
        if self._gives_value:
            return Items([value, gradient])
        return Items([gradient, convert.unknown()]) if self._has_extra else gradient


def _by_hand(call: Call, loss: Data, start: int) -> Value:
    """Where the model is plain arithmetic, the gradient takes what was learned to the weights."""
    record = call.flow.record
    taken = sorted((m.fact for m in loss.marks if m.fact.serial > start), key=lambda f: f.serial)
    rows = loss.rows if loss.is_per_row else Rows.union(fact.rows for fact in taken)
    given = (part for value in call.args[1:] for part in convert.contents(value))
    tables = [p.data for p in given if isinstance(p, Table) and p.data.rows.overlaps(rows)]
    if not rows or (call.args[1:] and not tables):  # such as a slope for a plot
        return Table(Data.scalar())
    blank = Data(rows, rest=Column())
    features, labels, *_ = (data.vague().but(grain=Grain.ROWS) for data in (*tables, blank, blank))
    weights = [part for part in convert.contents(call.first or NONE) if isinstance(part, Table)]
    earlier = [fact.owner for fact in values_of(convert.marks_of(*weights), Kind.MODEL)]
    since = min(filter(None, earlier), default=min((w.serial for w in weights), default=start))
    sites = {"subject": call.site_of(call.get(1)), "learner": call.site_of(call.first)}
    fact = record.fact(Kind.MODEL, call.site, features.rows, owner=since, **sites)
    record.note(Act.FITS_MODEL, call.site)
    fields = {"features": features, "labels": labels, "subject": sites["subject"]}
    losses = values_of(loss.marks, Kind.SCORE)
    record.event(Trained, call.site, model=fact, resumes_from=since, losses=losses, **fields)
    return Table(Data.scalar(frozenset({Mark(fact)})))
