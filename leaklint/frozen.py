"""For the objects that an analysis makes by the thousand."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """A dataclass that equals only itself. mypy sees to it that none is changed.

    To enforce that at run time too, as `frozen=True` does, would slow the making of each.
    """
    return dataclass(eq=False)(cls)
