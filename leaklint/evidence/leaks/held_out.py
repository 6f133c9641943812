"""What was learned from held-out rows alone may only serve to judge them."""

from leaklint.domain.data import Grain
from leaklint.domain.facts import Influence, Kind, values_of
from leaklint.domain.landmarks import names_an_id
from leaklint.domain.trace import Escape, Escaped, Predicted, Scored, Trained
from leaklint.evidence.leaks.case import Case


def describes_held_out_rows(case: Case) -> bool:
    """A model that is fitted to them with no answers, as an explanation or a metric is."""
    use = case.use
    is_aside = isinstance(use, Trained) and not (use.sees_answers or use.losses)
    return is_aside and use.rows.within(case.boundary.held)


def changes_held_out_input(case: Case) -> bool:
    """An evaluation takes statistics of the held-out rows too, and groups or ranks them."""
    use, data = case.use, case.use.features or case.use.labels
    if case.uses.is_fallback(case.mark.fact, use) or _is_a_step_of_its_own(case):
        return False
    if case.mark.influence is Influence.FILTER and _only_groups(case):
        return False
    if case.mark.fact.kind is not Kind.STATISTIC:
        return not _rescales_ratings(case)
    if _sums_up_parts(case) or _is_a_unit_of_the_score(case):
        return False
    if isinstance(use, Predicted):
        return not case.uses.is_probe(case.mark.fact, use)
    if isinstance(use, Scored):
        data = use.labels if case.on_labels else use.predictions
    if data and data.blur:
        return False
    is_returned = isinstance(use, Escaped) and use.how is Escape.RETURNED
    return not is_returned or any(
        other.rows.overlaps(case.boundary.train) for other in case.boundary.uses
    )


def _is_a_step_of_its_own(case: Case) -> bool:
    """A helper that repeats the preparation of the training rows is a leak. One that has no
    counterpart there, and is called by other helpers, belongs to a metric or an explanation."""
    fact, event = case.mark.fact, case.boundary.event
    fits = (use for use in case.boundary.uses if isinstance(use, Trained))
    shared = {site for each in (event, *fits) if each for site in each.callers[:1]}
    shared.update(event.callers if event else ())
    if case.boundary.is_served or sum(site not in shared for site in fact.callers) < 2:
        return False
    is_scored = any(
        isinstance(use, Scored) and use.labels and use.site.statement == case.use.site.statement
        for use in case.boundary.uses
    )
    return not (is_scored or case.uses.has_counterpart(fact, case.boundary.train))


def _is_a_unit_of_the_score(case: Case) -> bool:
    """Once the predictions are made, both they and the labels are restated by it."""
    use, fact = case.use, case.mark.fact
    if not (isinstance(use, Scored) and use.labels):
        return False
    taken = (values_of(data.marks, Kind.STATISTIC) for data in (use.labels, use.predictions))
    alike = fact.statistic, fact.rows
    is_on_both = all(alike in {(f.statistic, f.rows) for f in facts} for facts in taken)
    models = values_of(use.predictions.marks, Kind.MODEL)
    runs = (run for run in case.boundary.uses if isinstance(run, Predicted))
    return is_on_both and any(run.serial < fact.serial and run.models & models for run in runs)


def _rescales_ratings(case: Case) -> bool:
    """How odd each row is has been found, and is only brought into another range."""
    if not isinstance(case.use, Scored) or case.on_labels:
        return False
    ratings = values_of(case.use.predictions.marks, Kind.MODEL)
    return bool(ratings) and all(rating.serial < case.mark.fact.serial for rating in ratings)


def _sums_up_parts(case: Case) -> bool:
    """It totals another table by id, as the members of each household are."""
    fact, data = case.mark.fact, case.use.features
    if not (data and fact.groups and all(map(names_an_id, fact.groups))):
        return False
    is_summed = data.grain is Grain.GROUPS and data.keys == fact.groups
    return is_summed or set(fact.rows.sources).isdisjoint(data.rows.sources)


def _only_groups(case: Case) -> bool:
    """The rows that the filter leaves out are scored as well."""
    cuts = (c for c in case.use.rows.conditions if c not in case.mark.fact.rows.conditions)
    return any(map(case.uses.both_sides_used, cuts)) or any(
        isinstance(use, Scored) and case.mark.fact.rows.within(use.rows)
        for use in case.boundary.uses
    )
