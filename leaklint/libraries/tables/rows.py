"""Calls that count, pick and draw rows."""

from collections.abc import Callable, Hashable
from functools import reduce
from itertools import pairwise, starmap

from leaklint.domain.amounts import counting
from leaklint.domain.columns import Column, Dtype
from leaklint.domain.conditions import AnyPiece, Condition, Cut, Interval, OnColumn, OnPosition
from leaklint.domain.data import Content, Data, Grain, Shape, Window
from leaklint.domain.facts import Kind, Mark
from leaklint.domain.rows import Certainty
from leaklint.domain.trace import Act, Scheme, Split
from leaklint.interp import convert, listings, loops
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import (
    counters,
    datasets,
    entries,
    indexing,
    picking,
    scores,
    selection,
    tables,
)
from leaklint.interp.runs import settings
from leaklint.interp.runs.limits import MAX_UNROLLED_RANGE
from leaklint.interp.values import NONE, Const, Entries, Instance, Items, Slice, Table, Value
from leaklint.libraries.series.shuffling import by_chance, shuffled
from leaklint.libraries.tables import applying, columns, grouping, passing, reductions, written

_FILTER_OPTIONS = frozenset({"items", "like", "regex", "func", "function", "condition", "**"})


def length(call: Call) -> Value:
    value = call.first
    if isinstance(value, Items | Entries) and value.more is None and value.members:
        return Const(len(value.members))
    is_dataset = isinstance(value, Instance) and datasets.has_examples(value)
    data = call.input if is_dataset else convert.as_data(value)
    if data and data.grain is Grain.ONE_ROW and not data.is_opaque:
        return Table(data.holding(data.flat.vague()._replace(dtype=Dtype.SIZE)))
    if data is None or not data.is_per_row:
        return Table(Data.scalar())
    return Table(Data.scalar(rows=data.rows).but(term=tables.length_term(data)))


def lengths(call: Call) -> Value:
    return Table(call.input.each(lambda c: c._replace(dtype=Dtype.SIZE, identity=None)))


def shape(call: Call) -> Value:
    call.flow.record.note(Act.READS_SHAPE, call.site, call.data(0))
    return Items([length(call), Table(Data.scalar())], more=Table(Data.scalar()))


def _positions(count: Value | None) -> Data:
    """The numbers from 0 to a count, which are a table's positions if it is that table's length."""
    data = convert.as_data(count)
    is_length = data is not None and data.rows and data.term == tables.length_term(data)
    rows = data.rows if data and is_length else convert.unknown().data.rows
    if count and not is_length:
        rows.sources[0].size = convert.symbol(count)
    return Data(rows, rest=Column(), shape=Shape.SERIES, content=Content.POSITIONS)


def counts_up(call: Call) -> Value:
    bounds = [convert.literal(value) for value in call.args]
    numbers = [bound for bound in bounds if isinstance(bound, int)]
    is_literal = call.name == "range" and 0 < len(numbers) == len(bounds) <= 3 and all(numbers[2:])
    is_set = any(map(settings.changes_of, call.args))  # It stands for any number of passes.
    if is_literal and not is_set and not range(*numbers)[MAX_UNROLLED_RANGE:]:
        return Items(map(Const, range(*numbers)))
    if call.name != "range" and (marks := convert.marks_of(*call.values)):
        return Table(Data.scalar(marks))  # a grid between a minimum and a maximum
    count = convert.as_data(call.get(1) or call.get(0))
    start, step = call.get(0) if call.get(1) else Const(0), call.get(2, "step") or Const(1)
    amount = counting(*map(counters.amount_of, (start, step, call.get(1) or call.get(0))))
    if count and count.grain is Grain.ONE_ROW and not count.is_opaque:
        return Table(tables.unmarked(count).but(content=Content.POSITIONS, amount=amount))
    positions = _positions(call.get(1) or call.get(0))
    if len(call.args) == 2:
        span = Condition(tables.COUNTED, Interval(*map(convert.symbol, call.args)))
        positions = positions.but(rows=positions.rows.where(span))
    return Table(positions.but(amount=amount))


def permutes(call: Call) -> Value:
    by_chance(call)
    given = call.get(0, "x")
    data = convert.as_data(given)
    is_rows = data is not None and data.is_per_row
    return Table(shuffled(call, data if data and is_rows else _positions(given)))


def _draw(call: Call, data: Data, cut: Cut, side: int, by_class: bool = True) -> Data:
    draw = cut.side(side)
    classes = data.rows.classes | frozenset(data.keys if data.grain is Grain.ROWS else ())
    result = reductions.ungrouped(data).but(rows=data.rows.where(draw), segments=())
    return balanced(call, data, result, draw, classes) if by_class else result


def balanced(
    call: Call, data: Data, result: Data, draw: Condition | None, classes: frozenset[Hashable]
) -> Data:
    """Rows that are drawn from one class of a column balance it, if that column is the target."""
    if not classes:
        return result
    subject = call.site_of(call.first)
    fact = call.flow.record.fact(Kind.SAMPLE, call.site, data.rows, subject=subject, draw=draw)
    return result.marked(frozenset({Mark(fact, about=classes)}))


def samples(call: Call) -> Value:
    data, among = call.input, call.data(1)
    if data.is_opaque and among and among.grain is Grain.ROWS and call.get(2, "k"):
        return chooses(call.without_receiver())  # of a `random.Random`
    if isinstance(call.get(1), Items) and data.rows.certainty is not Certainty.LOADED:
        return convert.unknown()  # A distribution is given the shape of what it is to draw.
    share = call.literal(None, "frac", "fraction")
    repeats = call.literal(None, "replace", "with_replacement", "withReplacement") is True
    takes_all = share == 1 or _is_length(call.get(1, "n"), data)
    if (takes_all and not repeats) or data.grain is Grain.SUMMARY:
        by_chance(call)
        return Table(shuffled(call, reductions.ungrouped(data)))
    cut = Cut()
    if not repeats:
        seeded = call.get(None, "random_state", "seed") not in (None, NONE)
        scheme = Scheme("sample", True, False, False, seeded)
        call.flow.record.event(Split, call.site, cut=cut, tables=[data], scheme=scheme, drawn=True)
    is_small = isinstance(share, float) and share < 0.5
    # The same share of every group keeps the classes as they are.
    keeps_shares = takes_all or (bool(data.keys) and share is not None and not repeats)
    if data.window is Window.GROUP and share is None and call.literal(1, "n", default=1) == 1:
        data = data.but(entities=data.keys)
    drawn = _draw(call, data, cut, int(is_small), by_class=not keeps_shares)
    is_renumbered = call.literal(None, "ignore_index") is True
    return Table(drawn.but(renumbered=drawn.rows) if is_renumbered else drawn)


def resamples(call: Call) -> Value:
    cut = Cut()
    size = call.get(None, "n_samples")
    by_class = bool(size) and not _is_length(size, call.input)
    drawn = [Table(_draw(call, convert.as_rows(value), cut, 0, by_class)) for value in call.args]
    return drawn[0] if len(drawn) == 1 else Items(drawn)


def chooses(call: Call) -> Value:
    """A random choice among positions or rows. Among literals, it makes up data."""
    given = call.get(0, "a", "population")
    data = convert.as_data(given)
    if data and data.grain is Grain.SUMMARY and data.marks:
        return Table(data.but())
    if data is None or not data.rows:
        return convert.unknown()
    if call.get(1, "size", "k") is None:
        return Table(tables.one_row(data))
    data, cut = data if data.is_per_row else _positions(given), Cut()
    if call.name == "sample" or call.literal(2, "replace") is False:
        scheme = Scheme(call.name, True, False, False)
        call.flow.record.event(Split, call.site, cut=cut, tables=[data], scheme=scheme, drawn=True)
    return Table(_draw(call, data, cut, 0, not _is_length(call.get(1, "size", "k"), data)))


def _is_length(size: Value | None, data: Data) -> bool:
    """A bootstrap draws as many rows as there are, and so leaves each class its share."""
    return isinstance(size, Table) and size.data.term == tables.length_term(data)


def of_generator(effect: Effect) -> Effect:
    """A function of the `random` module, as the method of a generator."""
    return lambda call: effect(call.without_receiver())


def repeats(call: Call) -> Value:
    data = call.input
    if data.grain is not Grain.ROWS or not reductions.runs_down_rows(call, 2):
        return Table(data.but())
    if _copies_every_row(call):
        fact = call.flow.record.fact(Kind.SAMPLE, call.site, data.rows)
        return Table(data.but(segments=()).marked(frozenset({Mark(fact)})))
    counts = call.data(1, "repeats")
    by_column = counts.flat.keys if counts and counts.grain is Grain.ROWS else ()
    return Table(
        balanced(call, data, data.but(segments=()), None, data.rows.classes.union(by_column))
    )


def _copies_every_row(call: Call) -> bool:
    """As `np.repeat(X, 3, axis=0)` and `np.tile(X, (3, 1))` do."""
    times, is_down = call.literal(1, "repeats", "reps"), call.literal(2, "axis") == 0
    if call.name == "tile" and isinstance(times, tuple):
        times, is_down = times[0], set(times[1:]) == {1}
    is_loaded = call.input.rows.certainty is Certainty.LOADED and not call.input.rows.classes
    return is_down and is_loaded and isinstance(times, int) and times > 1


def head(call: Call) -> Value:
    return _end(call, lambda data, count: tables.row_slice(data, None, convert.symbol(count)))


def tail(call: Call) -> Value:
    def last(data: Data, count: Value) -> Data:
        number = convert.literal(count)
        return tables.row_slice(
            data, -number if isinstance(number, int) else convert.symbol(count), None
        )

    return _end(call, last)


def _end(call: Call, cut: Callable[[Data, Value], Data]) -> Value:
    data = call.input
    if data.window is Window.GROUP:
        entities = data.keys if call.literal(1, "n") == 1 else data.entities
        ends = cut(data.but(segments=()), call.get(1, "n") or Const(5)).rows.conditions[-1:]
        within = OnPosition(hash((data.keys, data.rows)), runs_forward=False)
        rows = data.rows.where(*(end._replace(cut=within) for end in ends))
        return Table(reductions.ungrouped(data).but(rows=rows, segments=(), entities=entities))
    result = cut(data, call.get(1, "n") or Const(5))
    call.flow.record.took(call.site, result.rows.conditions[-1:])
    if data.is_ranked and call.literal(1, "n") == 1:
        return scores.at_an_end(call.flow, call.site, Table(result), Const(0))
    return Table(result)


def truncates(call: Call) -> Value:
    ends = call.get(1, "before") or NONE, call.get(2, "after") or NONE
    if not reductions.runs_down_rows(call, 3):
        return Table(call.input.vague())
    return indexing.read(call.flow, call.site, Table(call.input), Slice(*ends))


def some_rows(call: Call) -> Value:
    if call.name == "xs" and (part := tables.segment(call.input, call.get(1, "key"))):
        return Table(part)
    data = reductions.ungrouped(convert.as_rows(passing.reorders(call)))
    return Table(tables.subset(data) if data.is_per_row else data)


def takes_group(call: Call) -> Value:
    data, name = call.input, call.get(1, "name")
    if not (isinstance(name, Const) and len(data.keys) == 1 and data.window is Window.GROUP):
        return some_rows(call)
    picked = Condition.one_of(OnColumn(data.keys[0]), name.value)
    return Table(reductions.ungrouped(data).but(rows=data.rows.where(picked), segments=()))


def drops_missing(call: Call) -> Value:
    data = call.input
    if not reductions.runs_down_rows(call, None):
        return Table(data.vague())
    names = convert.names_in(call.get(None, "subset")) or []
    if len(names) != 1:
        return Table(data.but())
    present = passing.missing(data.column(names[0])).complement()
    return Table(data.but(rows=data.rows.where(present), segments=()))


def drops_duplicates(call: Call) -> Value:
    """On a table's keys alone, it makes one row for each of them."""
    data = call.input
    call.flow.record.note(Act.DROPS_DUPLICATES, call.site, data)
    if call.literal(None, "keep") is False and len(data.segments) == 2:  # an anti-join
        return Table(picking.drop_rows(data, data.but(rows=data.segments[1])))
    keys = convert.names_in(call.get(1, "subset")) or data.names
    if keys and len(keys) <= 2 and data.grain is Grain.ROWS:
        return Table(data.but(entities=tuple(keys)))
    return Table(data.but())


def unique(call: Call) -> Value:
    """The values of a column, or the rows of a frame."""
    is_frame = call.input.shape is Shape.FRAME
    return drops_duplicates(call) if is_frame else reductions.distinct(call)


def filters(call: Call) -> Value:
    """`filter` picks rows in most libraries, and columns by their names in pandas."""
    if len(call.args) > 2 and all(isinstance(value, Table) for value in call.args[1:]):
        return reduce(lambda table, mask: filters(call.having(table, mask)), call.args)
    data, key = call.input, call.get(1, "items")
    if not call.args[1:] and call.kwargs and _FILTER_OPTIONS.isdisjoint(call.kwargs):
        pairs = ((OnColumn(name), convert.symbol(value)) for name, value in call.kwargs.items())
        return Table(data.but(rows=data.rows.where(*starmap(Condition.one_of, pairs)), segments=()))
    if applying.is_callable(key) and key:
        row = data.but(window=Window.ALL) if data.window is Window.GROUP else tables.one_row(data)
        mask = convert.as_rows(call.invoke(key, Table(row)))
        data = reductions.ungrouped(data)
        return Table(
            picking.pick_rows(
                call.flow, data, mask.but(content=Content.MASK, predicate=mask.predicate)
            )
        )
    if isinstance(convert.literal(key), str):
        return written.queries(call)
    found = convert.as_data(key)
    if found and found.grain is Grain.ROWS and not found.is_opaque:
        return Table(picking.pick_rows(call.flow, data, found))
    return (
        Table(selection.pick_columns(call.flow, data, key)) if key else columns.some_columns(call)
    )


def where(call: Call) -> Value:
    return filters(call) if len(call.values) == 2 else passing.edits(call)


def takes(call: Call) -> Value:
    key = call.get(1, "indices") or NONE
    if isinstance(key, Const):
        return head(call)
    axes = (key, indexing.ALL) if reductions.runs_down_rows(call, 2) else (indexing.ALL, key)
    return indexing.read(call.flow, call.site, Table(call.input), indexing.Axes(axes))


def skips(call: Call) -> Value:
    return Table(tables.row_slice(call.input, convert.symbol(call.get(1, "count") or NONE), None))


def slices(call: Call) -> Value:
    """`slice(offset, length)`."""
    start, count = call.get(1, "offset") or NONE, call.get(2, "length") or NONE
    if convert.literal(start) == 0 or count == NONE:
        return Table(tables.row_slice(call.input, convert.symbol(start), convert.symbol(count)))
    first, size = convert.literal(start), convert.literal(count)
    if isinstance(first, int) and isinstance(size, int):
        return Table(tables.row_slice(call.input, first, first + size or None))
    return Table(tables.subset(call.input))


def deletes(call: Call) -> Value:
    data, key = call.input, call.get(1, "obj")
    if reductions.runs_down_rows(call, 2):
        if isinstance(key, Table) and data.grain is Grain.ROWS:
            _leave_one_out(call, data, key)
        return Table(picking.drop_rows(data, convert.as_data(key)))
    return Table(selection.drop_columns(data, key).vague())


def _leave_one_out(call: Call, data: Data, counter: Table) -> None:
    """A loop that deletes the row at its counter draws folds, if it also puts that row to use."""
    record, loops = call.flow.record, call.flow.repeats_for()
    is_counter = any(counter in convert.contents(loop.element) for loop in loops)
    if not is_counter or counter.data.content is not Content.POSITIONS:
        return
    cut = record.seeded_cuts.setdefault((call.name, counter.serial), Cut(folds=True))
    if cut in record.splits:
        record.splits[cut].tables.append(data)
    else:
        scheme = Scheme(call.name, shuffles=False)
        record.event(Split, call.site, cut=cut, tables=[data], scheme=scheme, drawn=True)
    at = counter.data
    call.flow.memory.write(counter, "data", at.but(rows=at.rows.where(cut.side(1)), term=at.term))


def finds(call: Call) -> Value:
    """The positions at which a mask holds."""
    mask = call.input
    if mask.is_per_row:
        found = tables.positions_of(
            picking.pick_rows(call.flow, mask, mask.but(content=Content.MASK, predicate=mask.truth))
        )
    else:
        found = mask.vague()
    return (
        Items([Table(found)], more=Table(found))
        if call.name in ("where", "nonzero")
        else Table(found)
    )


def chooses_by_mask(call: Call) -> Value:
    return finds(call) if len(call.values) == 1 else passing.entrywise(call)


def orders(call: Call) -> Value:
    data = call.input
    return Table(
        tables.positions_of(data) if data.grain is Grain.ROWS and not data.marks else data.vague()
    )


def cuts_at(call: Call) -> Value:
    data, at = call.input, call.get(1, "indices_or_sections")
    if not reductions.runs_down_rows(call, 2):
        return Items(more=Table(data.vague()))
    if not isinstance(at, Items) or at.more is not None:
        return Items(more=Table(tables.subset(data, AnyPiece())))
    bounds = [None, *map(convert.symbol, at.items), None]
    whole = data if len(bounds) == 3 else data.but(segments=())
    return Items(Table(tables.row_slice(whole, *pair)) for pair in pairwise(bounds))


def lists(call: Call) -> Value:
    """The entries, as a new list."""
    if call.first is None:
        return Items()
    data = convert.as_data(call.first) if isinstance(call.first, Table) else None
    if data and data.grain is Grain.ONE_ROW:
        return Table(data.but())
    found = loops.elements(call.flow, call.first)
    return listings.listing(Items(found.items, found.more), listings.all_names(call.first))


def queues(call: Call) -> Value:
    queue = lists(call.having(*call.args[:1]))
    if isinstance(queue, Items) and (width := call.get(1, "maxlen")) != NONE:
        queue.state["maxlen"] = width
    return queue


def bounds(call: Call) -> Value:
    """The builtin `slice`."""
    given = [NONE, *call.args] if len(call.args) == 1 else call.args
    return Slice(*given) if len(given) in (2, 3) else convert.unknown()


def as_dict(call: Call) -> Value:
    """Records are gone through row by row, unlike the frame that they come from."""
    is_listed = call.literal(1, "orient") == "records"
    if not is_listed or call.input.grain is not Grain.ROWS:
        return passing.becomes(Shape.ARRAY)(call) if is_listed else passing.keeps(call)
    return Items(more=Table(tables.one_row(call.input.but(shape=Shape.ARRAY))))


def iterates(call: Call) -> Value:
    """Pairs of a label and a row, or of a name and its column."""
    data = call.input
    if call.name == "itertuples":
        return Items(more=Table(tables.one_row(data)))
    if call.name != "iterrows" and data.grain is Grain.ONE_ROW:  # the fields of a record
        field = data.vague().but(is_part=True)
        return Items(more=Items([Table(Data.scalar()), Table(field)]))
    if call.name != "iterrows" and data.shape is Shape.FRAME:
        name = selection.names_of(data).vague().but(shape=Shape.SERIES)
        marks = frozenset() if data.is_per_row else data.marks
        return Items(
            more=Items([Table(name), Table(data.vague().but(shape=Shape.SERIES).marked(marks))])
        )
    data = data if data.is_per_row else tables.one_entry(data)
    label = tables.positions_of(data) if data.is_per_row else data.vague()
    row = entries.entry(call.flow, call.site.node, data, tables.one_row(data), None)
    return Items(more=Items([Table(tables.one_row(label)), Table(row)]))


def samples_by_class(call: Call) -> Value:
    data = grouping.grouped(call, call.input, call.args[1:2])
    return Table(_draw(call, data, Cut(), 0))
