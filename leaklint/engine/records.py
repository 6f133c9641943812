"""Dataclasses to JSON's types and back. The caller's type decides what is built, never the data."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from leaklint.core.files import as_path


def flatten(value: Any) -> Any:
    """The `default` for `json.dumps`."""
    if is_dataclass(value):
        return [_pairs(getattr(value, field.name)) for field in fields(value)]
    return list(value) if isinstance(value, frozenset) else str(Path(value))


def _pairs(value: Any) -> Any:
    """JSON has only strings for keys."""
    return list(value.items()) if isinstance(value, dict) else value


@cache
def builder(kind: Any) -> Callable[[Any], Any]:
    """A function that makes a value of this type from its flattened form."""
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind):
        parts = [builder(hint) for hint in get_type_hints(kind).values()]
        return lambda data: kind(*[build(each) for build, each in zip(parts, data, strict=True)])
    if origin in (Union, UnionType):
        (present,) = (builder(each) for each in arguments if each is not NoneType)
        return lambda data: None if data is None else present(data)
    if origin is tuple and ... not in arguments:
        parts = list(map(builder, arguments))
        return lambda data: tuple(build(each) for build, each in zip(parts, data, strict=True))
    if origin is Mapping:
        key, value = map(builder, arguments)
        return lambda data: {key(pair[0]): value(pair[1]) for pair in data}
    if origin in (tuple, frozenset):
        if arguments[0] is str:  # the commonest by far, in premises
            return origin  # type: ignore[no-any-return]
        item = builder(arguments[0])
        return lambda data: origin(map(item, data))
    return as_path if kind is Path else lambda data: data
