"""The numbers that place a window: the counters of loops, and what is computed from them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.amounts import Amount, Counter
from leaklint.domain.conditions import Condition, Interval, Symbol
from leaklint.domain.data import Content, Data, Grain
from leaklint.domain.rows import Rows
from leaklint.interp import convert
from leaklint.interp.rows import tables
from leaklint.interp.values import Const, Either, Table, Value
from leaklint.syntax.walk import descendants

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

Body = Callable[[], None]
_OPERATIONS: dict[str, Callable[[Amount, Amount], Amount]] = {
    "Add": Amount.__add__,
    "Subtract": Amount.__sub__,
    "Multiply": Amount.__mul__,
}


def amount_of(value: Value | None) -> Amount:
    value = next(filter(is_moving, value.options), value) if isinstance(value, Either) else value
    if isinstance(value, Table):
        return value.data.amount or Amount.unknown(value.data.term)
    number = value.value if isinstance(value, Const) else None
    if isinstance(number, int | float) and abs(number) < 2**53:
        return Amount.of(number)
    return Amount.unknown(convert.symbol(value) if value else object())


def computed(name: str, left: Value, right: Value, result: Data) -> Amount | None:
    """The result of an operator, unless that is a table of values."""
    if result.is_table and result.content is not Content.POSITIONS and not result.is_opaque:
        return None
    if name in _OPERATIONS:
        return _OPERATIONS[name](amount_of(left), amount_of(right))
    if name in ("Divide", "FloorDivide") and (divisor := amount_of(right).number):
        dividend = amount_of(left)
        return None if dividend.counters else dividend * Amount.of(1 / divisor)
    return None


def around(place: Data, offsets: Data) -> Data | None:
    """The positions `t + np.arange(-12, 0)` lie where the loop takes `t`."""
    are_positions = place.content is offsets.content is Content.POSITIONS
    if are_positions and place.grain is Grain.ONE_ROW and offsets.grain is Grain.ROWS:
        return place.but(grain=Grain.ROWS) if tables.span_of(place) else None
    return None


def moved(name: str, data: Data | None, offset: Value) -> Data | None:
    """`np.arange(n) + k` holds the positions from `k` to `n + k`."""
    if not data or data.content is not Content.POSITIONS or data.grain is not Grain.ROWS:
        return None
    is_drawn = isinstance(offset, Table) and any(s.is_drawn for s in offset.data.rows.sources)
    if not _is_number(offset) or is_moving(offset) or is_drawn or len(data.rows.sources) != 1:
        return None
    size = None if data.rows.conditions else data.rows.sources[0].size
    span = tables.span_of(data) if len(data.rows.conditions) == 1 else size and Interval(0, size)
    if not isinstance(span, Interval):
        return None
    ends = Interval(*(_moved_end(name, end, offset) for end in span))
    return data.but(rows=Rows.of(data.rows.sources[0]).where(Condition(tables.COUNTED, ends)))


def _moved_end(name: str, end: Hashable, offset: Value) -> Hashable:
    if end == 0 and name == "Add":
        return convert.symbol(offset)
    known = end.amount or Amount.unknown(end.term) if isinstance(end, Symbol) else None
    amount = _OPERATIONS[name](known or amount_of(Const(end)), amount_of(offset))
    if amount.number is not None:
        return int(amount.number)
    return Symbol(hash((name, end, convert.symbol(offset))), amount=amount)


def is_moving(value: Value) -> bool:
    """Whether it is another number in each pass of a loop, which may also start it anew."""
    if isinstance(value, Either):
        return any(map(is_moving, value.options))
    return isinstance(value, Table) and value.data.grain is Grain.ONE_ROW


def capped(result: Value, operands: Sequence[Value]) -> Value:
    """In `min(start + size, n)`, the limit matters only to the last pass."""
    moving = [amount for amount in map(amount_of, operands) if amount.counters]
    if len(moving) != 1 or not isinstance(result, Table):
        return result
    return Table(result.data.but(amount=moving[0], term=result.data.term))


@contextmanager
def kept_by_hand(flow: Interpreter, node: cst.CSTNode, body: Body) -> Iterator[Body]:
    """Variables that a loop moves on by itself, as in `start += hop`, stand for any of their
    values while it runs. Gives a body that also measures their steps."""
    state, counters = flow.frame.scope.state, {}
    for name in _moved_bounds(node):
        start = state.get(name)
        if _is_number(start):
            counters[name] = counter, first = Counter(), amount_of(start).at_first
            position = tables.one_row(tables.positions_of(convert.unknown().data))
            flow.bind(name, Table(position.but(amount=first + Amount.unknown(counter))))

    def measured() -> None:
        body()
        for name, (counter, first) in counters.items():
            counter.step = counter.step or amount_of(state.get(name)).at_first - first

    yield measured if counters else body
    for name in counters:
        flow.bind(name, Table(Data.scalar()))


def _is_number(value: Value | None) -> bool:
    if isinstance(value, Table):
        is_computed = value.data.amount is not None or value.data.grain is Grain.SUMMARY
        return (is_computed or value.data.is_opaque) and not value.data.marks
    return isinstance(value, Const) and type(value.value) is int


@lru_cache(maxsize=1024)
def _moved_bounds(body: cst.CSTNode) -> tuple[str, ...]:
    """The variables that a pass hands to the next, and that bounds come from: those of a
    slice, or a pair that is yielded."""
    bounds: set[str] = set()
    assignments: list[tuple[cst.CSTNode, cst.CSTNode]] = []
    for node in descendants(body):
        is_pair = type(node) is cst.Yield and type(node.value) is cst.Tuple
        if is_pair or (type(node) is cst.Slice and node.lower and node.upper):
            bounds |= _names(node)
        elif type(node) is cst.AugAssign:
            assignments.append((node.target, node))
        elif type(node) is cst.Assign and isinstance(node.value, _ARITHMETIC):
            assignments.append((node.targets[0].target, node.value))
    inputs: dict[str, set[str]] = {}
    for target, value in assignments if bounds else ():
        for name in _names(target) if isinstance(target, cst.Name | cst.Tuple) else ():
            inputs.setdefault(name, set()).update(_names(value))

    def behind(names: set[str]) -> set[str]:
        more = names.union(*(inputs.get(name, ()) for name in names))
        return names if more == names else behind(more)

    moved = {name for name in inputs if name in behind(inputs[name])}
    return tuple(sorted(n for n in behind(bounds) & inputs.keys() if moved & behind({n})))


_ARITHMETIC = (cst.BinaryOperation, cst.Name, cst.Tuple, cst.Call)


def _names(node: cst.CSTNode) -> set[str]:
    return {each.value for each in descendants(node) if type(each) is cst.Name}
