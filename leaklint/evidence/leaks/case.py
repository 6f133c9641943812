"""One fact that has seen held-out rows, on one use of one side."""

from dataclasses import dataclass

from leaklint.domain.facts import Mark
from leaklint.domain.trace import Use
from leaklint.evidence.boundaries import Boundary
from leaklint.evidence.uses import Uses


@dataclass
class Case:
    mark: Mark
    boundary: Boundary
    use: Use
    uses: Uses
    on_labels: bool  # The mark is on the use's labels, and not on its features.
    held_only: bool  # The fact has seen no training row.
