"""Bounds on the analysis. Each widens what is known, or is recorded as a loss."""

MAX_CALL_DEPTH = 64
MAX_RECURSION = 6  # calls of one function within each other, each on other objects

# A step is a statement, a call, or a fact that a statistic carries along.
# Past these, a call becomes an unknown call. See budget.py.
STEPS_OF_A_STATEMENT = 100_000  # a top-level one, with all that it calls
STEPS_OF_A_FILE = 500_000
STEPS_IN_OTHER_FILES = 64_000  # shared among the programs that use those files
STEPS_OF_AN_UNCALLED_FUNCTION = 2_000
STEPS_WITHOUT_DATA = 300  # for all the calls of a function that has nothing to do with any
# Past this, a top-level statement is given up, with an LK001.
MAX_STATEMENT_STEPS = 250_000

STEPS_OF_VARIATIONS = 40_000  # for the further traces with other settings; shared likewise
MAX_RUNS_IN_TURN = 8  # pairs of those traces, of which one reads what the other has saved
MAX_REREADINGS = 3  # of a program, each with a table where the one before saw a single row

MAX_ALTERNATIVES = 4  # tables, lists or objects of a class that a variable keeps apart
MAX_CONSTANTS = 256  # the same, for literals; also the longest list that is built by repetition
MAX_UNROLLED = 256  # passes through a nest of loops over literal containers
STEPS_OF_AN_UNROLLED_LOOP = 5_000  # after these, one pass stands for the literals that are left
ALWAYS_UNROLLED = 3  # unless there are this few, such as the parts of a data set
MAX_PASSES_OF_A_SEARCH = 16  # within more than these, a loop that scores is not run a second time
MAX_UNROLLED_RANGE = 8
MAX_TEXT = 4096  # characters in a string that is computed


class LimitError(Exception):
    """The message names the limit."""
