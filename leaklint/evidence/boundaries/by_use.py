"""Boundaries that no call draws: they show in how rows are used, and in their names."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from leaklint.domain.bounds import in_order
from leaklint.domain.conditions import (
    Condition,
    Conditions,
    Cut,
    Interval,
    OnColumn,
    OnPosition,
    Sliding,
    contradict,
)
from leaklint.domain.facts import Influence, Kind, values_of
from leaklint.domain.roles import Role, is_held_out, role_of
from leaklint.domain.rows import Certainty, Rows, Source
from leaklint.domain.site import Site
from leaklint.domain.trace import (
    Applied,
    Escape,
    Escaped,
    Predicted,
    Scored,
    Split,
    Trace,
    Trained,
    Use,
    Validated,
)
from leaklint.evidence.boundaries.apartness import are_surely_sides
from leaklint.evidence.boundaries.boundary import Boundary, Form
from leaklint.evidence.boundaries.splits import sides_of
from leaklint.evidence.uses import Uses

# A test table is paired with each training table that it meets, and with those loaded next to it.
_NEIGHBOURS = 4


def by_use(trace: Trace, uses: Uses) -> Iterator[Boundary]:
    pairs: dict[tuple[Rows, Rows], Site] = {}
    for find in (_predicted, _named, _handed):
        for train, held, site in find(trace, uses):
            pairs.setdefault((train, held), site)
    for (train, held), site in pairs.items():
        is_apart = _are_apart(train, held) and are_surely_sides(train, held, trace.roles)
        if not is_apart or _is_another_arm(held, trace, uses):
            continue
        found = [use for use in uses.within(train) if not _judges_another(use, held)]
        found += [use for use in uses.within(held) if not isinstance(use, Trained | Validated)]
        if head := _head_before(train, held):  # the tail may start early, for its first window
            held = held.where(head.complement())
        yield Boundary(Form.BY_USE, site, *_unstacked(train, held), tuple(found))


def _is_another_arm(held: Rows, trace: Trace, uses: Uses) -> bool:
    """Each arm of a trial has a model that is run on the other, and is not scored there."""
    if held not in uses.fitted:
        return False
    if claim := trace.roles.of(held):
        return claim.role is Role.TRAINING and all(part.sides for part in held)
    return bool(held.classes) and not any(each.rows.overlaps(held) for each in trace.of(Scored))


def _judges_another(use: Use, held: Rows) -> bool:
    """Where each table is left out in its turn, the others are not always for training."""
    facts = values_of(use.predictions.marks, Kind.MODEL) if isinstance(use, Scored) else ()
    models = use.models if isinstance(use, Predicted) else facts
    return bool(models) and all(
        held.within(m.rows) and not use.rows.overlaps(m.rows) for m in models
    )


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
        is_own = not trace.roles.may_be_any(use.rows)
        if is_unknown and is_own and not any(rows.overlaps(use.rows) for rows in trained):
            known = trained
        yield from ((rows, use.rows, use.site) for rows in known)


def _is_learned_from(use: Predicted, trace: Trace, uses: Uses) -> bool:
    """A loss may be put together from parts of a training batch, such as one for each class."""
    claim = trace.roles.of(use.rows)
    is_for_training = bool(claim and claim.role is Role.TRAINING)
    return is_for_training and any(map(use.rows.overlaps, uses.stepped_on.get(use.loops, ())))


def of_served_models(trace: Trace, uses: Uses) -> Iterator[Boundary]:
    """A whole table that is given to a model from elsewhere is held out from that model."""
    for use in trace.of(Predicted):
        rows = use.rows
        if not use.restored or rows.certainty is Certainty.BLANK or _is_divided(rows):
            continue
        # A file may hold what another branch has trained on these very rows, in an earlier run.
        path = () if use.restored.certainty is Certainty.LOADED else use.path
        if not _is_for_training(rows, path, trace, uses):
            yield Boundary(Form.BY_USE, use.site, use.restored, rows, (use,), is_served=True)


def _is_divided(rows: Rows) -> bool:
    """Whether it is a side of a table, or was put together, as it would be to redo a training."""
    is_cut = any(isinstance(c.cut, Cut | OnPosition) for part in rows for c in part.conditions)
    return is_cut or len(rows.sources) > 1


def _is_for_training(rows: Rows, path: Conditions, trace: Trace, uses: Uses) -> bool:
    """On this path, by what is done with them. Their name counts only if nothing is."""
    paths = [fit.path for fit in uses.fits if rows.overlaps(fit.rows)]
    paths += (split.path for split in trace.of(Split) if rows.overlaps(split.tables[0].rows))
    if paths:
        return not all(contradict(path, each) for each in paths)
    claim = trace.roles.of(rows)
    return claim is not None and claim.role is Role.TRAINING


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
    is_data = use.rows.certainty is Certainty.LOADED or use.rows.is_never_given  # and no weights
    return use.how is Escape.WRITTEN and is_slice and is_data and tuple(last.side)[open_end] is None


def _are_apart(train: Rows, held: Rows) -> bool:
    """Whether these are two sides that no call of a splitting function accounts for."""
    mine, theirs = sides_of(train), sides_of(held)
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
