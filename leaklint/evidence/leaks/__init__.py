"""Which leak a fact is, once it is known to have seen held-out rows and to reach a side."""

from leaklint.evidence.leaks.case import Case
from leaklint.evidence.leaks.kinds import Leak, leak_of

__all__ = ["Case", "Leak", "leak_of"]
