"""Calls that read other rows by their order: earlier ones, or later ones."""

import libcst as cst

from leaklint.domain.columns import Column, Dtype, Period
from leaklint.domain.data import Data, Window
from leaklint.domain.facts import Kind, Mark
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import Table, Value
from leaklint.libraries.effects import passing, reductions


def marked(call: Call, kind: Kind, data: Data) -> Data:
    if not data.is_table:
        return data.but()
    fact = reductions.learn(call, kind, data)
    return data.marked(frozenset({Mark(fact, about=reductions.about(data))}))


def _direction(call: Call) -> Kind | None:
    periods = call.get(1, "periods", "n", "offset")
    number, site = convert.literal(periods), call.site_of(periods)
    if isinstance(number, int):
        return Kind.LAG if number > 0 else Kind.LOOK_AHEAD if number else None
    is_negated = site is not None and isinstance(site.node, cst.UnaryOperation)
    return Kind.LOOK_AHEAD if is_negated else Kind.LAG


def shifts(call: Call) -> Value:
    data, kind = call.input, _direction(call)
    if kind is None or not reductions.runs_down_rows(call, None):
        return Table(reductions.ungrouped(data))
    return Table(reductions.ungrouped(marked(call, kind, data).each(Column.detached)))


def leads(call: Call) -> Value:
    return Table(
        reductions.ungrouped(marked(call, Kind.LOOK_AHEAD, call.input).each(Column.detached))
    )


def differences(call: Call) -> Value:
    data, kind = call.input, _direction(call)
    if kind and reductions.runs_down_rows(call, None):
        data = marked(call, kind, data)
    return Table(reductions.ungrouped(data).each(lambda column: column._replace(identity=None)))


def rolled(call: Call) -> Value:
    """A moving window that is reduced in the same call."""
    is_centred = call.literal(None, "center") is True
    data = marked(call, Kind.LOOK_AHEAD if is_centred else Kind.LAG, call.input)
    if call.literal(None, "closed") in ("left", "neither"):
        data = data.each(Column.detached)
    return Table(reductions.ungrouped(data).each(lambda column: column._replace(identity=None)))


def rolls(call: Call) -> Value:
    return Table(convert.as_rows(rolled(call)).but(window=Window.MOVING))


def accumulates(call: Call) -> Value:
    """A running total. Taking the row's own value back out of it is common, so it is not sure."""
    data = reductions.ungrouped(call.input).vague()
    return Table(data.but(window=Window.MOVING) if call.name == "expanding" else data)


def resamples(call: Call) -> Value:
    data = marked(call, Kind.LAG, call.input)
    return Table(data.but(window=Window.GROUP, keys=(Period(call.literal(1, "rule")),)))


def fills_backward(call: Call) -> Value:
    method = call.literal(None, "method")
    if method in ("pad", "ffill") or not reductions.runs_down_rows(call, None):
        return Table(reductions.ungrouped(call.input))
    return Table(reductions.ungrouped(marked(call, Kind.BACKFILL, call.input)))


def fills(call: Call) -> Value:
    how = call.literal(None, "method", "strategy")
    if how in ("bfill", "backfill", "backward"):
        return fills_backward(call)
    if how in ("mean", "min", "max"):
        return reductions.rescales()(call)
    return Table(reductions.ungrouped(convert.as_rows(passing.edits(call))))


def period(call: Call) -> Value:
    """A key that groups rows by stretches of time."""
    return Table(Data.scalar().each(lambda column: column._replace(dtype=Dtype.TIME)))
