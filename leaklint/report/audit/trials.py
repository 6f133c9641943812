"""Sorts boundaries, trainings and scores into the trials that get a picture each."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from leaklint.domain.conditions import Cut
from leaklint.domain.trace import Predicted, Trained, Use, Validated
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.evidence.scores import Score
from leaklint.report.audit.study import Fit, Study, whole


@dataclass(frozen=True)
class Trial:
    """`uses` are the fits, and what became of the held-out rows."""

    boundaries: list[Boundary]
    fits: list[Fit]
    scores: list[Score]
    uses: list[Use]


def trials(study: Study) -> Iterator[Trial]:
    """Notebooks split the same table again and again. Splits that leak alike are one trial."""
    alike: dict[Hashable, list[Boundary]] = defaultdict(list)
    for boundary in study.boundaries:
        depth = sum(isinstance(condition.cut, Cut) for condition in boundary.train.conditions)
        depth = 0 if boundary.form is Form.BY_USE else depth
        leaks = frozenset(fact.site for fact in study.crossing[boundary])
        alike[boundary.form, frozenset(whole(boundary).sources), depth, leaks].append(boundary)
    found = [_trial(study, boundaries) for boundaries in alike.values()]
    # A test file that is only read for its identifiers is no experiment beside a real one.
    found = [trial for trial in found if not _is_idle(study, trial)] or found
    yield from sorted(found, key=lambda trial: _rank(study, trial))
    # A model that is scored on its own rows beside a held-out score is no experiment of its own.
    tested = {fit.site for trial in found for fit in trial.fits}
    scores = [
        score
        for score in study.scores
        if score.is_reported and score.is_on_training_rows and score.boundary is None
        if not any(training.site in tested for training in score.trainings)
    ]
    untested = [fit for score in scores for fit in score.trainings] if found else study.fits
    if fits := list[Fit](dict.fromkeys(untested)):
        yield Trial([], fits, scores, [*fits])
    elif not found and (scores := [score for score in study.scores if score.is_reported]):
        yield Trial([], [], scores, [score.event for score in scores])  # prompted, or loaded


def _rank(study: Study, trial: Trial) -> tuple[bool, bool]:
    """The page folds the later ones away, so leaks go first, and then what gives a number."""
    first = trial.boundaries[0]
    return not study.crossing[first], not (trial.scores or first.is_cv)


def _is_idle(study: Study, trial: Trial) -> bool:
    is_used = trial.scores or any(isinstance(use, Predicted) for use in trial.uses)
    return not is_used and all(
        boundary.form is Form.BY_USE and not study.crossing[boundary]
        for boundary in trial.boundaries
    )


def _drawn_last(study: Study, score: Score) -> Boundary | None:
    """With one seed, a split that is repeated holds out the same rows, but of other features."""
    first = score.boundary
    if first is None or first.split is None:
        return first
    repeats = (
        boundary
        for boundary in reversed(study.boundaries)
        if (split := boundary.split) and split.cut is first.split.cut
        if split.serial < score.event.serial
    )
    return next(repeats, first)


def _trial(study: Study, boundaries: list[Boundary]) -> Trial:
    scores = [s for s in study.scores if _drawn_last(study, s) in boundaries]
    scores = [score for score in scores if score.is_reported] or scores
    uses = [use for boundary in boundaries for use in boundary.uses]
    predicted = [
        use
        for boundary in boundaries
        for use in boundary.uses
        if isinstance(use, Predicted) and use.rows.overlaps(boundary.held)
    ]
    trainings = study.evidence.uses.trainings
    fits: list[Fit] = [training for score in scores for training in score.trainings]
    fits += [trainings[model] for use in predicted for model in use.models if model in trainings]
    if not fits or boundaries[0].form is Form.CV:
        fits = [use for use in uses if isinstance(use, Trained | Validated)]
    fits = sorted(set(fits), key=lambda fit: fit.serial)
    return Trial(boundaries, fits, scores, [*fits, *predicted] or uses)
