"""Boundaries that a call of a splitting function draws."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from leaklint.domain.conditions import Cut
from leaklint.domain.roles import Role
from leaklint.domain.rows import Part, Rows
from leaklint.domain.trace import Escaped, Predicted, Split, Trace, Trained, Use, Validated
from leaklint.evidence.boundaries.boundary import Boundary, Form
from leaklint.evidence.uses import Uses


def of_splits(trace: Trace, uses: Uses) -> Iterator[Boundary]:
    on_cut: dict[Cut, list[tuple[Use, int]]] = defaultdict(list)
    for use in uses.all:
        for cut, side in sides_of(use.rows).items():
            on_cut[cut].append((use, side))
    repeats: dict[Cut, list[Split]] = defaultdict(list)
    for split in trace.of(Split):
        repeats[split.cut].append(split)
    for cut, splits in repeats.items():
        if splits[0].drawn and not uses.both_sides_used(cut.side(0)):
            continue
        if _is_subsample(cut, on_cut[cut], trace):
            continue
        telling = [(use, side) for use, side in on_cut[cut] if not uses.may_be_no_model(use)]
        training = _training_side(cut, telling, _by_names(splits[0], trace))
        starts = [bisect(on_cut[cut], s.serial, key=lambda found: found[0].serial) for s in splits]
        for split, (start, end) in zip(splits, pairwise([*starts, None]), strict=True):
            mine = on_cut[cut][start:end]
            found = [use for use, _ in mine]
            is_followed = any(_takes_features(use) for use, side in mine if side == training)
            # A loop over folds that no model is trained in may be building out-of-fold features.
            if not is_followed and not (cut.folds and uses.fits):
                found += _handed_to(split)
            yield _boundary_of(split, training, found)


def sides_of(rows: Rows) -> dict[Cut, int]:
    """The side of each cut that these rows lie on. Rows that were put back together have none."""
    found: dict[Cut, set[object]] = defaultdict(set)
    for condition in (condition for part in rows for condition in part.conditions):
        if isinstance(condition.cut, Cut) and not condition.negated:
            found[condition.cut] |= set(condition.side)
    return {cut: side for cut, (side, *more) in found.items() if isinstance(side, int) and not more}


def _is_subsample(cut: Cut, found: list[tuple[Use, int]], trace: Trace) -> bool:
    """One side is thrown away, and the other is not kept in order to judge a model."""
    kept = {side for side in range(cut.sides) if cut.side(side) not in trace.discarded}
    if len(kept) != 1 or any(s not in kept and not isinstance(use, Escaped) for use, s in found):
        return False
    is_trained_on = any(isinstance(use, Trained | Validated) for use, _ in found)
    return is_trained_on or not any(isinstance(use, Predicted) for use, _ in found)


def _by_names(split: Split, trace: Trace) -> int:
    """The training side, as in `X_test, X_train = train_test_split(X)`."""
    first, second = (trace.roles.of_side(split.cut.side(side)) for side in (0, 1))
    return int(first in (Role.VALIDATION, Role.TEST) and second is Role.TRAINING)


def _training_side(cut: Cut, found: list[tuple[Use, int]], by_names: int) -> int:
    """Roles come from use: the second side is for training if only it is trained on."""
    trained = {side for use, side in found if isinstance(use, Trained | Validated)}
    if cut.sides != 2 or trained == {0}:
        return 0
    if by_names or trained != {1}:
        return by_names
    fitted = [use.rows for use, _ in found if isinstance(use, Trained)]
    predicted = [(use.rows, side) for use, side in found if isinstance(use, Predicted)]
    is_confused = any(rows in fitted for rows, _ in predicted) and all(s for _, s in predicted)
    return 0 if is_confused or not fitted else 1


def _takes_features(use: Use) -> bool:
    is_left = isinstance(use, Escaped) and use.is_left_over
    return use.features is not None and not is_left


def _handed_to(split: Split) -> list[Use]:
    """Where nothing shows what became of the sides, all that went into the split counts."""
    use = partial(Use, split.serial, split.site, split.path, split.callers, fit_call=split.fit_call)
    tables = (table for table in split.tables if table is not split.labels)
    labels = None if split.cut.folds else split.labels  # A splitter only stratifies by them.
    return [use(features=table, labels=labels, loops=split.loops) for table in tables]


def _boundary_of(split: Split, training: int, found: list[Use]) -> Boundary:
    cut = split.cut
    tables = [*(table.rows for table in split.tables), *(use.rows for use in found)]
    parts = [before for rows in tables for part in rows if (before := _before(part, cut))]
    whole = Rows.union([*(table.rows for table in split.tables), Rows(tuple(parts))])
    held = Rows.union(whole.where(cut.side(side)) for side in range(cut.sides) if side != training)
    form = Form.FOLDS if cut.folds else Form.SPLIT
    train = whole.where(cut.side(training))
    return Boundary(form, split.site, train, held, tuple(found), split.path, split)


def _before(part: Part, cut: Cut) -> Part | None:
    index = next((i for i, c in enumerate(part.conditions) if c.cut is cut), None)
    return None if index is None else Part(part.source, part.conditions[:index])
