"""Ways to make one table out of several."""

from collections.abc import Callable, Hashable, Sequence
from functools import reduce

from leaklint.domain.columns import Column, Family, Key, Remainder
from leaklint.domain.data import Content, Data, Grain, Shape, Window
from leaklint.domain.facts import Fact, Kind, of_kind
from leaklint.domain.rows import Certainty, Rows

_MAX_FAMILIES = 16
_MAX_UNKNOWNS = 32


def owner_of(operands: Sequence[Data]) -> Data:
    """The operand whose rows the result of an operation has."""
    if len(operands) == 1:
        return operands[0]
    owner = max(operands, key=_rank)
    if owner.grain is Grain.GROUPS:
        frames = [d for d in operands if d.is_per_row and d.shape is not Shape.UNKNOWN]
        return max(frames, key=_rank, default=owner)
    return owner


def _rank(data: Data) -> tuple[bool, bool, Grain, Certainty]:
    has_rows = data.grain is not Grain.SUMMARY and data.rows.certainty is not Certainty.BLANK
    # A group's entry is a table's row for as long as no real table takes part.
    return has_rows and not data.is_opaque, has_rows, data.grain, data.rows.certainty


def same_grain(a: Data, b: Data) -> bool:
    if Grain.GROUPS in (a.grain, b.grain) or a.formed or b.formed:
        return Grain.SUMMARY not in (a.grain, b.grain) and _unit(a) == _unit(b)
    return a.is_per_row == b.is_per_row


def _unit(data: Data) -> set[Hashable]:
    return set(data.keys if data.grain is Grain.GROUPS else data.entities)


def spread(data: Data, onto: Data) -> Data:
    """`data` as it looks from the rows of `onto`. A mean is no longer any row's own value."""
    if data.turn and not onto.turn and data.grain is Grain.SUMMARY and onto.is_per_row:
        data = data.upright()
    return data if same_grain(data, onto) else data.each(Column.detached)


def combine(operands: Sequence[Data], owner: Data | None = None) -> Data:
    """An operation entry by entry: column with column where the columns line up."""
    owner = owner or owner_of(operands)
    if len(operands) == 1 and len(owner.rows.parts) < 2:
        return owner.but()
    result = owner
    for other in operands:
        if other is not owner:
            result = blend(result, spread(other, owner))
    if owner.grain is Grain.SUMMARY:
        result = result.but(rows=Rows.union(operand.rows for operand in operands))
    return result.but(formed=_formed(owner, operands))


def blend(data: Data, other: Data) -> Data:
    """Change the columns of `data` by way of `other`."""
    if other.is_single or data.is_single:
        flat = other.flat
        return data.each(lambda column: column.plus(flat)) if flat.marks or flat.origins else data
    columns = dict(data.columns)
    for key in {**data.columns, **other.columns}:
        mine, theirs = _entry(data, key), _entry(other, key)
        if mine and theirs:
            columns[key] = mine.plus(theirs)
        elif theirs:  # the names do not line up, so the positions must
            return blend(data, other.holding(other.flat))
    rest = data.rest.plus(other.rest.vague()) if data.rest and other.rest else data.rest
    return data.but(columns=columns, rest=rest)


def beside(tables: Sequence[Data], family: Callable[[], Family]) -> Data:
    """Tables set side by side. Even those from different sources are then the same rows."""
    owner = owner_of(tables)
    columns: dict[Key, Column] = {}
    rests: list[Column] = []
    dropped: list[frozenset[Hashable]] = []
    for table in (spread(table, owner) for table in tables):
        for key, column in table.columns.items():
            columns[family() if isinstance(key, int) and key in columns else key] = (
                columns[key].plus(column) if isinstance(key, str) and key in columns else column
            )
        if table.rest is None:
            continue
        if table.shape is Shape.FRAME and _is_loaded(table.rest):
            rests.append(table.rest)
            dropped.append(table.dropped)
        else:
            columns[family()] = table.rest
    peers = [
        table.rows
        for table in tables
        if same_grain(table, owner)
        and (owner.is_opaque or not table.is_opaque)
        and table.rows.certainty is not Certainty.BLANK
        and not set(table.rows.sources) & set(owner.rows.sources)
    ]
    return owner.but(
        rows=Rows.union([owner.rows, *peers]),
        columns=columns,
        rest=Column.mixed(rests) if rests else None,
        dropped=dropped[0].intersection(*dropped) if dropped else frozenset(),
        shape=Shape.FRAME,
        content=Content.VALUES,
        window=Window.ALL,
        formed=_formed(owner, tables),
    )


def stacked(tables: Sequence[Data]) -> Data:
    """Tables set one under the other."""
    owner = owner_of(tables)
    filled = [table for table in tables if table.rows.certainty is not Certainty.BLANK] or [owner]
    segments = [rows for table in filled for rows in table.segments or [table.rows]]
    per_row = [table.rows for table in filled if table.grain is not Grain.SUMMARY]
    if owner.is_per_row and all(table.grain is Grain.SUMMARY or table.formed for table in filled):
        filled = [as_examples(table) for table in filled]
    return reduce(either, filled).but(
        rows=Rows.union(per_row or [table.rows for table in filled]),
        grain=Grain.ROWS if owner.is_per_row else owner.grain,
        shape=owner.shape,
        blur=max(table.blur for table in filled),
        segments=tuple(segments) if len(segments) == 2 else (),
    )


def as_examples(data: Data) -> Data:
    """Statistics that are used as rows, such as one for each file, are what created those rows."""
    if data.grain is not Grain.SUMMARY:
        return data
    facts = frozenset(mark.fact for mark in of_kind(data.marks, Kind.STATISTIC))
    return data.but(grain=Grain.ROWS, formed=facts)


def either(a: Data, b: Data) -> Data:
    """One table or the other."""
    if a is b:
        return a
    owner = owner_of([a, b])
    if _are_many_unknowns(a, b):
        return owner
    if a.is_single and b.is_single and a.name != b.name and owner.content is not Content.NAMES:
        merged = owner.holding(a.flat.either(b.flat))
    else:
        columns = {
            key: _either(_entry(a, key), _entry(b, key)) for key in {**a.columns, **b.columns}
        }
        merged = owner.but(
            columns=_few_families(columns),
            rest=_either(a.rest, b.rest) if a.rest or b.rest else None,
            dropped=_lacked_by(b, a.dropped) | _lacked_by(a, b.dropped),
        )
    with_rows = [
        d.rows
        for d in (a, b)
        if d is owner or (d.is_per_row and not d.is_opaque) or owner.grain is Grain.SUMMARY
    ]
    return merged.but(rows=_widened(with_rows), formed=a.formed | b.formed)


def _lacked_by(data: Data, names: frozenset[Hashable]) -> frozenset[Hashable]:
    if not names or data.names is None:
        return names & data.dropped
    return names - data.columns.keys()


def _are_many_unknowns(a: Data, b: Data) -> bool:
    """Rows that are adrift may be any others already, so one more such source adds nothing."""
    if len(a.flat.origins) + len(b.flat.origins) <= _MAX_UNKNOWNS or a.marks or b.marks:
        return False
    return all(p.source.is_adrift and not p.sides for p in (*a.rows, *b.rows))


def _few_families(columns: dict[Key, Column]) -> dict[Key, Column]:
    """Each branch may add columns that have no name. Past a bound, they become one."""
    nameless = [key for key in columns if isinstance(key, Family) and not key.prefix]
    if len(nameless) <= _MAX_FAMILIES:
        return columns
    merged = Column.mixed([columns.pop(key) for key in nameless])
    return {**columns, Family("", nameless[0].serial): merged}


def _widened(alternatives: list[Rows]) -> Rows:
    first, last = alternatives[0], alternatives[-1]
    if first == last:
        return first
    rows = Rows.union(alternatives)
    for part in {*first, *last}.difference(rows):
        part.source.narrowings.add(part)
    return rows


def _either(a: Column | None, b: Column | None) -> Column:
    return a.either(b) if a and b else (a or b or Column()).vague()


def _entry(data: Data, key: Key) -> Column | None:
    if isinstance(key, Family):
        return data.columns.get(key) or (data.rest and Column(data.rest.marks))
    return data.find(key)


def _is_loaded(column: Column) -> bool:
    return any(isinstance(origin, Remainder) for origin in column.origins)


def _formed(owner: Data, operands: Sequence[Data]) -> frozenset[Fact]:
    return owner.formed.union(*(d.formed for d in operands if same_grain(d, owner)))
