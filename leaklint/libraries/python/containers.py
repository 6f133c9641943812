"""Python's own lists, dicts and strings, and the builtins that work on them."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import prod

import libcst as cst

from leaklint.domain.amounts import Amount, counting
from leaklint.domain.conditions import Condition, negation
from leaklint.domain.data import Content, Data, Grain, Shape, new_term
from leaklint.domain.facts import Influence, Kind, as_guard, of_kind, with_influence
from leaklint.interp import (
    branches,
    classes,
    containers,
    convert,
    listings,
    loops,
    operators,
    spelling,
    strings,
)
from leaklint.interp.library import Call
from leaklint.interp.rows import counters, picking, scores, selection, tables, texts
from leaklint.interp.runs import settings
from leaklint.interp.runs.limits import MAX_CONSTANTS, MAX_TEXT
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    Function,
    Instance,
    Items,
    LibraryObject,
    Table,
    Value,
    options,
)
from leaklint.libraries.learning.estimators import Estimator
from leaklint.libraries.tables import applying, categories, passing, reductions, rows


def _items(call: Call) -> Items:
    assert isinstance(call.args[0], Items)
    return call.args[0]


def _entries(call: Call) -> Entries:
    assert isinstance(call.args[0], Entries)
    return call.args[0]


def _any_of(items: Items) -> Value:
    return convert.join(items.members) if items.members else convert.unknown()


def appends(call: Call) -> Value:
    containers.append(call.flow, _items(call), call.args[-1])
    return NONE


def extends(call: Call) -> Value:
    containers.extend(call.flow, _items(call), call.args[-1])
    return NONE


def removes(call: Call) -> Value:
    containers.remove(call.flow, _items(call), call.args[-1])
    return NONE


def removes_row(call: Call) -> Value:
    """From a list that was loaded whole, in place. polars takes a mask, and gives a new frame."""
    holder, row = call.args[0], call.data(1)
    if isinstance(holder, Table) and holder.data.content is Content.NAMES:  # Spark's are a list.
        tables.overwrite(call.flow, holder, selection.drop_columns(holder.data, call.get(1)))
        return NONE
    if row and row.content is Content.MASK:
        return Table(
            picking.pick_rows(call.flow, call.input, row.but(predicate=negation(row.truth)))
        )
    if not (
        isinstance(holder, Table) and row and row.is_per_row and row.rows.within(call.input.rows)
    ):
        return call.passed_through()
    tables.overwrite(call.flow, holder, picking.drop_rows(holder.data, row))
    return NONE


def pops(call: Call) -> Value:
    container, key = call.args[0], call.get(1) or Const(-1)
    assert isinstance(container, Items | Entries)
    if isinstance(container, Items) and (row := containers.take_out(call.flow, container)):
        return row
    found = containers.lookup(container, key)
    if (
        isinstance(container, Items)
        and call.get(1)
        and (piece := _leaves_out(call, container, key))
    ):
        return piece
    containers.remove(call.flow, container, found if isinstance(container, Items) else key)
    return found


def _leaves_out(call: Call, items: Items, key: Value) -> Value | None:
    """One of many tables is taken out of their list, as a subject is in leave-one-out."""
    if items.items or not isinstance(items.more, Table) or not items.more.data.is_per_row:
        return None
    data, taken = items.more.data, Condition(("pop", convert.symbol(key)))
    call.flow.memory.write(items, "more", Table(data.but(rows=data.rows.where(taken.complement()))))
    return Table(data.but(rows=data.rows.where(taken)))


def finds(call: Call) -> Value:
    """A position, which tells of whatever was looked for."""
    return Table(Data.scalar(categories.numbered(convert.marks_of(*call.values))))


def differs(call: Call) -> Value:
    return operators.arithmetic(call.flow, call.site, "Subtract", call.args[0], call.args[-1])


def gets(call: Call) -> Value:
    entries, key = _entries(call), call.get(1) or NONE
    call.flow.settings.looked_up(call.flow, call.site, entries, key)
    if isinstance(key, Const) and key.value not in entries.entries and entries.more is None:
        return call.get(2) or NONE
    return containers.lookup(entries, key)


def sets_default(call: Call) -> Value:
    found = gets(call)
    containers.store(call.flow, _entries(call), call.get(1) or NONE, found)
    return found


def keys(call: Call) -> Value:
    return _entries(call).keys


def values(call: Call) -> Value:
    return Items(_entries(call).entries.values(), _entries(call).more)


def pairs(call: Call) -> Value:
    entries = _entries(call)
    more = entries.more and Items([entries.keys.more or convert.unknown(), entries.more])
    return Items((Items([Const(key), value]) for key, value in entries.entries.items()), more)


def iterates_dict(call: Call) -> Value:
    """`iteritems(entries)` and its like."""
    return call.invoke_method(call.first or NONE, call.name.removeprefix("iter"))


def updates(call: Call) -> Value:
    for other in [*map(classes.contained, call.args[1:]), Entries(call.kwargs)]:
        if (
            isinstance(other, LibraryObject)
            and type(listed := call.invoke_method(other, "items")) is Items
        ):
            other = listed
        containers.update(call.flow, _entries(call), other)
    return NONE


def on_each_entry(call: Call) -> Value:
    """A dict of tables that has their methods, as the splits of a dataset do."""
    entries, inner = _entries(call).entries, call.without_receiver()
    if not entries or not all(isinstance(value, Table) for value in entries.values()):
        return call.passed_through()
    return Entries({key: call.flow.call_method(value, inner) for key, value in entries.items()})


def copies(call: Call) -> Value:
    match value := call.first:
        case Items():
            is_deep = call.name == "deepcopy"
            items = (Table(v.data) if is_deep and isinstance(v, Table) else v for v in value.items)
            return Items(items, value.more)
        case Entries():
            return Entries(dict(value.entries), value.more, value.keys.more)
        case Table() if isinstance(model := value.state.get("model"), Estimator):
            return model.copied(call)
        case Table():
            return passing.keeps(call)
        case Estimator():
            return value.copied(call)
        case Instance():
            twin = Instance(value.cls)
            classes.finish(call.flow, value)
            twin.state = dict(value.state)
            twin.base = value.base and copies(call.having(value.base))
            return twin
    return value or NONE


def dictionary(call: Call) -> Value:
    if isinstance(call.first, Table) and call.args:
        return passing.keeps(call)
    result = Entries()
    given = [] if call.name == "defaultdict" else call.args
    updates(call.but(args=[result, *given]))
    if call.name == "defaultdict" and call.args and call.args[0] != NONE:
        result.default = call.args[0]
    return result


def sets(call: Call) -> Value:
    is_written_out = isinstance(call.first, Items) and call.first.more is None
    data = None if is_written_out else convert.as_data(call.first)
    if data and data.grain is Grain.ROWS and data.shape is not Shape.FRAME:
        return reductions.distinct(call)
    return rows.lists(call)


def zips(call: Call) -> Value:
    columns = [loops.elements(call.flow, value) for value in call.args]
    if (
        not call.complete
        and len(columns) == 1
        and any(map(loops.is_row, convert.contents(call.args[0])))
    ):
        return _unzipped(columns[0])
    known = [len(column.items) for column in columns if column.more is None and column.items]
    if not known:
        return Items(more=Items(map(_any_of, columns)))
    return Items(
        Items(c.items[index] if index < len(c.items) else _any_of(c) for c in columns)
        for index in range(min(known))
    )


def _unzipped(row: Items) -> Items:
    """`zip(*rows)` gives a list of all the rows for each of their fields."""

    def column(field: Value) -> Items:
        return Items(more=Table(field.data.but(is_part=False)) if type(field) is Table else field)

    return Items(map(column, row.items), row.more and column(row.more))


def enumerates(call: Call) -> Value:
    found, start = (
        loops.elements(call.flow, call.first or NONE),
        call.literal(1, "start", default=0),
    )
    number = Table(
        tables.one_row(convert.unknown().data).but(content=Content.POSITIONS, shape=Shape.SERIES)
    )
    number = Table(number.data.but(amount=counting(Amount.of(0), Amount.of(1))))
    known = (
        Items([Const(start + index) if isinstance(start, int) else number, item])
        for index, item in enumerate(found.items)
    )
    others = options(found.more) or (() if found.items else [_any_of(found)])
    return Items(
        known, convert.join([Items([number, each]) for each in others]) if others else None
    )


def products(call: Call) -> Value:
    columns = [loops.elements(call.flow, value) for value in call.args]
    if any(c.more for c in columns) or prod(len(c.items) for c in columns) > MAX_CONSTANTS:
        return Items(more=Items(map(_any_of, columns)))
    return Items(map(Items, product(*(column.items for column in columns))))


def chains(call: Call) -> Value:
    result = Items()
    for value in call.args:
        containers.extend(call.flow, result, value)
    return result


def maps(call: Call) -> Value:
    if len(call.args) < 2:
        return call.passed_through()
    function, *given = call.args
    flow, results = call.flow, Items()

    def one(arguments: Value) -> None:
        result = call.invoke(function, *loops.elements(flow, arguments).items)
        containers.append(flow, results, result)

    loops.run_over(flow, zips(call.having(*given)), one)
    return results


def filters(call: Call) -> Value:
    test, given = call.get(0), call.args[-1] if call.args else NONE
    if isinstance(test, Function) and (parameters := test.node.params.params):
        spelled = spelling.for_tests(given, parameters[0].name, [test.node.body])
        if spelled is not given and isinstance(spelled, Items):
            verdicts = ((n, branches.decided(call.invoke(test, n))) for n in spelled.items)
            left = ((name, passes) for name, passes in verdicts if passes is not False)
            return Items((spelling.kept(spelled, n, bool(sure)) for n, sure in left), spelled.more)
    return Items(more=_ranked(call, loops.elements(call.flow, given), test))


def holds_for(call: Call) -> Value:
    """`any` and `all`. They are computed for a comprehension that has an answer for each item."""
    site, answers = call.site_of(call.first), convert.literal(call.first)
    match site and site.node, call.first:
        case cst.BaseSimpleComp(for_in=cst.CompFor(ifs=[], inner_for_in=None)), Items() as listed:
            if answers and isinstance(answers, tuple):
                answer = any(answers) if call.name == "any" else all(answers)
                return settings.derived(Const(answer, convert.marks_of(listed)), listed.items)
    return reductions.holds_for_rows(call)


def _ranked(call: Call, found: Items, key: Value | None) -> Value:
    """Any of the items, as it was picked by comparing them."""
    item = _any_of(found)
    judged = call.invoke(key, item) if key and applying.is_callable(key) else item
    # Tuples are ranked by their first entries.
    firsts = (
        each.items[0] if type(each) is Items and each.items else each for each in options(judged)
    )
    marks = convert.marks_of(*firsts)
    if call.name in ("min", "max"):
        marks |= scores.best_of(call.flow, call.site, marks, is_list=True)
    return convert.marked(item, as_guard(marks))


def sorts(call: Call) -> Value:
    found = loops.elements(call.flow, call.first or NONE)
    key = call.get(None, "key")
    if convert.names_in(found) is not None and key is None:
        return Items(found.items)
    result = Items(more=_ranked(call, found, key))
    listings.listing(result, listings.all_names(call.first or NONE) if key is None else None)
    if call.name == "sort" and isinstance(call.first, Items):
        call.flow.memory.write(call.first, "items", ())
        call.flow.memory.write(call.first, "more", result.more)
        result = call.first
    deciding = with_influence(convert.marks_of(result), Influence.GUARD)
    result.is_ranked = bool(of_kind(deciding, Kind.SCORE))
    return result


def extreme(call: Call) -> Value:
    """`min` and `max`."""
    if len(call.args) > 1:
        best = scores.better(call.flow, call.site, *call.args[:2])
        return convert.marked(counters.capped(passing.entrywise(call), call.args), best)
    data = convert.as_data(call.first)
    is_ranking = isinstance(call.first, Items | Entries) and not (data and data.is_per_row)
    if call.first and ("key" in call.kwargs or is_ranking):
        return _ranked(call, loops.elements(call.flow, call.first), call.get(None, "key"))
    return reductions.Reduces(axis=None)(call)


def takes_next(call: Call) -> Value:
    if isinstance(call.first, LibraryObject):
        return call.invoke_method(call.first, "__next__")
    found = loops.elements(call.flow, call.first or NONE)
    if found.items:
        return found.items[0]
    site = call.site_of(call.first)
    is_kept = site is not None and isinstance(site.node, cst.Name | cst.Attribute)
    return _further(_any_of(found), new_term()) if is_kept else _any_of(found)


def _further(value: Value, blur: int) -> Value:
    """An iterator that is kept goes on where it stopped, so no two calls surely give one row."""
    if isinstance(value, Items) and value.more is None:
        return Items(_further(item, blur) for item in value.items)
    return Table(value.data.but(blur=blur)) if type(value) is Table else value


def converts(call: Call) -> Value:
    """`int`, `float` and `str`."""
    value = call.first
    if isinstance(value, Table) and (total := scores.added_up(call.flow, value.data)):
        return Table(total)
    if not isinstance(value, Const):
        return passing.entrywise(call)
    try:
        return replace(
            value, value={"int": int, "float": float, "str": str}[call.name](value.value)
        )
    except (TypeError, ValueError, OverflowError):
        return Table(Data.scalar(value.marks))


def on_text(call: Call) -> Value:
    """A method of a literal string, which is computed where all its arguments are literals."""
    text, *arguments = (convert.literal(value, value) for value in call.args)
    if (
        isinstance(text, str)
        and not call.kwargs
        and all(isinstance(a, str | tuple | int) for a in arguments)
    ):
        with suppress(TypeError, ValueError):
            result = getattr(text, call.name)(*arguments)
            if isinstance(result, list | tuple):
                return Items(settings.derived(Const(part), call.args) for part in result)
            if not isinstance(result, str) or len(result) <= MAX_TEXT:
                first = call.args[0]
                if call.name in ("lower", "strip") and isinstance(first, Const):
                    return replace(first, value=result)  # It is still that setting.
                return settings.derived(Const(result, convert.marks_of(*call.args)), call.args)
    return operators.text(call.flow, [*call.values, Table(Data.scalar())])


def tests_text(call: Call) -> Value:
    """Of a literal string, or of each row of a column."""
    answer = on_text(call) if isinstance(call.first, Const) else None
    return answer if isinstance(answer, Const) else passing.tests(call)


def formats(call: Call) -> Value:
    if known := strings.formatted(call.args[0], call.args[1:], call.kwargs):
        return known
    text = convert.literal(call.first)
    if isinstance(text, str) and isinstance(row := call.kwargs.get("**"), Table):
        names = [name for name in re.findall(r"\{(\w+)", text) if name not in call.kwargs]
        call = call.but(kwargs={**call.kwargs, "**": Table(row.data.select(names))})
    pieces = text.split("{}") if isinstance(text, str) else []
    if len(pieces) != len(call.args) or "{" in "".join(pieces):
        return operators.text(call.flow, [*call.values, Table(Data.scalar().but(term=hash(text)))])
    woven = [part for pair in zip(map(Const, pieces), call.args[1:], strict=False) for part in pair]
    return operators.text(call.flow, [*woven, Const(pieces[-1])])


def fills_template(call: Call) -> Value:
    """`format` of a text that is no literal. Spark's readers have a method of that name too."""
    is_filled = any(not isinstance(value, Const) for value in call.values[1:])
    return operators.text(call.flow, call.values) if is_filled else call.passed_through()


def serializes(call: Call) -> Value:
    """`json.dumps`."""
    scores.report(call.flow, call.site, *call.values)
    text = texts.woven(call.flow, call.site, call.values[:1])
    return Table(text) if text and not text.is_opaque else call.passed_through()


def folds(call: Call) -> Value:
    """`reduce`."""
    function, items = call.get(0) or NONE, loops.elements(call.flow, call.get(1) or NONE)
    result, *others = [*call.args[2:], *items.items, *options(items.more) * 2] or [NONE]
    for other in others:
        result = call.invoke(function, result, other)
    return result
