"""Whether a fact has seen the held-out rows of a boundary, and whether those alone."""

from __future__ import annotations

from itertools import product, starmap

from leaklint.domain.conditions import Cut, OnPosition, contradict, ends_earlier
from leaklint.domain.data import Grain
from leaklint.domain.facts import Fact
from leaklint.domain.roles import Role
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Predicted, Trained, Use
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.evidence.scores import shares_rows
from leaklint.evidence.uses import Uses


def sight_of(fact: Fact, boundary: Boundary, uses: Uses) -> bool | None:
    events = filter(None, (boundary.split, *boundary.uses))
    if fact.example_in and not any(fact.example_in in event.loops for event in events):
        return None  # It is of one file, or of one row's past, and went into that row alone.
    held_only = is_held_only(fact, boundary)
    if held_only is None or boundary.is_cv:
        return held_only
    is_own = boundary.form is Form.BY_USE and _is_of_training(fact, boundary, uses)
    if is_own or _is_retrained(fact, uses) or _has_caught_up(fact, boundary, uses):
        return None
    return held_only and not {Role.TRAINING} < _roles_in(fact.rows, uses)


def _has_caught_up(fact: Fact, boundary: Boundary, uses: Uses) -> bool:
    """A walk forward adds each row to the history once it has been forecast, and learns anew."""
    steps = (use for use in boundary.uses if isinstance(use, Predicted) and use.loops)
    is_stepwise = boundary.form is Form.BY_USE and any(
        use.serial < fact.serial and use.features and use.features.grain is Grain.ONE_ROW
        for use in steps
    )
    earlier = uses.before(fact) if is_stepwise else ()
    return any(each.rows.within(fact.rows) and each.rows.within(boundary.train) for each in earlier)


def _roles_in(rows: Rows, uses: Uses) -> set[Role]:
    return {claim.role for part in rows if (claim := uses.roles.of(Rows((part,))))}


def is_held_only(fact: Fact, boundary: Boundary) -> bool | None:
    """None if the fact has seen no held-out row; otherwise whether it has seen no other."""
    if not fact.rows.overlaps(boundary.held) or contradict(fact.path, boundary.path):
        return None
    if boundary.scheme.spares_rows and not boundary.held.within(fact.rows):
        return None  # It may have seen only rows that are never held out.
    if boundary.form is Form.CV:
        return False
    if (
        boundary.form is Form.SPLIT
        and boundary.scheme.shuffles is False
        and _is_head(fact, boundary)
    ):
        return None
    parting = (c for c in boundary.held.conditions if c not in boundary.train.conditions)
    is_earlier = any(starmap(ends_earlier, product(fact.rows.conditions, parting)))
    if is_earlier or _ends_with_training(fact, boundary):
        return None
    return None if fact.rows.within(boundary.train) else not fact.rows.overlaps(boundary.train)


def _ends_with_training(fact: Fact, boundary: Boundary) -> bool:
    """One count cuts both from the start, though a margin was first taken off the table's end."""
    mine, theirs = fact.rows.conditions, boundary.train.conditions
    if len(mine) != 1 or not all(isinstance(c.cut, OnPosition) for c in (*mine, *theirs)):
        return False
    are_heads = all(next(iter(c.side)) is None for c in theirs)
    return are_heads and any(c.side == mine[0].side for c in theirs)


def _is_head(fact: Fact, boundary: Boundary) -> bool:
    """The first rows are taken to end where those that a split keeps in order do."""
    own = (c for c in fact.rows.conditions if c not in boundary.held.conditions)
    return any(isinstance(c.cut, OnPosition) and next(iter(c.side)) is None for c in own)


def _is_of_training(fact: Fact, boundary: Boundary, uses: Uses) -> bool:
    """Whether it learned from the training rows of another experiment than this boundary's."""
    if boundary.is_served and fact.rows == boundary.held:
        return False
    claim = uses.roles.of(fact.rows)
    if claim and claim.role is Role.TRAINING and all(part.conditions for part in fact.rows):
        is_alone = uses.roles.is_own(fact.rows) and not fact.rows.overlaps(boundary.train)
        return is_alone or not shares_rows(fact.rows, boundary.held)
    is_apart = not fact.rows.overlaps(boundary.train)
    return is_apart and any(rows.within(fact.rows) and rows != fact.rows for rows in uses.fitted)


def _is_retrained(fact: Fact, uses: Uses) -> bool:
    """Validation rows have become training rows of a last model, which other rows then judge."""
    bearers = uses.bearing(fact)
    trained = {use.rows for use in bearers if isinstance(use, Trained) and use.sees_answers}
    if not trained or not all(map(fact.rows.within, trained)):
        return False
    judged = [u.rows for u in bearers if isinstance(u, Predicted) and u.rows not in trained]
    has_test_rows = Role.TEST in _roles_in(fact.rows, uses)
    return bool(judged) and not (has_test_rows or any(map(fact.rows.overlaps, judged)))


def can_reach(fact: Fact, use: Use) -> bool:
    if contradict(fact.path, use.path):
        return False
    # What each fold learned for the rows outside it is out-of-fold encoding, once the folds are
    # put back together.
    folds = [c for c in fact.rows.conditions if isinstance(c.cut, Cut) and c.cut.folds]
    cuts = {fold.cut for fold in folds if 0 in fold.side}
    return not cuts or cuts <= {condition.cut for condition in use.rows.conditions}
