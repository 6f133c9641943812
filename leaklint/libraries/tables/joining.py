"""Calls that make one table out of several."""

from collections.abc import Hashable
from itertools import combinations

from leaklint.domain import algebra
from leaklint.domain.columns import Column, Family, Key, Named, Remainder
from leaklint.domain.conditions import Conditions, Cut, OnPosition
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import Kind, Mark, row_draws
from leaklint.domain.rows import Certainty
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import indexing, picking, tables
from leaklint.interp.values import Const, Entries, Items, LibraryObject, Table, Value, options
from leaklint.libraries.series import pieces, time
from leaklint.libraries.tables import columns, passing, reductions, rows
from leaklint.libraries.unknown import calls as unknown_calls


def _listed(value: Value | None) -> list[Data]:
    found: list[Data] = []
    for option in options(value):
        members = option.members if isinstance(option, Items | Entries) else [option]
        found += [convert.as_rows(m) for m in members if not isinstance(m, Const)]
    return found or [convert.as_rows(value)]


def stack(call: Call, tables: list[Data]) -> Data:
    if all(table.content is Content.NAMES for table in tables):
        return algebra.stacked(tables)
    result = pieces.stacked(call, tables)
    # In a loop, a table meets the one from the pass before, which only seems to be the same.
    if call.flow.repeats_for() or len(tables) > 8:
        return result
    for table in tables:  # the first rows of one class, beside another class
        last = table.rows.conditions[-1:]
        if last and isinstance(last[0].cut, OnPosition) and not row_draws(result.marks):
            whole = table.but(rows=table.rows.ignoring(last))
            result = rows.balanced(call, whole, result, last[0], table.rows.classes)
    for a, b in combinations([t for t in tables if t.grain is Grain.ROWS], 2):
        part, whole = (a, b) if a.rows.within(b.rows) else (b, a)
        if not part.rows.within(whole.rows) or row_draws(part.marks):
            continue
        if part.rows.classes:
            return rows.balanced(call, part, result, None, part.rows.classes)
        fewer, more = sorted(map(_held_columns, (a, b)), key=len)
        if a.rows == b.rows and fewer and fewer <= more and a.names == b.names:
            fact = call.flow.record.fact(Kind.SAMPLE, call.site, a.rows)
            return result.marked(frozenset({Mark(fact)}))
    return result


def _held_columns(data: Data) -> set[Hashable]:
    """The loaded columns that it surely holds, of which one that was changed is still one."""
    return {
        (origin.key, data.dropped) if isinstance(origin, Remainder) else origin.key
        for origin in data.flat.holds
        if isinstance(origin, Remainder) or origin.version == 0
    }


def subtracts(call: Call) -> Value:
    """pandas takes away values. Spark takes away rows, which shows in their being a part."""
    whole, part = call.input, call.data(1, "other")
    if (
        part
        and part.shape is Shape.FRAME
        and part.grain is Grain.ROWS
        and part.rows.within(whole.rows)
        and part.rows != whole.rows
    ):
        return Table(picking.drop_rows(whole, part))
    return passing.entrywise(call)


def _side_by_side(call: Call, tables: list[Data]) -> Data:
    result = algebra.beside(tables, call.flow.record.family)
    return result.but(grain=Grain.ROWS) if result.grain is Grain.ONE_ROW else result


def concatenates(call: Call) -> Value:
    tables = _listed(call.first)
    is_stacked = reductions.runs_down_rows(call, 1) and call.literal(None, "how") != "horizontal"
    if (
        not is_stacked
        and isinstance(call.first, Entries)
        and not any(t.shape is Shape.FRAME for t in tables)
    ):  # The keys name the columns.
        return columns.frame(call.having(call.first))
    result = stack(call, tables) if is_stacked else _side_by_side(call, tables)
    keys = (
        convert.literal(call.first.keys)
        if isinstance(call.first, Entries)
        else call.literal(None, "keys")
    )
    result = result.but(segment_keys=keys if isinstance(keys, tuple) else ())
    return Table(result if call.name == "concat" else _as_array(result))


def _as_array(data: Data) -> Data:
    return data.but(shape=Shape.ARRAY) if data.shape is Shape.FRAME else data


def stacks(call: Call) -> Value:
    return Table(_as_array(stack(call, _listed(call.first))))


def stacks_columns(call: Call) -> Value:
    tables = _listed(call.first)
    is_flat = all(table.shape is Shape.SERIES for table in tables) and call.name == "hstack"
    if is_flat and not tables[0].rows.overlaps(tables[-1].rows):
        return Table(stack(call, tables))
    return Table(_as_array(_side_by_side(call, tables)))


def appends(call: Call) -> Value:
    """The second argument goes under the first, or with `axis=1` beside it."""
    first = convert.as_rows(call.get(0, "arr"))
    others = _listed(call.get(1, "other", "values"))
    if call.literal(None, "axis") in (1, -1) or call.literal(2) == 1:
        return Table(_as_array(_side_by_side(call, [first, *others])))
    return Table(stack(call, [first, *others]))


def extends(call: Call) -> Value:
    """In place, as a list that was loaded whole is, or a frame of polars."""
    holder, more = call.args[0], call.data(1)
    if not (isinstance(holder, Table) and more and more.is_per_row) or holder.data.is_opaque:
        return unknown_calls.method(call) if isinstance(holder, Table) else call.passed_through()
    tables.overwrite(call.flow, holder, convert.as_rows(appends(call)))
    return holder


def puts_beside(call: Call) -> Value:
    return Table(_side_by_side(call, [call.input, *_listed(call.get(1))]))


def merges(call: Call) -> Value:
    """A join keeps the rows of its left side, and looks the other's columns up."""
    left = convert.as_rows(call.get(0, "left"))
    keys = convert.names_in(call.get(None, "on", "right_on")) or []
    how = str(call.literal(3, "how"))
    narrows_left = how in ("None", "inner", "right")
    for right in _listed(call.get(1, "right", "other")):
        if how.endswith(("anti", "semi")) and not how.startswith("right"):  # It only picks rows.
            right = right.holding(right.flat._replace(marks=tables.positions_of(right).marks))
            picked = picking.pick_rows(call.flow, left, right)
            return Table(picking.drop_rows(left, right) if how.endswith("anti") else picked)
        if narrows_left and (sides := _sides_of_ids(right, left)):
            return Table(left.but(rows=left.rows.where(*sides), segments=()))
        if narrows_left and (sides := _sides_of_totals(right, left)):
            left = left.but(rows=left.rows.where(*sides), segments=())
        if left.is_opaque or not left.is_per_row:
            left, right = (
                (right, left) if algebra.owner_of([left, right]) is right else (left, right)
            )
        if call.literal(None, "direction", "strategy") in ("forward", "nearest"):
            left, right = _with_seen_columns(left), time.marked(call, Kind.LOOK_AHEAD, right)
        if call.literal(None, "allow_exact_matches") is False:  # No row meets itself.
            right = right.each(Column.detached)
        if right.moved and _is_moved_copy(right, left, keys):
            right = time.moved(call, right, right.moved)
        if not right.is_per_row:
            call.flow.record.applied(call.site, right.marks, left)
        right = _of_its_own(right if right.is_single else right.drop(keys), left)
        if not algebra.same_grain(left, right):
            right = _suffixed(call, left, right)
        joined = algebra.beside([left, right], call.flow.record.family)
        is_blank = left.rows.certainty is Certainty.BLANK
        left = (
            joined
            if is_blank
            else joined.but(
                rows=left.rows, grain=left.grain, keys=left.keys, segments=left.segments
            )
        )
    return Table(left)


def _is_moved_copy(right: Data, left: Data, keys: list[str | int]) -> bool:
    """The dates of another table may only have been put right, as for a time zone."""
    is_own = not set(right.rows.sources).isdisjoint(left.rows.sources)
    is_key = right.moved is not None and (not keys or right.moved.column in keys)
    return is_own and is_key and right.moved != left.moved


def _sides_of_ids(ids: Data, whole: Data) -> Conditions:
    """A join with some of the table's own ids, and with nothing else, picks their rows."""
    if not (ids.entities and ids.names == list(ids.entities) and ids.rows.within(whole.rows)):
        return ()
    return tables.extra_conditions(ids, whole)


def _sides_of_totals(totals: Data, whole: Data) -> Conditions:
    """Where a table's totals were split, a join with one side of them picks that side's rows."""
    dealt = (c for c in tables.extra_conditions(totals, whole) if isinstance(c.cut, Cut))
    is_of_whole = any(whole.rows.within(fact.rows) for fact in totals.formed)
    return tuple(dealt) if is_of_whole and totals.rows.within(whole.rows) else ()


def _of_its_own(right: Data, left: Data) -> Data:
    """What another file has under a name that it then gave up is not the column of that name."""
    if not set(right.rows.sources).isdisjoint(left.rows.sources) or not right.dropped:
        return right
    gone = frozenset(Named(name) for name in right.dropped if isinstance(name, str))
    return right.each(lambda column: column._replace(holds=column.holds - gone))


def _with_seen_columns(data: Data) -> Data:
    """The columns that the code has read by name are its own, whatever is joined to it."""
    seen = {name for source in data.rows.sources for name in source.columns}
    names = sorted(name for name in seen if isinstance(name, str))
    found: dict[Key, Column] = {name: column for name in names if (column := data.find(name))}
    return data.but(columns={**found, **data.columns})


def _suffixed(call: Call, left: Data, right: Data) -> Data:
    """An aggregate that keeps its column's name gets a suffix where it meets that column."""
    suffixes = call.literal(None, "suffixes", default=("_x", "_y"))
    suffix = call.literal(None, "rsuffix", "suffix") or (
        suffixes[-1] if isinstance(suffixes, tuple) and suffixes else "_y"
    )
    seen = {name for source in left.rows.sources for name in source.columns} | set(left.columns)
    clashes = [
        key
        for key, column in right.columns.items()
        if not isinstance(key, Family)
        and (key in seen or (Named(key) in column.origins and right.rows.overlaps(left.rows)))
    ]
    return columns.renamed(right, {key: f"{key}{suffix}" for key in clashes if left.find(key)})


class Stacker(LibraryObject):
    """An object that joins what it is subscripted with, as `numpy.c_` does."""

    def __init__(self, effect: Effect) -> None:
        self._effect = effect

    def method(self, call: Call) -> Value:
        key = call.args[-1]
        return self._effect(
            call.having(Items(key.keys if isinstance(key, indexing.Axes) else [key]))
        )


def layers(call: Call) -> Value:
    """Along a new axis, each entry of a list is one row, or each table one column."""
    return Table(_as_array(convert.as_rows(call.first)))
