"""Classes whose fields are settings: dataclasses, pydantic's models, and enumerations."""

from leaklint.interp import attributes, classes, convert
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Class, Const, Entries, Instance, Value


def as_dict(call: Call) -> Value:
    return _entries(call.first) if isinstance(call.first, Instance) else call.passed_through()


def _entries(record: Instance, depth: int = 6) -> Entries:
    defaults = {name: classes.member(record.cls, name) for name in record.cls.all_fields}
    found = defaults | {str(name): v for name, v in attributes.view(record).entries.items()}
    return Entries(
        {
            name: _entries(value, depth - 1)
            if isinstance(value, Instance) and value.cls.all_fields and depth
            else value or convert.unknown(name)
            for name, value in found.items()
        }
    )


def from_dict(call: Call) -> Value:
    """It is given the class, and then the dict."""
    cls, given = call.get(0, "data_class"), call.get(1, "obj", "data")
    if not (isinstance(cls, Class) and isinstance(given, Entries)):
        return call.passed_through()
    fields = {str(name): value for name, value in given.entries.items()}
    return classes.construct(cls, call.but(args=[], kwargs=fields))


def initializes(call: Call) -> Value:
    if isinstance(call.first, Instance):
        classes.fill_fields(call.first, call.without_receiver())
    return NONE


def changed(call: Call) -> Value:
    """A copy, with other values for some fields."""
    if not isinstance(record := call.first, Instance):
        return call.passed_through()
    update, copy = call.get(None, "update"), Instance(record.cls)
    copy.state = record.state | (
        {str(k): v for k, v in update.entries.items()}
        if isinstance(update, Entries)
        else call.kwargs
    )
    return copy


def next_member(call: Call) -> Value:
    """`auto()` numbers the members of the class that is being defined."""
    defined = call.flow.frame.scope.state.values()
    return Const(1 + sum(isinstance(value, Const) for value in defined))


def member(call: Call) -> Value:
    """A member of an enumeration is kept as its value."""
    return call.get(1) or convert.unknown()
