"""What every library means by picking or dropping columns."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from leaklint.domain.columns import Column, Family, Named
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import Influence, as_choice, with_influence
from leaklint.interp import convert
from leaklint.interp.values import Const, Items, Table, Value, options

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def names_of(data: Data) -> Data:
    """The names of the columns. They keep the table's layout, and only what chose them."""

    def name(column: Column) -> Column:
        sure = frozenset({Named("")}) if column.holds else frozenset()
        return Column(
            with_influence(column.marks, Influence.CHOICE),
            holds=sure,
            has_numbers=column.has_numbers,
        )

    return data.each(name, content=Content.NAMES, grain=Grain.SUMMARY, shape=Shape.FRAME)


def pick_columns(flow: Interpreter, data: Data, key: Value) -> Data:
    """The columns that a list of names, or anything that stands for one, picks."""
    choice = as_choice(convert.marks_of(key))
    if (names := convert.names_in(key)) is not None:
        flow.record.saw_columns(data, *names)
        return data.select(names).marked(choice)
    members = [option for member in _members(key) for option in options(member)]
    sure = [m.value for m in members if isinstance(m, Const) and isinstance(m.value, str | int)]
    listings = [listing for m in members if not isinstance(m, Const) and (listing := _listing(m))]
    if len(sure) == len(members) and sure:
        return data.select(sure).vague().marked(choice)
    if not listings or len(sure) + len(listings) < len(members):
        return data.vague().marked(choice)
    left_out = {
        name
        for name in {*data.columns, *(name for listing in listings for name in listing.dropped)}
        if not isinstance(name, Family)
        and name not in sure
        and not any(_lists(listing, data, name) for listing in listings)
    }
    kept = data.drop(left_out)
    if all(listing.names is not None for listing in listings):
        kept = kept.select([*sure, *(name for listing in listings for name in listing.names or ())])
    if all(listing.flat.holds and _describes(listing, data) for listing in listings):
        return kept.marked(choice)
    has_numbers = all(c.has_numbers for listing in listings for c in listing.all_columns)
    return kept.each(Column.if_number if has_numbers else Column.vague).marked(choice)


def _describes(listing: Data, data: Data) -> bool:
    """Another table may lack some of this one's columns, as a test table lacks the target."""
    return listing.rest is None or set(data.rows.sources) <= set(listing.rows.sources)


def _listing(value: Value) -> Data | None:
    """The names that a value stands for, also as a mask over names."""
    if not isinstance(value, Table):
        return None
    data = value.data
    if data.content is Content.MASK and data.grain is Grain.SUMMARY and len(data.predicate) == 1:
        (condition,) = data.predicate
        known = {name for name in data.columns if isinstance(name, str)}
        if isinstance(condition.side, frozenset) and condition.negated:
            return data.drop(condition.side)
        if isinstance(condition.side, frozenset) and condition.side <= known:  # and are no types
            return data.drop(known - condition.side)
    return data if data.content is Content.NAMES else None


def _lists(listing: Data, data: Data, name: Hashable) -> bool:
    if not isinstance(name, str | int) or listing.find(name) is None:
        return False
    # A column that the code has made, and has never read from the source, came after the list.
    sources = data.rows.sources
    is_made = name in data.columns and not any(name in source.columns for source in sources)
    is_whole = listing.rest is not None and not any(type(k) is Family for k in listing.columns)
    return not (is_made and is_whole) or name in listing.columns or listing.rows.sources != sources


def _members(key: Value | None) -> list[Value]:
    """Those of each list that the key may be. Anything else stands for itself."""
    return [m for v in options(key) for m in (v.members if isinstance(v, Items) else [v])]


def drop_columns(data: Data, key: Value | None) -> Data:
    choice = as_choice(convert.marks_of(key))
    if (names := convert.names_in(key)) is not None:
        return data.drop(names).marked(choice)
    sure = [member.value for member in _members(key) if isinstance(member, Const)]
    if isinstance(key, Table) and key.data.content is Content.NAMES and not choice:
        sure += (name for name, column in key.data.columns.items() if column.holds)
    return data.drop(sure).vague().marked(choice)
