"""CPython keeps its frames in blocks of 16 kB, and frees a block as soon as it is empty.

The interpreter recurses up and down across their borders, and would pay the system for new memory
at each crossing. A frame that fits no such block gets a larger one, which its callees then share.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_WORDS = 1 << 16  # The block has twice as many, so as many again are left for the callees.


def in_one_block(action: Callable[[], T]) -> T:
    return action()


in_one_block.__code__ = in_one_block.__code__.replace(co_stacksize=_WORDS)
