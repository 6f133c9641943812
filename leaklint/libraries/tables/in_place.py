"""Calls that write their result into an array that they are given."""

from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import tables
from leaklint.interp.values import Table, Value
from leaklint.libraries.tables import passing


def edits(call: Call) -> Value:
    """As `x.sub_(mean)` and `np.copyto(x, fill)` do. Weights and outputs are changed so too."""
    target = call.first
    if not isinstance(target, Table) or target.data.is_opaque or target.data.is_prediction:
        return call.passed_through()
    tables.overwrite(call.flow, target, convert.as_rows(passing.edits(call)))
    return target


def with_out(effect: Effect) -> Effect:
    """The effect of a function that takes `out=`."""

    def perform(call: Call) -> Value:
        if not isinstance(target := call.get(None, "out"), Table):
            return effect(call)
        result = effect(call.but(kwargs={k: v for k, v in call.kwargs.items() if k != "out"}))
        tables.overwrite(call.flow, target, convert.as_rows(result))
        return target

    return perform
