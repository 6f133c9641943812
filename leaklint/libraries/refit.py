"""What a repair must know of a step before it has the step learn from other rows."""

from dataclasses import dataclass
from enum import IntEnum, auto


class Columns(IntEnum):
    SAME = auto()
    NEW = auto()  # others than it was given, but as many for any rows
    LEARNED = auto()  # the rows decide which there are


@dataclass(frozen=True)
class Refit:
    """A step without one is never moved: it may lack `transform`, or refuse a new value."""

    noun: str  # what a variable for it would be called
    columns: Columns = Columns.SAME
    random: bool = False  # without a seed, two fits on the same rows differ
    bounded: bool = False  # it promises a range, which only the rows that it learned from keep
    tolerant_if: str = ""  # the setting without which it refuses a new category
