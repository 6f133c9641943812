"""The user's own data sets and iterators. One of their examples shows which rows they hold."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leaklint.domain import algebra
from leaklint.domain.amounts import Amount, counting
from leaklint.domain.columns import Column
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import Fact, Kind
from leaklint.domain.losses import Cause
from leaklint.domain.roles import Claim, Role, part_for, role_of_part, word_of_flag
from leaklint.domain.rows import Certainty, Rows
from leaklint.interp import classes, convert, loops
from leaklint.interp.library import Call
from leaklint.interp.rows import siblings, tables
from leaklint.interp.values import Const, Entries, Function, Instance, Items, Table, Value, options

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


def has_examples(instance: Instance) -> bool:
    own = {
        name
        for name in ("__getitem__", "__len__", "__iter__")
        if classes.member(instance.cls, name)
    }
    return ("__iter__" in own or len(own) == 2) and not isinstance(instance.base, Entries)


def hear(instance: Instance, call: Call) -> None:
    """Take the role from a literal that the object is built with: `mode="test"`, `train=False`."""
    if not has_examples(instance):
        return
    initializer = classes.member(instance.cls, "__init__")
    defaults = initializer.defaults if isinstance(initializer, Function) else {}
    given = {str(place): value for place, value in enumerate(call.args)} | call.kwargs
    for name, value in [*given.items(), *(() if call.args[1:] else defaults.items())]:
        word = value.value if isinstance(value, Const) else None
        if flag := word_of_flag(name, word):  # One's own `train=False` may serve to validate.
            word = flag if word else "eval"
        if isinstance(word, str) and (role := role_of_part(word)) and not instance.claim:
            instance.claim = Claim(role, word, len(call.flow.record.callers))


def under_key(entries: Entries, key: Value) -> Instance | None:
    """One data set stands for all whose keys were not known. Each key that is asked for has its
    own, so that the role of one does not pass to the others."""
    stand_in, word = entries.more, convert.literal(key)
    if not (isinstance(stand_in, Instance) and isinstance(word, str) and has_examples(stand_in)):
        return None
    if word in entries.entries:
        return None
    own = Instance(stand_in.cls)
    own.state.update(stand_in.state)
    own.base = stand_in.base
    return own


def rows_of(flow: Interpreter, instance: Instance) -> Data:
    """The features, with the labels bundled. They are worked out again if an attribute changes."""
    attributes = list(instance.state.values())
    if instance.examples is None or instance.examples[0] != attributes:
        instance.examples = attributes, _unknown(flow, instance)  # It may iterate over itself.
        since = len(flow.record.trace.facts)
        data = as_table(_example(flow, instance)) or instance.examples[1]
        data = _without_own_statistics(data, instance, flow.record.trace.facts[since:])
        instance.examples = list(instance.state.values()), _as_claimed(flow, data, instance.claim)
    return instance.examples[1]


def _without_own_statistics(data: Data, instance: Instance, facts: list[Fact]) -> Data:
    """What is measured while an example is made is of that example, unless it is of a table that
    the object holds."""
    held = {value.data.rows for value in instance.state.values() if isinstance(value, Table)}
    own = {fact for fact in facts if fact.kind is Kind.STATISTIC and fact.rows not in held}

    def cleared(table: Data) -> Data:
        return table.each(
            lambda c: c._replace(marks=frozenset(m for m in c.marks if m.fact not in own))
        )

    return cleared(data).but(labels=data.labels and cleared(data.labels)) if own else data


def _unknown(flow: Interpreter, instance: Instance) -> Data:
    detail = f"it does not see where `{instance.cls.name}` takes its examples from"
    return flow.record.lost(Cause.UNKNOWN_CALL, flow.site(flow.frame.statement), detail).data


def _example(flow: Interpreter, instance: Instance) -> Value:
    call = Call(flow, flow.site(flow.frame.statement), "", [])
    if not classes.member(instance.cls, "__iter__"):
        index = tables.one_row(tables.positions_of(convert.unknown().data))
        index = index.but(amount=counting(Amount.of(0), Amount.of(1)))
        example = call.invoke_method(instance, "__getitem__", [Table(index)])
        return siblings.as_example(flow, example)
    found = loops.elements(flow, classes.iterated(flow, instance) or Items()).members
    return convert.join(found)


def as_table(example: Value) -> Data | None:
    tuples = [each for each in options(example) if isinstance(each, Items) and each.items]
    values = max((each.items for each in tuples), key=_fullness, default=(example,))
    found = (convert.as_data(value) for value in values)
    fields = [d for d in found if d and d.is_per_row and d.content is not Content.POSITIONS]
    if not fields:
        return None
    # An image is loaded anew for each example, and its label still tells which row that is.
    picked = [field for field in fields if field.grain is Grain.ONE_ROW]
    rows = algebra.owner_of(picked or fields).rows
    joined = (convert.as_data(each.items[0]) for each in tuples if len(each.items) == len(values))
    rows = Rows.union([rows, *(d.rows for d in joined if d and _is_sibling(d, fields[0]))])
    features, *others = (field.but(rows=rows, grain=Grain.ROWS, is_part=False) for field in fields)
    firsts = filter(None, (convert.as_data(each.items[0]) for each in tuples))
    for copies in filter(siblings.has_copies, firsts):  # of a list that was joined to this one
        features = features.marked(siblings.in_rows(copies))
    if len({field.rows.conditions for field in fields[:2]}) > 1:  # a series and its own future
        features = features.each(Column.detached)
    shape = Shape.UNKNOWN if features.shape is Shape.FRAME else Shape.ARRAY  # a record, or not
    return features.but(labels=next(iter(others), None), shape=shape, content=Content.VALUES)


def _is_sibling(data: Data, chosen: Data) -> bool:
    """An example of another list, which was joined to that of the chosen one."""
    return (
        data is not chosen
        and data.grain is Grain.ONE_ROW
        and data.rows.certainty is Certainty.LOADED
    )


def _fullness(fields: tuple[Value, ...]) -> tuple[int, Certainty]:
    """A generator may also yield a batch that nothing has been put in yet."""
    first = convert.as_data(fields[0])
    return len(fields), first.rows.certainty if first else Certainty.BLANK


def as_claimed(flow: Interpreter, examples: Items, instance: Instance) -> Items:
    """What an iterator gives is the rows that its name or its arguments say."""
    whole = as_table(examples.more) if instance.claim and examples.more else None
    if whole is None or examples.more is None:
        return examples
    rows = _as_claimed(flow, whole, instance.claim).rows

    def field(value: Value) -> Value:
        data = convert.as_data(value)
        return Table(tables.one_row(data.but(rows=rows))) if data and data.is_per_row else value

    def example(value: Value) -> Value:
        if isinstance(value, Entries) and value.entries:
            return Entries({key: field(entry) for key, entry in value.entries.items()})
        return (
            Items(map(field, value.items))
            if isinstance(value, Items) and value.items
            else field(value)
        )

    return Items(more=convert.join(list(map(example, options(examples.more)))))


def _as_claimed(flow: Interpreter, data: Data, claim: Claim | None) -> Data:
    if claim is None:
        return data
    roles = flow.record.trace.roles
    is_whole = claim.is_variable and claim.role is Role.TRAINING
    is_whole = is_whole and roles.has_side_within(data.rows)  # The name overrules no split.
    if not (data.rows.conditions or roles.of(data.rows) or is_whole):
        data = data.but(rows=data.rows.where(part_for(claim.role)))
    roles.add(data.rows, claim)
    return data
