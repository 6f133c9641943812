"""Where training rows were parted from held-out rows, and what each side was used for."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial
from itertools import pairwise, product

from leaklint.domain.bounds import in_order
from leaklint.domain.conditions import (
    Condition,
    Conditions,
    Cut,
    Interval,
    OnColumn,
    OnPosition,
    Sliding,
)
from leaklint.domain.facts import Fact, Influence, Kind, values_of
from leaklint.domain.roles import Role, is_held_out, role_of
from leaklint.domain.rows import Certainty, Part, Rows, Source
from leaklint.domain.site import Site
from leaklint.domain.trace import (
    Applied,
    Escape,
    Escaped,
    Predicted,
    Scheme,
    Split,
    Trace,
    Trained,
    Use,
    Validated,
)
from leaklint.evidence.apartness import are_surely_sides
from leaklint.evidence.uses import Uses

# A test table is paired with each training table that it meets, and with those loaded next to it.
_NEIGHBOURS = 4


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
            found.update([ids.name] if ids.entities == (ids.name,) else [])
        return frozenset(found - {None})

    @property
    def is_cv(self) -> bool:
        return self.form in (Form.FOLDS, Form.CV)


def find_boundaries(trace: Trace, uses: Uses) -> list[Boundary]:
    validations = [
        Boundary(Form.CV, use.site, use.rows, use.rows, (use,), use.path)
        for use in trace.of(Validated)
    ]
    return [*_splits(trace, uses), *_by_use(trace, uses), *_served(trace, uses), *validations]


def _splits(trace: Trace, uses: Uses) -> Iterator[Boundary]:
    on_cut: dict[Cut, list[tuple[Use, int]]] = defaultdict(list)
    for use in uses.all:
        for cut, side in _sides(use.rows).items():
            on_cut[cut].append((use, side))
    repeats: dict[Cut, list[Split]] = defaultdict(list)
    for split in trace.of(Split):
        repeats[split.cut].append(split)
    for cut, splits in repeats.items():
        if splits[0].drawn and not uses.both_sides_used(cut.side(0)):
            continue
        if _is_subsample(cut, on_cut[cut], trace):
            continue
        training = _training_side(cut, on_cut[cut], _by_names(splits[0], trace))
        starts = [bisect(on_cut[cut], s.serial, key=lambda found: found[0].serial) for s in splits]
        for split, (start, end) in zip(splits, pairwise([*starts, None]), strict=True):
            mine = on_cut[cut][start:end]
            found = [use for use, _ in mine]
            is_followed = any(_takes_features(use) for use, side in mine if side == training)
            # A loop over folds that no model is trained in may be building out-of-fold features.
            if not is_followed and not (cut.folds and uses.fits):
                found += _handed_to(split)
            yield _boundary_of(split, training, found)


def _sides(rows: Rows) -> dict[Cut, int]:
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
    is_left = isinstance(use, Escaped) and use.how in (Escape.LEFT, Escape.UNREAD)
    return use.features is not None and not is_left


def _handed_to(split: Split) -> list[Use]:
    """Where nothing shows what became of the sides, all that went into the split counts."""
    use = partial(Use, serial=split.serial, site=split.site, path=split.path, callers=split.callers)
    tables = (table for table in split.tables if table is not split.labels)
    return [use(features=table, labels=split.labels, loops=split.loops) for table in tables]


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


def _by_use(trace: Trace, uses: Uses) -> Iterator[Boundary]:
    pairs: dict[tuple[Rows, Rows], Site] = {}
    for train, held, site in (
        *_predicted(trace, uses),
        *_named(trace, uses),
        *_handed(trace, uses),
    ):
        if _are_apart(train, held) and are_surely_sides(train, held, trace.roles):
            pairs.setdefault((train, held), site)
    for (train, held), site in pairs.items():
        found = uses.within(train)
        found += [use for use in uses.within(held) if not isinstance(use, Trained | Validated)]
        if head := _head_before(train, held):  # the tail may start early, for its first window
            held = held.where(head.complement())
        yield Boundary(Form.BY_USE, site, *_unstacked(train, held), tuple(found))


def _predicted(trace: Trace, uses: Uses) -> Iterator[tuple[Rows, Rows, Site]]:
    # A model that fills in a feature for another is a preprocessing step, and holds nothing out.
    helpers = {
        mark.fact
        for fit in uses.fits
        for mark in (fit.features.marks if fit.features else ())
        if mark.fact.kind is Kind.MODEL and mark.influence is Influence.VALUE
    }
    trained = list(dict.fromkeys(model.rows for model in uses.trainings))
    for use in trace.of(Predicted):
        models = sorted(use.models, key=lambda model: model.serial)
        known = [model.rows for model in models if model.rows and model not in helpers]
        if any(model.rows and use.rows.within(model.rows) for model in models):
            # A network may learn from these rows and from noise, as a discriminator does.
            known = [rows for rows in known if rows.certainty is Certainty.LOADED]
        if _is_learned_from(use, trace, uses):
            continue
        is_unknown = not any(model.rows for model in models)
        if is_unknown and not any(rows.overlaps(use.rows) for rows in trained):
            known = trained
        yield from ((rows, use.rows, use.site) for rows in known)


def _is_learned_from(use: Predicted, trace: Trace, uses: Uses) -> bool:
    """A loss may be put together from parts of a training batch, such as one for each class."""
    claim = trace.roles.of(use.rows)
    steps = (fit for fit in uses.trainings.values() if fit.losses and fit.loops == use.loops)
    return bool(claim and claim.role is Role.TRAINING) and any(
        use.rows.overlaps(fit.rows) for fit in steps
    )


def _served(trace: Trace, uses: Uses) -> Iterator[Boundary]:
    """A whole table that is given to a model from a file is held out from that model."""
    for use in trace.of(Predicted):
        rows = use.rows
        if not use.restored or rows.certainty is Certainty.BLANK or _is_divided(rows, trace):
            continue
        claim = trace.roles.of(rows)
        is_trained_on = any(rows.overlaps(fit.rows) for fit in uses.fits)
        if not (is_trained_on or (claim and claim.role is Role.TRAINING)):
            yield Boundary(Form.BY_USE, use.site, use.restored, rows, (use,), is_served=True)


def _is_divided(rows: Rows, trace: Trace) -> bool:
    """Whether it is a side of a table, or was put together, as it would be to redo a training."""
    is_cut = any(isinstance(c.cut, Cut | OnPosition) for part in rows for c in part.conditions)
    return (
        is_cut
        or len(rows.sources) > 1
        or any(rows.overlaps(s.tables[0].rows) for s in trace.of(Split))
    )


def _named(trace: Trace, uses: Uses) -> Iterator[tuple[Rows, Rows, Site]]:
    """Tables that were loaded apart, where only their names tell what they are for."""
    roles = {source: _role(source, trace) for source in trace.sources}
    named = [s for s in trace.sources if roles[s] is Role.TRAINING]
    learned_from = [*(fit.rows for fit in uses.fits), *(s.tables[0].rows for s in trace.of(Split))]
    spent = {source for rows in learned_from for source in rows.sources}
    met, training = _meetings(trace), set(named)
    for held in (s for s in trace.sources if roles[s] in (Role.VALIDATION, Role.TEST)):
        site = held.site or next((use.site for use in uses.of(held)), None)
        if site and held not in spent:
            at = bisect(named, held.serial, key=lambda source: source.serial)
            near = named[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
            for train in dict.fromkeys([*near, *(s for s in met[held] if s in training)]):
                yield Rows.of(train), Rows.of(held), site


def _role(source: Source, trace: Trace) -> Role | None:
    """By the name of the file, or else of the variable that it was loaded into."""
    claim = trace.roles.of(Rows.of(source)) if source.certainty is Certainty.LOADED else None
    return role_of(source.name) or (claim and claim.role)


def _meetings(trace: Trace) -> dict[Source, list[Source]]:
    """For each source, those that were learned from with it, or changed by what it taught."""
    met: dict[Source, list[Source]] = defaultdict(list)
    pairs = {(fact.rows, fact.rows): None for fact in trace.facts}
    for event in trace.of(Applied):
        pairs |= {(f.rows, event.rows): None for f in sorted(event.facts, key=lambda f: f.serial)}
    for taught, reached in pairs:
        for source in taught.sources:
            met[source] += reached.sources
    return met


def _handed(trace: Trace, uses: Uses) -> Iterator[tuple[Rows, Rows, Site]]:
    """Slices and filters of one table that no model follows."""
    handed = {use.rows: use for use in uses.all if isinstance(use, Escaped) and use.rows.conditions}
    roles = {rows: role_of(trace.names.get(rows, "")) for rows in handed}
    fitted = dict.fromkeys(_unslid(fit.rows) for fit in uses.fits)
    trained = [rows for rows in fitted if role_of(trace.names.get(rows, ""))]
    heads = [
        rows for rows in handed if roles[rows] is Role.TRAINING or _is_written_end(handed[rows], 0)
    ]
    tails = [
        rows
        for rows in handed
        if roles[rows] in (Role.VALIDATION, Role.TEST) or _is_written_end(handed[rows], 1)
    ]
    for train, held in product([*heads, *trained], tails):
        if set(train.sources) == set(held.sources):
            yield train, held, handed[held].site


def _unslid(rows: Rows) -> Rows:
    """The table that these windows or batches were cut from."""
    return rows.ignoring(tuple(c for c in rows.conditions if isinstance(c.side, Sliding)))


def _is_written_end(use: Escaped, open_end: int) -> bool:
    last = use.rows.conditions[-1]
    is_slice = isinstance(last.cut, OnPosition) and isinstance(last.side, Interval)
    return use.how is Escape.WRITTEN and is_slice and tuple(last.side)[open_end] is None


def _are_apart(train: Rows, held: Rows) -> bool:
    """Whether these are two sides that no call of a splitting function accounts for."""
    mine, theirs = _sides(train), _sides(held)
    if not train or not held or any(theirs.get(cut, side) != side for cut, side in mine.items()):
        return False
    return not train.overlaps(held) or _head_before(train, held) is not None


def _head_before(train: Rows, held: Rows) -> Condition | None:
    """The slice or range that starts and ends before `held` does, even if the two overlap."""
    for a, b in product(train.conditions, held.conditions):
        if a.cut == b.cut and _is_range(a) and _is_range(b):
            (start, stop), (later, end) = a.side, b.side
            is_first = start is None or in_order(later, start, by_position=True) is False
            ends_first = end is None or in_order(end, stop, by_position=True) is False
            if is_first and ends_first and (start is None or stop is not None):
                return a
    return None


def _is_range(condition: Condition) -> bool:
    return isinstance(condition.side, Interval) and not condition.negated


def placing_facts(trace: Trace, boundaries: list[Boundary]) -> frozenset[Fact]:
    """The statistics that say where the cut between two sides lies."""
    parting = (
        condition
        for boundary in boundaries
        if boundary.form is Form.BY_USE
        for pair in product(boundary.train.conditions, boundary.held.conditions)
        if pair[0].excludes(pair[1])
        for condition in pair
    )
    masks = (taking.mask for c in parting if (taking := trace.taken.get(c)))
    return frozenset(fact for m in masks if m for fact in values_of(m.marks, Kind.STATISTIC))


def _unstacked(train: Rows, held: Rows) -> tuple[Rows, Rows]:
    """Stacked tables that a flag or a missing target cuts apart are those tables again."""
    loaded = [s for s in held.sources if s in train.sources and s.certainty is Certainty.LOADED]
    by_flag = any(
        isinstance(a.cut, OnColumn) and a.excludes(b) and not isinstance(a.side, Interval)
        for a, b in product(train.conditions, held.conditions)
    )
    if len(loaded) < 2 or not by_flag:
        return train, held
    tests = [source for source in loaded if is_held_out(source.name)]
    tests = tests or [max(loaded, key=lambda source: source.serial)]
    return train.only(s for s in train.sources if s not in tests), held.only(tests)
