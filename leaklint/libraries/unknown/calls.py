"""An unknown call learns nothing. It gives the rows and facts of its data, blurred.

Only a call with no data starts a source. An unknown object keeps the rows that it is given.
"""

import re

from leaklint.domain import algebra
from leaklint.domain.data import Content, Data, Grain, Shape, Window, new_term
from leaklint.domain.facts import Kind, of_kind
from leaklint.domain.losses import Cause
from leaklint.domain.roles import word_of_flag
from leaklint.domain.trace import Act
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores, tables
from leaklint.interp.values import Const, Instance, Items, LibraryObject, Table, Value
from leaklint.libraries.disk import files
from leaklint.libraries.unknown import evaluations

_STORES = re.compile(r"(?i)save|dump|upload|store|persist|export|write|serializ|^put|^log_")
_RESETS = re.compile(r"reset|re_?init|init\w*_(?:weight|param)")
_ADDS = ("add", "append", "extend", "insert", "push", "put", "set", "load")


def unknown(call: Call) -> Value:
    result = _passed_through(call)
    call.flow.record.note(Act.CALLS_UNKNOWN, call.site, result.data, call.name)
    shown = (value for value in call.values if not isinstance(value, Instance))
    scores.report(call.flow, call.site, *shown)  # as to a log
    evaluations.may_choose(call)
    for value in call.values if _RESETS.match(call.name) else ():
        if isinstance(value, LibraryObject):
            call.invoke_method(value, "reset_parameters")
    if _STORES.search(call.name):
        files.keep_steps(call)
    return evaluations.as_evaluation(call) or evaluations.as_errors(call, result)


def method(call: Call) -> Value:
    """Of an object that an unknown class has made. What it kept does not stand for new rows."""
    holder, result = call.args[0], call.passed_through()
    assert isinstance(holder, Table)
    given = [data for data in _data_in(call.without_receiver()) if _has_rows(data)]
    if not given or not isinstance(result, Table):
        return result
    if call.name.startswith(_ADDS) and not any(data.is_prediction for data in given):
        kept = [holder.data] if _has_rows(holder.data) else []
        data = algebra.stacked([*kept, given[0].vague()]).but(blur=new_term(), segments=())
        call.flow.memory.write(holder, "data", data.but(shape=Shape.UNKNOWN))
    return result


def _has_rows(data: Data) -> bool:
    return data.grain is Grain.ROWS and not data.is_opaque


def _data_in(call: Call) -> list[Data]:
    values = [value for value in call.values if not _is_own_model(value)]
    if any(isinstance(value, Table) for value in values):  # as in `check(self, X)`
        receiver = call.flow.frame.receiver
        values = [v for v in values if not (isinstance(v, Instance) and v is receiver)]
    objects_last = sorted(values, key=lambda value: isinstance(value, Table) and value.is_object)
    return [data for value in objects_last if (data := convert.as_data(value))]


def _is_own_model(value: Value) -> bool:
    """An object of the user's that holds a model is no table, though it may keep its rows."""
    return isinstance(value, Instance) and bool(of_kind(convert.marks_of(value), Kind.MODEL))


def _passed_through(call: Call) -> Table:
    given = _data_in(call)
    evaluations.may_evaluate(call, [v.data for v in call.values if isinstance(v, Table)])
    known = [data for data in given if not data.is_opaque]
    is_data = any(data.grain is not Grain.SUMMARY or data.marks for data in known)
    result = _blurred(known) if is_data else _fresh(call, given)
    result.is_object = call.name[:1].isupper()
    return result


def _blurred(known: list[Data]) -> Table:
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


def _fresh(call: Call, given: list[Data]) -> Table:
    texts = (value.value for value in call.values if isinstance(value, Const))
    words = [text.rpartition("/")[2] for text in texts if isinstance(text, str)]
    flags = (word_of_flag(name, convert.literal(value)) for name, value in call.kwargs.items())
    name = " ".join([*words, *filter(None, flags)])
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
