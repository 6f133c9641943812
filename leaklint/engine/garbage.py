"""Modules and trees are many objects and little garbage, so Python collects too often."""

import atexit
import gc


def collect_rarely(objects: int = 200_000) -> None:
    """After so many more `objects`. For leaklint's own processes: what exists by now is to stay."""
    gc.freeze()
    gc.set_threshold(objects)
    atexit.register(gc.freeze)  # Or Python would search it all once more on its way out.
