"""Dataclasses that are never changed. mypy sees to that.

To enforce it at run time too, as `frozen=True` does, slows the making of each object. And every
method that `dataclass` generates is compiled anew in each run.
"""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """An object equals only itself."""
    return dataclass(eq=False, repr=False)(cls)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen_value(cls: type[T]) -> type[T]:
    """Objects with equal fields are equal."""
    return dataclass(unsafe_hash=True)(cls)
