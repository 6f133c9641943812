"""Bounds on the analysis. Passing one of the first two is reported; the others cost precision."""

MAX_CALL_DEPTH = 64
MAX_STEPS = 500_000  # statements and calls interpreted, for one file with its imports

MAX_ALTERNATIVES = 8  # values that a variable may have before they are merged into one
MAX_CONSTANTS = 256  # the same, for literals; also the longest list that is built by repetition
MAX_UNROLLED = 256  # passes through a nest of loops over literal containers
MAX_UNROLLED_RANGE = 8
MAX_TEXT = 4096  # characters in a string that is computed
MAX_IDLE_CALLS = 32  # calls of a function that never records anything, before it is passed over


class LimitError(Exception):
    """The message names the limit."""
