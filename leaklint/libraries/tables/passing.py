"""Calls that learn nothing: rows and facts pass through them."""

import libcst as cst

from leaklint.domain import algebra
from leaklint.domain.bounds import just_after
from leaklint.domain.columns import Column, Dtype
from leaklint.domain.conditions import Condition, Interval, negation
from leaklint.domain.data import Content, Data, Shape
from leaklint.domain.facts import Kind, values_of
from leaklint.domain.landmarks import as_landmarks
from leaklint.domain.rows import Certainty
from leaklint.interp import branches, comparisons, convert, operators
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import picking, scores
from leaklint.interp.values import NONE, Table, Value


def operands(call: Call) -> list[Data]:
    return [data for value in call.values if (data := convert.as_data(value))]


def opaque(call: Call) -> Value:
    """Gives something that has nothing to do with its arguments' values."""
    return convert.unknown()


def scalar(call: Call) -> Value:
    return Table(Data.scalar())


def nothing(call: Call) -> Value:
    return NONE


def same(call: Call) -> Value:
    """Gives back its first argument itself."""
    return call.first or convert.unknown()


def shows(call: Call) -> Value:
    call.flow.record.showed(convert.marks_of(*call.values))
    scores.report(call.flow, call.site, *call.values)
    return convert.unknown()


def keeps(call: Call) -> Value:
    """A copy of its first argument, in another form or order. The others are settings."""
    data = call.input
    return Table(data.but(predicate=data.predicate))


def number(call: Call) -> Value:
    """The one value in a tensor."""
    total = scores.added_up(call.flow, call.input)
    return Table(total) if total else keeps(call)


def reorders(call: Call) -> Value:
    data = call.input
    if not data.is_per_row:  # a ranking, in which the order is the result
        names = convert.names_in(call.get(None, "by", "columns") or call.args[-1]) or []
        data = data.marked(convert.marks_of(*(Table(data.column(name)) for name in names)))
    return Table(data.but(segments=(), shuffle=None))


def becomes(shape: Shape) -> Effect:
    def effect(call: Call) -> Value:
        data = call.input
        kept = data.shape in (Shape.SERIES, Shape.ACROSS)
        return Table(data.but(shape=data.shape if kept else shape, predicate=data.predicate))

    return effect


def entrywise(call: Call) -> Value:
    """A fixed function of the values in each row."""
    values = [value for name, value in call.kwargs.items() if name not in _SETTINGS]
    given = [*call.args, *values]
    if len(given) == 1 and isinstance(given[0], Table):  # a recoding, such as a logarithm
        data = given[0].data
        content = data.content if data.content is Content.POSITIONS else Content.VALUES
        return Table(data.but(content=content, term=hash((call.name, data.term))))
    return Table(operators.entrywise(call.flow, call.site, call.name, given))


def exponential(call: Call) -> Value:
    """A maximum is taken off beforehand only to keep a softmax from overflowing."""
    result = convert.as_rows(entrywise(call))
    given = call.site_of(call.first)
    operator = getattr(given and given.node, "operator", None)
    return Table(result if type(operator) is cst.Divide else _maximum_as_landmark(result))


def wave(call: Call) -> Value:
    """The greatest hour or month only gives the period of a sine or a cosine."""
    return Table(_maximum_as_landmark(convert.as_rows(entrywise(call))))


def _maximum_as_landmark(data: Data) -> Data:
    """Unless another statistic has gone into the data too."""
    statistics = {fact.statistic for fact in values_of(data.marks, Kind.STATISTIC)}
    return as_landmarks(data) if statistics == {"max"} else data


_SETTINGS = {"axis", "dtype", "inplace", "decimals", "errors", "format"}


def edits(call: Call) -> Value:
    """Changes some values of its first argument by way of the others."""
    data, others = call.input, operands(call)[1:] if call.data(0) else operands(call)
    for other in others:
        if not other.is_per_row:
            call.flow.record.applied(call.site, other.marks, data)
    others = [
        other if other.is_per_row and not other.is_opaque else other.vague() for other in others
    ]
    return Table(algebra.combine([data, *others], data))


def typed(dtype: Dtype) -> Effect:
    return lambda call: Table(call.input.each(lambda column: column._replace(dtype=dtype)))


def is_missing(call: Call) -> Value:
    return _presence(call.input, missing(call.input))


def is_present(call: Call) -> Value:
    return _presence(call.input, missing(call.input).complement())


def _presence(data: Data, condition: Condition) -> Value:
    mask = data.each(lambda c: c._replace(identity=None)) if data.is_single else data.vague()
    return Table(mask.but(content=Content.MASK, predicate=(condition,)))


def missing(data: Data) -> Condition:
    return Condition.one_of(data.cut, None)


def is_among(call: Call) -> Value:
    data, among = call.input, call.get(1, "values", "test_elements") or NONE
    predicate = picking.membership(data.cut, data, among)
    if call.literal(None, "invert") is True:
        predicate = negation(predicate)
    other = convert.as_data(among)
    marks = other.marks if other and not other.is_per_row else frozenset()
    if not isinstance(convert.literal(among), tuple):  # The answer comes from the list as well.
        data = data.vague()
    return Table(data.marked(marks).but(content=Content.MASK, predicate=predicate))


def is_between(call: Call) -> Value:
    low = convert.symbol(call.get(1, "left", "lower_bound", "lowerBound") or NONE)
    high = convert.symbol(call.get(2, "right", "upper_bound", "upperBound") or NONE)
    closed = call.literal(3, "inclusive", "closed", default="both")
    low = low if closed in ("both", "left", True) else just_after(low)
    high = just_after(high) if closed in ("both", "right", True) else high
    predicate = (Condition(call.input.cut, Interval(low, high)),)
    mask = operators.entrywise(call.flow, call.site, call.name, call.args)
    return Table(mask.but(content=Content.MASK, predicate=predicate))


def compares(operator: str) -> Effect:
    def effect(call: Call) -> Value:
        left, right = call.get(0) or NONE, call.get(1, "other") or NONE
        return comparisons.compare(call.flow, call.site, operator, left, right)

    return effect


def negates(call: Call) -> Value:
    predicate = negation(branches.truth(call.first or NONE))
    return Table(call.input.but(content=Content.MASK, predicate=predicate))


def tests(call: Call) -> Value:
    """A yes or no for each row."""
    mask = operators.entrywise(call.flow, call.site, call.name, call.values)
    is_sure = mask.is_single and call.name != "duplicated"
    found = mask.each(lambda column: column._replace(identity=None)) if is_sure else mask.vague()
    return Table(found.but(content=Content.MASK, term=mask.term))


def blank(call: Call) -> Value:
    """An array or frame that is yet to be filled."""
    fill = call.get(1, "fill_value") if call.name.startswith("full") else None
    data = convert.unknown(certainty=Certainty.BLANK).data
    return Table(data.holding(Column(convert.marks_of(fill)), Shape.ARRAY))


def generated(call: Call) -> Value:
    """Random numbers. A mean that they are drawn around is written into them."""
    if call.name in ("rand", "randn") and len(call.args) == 2 and call.args[0] is call.args[1]:
        return scalar(call)  # A square matrix is a parameter, and no table of rows.
    if call.args and isinstance(call.args[0], Table) and not call.args[0].data.is_opaque:
        marks = convert.marks_of(*call.args[:2])
    else:
        marks = convert.marks_of(*(v for v in call.values if isinstance(v, Table)))
    is_simulated = call.name in ("poisson", "binomial") and any(d.is_table for d in operands(call))
    if marks and not is_simulated:  # An outcome that is drawn for each row is new data.
        drawn = Data.scalar(marks)
        return Table(as_landmarks(drawn) if call.name in ("randint", "integers") else drawn)
    numbers = convert.unknown()
    numbers.data.rows.sources[0].is_drawn = True
    return numbers
