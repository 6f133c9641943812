"""LK202."""

import re
from collections.abc import Iterator

from leaklint.domain.conditions import Cut
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Fact
from leaklint.domain.roles import Role, is_held_out, role_of
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Choice, Chose, Predicted, Scoring, Trained, Validated
from leaklint.evidence import Evidence
from leaklint.evidence.coverage import is_traced
from leaklint.evidence.scores import Score, is_meant_as_held_out, is_part_of_a_fit
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    trained = [fit.rows for fit in evidence.uses.fits]
    scores = [
        score
        for score in evidence.scores
        if not score.is_training_loss and not _is_before_training(score, trained)
    ]
    if evidence.trace.of(Validated) or not all(score.is_on_training_rows for score in scores):
        return
    if any(_comes_before_each_step(score, evidence) for score in scores):
        return
    if any(_may_be_a_side(score.rows, evidence) for score in scores):
        return
    if any(_is_called_held_out(use, evidence) for use in evidence.trace.of(Predicted)):
        return
    if any(is_meant_as_held_out(score, evidence.trace) for score in scores):
        return  # LK201 tells of those rows.
    shown = evidence.trace.reported_scores()
    for score in scores:
        training = score.trainings[-1]
        is_metric = score.event.how is Scoring.METRIC or _is_sure(score, shown, evidence)
        if not is_metric or not training.sees_answers or _only_chooses(score, evidence, shown):
            continue
        if is_part_of_a_fit(score, evidence.trace):
            continue
        yield Finding(
            score.event.site,
            f"{wording.learner(training.model)} is scored on {wording.code(training.subject)}, "
            "the rows it was trained on, and no model is scored on held-out rows",
            "Score it on rows that it has not seen, such as those of a test loader."
            if training.losses
            else "Score it on rows that it has not seen: a test side, or the folds of a CV.",
            "a score on training rows",
            wording.steps(score.event.site, (training.site, "trained here")),
            key=training.site.statement,
        )


def _may_be_a_side(rows: Rows, evidence: Evidence) -> bool:
    """They are all the rows on one branch, and the held-out side of a split on another."""
    narrowed = (each for part in rows for each in part.source.narrowings if each.within(part))
    own = {side for part in rows for side in part.sides}
    held = (side for each in narrowed for side in each.sides - own if 0 not in side.side)
    return any(side.complement() not in evidence.trace.discarded for side in held)


def _only_chooses(score: Score, evidence: Evidence, shown: set[Fact]) -> bool:
    """As a step of an algorithm does. Nobody takes it for a result."""
    fact = score.event.fact
    acts = {act.what for act in evidence.trace.of(Chose) if fact in act.scores}
    is_gate = acts == {Choice.CHECKPOINT} and not score.event.loops  # to release the model or not
    return fact not in shown and bool(acts) and not is_gate


def _comes_before_each_step(score: Score, evidence: Evidence) -> bool:
    """Online learning scores each batch, and only then learns from it."""
    training, event = score.trainings[-1], score.event
    is_stepwise = training.resumes_from is not None and not training.losses
    if not (is_stepwise and training.loops) or training.loops != event.loops:
        return False
    first_score = min(s.event.serial for s in evidence.scores if s.event.site == event.site)
    steps = (fit.serial for fit in evidence.uses.fits if fit.site == training.site)
    is_group = any(not isinstance(each.cut, Cut) for each in event.rows.conditions)
    return (is_group or event.predictions.grain is Grain.ONE_ROW) and first_score < min(steps)


def _is_before_training(score: Score, trained: list[Rows]) -> bool:
    is_first = not score.trainings and bool(score.event.predictions.marks)
    return is_first and score.rows in trained


def _is_sure(score: Score, shown: set[Fact], evidence: Evidence) -> bool:
    """A score by hand counts if it is given out, and no held-out rows can have gone astray."""
    training, roles = score.trainings[-1], evidence.trace.roles
    is_one_step = bool(training.losses) and not training.loops
    if not score.is_reported or score.event.fact not in shown or is_one_step:
        return False
    if _are_features(score.event.truth, training):
        return False
    runs = (use for use in evidence.trace.of(Predicted) if not roles.may_be_any(use.rows))
    if any(not use.rows.within(training.rows) for use in runs):
        return False
    is_declared = all(role_of(source.name) is Role.TRAINING for source in score.rows.sources)
    is_called_so = any(is_held_out(wording.callee(site)) for site in score.event.callers)
    is_apart = not (roles.speaks_of_held_out or is_called_so) or roles.has_held_out(
        besides=score.rows
    )
    return is_traced(score.rows) and (is_declared or is_apart)


def _are_features(truth: Data | None, training: Trained) -> bool:
    """A projection of the features is set against those features, and not against the labels."""
    if not (truth and training.features and training.labels) or training.losses:
        return False
    mine, labels = truth.flat.origins, training.labels.flat.origins
    return mine.isdisjoint(labels) and not mine.isdisjoint(training.features.flat.origins)


def _is_called_held_out(use: Predicted, evidence: Evidence) -> bool:
    """`X_val` may be other rows after all, picked in a way that the trace cannot tell apart."""
    is_scored = any(use.rows == score.rows for score in evidence.scores)
    is_alias = any(use.features is fit.features for fit in evidence.uses.fits)
    name = re.split(r"[\[.]", use.subject.text)[0] if use.subject else ""
    is_alias |= use.rows in evidence.trace.aliases and name != wording.variable(use.subject, "")
    is_whole = all(role_of(p.source.name) is Role.TRAINING and not p.conditions for p in use.rows)
    return is_scored and not (is_alias or is_whole) and name.isidentifier() and is_held_out(name)


RULE = Rule(
    code="LK202",
    level="warning",
    summary="A model's only score is on the rows it was trained on.",
    why="""\
A score on the training rows measures memory. A flexible model can make it perfect and still
know nothing about new rows. A training score beside a held-out score or a cross-validation is
how overfitting is diagnosed, and is not reported.""",
    leaking="""\
model = SVC().fit(X, y)
print(model.score(X, y))
""",
    repaired="""\
print(cross_val_score(SVC(), X, y).mean())
""",
    check=check,
)
