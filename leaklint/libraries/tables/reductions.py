"""Statistics: calls that read many rows to give one value, for all of them or for each group."""

import re
from collections.abc import Hashable
from dataclasses import dataclass

import libcst as cst

from leaklint.domain import algebra
from leaklint.domain.columns import Column, Dtype, Named
from leaklint.domain.conditions import OnColumn, OnPosition, Symbol, moving_end
from leaklint.domain.data import Content, Data, Grain, Shape, Window
from leaklint.domain.facts import Fact, Influence, Kind, Mark, of_kind, row_draws
from leaklint.domain.landmarks import is_extreme, is_period, names_a_date, role_of
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Act, Scoring
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import scores, siblings, tables, takings
from leaklint.interp.values import Const, Items, Table, Value
from leaklint.libraries.tables import choosing, passing

_ROW_AXES = (None, 0, "index", "rows", "time")
_SIZE = re.compile(r"(?:^|_)(?:len|length|size)$")


def learn(call: Call, kind: Kind, data: Data) -> Fact:
    call.flow.step(len(data.marks))  # or facts that pile up would cost their square unnoticed
    data.take_for_rows()
    subject = call.site_of(call.first)
    groups = data.keys if data.grain is Grain.ROWS else ()
    fields: dict[str, object] = {"subject": subject, "groups": groups, "statistic": call.name}
    if call.name in ("size", "count", "value_counts"):
        counted = about(data) if call.name == "value_counts" else groups
        fields["counted"] = frozenset(counted or ())
    record = call.flow.record
    fields["example_in"] = tables.example_loop(call.flow, data) if kind is Kind.STATISTIC else 0
    is_for_each = bool(groups) or takings.is_for_a_row(call.flow)
    if kind is Kind.STATISTIC and is_for_each and (end := _present_in(data.rows)):
        fields["is_up_to_its_row"] = end.is_inclusive
        if not end.is_inclusive:
            fields["example_in"] = record.loops[-1] if record.loops else new_serial()
    return record.fact(kind, call.site, data.filled_rows, **fields)


def _present_in(rows: Rows) -> Symbol | None:
    """The date or the position of the one row whose past these rows are."""
    dates = {name for source in rows.sources for name in source.dates}
    in_time = (
        c
        for c in rows.conditions
        if isinstance(c.cut, OnPosition)
        or (isinstance(c.cut, OnColumn) and (c.cut.column in dates or names_a_date(c.cut.column)))
    )
    return next(filter(None, map(moving_end, in_time)), None)


def about(data: Data) -> frozenset[Hashable] | None:
    """The columns that a statistic of this data reads, or None if each column gets its own."""
    if isinstance(data.name, str) and data.flat.identity == Named(data.name):
        return frozenset(origin.key for origin in data.flat.holds) or data.flat.keys
    is_one = len(data.columns) + (data.rest is not None) == 1
    return (
        data.flat.keys if is_one and (data.rest is None or data.shape is not Shape.FRAME) else None
    )


def has_rows(data: Data) -> bool:
    """Whether a reduction of this data learns. One of a model's output does not."""
    is_index = data.content is Content.POSITIONS
    return data.is_table and not is_index and not data.is_prediction


def runs_down_rows(call: Call, position: int | None, default: object = None) -> bool:
    axis = call.literal(position, "axis", "dim", "axes", default=default)
    return any(each in _ROW_AXES for each in (axis if isinstance(axis, tuple) else (axis,)))


@dataclass(frozen=True, eq=False)
class Reduces:
    """`counts` is for results that do not depend on the values; `sizes` for those that, over a
    whole table, are no more than its length."""

    kind: Kind = Kind.STATISTIC
    axis: int | None = 1
    counts: bool = False
    sizes: bool = False

    def __call__(self, call: Call) -> Value:
        data, second = convert.as_data(call.first), call.data(1)
        if data is None:
            return Table(Data.scalar())
        data = siblings.as_one_row(call.flow, data)
        if data.is_opaque and second and second.is_per_row and not second.is_opaque:
            return self(call.without_receiver())  # an unknown array library, as in `xp.mean(x)`
        if judged := choosing.of_scores(call, data, runs_down_rows(call, self.axis)):
            return Table(judged)
        if call.name in ("std", "nanstd", "stdev", "var", "sem"):
            call.flow.record.note(Act.MEASURES_SPREAD, call.site, data)
        if data.window is Window.MOVING:
            return Table(self._of_window(call, data))
        if data.shape is not Shape.ARRAY and (names := _columns_named(call)):
            chosen = data.column(names[0]) if len(names) == 1 else data.select(names)
            return Table(self.reduce(call, chosen))
        is_listed = isinstance(call.first, Items) and _lists_tables(call, call.first)
        is_within = data.grain is Grain.ONE_ROW or tables.is_example(call.flow, data)
        if is_within or is_listed or not runs_down_rows(call, self.axis):
            within = data.holding(data.flat._replace(identity=None))
            if data.grain is Grain.ONE_ROW and not (self.counts or data.content is Content.MASK):
                call.flow.record.totals.add(within.term)
            return Table(within)
        if _lists_scores(call):
            return Table(summary(data))
        is_size = self.sizes or (call.name == "sum" and data.content is Content.MASK)
        if is_size and data.window is Window.ALL and not data.keys:
            return Table(summary(tables.unmarked(data)))
        return Table(self.reduce(call, data))

    def _of_window(self, call: Call, data: Data) -> Data:
        result = data.each(Column.detached) if self.counts else data
        if call.name == "sum":
            result = result.marked(
                frozenset({Mark(learn(call, Kind.RUNNING, data), about=about(data))})
            )
        result, reaches = result.but(window=Window.ALL), call.flow.record.reaches
        if data.term in reaches:
            reaches[result.term] = reaches[data.term]
        return result

    def reduce(self, call: Call, data: Data) -> Data:
        if not (has_rows(data) or _is_of_vectors(call, data)):
            return summary(data)
        fact = learn(call, self.kind, data)
        is_size = is_extreme(fact) and _lists_sizes(call)
        influence = Influence.LANDMARK if is_size else role_of(fact, data, _spelling(call))
        mark = Mark(fact, influence, frozenset() if self.counts else about(data))
        if data.window is not Window.GROUP:
            return summary(data).marked(frozenset({mark}))
        values = _without_row_facts(data).drop(() if data.is_single else data.keys)
        columns = {key: c.marked(frozenset({mark})).narrowed() for key, c in values.columns.items()}
        return values.but(
            columns=columns,
            rest=values.rest and values.rest.marked(frozenset({mark})),
            grain=Grain.GROUPS,
            window=Window.ALL,
            content=Content.VALUES,
            formed=frozenset({fact}),
            segments=(),
        )


def _lists_tables(call: Call, listed: Items) -> bool:
    """Whether the reduction runs across the entries of a list, each of which has all the rows."""
    entry = convert.as_data(listed.more)
    is_side = entry is not None and entry.grain is Grain.ROWS and all(p.sides for p in entry.rows)
    is_across = call.name == "sum" or call.literal(1, "axis", "dim") == 0
    return listed.more is None or bool(entry and is_side and is_across and not entry.example_in)


def _spelling(call: Call) -> str:
    """The variable that holds the first argument, or the name of its column."""
    site = call.site_of(call.first)
    node = site.node if site else None
    if isinstance(node, cst.Subscript) and isinstance(key := node.slice[-1].slice, cst.Index):
        node = key.value
    node = node.attr if isinstance(node, cst.Attribute) else node
    return node.value if isinstance(node, cst.Name) else ""


def _lists_scores(call: Call) -> bool:
    """A plain list that is called `scores` is no data, though the way from the model was lost."""
    is_list = isinstance(call.first, Items)
    return is_list and scores.names_a_measure(_spelling(call).removesuffix("s"))


def _lists_sizes(call: Call) -> bool:
    """As in `max(len(row) for row in rows)`, which tells how far to pad."""
    site = call.site_of(call.first)
    match site and site.node:
        case cst.BaseSimpleComp(elt=cst.Call(func=cst.Name(value=name))):
            return bool(_SIZE.search(name))
    return False


def _columns_named(call: Call) -> list[str]:
    """Spark's `mean("price")` takes the names of columns where others take an axis."""
    given = (name for value in call.args[1:] for name in convert.names_in(value) or ())
    return [n for n in given if isinstance(n, str) and n not in ("index", "rows", "columns")]


def _is_of_vectors(call: Call, data: Data) -> bool:
    """What a frozen network gives is features, if it is reduced dimension by dimension."""
    is_frozen = not any(mark.fact.rows for mark in of_kind(data.marks, Kind.MODEL))
    is_output = data.grain is Grain.ROWS and data.is_prediction
    return is_output and is_frozen and call.literal(1, "axis", "dim") == 0


STATISTIC = Reduces()
COUNT = Reduces(counts=True, sizes=True)


def summary(data: Data) -> Data:
    content = data.content if data.content is Content.NAMES else Content.VALUES
    return _without_row_facts(data).but(
        grain=Grain.SUMMARY, content=content, window=Window.ALL, formed=frozenset(), segments=()
    )


def _without_row_facts(data: Data) -> Data:
    """How the rows came to be does not pass on to what is computed from them. Nor does their
    order, unless they are grouped by time."""
    gone = row_draws(data.marks) | {mark for mark in data.marks if mark.fact in data.formed}
    if not any(map(is_period, data.keys)):
        gone |= of_kind(data.marks, Kind.LAG)
    return data.without(gone)


def frequencies(call: Call) -> Value:
    data = call.input
    reduces = Reduces(counts=data.window is not Window.GROUP)
    return Table(data.but() if data.grain is Grain.ONE_ROW else reduces.reduce(call, data))


def holds_for_rows(call: Call) -> Value:
    """`any` and `all`."""
    data = convert.as_data(call.first) or Data.scalar()
    if data.is_per_row and (data.grain is Grain.ONE_ROW or not runs_down_rows(call, 1)):
        return Table(data.holding(data.flat.vague()).but(content=Content.MASK))
    return Table(summary(data).vague().but(content=Content.MASK))


def distinct(call: Call) -> Value:
    data = convert.as_data(call.first)
    if data is None or data.grain is not Grain.ROWS or data.content is Content.POSITIONS:
        return passing.keeps(call)
    mark = Mark(learn(call, Kind.DISTINCT, data), about=about(data))
    return Table(summary(data).marked(frozenset({mark})).but(entities=tuple(data.names or ())))


def associates(call: Call) -> Value:
    """A correlation or a test between its arguments, or between the columns of one."""
    given = [data for data in passing.operands(call) if data.grain is not Grain.SUMMARY]
    is_likeness = [d.is_prediction or bool(of_kind(d.marks, Kind.EMBEDDING)) for d in given]
    if sorted(is_likeness) == [False, True] and call.name in (
        "pearsonr",
        "spearmanr",
        "kendalltau",
    ):
        found, truth = given if is_likeness[0] else reversed(given)
        return Table(
            Data.scalar(scores.record(call.flow, call.site, found, truth, Scoring.BY_HAND))
        )
    if not given or not all(map(has_rows, given)) or given[0].window is Window.MOVING:
        return Table(summary(call.input)) if not given else call.passed_through()
    columns = None
    if len(given) > 1:
        singles = [data for data in given if about(data) is not None]
        columns = frozenset().union(
            *(d.flat.keys for d in singles), *(d.rows.classes for d in given)
        )
    rows = algebra.stacked(given).rows
    mark = Mark(learn(call, Kind.ASSOCIATION, given[0].but(rows=rows)), about=columns)
    # NumPy wants the variables in rows, so this runs over the examples of a turned table.
    return Table(summary(given[0]).but(turn=None).marked(frozenset({mark})))


def rescales(axis: int | None = None, default: int = 0) -> Effect:
    """Each value is restated in terms of its whole column, as a rank or a z-score is."""

    def effect(call: Call) -> Value:
        data = call.input
        if (
            has_rows(data)
            and not tables.is_example(call.flow, data)
            and data.window is not Window.MOVING
            and runs_down_rows(call, axis, default)
        ):
            data = data.marked(
                frozenset({Mark(learn(call, Kind.STATISTIC, data), about=about(data))})
            )
        return Table(ungrouped(data))

    return effect


def ranks(call: Call) -> Value:
    """Predictions are ranked to be blended. Out of an unknown model, only their name tells them."""
    subject = call.site_of(call.first)
    if subject and re.fullmatch(r"(\w+_)?pred(iction)?s?", subject.text):
        return Table(ungrouped(call.input))
    return rescales()(call.but(name="percent_rank") if call.literal(None, "pct") else call)


def standardizes(call: Call) -> Value:
    """It gives out its means and deviations when asked, and learns none if it is given them."""
    given = call.get(4, "params")
    if given and given != Const(None):
        changed = convert.as_rows(passing.edits(call.having(Table(call.input), given)))
    else:
        changed = convert.as_rows(rescales()(call))
    if call.literal(3, "return_params") is True:
        return Items([Table(changed), Table(summary(changed))])
    return Table(changed)


def decomposes(call: Call) -> Value:
    """Of the three factors of an SVD, the first has a row for each row."""
    learned = Reduces(axis=None)(call)
    marks = convert.marks_of(learned)
    if call.literal(None, "compute_uv") is False or not call.input.is_table:
        return learned
    return Items([Table(call.input.holding(Column(marks), Shape.ARRAY)), learned, learned])


def bins(call: Call) -> Value:
    edges = call.get(1, "bins", "q")
    is_fitted = call.name == "qcut" or isinstance(convert.literal(edges), int)
    binned = rescales()(call.having(call.get(0, "x") or Table(call.input))) if is_fitted else None
    data = convert.as_data(binned) or convert.as_rows(call.get(0, "x"))
    data = algebra.combine([data, Data.scalar(convert.marks_of(edges))], data)
    result = Table(data.each(lambda column: column._replace(dtype=Dtype.FIXED)))
    if call.literal(3 if call.name == "qcut" else 4, "retbins") is True:
        return Items([result, Table(summary(data))])
    return result


def ungrouped(data: Data) -> Data:
    """The data after an operation within groups that kept its rows."""
    return data.but(window=Window.ALL, keys=()) if data.window is Window.GROUP else data.but()


def fits_power(call: Call) -> Value:
    """A power transformation, which finds its own exponent unless it is given one."""
    if call.literal(1, "lmbda") is not None:
        return passing.entrywise(call)
    changed = convert.as_rows(rescales()(call))
    return Items([Table(changed), Table(summary(changed))])
