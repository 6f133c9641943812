"""Bounds on the analysis. Passing one of the first three is reported; the others cost precision."""

MAX_CALL_DEPTH = 64
# A step is a statement, a call, or a fact that a statistic carries along.
MAX_STATEMENT_STEPS = 150_000  # for one top-level statement, with all that it calls or imports
MAX_STEPS = 1_000_000  # for one file

MAX_ALTERNATIVES = 8  # values that a variable may have before they are merged into one
MAX_CONSTANTS = 256  # the same, for literals; also the longest list that is built by repetition
MAX_UNROLLED = 256  # passes through a nest of loops over literal containers
MAX_UNROLLED_RANGE = 8
MAX_TEXT = 4096  # characters in a string that is computed
MAX_IDLE_CALLS = 16  # calls of a function that never records anything, before it is passed over


class LimitError(Exception):
    """The message names the limit."""
