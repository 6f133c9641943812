"""Repairs: edits that end a leak, offered only where the rest of the program keeps working.

Every lint passes through this package, so its machinery is imported only when there is work.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.diagnostic import Fix

if TYPE_CHECKING:
    from leaklint.config.lookup import Config

__all__ = ["verify"]


def verify(path: Path, fix: Fix, config: Config, load: Callable[[Path], bytes | str]) -> bool:
    """Whether `fix` may be applied to the content that `load` gives for `path`.

    It may if its findings are all reported, the result parses, they are gone from it, and no new
    one appears, even of a rule that is switched off or silenced. This costs two analyses.
    """
    from leaklint.fix.verification import holds

    return holds(path, fix, config, load)
