"""Modules and trees are many objects and little garbage, so Python collects too often."""

import atexit
import gc

_ALLOCATIONS_PER_COLLECTION = 200_000


def collect_rarely() -> None:
    """For leaklint's own processes. What exists by now is there to stay."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)  # Or Python would search it all once more on its way out.
