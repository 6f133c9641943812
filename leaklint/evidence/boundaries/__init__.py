"""Where training rows were parted from held-out rows."""

from itertools import product

from leaklint.domain.facts import Fact, Kind, values_of
from leaklint.domain.trace import Trace, Validated
from leaklint.evidence.boundaries.boundary import Boundary, Form
from leaklint.evidence.boundaries.by_use import by_use, of_served_models
from leaklint.evidence.boundaries.splits import of_splits
from leaklint.evidence.uses import Uses

__all__ = ["Boundary", "Form", "find_boundaries", "placing_facts"]


def find_boundaries(trace: Trace, uses: Uses) -> list[Boundary]:
    validations = [
        Boundary(Form.CV, use.site, use.rows, use.rows, (use,), use.path)
        for use in trace.of(Validated)
    ]
    return [
        *of_splits(trace, uses),
        *by_use(trace, uses),
        *of_served_models(trace, uses),
        *validations,
    ]


def placing_facts(trace: Trace, boundaries: list[Boundary]) -> frozenset[Fact]:
    """The statistics and clusters that say where the cut between two sides lies."""
    parting = (
        condition
        for boundary in boundaries
        if boundary.form is Form.BY_USE
        for pair in product(boundary.train.conditions, boundary.held.conditions)
        if pair[0].excludes(pair[1])
        for condition in pair
    )
    masks = (taking.mask for c in parting if (taking := trace.taken.get(c)))
    kinds = Kind.STATISTIC, Kind.TRANSFORMER
    return frozenset(f for m in masks if m for kind in kinds for f in values_of(m.marks, kind))
