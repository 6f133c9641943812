"""Calls that learn nothing: rows and facts pass through them."""

import re

from leaklint.domain import algebra
from leaklint.domain.bounds import just_after
from leaklint.domain.columns import Column, Dtype
from leaklint.domain.conditions import Condition, Interval, negation
from leaklint.domain.data import Content, Data, Grain, Shape, Window, new_term
from leaklint.domain.facts import Influence, Kind, of_kind, with_influence
from leaklint.domain.losses import Cause
from leaklint.domain.rows import Certainty
from leaklint.domain.trace import Act, Choice, Predicted, Scored, Scoring
from leaklint.interp import branches, classes, convert, operators
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import hearsay, scores, tables
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
)

_DECIDERS = (
    (re.compile(r"(?i)[\w.]*stop\w*(?:\.\w+)?\("), Choice.STOP),
    (re.compile(r"(?i)[\w.]*(?:sched|plateau)\w*\.step\([^,]*\)$"), Choice.SCHEDULE),
)


def operands(call: Call) -> list[Data]:
    return [data for value in call.values if (data := convert.as_data(value))]


def unknown(call: Call) -> Value:
    result = _passed_through(call)
    call.flow.record.note(Act.CALLS_UNKNOWN, call.site, result.data, call.name)
    shown = (value for value in call.values if not isinstance(value, Instance))
    scores.report(call.flow, call.site, *shown)  # as to a log
    _may_choose(call)
    return _as_evaluation(call) or _as_errors(call, result)


def _may_choose(call: Call) -> None:
    """Unknown code acts on a score if it is named for that, as `early_stopping(loss, model)`."""
    if not call.flow.record.last_score:
        return
    if call.name.startswith(("save", "copyfile")):
        scores.chose(call.flow, call.site, Choice.CHECKPOINT)
    numbers = (v for v in call.values if not isinstance(v, LibraryObject | Instance))
    given = with_influence(of_kind(convert.marks_of(*numbers), Kind.SCORE), Influence.VALUE)
    for pattern, what in _DECIDERS if given else ():
        if pattern.match(call.site.text):
            scores.chose(call.flow, call.site, what, given)


def _as_evaluation(call: Call) -> Table | None:
    """`evaluate(model, rows)` of another library gives a score on those rows."""
    if not hearsay.evaluates(call.name):
        return None
    holders = [value for value in call.values if isinstance(value, LibraryObject | Instance)]
    models = of_kind(convert.marks_of(*holders), Kind.MODEL)
    given = [v.data for v in call.values if isinstance(v, Table) and v.data.grain is Grain.ROWS]
    held = [data for data in given if call.flow.record.trace.roles.of(data.rows)]
    if not models or len({data.rows for data in held}) != 1:
        return None
    predictions = held[0].holding(Column(models))
    return Table(
        Data.scalar(scores.record(call.flow, call.site, predictions, None, Scoring.BY_NAME))
    )


def _as_errors(call: Call, result: Table) -> Table:
    """Unknown code that is given predictions and other rows compares them."""
    values = (
        v
        for value in call.values
        for v in (value.members if isinstance(value, Entries) else [value])
    )
    tables = (value for value in values if isinstance(value, Table | Items))
    given = [data for value in tables if (data := convert.as_data(value)) and data.is_per_row]
    predictions = next((data for data in given if data.is_prediction), None)
    others = (d for d in given if not d.is_prediction)
    truth = predictions and max(
        others, key=lambda d: (d.rows.overlaps(predictions.rows), not d.is_opaque), default=None
    )
    if not (predictions and truth) or (
        truth.is_opaque and not truth.rows.overlaps(predictions.rows)
    ):
        return result
    errors = scores.compared(call.flow, call.site, predictions, truth, result.data)
    is_total = scores.names_a_measure(call.name) or call.name.startswith(("eval", "compute"))
    total = scores.added_up(call.flow, errors) if is_total else None
    return Table(total or errors)


def _passed_through(call: Call) -> Table:
    values = [value for value in call.values if not _is_own_model(value)]
    if any(isinstance(value, Table) for value in values):  # as in `check(self, X)`
        values = [
            v for v in values if not (isinstance(v, Instance) and v is call.flow.frame.receiver)
        ]
    given = [data for value in values if (data := convert.as_data(value))]
    _may_evaluate(call, [value.data for value in call.values if isinstance(value, Table)])
    known = [data for data in given if not data.is_opaque]
    if not any(data.grain is not Grain.SUMMARY or data.marks for data in known):
        return _fresh(call, given)
    result = algebra.combine(known).vague()
    shape = Shape.SERIES if result.shape is Shape.SERIES else Shape.UNKNOWN
    content = result.content if result.content is Content.NAMES else Content.VALUES
    inputs = [data for data in known if data.grain is Grain.ROWS]
    blur = new_term() if inputs else result.blur
    if inputs and inputs[0].turn:  # The others may only say which type or device is wanted.
        result = result.but(turn=inputs[0].turn)
    return Table(
        result.but(shape=shape, content=content, window=Window.ALL, blur=blur), inputs=inputs
    )


def _is_own_model(value: Value) -> bool:
    """An object of the user's that holds a model is no table, though it may keep its rows."""
    return isinstance(value, Instance) and bool(of_kind(convert.marks_of(value), Kind.MODEL))


def _fresh(call: Call, given: list[Data]) -> Table:
    words = [value.value for value in call.values if isinstance(value, Const)]
    name = " ".join(word.rpartition("/")[2] for word in words if isinstance(word, str))
    if isinstance(flag := call.literal(None, "train", "is_train"), bool):
        name += " train" if flag else " test" if "train" in call.kwargs else " validation"
    name += " test" * (call.literal(None, "test", "is_test") is True)
    detail = f"it does not know what `{call.name or 'this call'}` gives"
    data = call.flow.record.lost(Cause.UNKNOWN_CALL, call.site, detail, name).data
    (source,) = data.rows.sources
    source.maker, source.is_told_columns = call.name, any(map(_tells_columns, call.values))
    source.is_adrift = any(d.is_per_row for d in given)
    if any(d.grain is Grain.ONE_ROW for d in given):  # such as the image at one path
        return Table(tables.one_row(data))
    return Table(data)


def _tells_columns(value: Value) -> bool:
    if isinstance(value, Table):
        return value.data.content is Content.NAMES or value.data.picks_columns
    return isinstance(value, Items) and any(
        isinstance(convert.literal(member), str)
        or (type(member) is Table and _tells_columns(member))
        for member in value.members
    )


def _may_evaluate(call: Call, given: list[Data]) -> None:
    """Unknown code that gets a model or its predictions, and rows, may well score them."""
    rows = [data for data in given if data.grain is Grain.ROWS and not data.is_opaque]
    rows = [data for data in rows if data.rows.certainty is not Certainty.BLANK]
    holders = filter(_may_be_run, call.values)
    if rows and (models := of_kind(convert.marks_of(*holders), Kind.MODEL)):
        facts = frozenset(mark.fact for mark in models)
        call.flow.record.event(Predicted, call.site, features=rows[0], models=facts)
        for data in rows:
            predictions = data.holding(Column(models))
            call.flow.record.event(
                Scored, call.site, features=None, predictions=predictions, how=Scoring.PERHAPS
            )


def _may_be_run(value: Value) -> bool:
    """An object that only has a model somewhere within it is not given away to be run."""
    if not isinstance(value, Instance):
        return isinstance(value, LibraryObject)
    runs = (classes.member(value.cls, name) for name in ("predict", "forward", "__call__"))
    return isinstance(value.base, LibraryObject) or any(runs)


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
    call.flow.record.trace.shown.update(mark.fact for mark in convert.marks_of(*call.values))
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
    predicate = tables.membership(data.cut, data, among)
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
        return operators.compare(call.flow, call.site, operator, left, right)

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
    return Table(Data.scalar(marks)) if marks else convert.unknown()
