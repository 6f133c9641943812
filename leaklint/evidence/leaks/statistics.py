"""Reductions that run over held-out rows, and yet learn nothing from them."""

from leaklint.domain.columns import Period
from leaklint.domain.conditions import OneGroup
from leaklint.domain.data import Grain, Shape
from leaklint.domain.facts import Fact, Influence, Kind, values_of
from leaklint.domain.landmarks import is_extreme, names_a_cycle, names_an_id
from leaklint.domain.trace import Trained, Validated
from leaklint.evidence.leaks import target
from leaklint.evidence.leaks.case import Case


def is_no_statistic_of_rows(case: Case) -> bool:
    fact, features = case.mark.fact, case.use.features
    if features and features.grain is Grain.SUMMARY and not case.on_labels:
        return True  # The model is given the statistics themselves, as one row.
    is_place = fact.statistic in ("rank", "idxmax", "idxmin")
    if is_place and fact.groups and case.mark.influence is Influence.FILTER:
        return True  # It picks each entity's latest or first row.
    if case.mark.influence is Influence.FILTER and _gives_sizes(case):
        return True
    if is_extreme(fact) and case.mark.about == frozenset({case.uses.time}):
        return True
    if case.on_labels and (_numbers_classes(case) or _ends_each_life(case)):
        return True
    if case.on_labels and fact.statistic == "mode" and _is_of_one_piece(fact):
        return True  # A window's label is that of most of its rows.
    if (fact.is_up_to_its_row or _stays_on_its_side(case)) and not target.spreads_target(case):
        return True
    # What is given to a model from a file may be one image, unless it has named columns.
    is_frame = features is not None and features.shape is Shape.FRAME
    has_columns = is_frame or any(source.columns for source in fact.rows.sources)
    return case.boundary.is_served and not has_columns


def _gives_sizes(case: Case) -> bool:
    """The number of rows of each id or the size of each class, which says what the task is."""
    counted = case.mark.fact.counted
    return bool(counted) and all(names_an_id(n) or n in case.uses.targets for n in counted)


def _stays_on_its_side(case: Case) -> bool:
    """It is taken for each date or subject, and the split keeps those whole."""
    groups = case.mark.fact.groups
    keys = (key.column if isinstance(key, Period) and key.is_instant else key for key in groups)
    return not case.boundary.parting_columns.isdisjoint(keys)


def _ends_each_life(case: Case) -> bool:
    """The label is what is left to each entity, as `last_cycle - cycle` is."""
    fact = case.mark.fact
    is_of_time = case.held_only or any(map(names_a_cycle, case.mark.about or ()))
    return is_of_time and bool(fact.groups) and is_extreme(fact)


def _numbers_classes(case: Case) -> bool:
    """As in `y - y.min()`, where the labels start at 1, or in the order of their counts."""
    statistic = case.mark.fact.statistic
    if statistic not in ("min", "value_counts"):
        return False
    marks = case.use.labels.marks if case.use.labels else ()
    if any(fact.statistic != statistic for fact in values_of(marks, Kind.STATISTIC)):
        return False
    own = [use for use in case.boundary.uses if isinstance(use, Trained | Validated)]
    return not any(fit.regression for fit in own or case.uses.fits)


def _is_of_one_piece(fact: Fact) -> bool:
    return any(isinstance(condition.cut, OneGroup) for condition in fact.rows.conditions[-1:])
