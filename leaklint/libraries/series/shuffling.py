"""Calls that put rows in a random order, so that a later cut by position is a random split."""

from leaklint.domain.data import Data, Order
from leaklint.domain.rows import Rows
from leaklint.domain.siblings import Shuffle
from leaklint.domain.trace import Act
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import tables
from leaklint.interp.values import NONE, Items, Table, Value
from leaklint.libraries.tables import passing


def by_chance(call: Call) -> Value:
    """A shuffle decides which rows a later split holds out, so the audit asks for its seed."""
    if not isinstance(call.literal(None, "random_state", "seed"), int):
        call.flow.record.note(Act.DRAWS_BY_CHANCE, call.site)
    return NONE


def shuffled(call: Call, data: Data) -> Data:
    """The first shuffle is the one that lost the order."""
    is_first = not (data.shuffle and data.shuffle.rows) and data.is_per_row
    shuffle = Shuffle(call.site, data.rows) if is_first else data.shuffle
    return data.but(segments=(), shuffle=shuffle, order=Order.UNKNOWN, amount=None)


def shuffles(call: Call) -> Value:
    by_chance(call)
    results = [Table(shuffled(call, convert.as_rows(value))) for value in call.args]
    return results[0] if len(results) == 1 else Items(results)


def shuffles_itself(call: Call) -> Value:
    """The method of a data set, or of a generator, which shuffles its argument in place."""
    given = call.data(1)
    if given and given.is_table and not given.is_opaque:
        return in_place(call.without_receiver())
    by_chance(call)
    return Table(shuffled(call, call.input))


def in_place(call: Call) -> Value:
    by_chance(call)
    for part in convert.contents(call.first or NONE):
        is_table = part is call.first or (isinstance(part, Table) and not part.data.is_table)
        if isinstance(part, Table) and is_table:
            tables.overwrite(call.flow, part, shuffled(call, part.data))
    return NONE


def draws_numbers(call: Call) -> Value:
    """Uniform numbers, which deal rows out if they are set against a share."""
    data = convert.as_rows(passing.generated(call))
    return Table(data.but(shuffle=Shuffle(call.site, Rows())))
