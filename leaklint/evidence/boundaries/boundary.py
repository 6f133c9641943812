"""A pair of training and held-out rows, and what each side was used for."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product

from leaklint.domain.conditions import Conditions, OnColumn
from leaklint.domain.rows import Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Escaped, Scheme, Split, Use, Validated


class Form(Enum):
    SPLIT = auto()  # a call that splits
    FOLDS = auto()  # a loop over a splitter's folds
    CV = auto()  # a call that cross-validates, in which every row is on both sides in turn
    BY_USE = auto()  # rows that are apart: a model was trained on the one and run on the other


@dataclass(frozen=True, eq=False)
class Boundary:
    form: Form
    site: Site
    train: Rows
    held: Rows
    uses: tuple[Use, ...]
    path: Conditions = ()
    split: Split | None = None
    is_served: bool = False  # the model comes from a file, and its training is out of sight

    @property
    def event(self) -> Split | Validated | None:
        """The call that drew the boundary, if one did."""
        first = next(iter(self.uses), None)
        return first if self.form is Form.CV and isinstance(first, Validated) else self.split

    @property
    def scheme(self) -> Scheme:
        return self.event.scheme if self.event else Scheme()

    @cached_property
    def parting_columns(self) -> frozenset[Hashable]:
        """Those of which each value lies on one side only."""
        pairs = product(self.train.conditions, self.held.conditions)
        found = {a.cut.column for a, b in pairs if isinstance(a.cut, OnColumn) and a.excludes(b)}
        if self.event and self.event.groups and self.scheme.keeps_groups:
            found.add(self.event.groups.name)
        for ids in self.split.tables[:1] if self.split else ():
            found.update(ids.entities if len(ids.entities) == 1 else ())
            found.update(ids.keys if ids.formed and len(ids.keys) == 1 else ())  # of totals
        return frozenset(found - {None})

    @cached_property
    def fit_call(self) -> int:
        """The `fit` of an estimator of the user's that all of this happens within."""
        if any(isinstance(u, Escaped) and not u.is_left_over for u in self.uses):
            return 0
        events = (e for e in (self.event, *self.uses) if e and not isinstance(e, Escaped))
        first, *others = {event.fit_call for event in events} or {0}
        return 0 if others else first

    @property
    def is_cv(self) -> bool:
        return self.form in (Form.FOLDS, Form.CV)
