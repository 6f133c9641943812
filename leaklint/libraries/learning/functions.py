"""Steps that learn without a `fit`: functions, and objects that are built from a table."""

from leaklint.domain.data import Data
from leaklint.domain.facts import Kind
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import tables
from leaklint.interp.values import NONE, Table, Value
from leaklint.libraries.learning.transformers import Learns, Transformer


def fits_and_applies(kind: Kind | None) -> Effect:
    """A function that gives its first argument back changed. A class of such a name is a step."""

    def effect(call: Call) -> Value:
        step = Transformer(call, Learns(kind, frames=True))
        rows = call.first
        data = convert.as_data(rows)
        is_function = not call.name[:1].isupper()
        if not (rows and data and is_function and data.is_per_row):
            return step
        step.fit(call, data, rows)
        # It runs across the examples, also where it wants them in columns.
        return Table(step.apply(call, data).vague().but(turn=None))

    return effect


def fits_in_place(call: Call) -> Value:
    changed = fits_and_applies(Kind.TRANSFORMER)(call)
    if isinstance(call.first, Table) and isinstance(changed, Table):
        tables.overwrite(call.flow, call.first, changed.data)
    return changed


def fits(kind: Kind) -> Effect:
    """A function that gives what it has learned, for another function to apply."""

    def effect(call: Call) -> Value:
        step = Transformer(call, Learns(kind))
        step.fit(call, call.input, call.first or NONE)
        return step.learned()

    return effect


class Kernel(Transformer):
    """An imputer that learns from the table that it is built with, and completes it."""

    def __init__(self, call: Call) -> None:
        super().__init__(call.having(), Learns(frames=True))
        if call.first:
            self.fit(call, call.input, call.first)

    def method(self, call: Call) -> Value:
        seen: Data | None = self.state.get("seen")
        if call.name == "impute_new_data":
            return self.copy(seen=call.rows(call.get(1, "new_data")))
        if call.name == "complete_data" and seen:
            return Table(self.apply(call, seen))
        return super().method(call)
