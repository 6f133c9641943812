"""Calls that read other rows by their order: earlier ones, or later ones."""

from collections.abc import Iterable

import libcst as cst

from leaklint.domain import algebra
from leaklint.domain.columns import Column, Dtype, Period
from leaklint.domain.data import Data, Move, Order, Window
from leaklint.domain.facts import Fact, Kind, Mark, of_kind
from leaklint.domain.landmarks import as_statistics, is_dated, is_period
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import Items, LibraryObject, Table, Value
from leaklint.libraries.tables import columns, passing, reductions


def marked(call: Call, kind: Kind, data: Data) -> Data:
    if not reductions.has_rows(data) or data.order is Order.BY_VALUE:
        return data.but()
    fact = reductions.learn(call, kind, data)
    return data.marked(frozenset({Mark(fact, about=reductions.about(data))}))


def unnamed(column: Column) -> Column:
    """It holds the row's own value, and is no longer that column."""
    return column._replace(identity=None)


def _looking(data: Data, at_next: bool) -> Kind:
    return Kind.LOOK_AHEAD if at_next != (data.order is Order.BACKWARD) else Kind.LAG


def _direction(call: Call) -> Kind | None:
    periods = call.get(1, "periods", "n", "offset", "shift")
    number, site = convert.literal(periods), call.site_of(periods)
    steps = number if isinstance(number, tuple) else (number,)
    if all(isinstance(step, int) for step in steps):
        return _looking(call.input, min(steps, default=0) < 0) if any(steps) else None
    return _looking(call.input, site is not None and isinstance(site.node, cst.UnaryOperation))


def shifts(call: Call) -> Value:
    if isinstance(periods := call.get(1, "periods"), Items) and periods.members:
        return Table(_for_each_period(call, periods))
    data, kind = call.input, _direction(call)
    if kind is None or not reductions.runs_down_rows(call, None):
        return Table(reductions.ungrouped(data))
    if kind is Kind.LAG:
        data = _past(data, (fact for fact in data.formed if any(map(is_period, fact.groups))))
    shifted = reductions.ungrouped(marked(call, kind, data).each(Column.detached))
    count = call.literal(1, "periods", "n", "offset", "shift", default=1)
    return Table(_reaching(call, shifted, -count if isinstance(count, int) else None))


def _reaching(call: Call, data: Data, ahead: int | None) -> Data:
    """A shift may put a centred window wholly in the past, whichever of the two comes first."""
    given, reaches = call.input, call.flow.record.reaches
    is_known = given.term in reaches or not of_kind(given.marks, Kind.LOOK_AHEAD)
    if ahead is None or not is_known or given.order is Order.BACKWARD:
        return data
    reach = reaches.get(given.term, 0) + ahead
    if reach <= 0:
        data = _past(data, (mark.fact for mark in of_kind(data.marks, Kind.LOOK_AHEAD)))
    reaches[data.term] = reach
    return data


def moved(call: Call, data: Data, move: Move) -> Data:
    """A table whose periods were moved on, so that a join gives each row an earlier one."""
    key, is_forward = move
    if is_forward:
        data = _past(
            data, (fact for fact in data.formed if {key, Period(key, True)} & {*fact.groups})
        )
    return marked(call, Kind.LAG if is_forward else Kind.LOOK_AHEAD, data).each(Column.detached)


def _past(data: Data, facts: Iterable[Fact]) -> Data:
    """What these facts have read now lies before each row, like any other lag."""
    known = set(facts)
    return data.without(frozenset(mark for mark in data.marks if mark.fact in known))


def _for_each_period(call: Call, periods: Items) -> Data:
    """Each gives columns of its own, which are named for it."""
    parts = []
    for period in periods.members:
        part = convert.as_rows(shifts(call.having(call.args[0], period)))
        suffix = convert.literal(period, "n")
        parts.append(columns.renamed(part, {n: f"{n}_{suffix}" for n in part.names or ()}))
    return algebra.beside(parts, call.flow.record.family)


def leads(call: Call) -> Value:
    kind = _direction(call)
    opposite = Kind.LAG if kind is Kind.LOOK_AHEAD else Kind.LOOK_AHEAD
    data = marked(call, opposite, call.input).each(Column.detached) if kind else call.input
    return Table(reductions.ungrouped(data))


def differences(call: Call) -> Value:
    data, kind = call.input, _direction(call)
    if kind and reductions.runs_down_rows(call, None):
        data = marked(call, kind, data)
    return Table(reductions.ungrouped(data).each(unnamed))


def differences_along(call: Call) -> Value:
    """NumPy's runs along the last axis, which is that of the rows only in a single column."""
    if call.input.is_single or call.literal(2, "axis") == 0:
        return differences(call.having(*call.values[:1]))
    return Table(call.input.each(unnamed))


class ForwardWindow(LibraryObject):
    """A window that starts at its row."""


def rolled(call: Call) -> Value:
    """A moving window that is reduced in the same call."""
    offset = call.literal(None, "offset")
    is_forward = isinstance(call.get(1, "window"), ForwardWindow) or (
        isinstance(offset, str) and not offset.startswith("-")
    )
    is_centred = call.literal(3 if call.name == "rolling" else None, "center") is True
    kind = Kind.LOOK_AHEAD if is_centred else _looking(call.input, is_forward)
    data = marked(call, kind, call.input)
    if call.literal(None, "closed") in ("left", "neither", "none"):
        data = data.each(Column.detached)
    width = call.literal(1, "window", "window_size")
    ahead = width // 2 if is_centred and isinstance(width, int) else None
    return Table(_reaching(call, reductions.ungrouped(data).each(unnamed), ahead))


def indicates(call: Call) -> Value:
    """A technical indicator, which reads a window of earlier prices."""
    given = [data for data in passing.operands(call) if data.is_table]
    if not given:
        return call.passed_through()
    return Table(marked(call, Kind.LAG, algebra.combine(given).vague()))


def rolls(call: Call) -> Value:
    data = convert.as_rows(rolled(call))
    return Table(data.but(window=Window.MOVING, term=data.term))


def accumulates(call: Call) -> Value:
    """A running total, which takes in the row's own value. A running count does not."""
    data = call.input
    if call.name in ("cumcount", "cum_count"):
        return Table(reductions.ungrouped(data).each(Column.detached))
    if reductions.runs_down_rows(call, 1 if call.name != "expanding" else None):
        is_reversed = call.literal(None, "reverse") is True
        data = marked(call, Kind.LOOK_AHEAD if is_reversed else Kind.RUNNING, data)
    data = reductions.ungrouped(data).each(unnamed)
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
    given = (v for v in call.values[1:] if isinstance(v, Table) and not is_dated(v.data, False))
    filled = convert.as_rows(passing.edits(call))
    written = convert.marks_of(*(Table(as_statistics(value.data)) for value in given))
    return Table(reductions.ungrouped(filled.marked(written - filled.marks)))


def conforms(call: Call) -> Value:
    """Rows for a new index or frequency, which may be filled from the next ones."""
    result = columns.reindexes(call) if call.name == "reindex" else passing.keeps(call)
    if call.literal(2 if call.name == "asfreq" else None, "method") in (
        "bfill",
        "backfill",
        "nearest",
    ):
        return Table(marked(call, Kind.BACKFILL, convert.as_rows(result)))
    return result


def period(call: Call) -> Value:
    """A key that groups rows by stretches of time."""
    return Table(Data.scalar().each(lambda column: column._replace(dtype=Dtype.TIME)))
