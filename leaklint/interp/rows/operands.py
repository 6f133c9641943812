"""What an operation shows of its operands, before they are combined."""

from collections.abc import Sequence

from leaklint.domain.columns import Column, Dtype
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Kind, Mark
from leaklint.domain.landmarks import as_amplitude, as_landmarks, as_statistics, is_extreme
from leaklint.interp.values import Const, Value

_SUBTRACTING = ("Subtract", "sub", "subtract")
_DIVIDING = ("Divide", "FloorDivide", "div", "divide", "truediv", "true_divide")


def as_used(operation: str, values: Sequence[Value], operands: list[Data]) -> list[Data]:
    *others, last = operands
    if operation in _SUBTRACTING and len(operands) == 2 and _takes_own_share_out(*operands):
        return [data.each(Column.detached) for data in operands]
    if not any(data.marks for data in operands):
        return operands
    if operation in _DIVIDING and others and not last.is_per_row:
        return [*others, as_statistics(last)]
    if operation.startswith(("Less", "Greater")) and others and _bounds_lengths(others[0], last):
        return [*others, as_statistics(last)]
    if operation == "Multiply" and any(map(_is_noise, operands)):
        return list(map(as_amplitude, operands))
    is_size = operation == "Add" and Const(1) in values and last.grain is Grain.SUMMARY
    is_dated = operation in ("Add", "Subtract") and any(
        data.flat.dtype is Dtype.TIME and not data.rows for data in operands
    )
    return list(map(as_landmarks, operands)) if is_size or is_dated else operands


def _bounds_lengths(lengths: Data, bound: Data) -> bool:
    """A quantile of lengths gives a size, until it decides which rows are kept."""
    is_quantile = not bound.is_per_row and not any(is_extreme(mark.fact) for mark in bound.marks)
    return is_quantile and lengths.grain is Grain.ROWS and lengths.flat.dtype is Dtype.SIZE


def _is_noise(data: Data) -> bool:
    return data.is_opaque and any(source.is_drawn for source in data.rows.sources)


def _takes_own_share_out(total: Data, own: Data) -> bool:
    """A total less the row's own value is that of the other rows."""
    keys = own.flat.keys

    def is_total(mark: Mark) -> bool:
        is_sum = mark.fact.kind is Kind.RUNNING or mark.fact.statistic == "sum"
        return is_sum and mark not in own.marks and keys <= (mark.about or keys)

    return own.is_per_row and bool(keys) and any(map(is_total, total.marks))
