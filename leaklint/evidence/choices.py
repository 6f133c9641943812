"""Choices that were made by a score on held-out rows, which then pass for the result."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from leaklint.domain.conditions import Condition, Cut, OnColumn, OneGroup, Symbol, contradict
from leaklint.domain.data import Content
from leaklint.domain.facts import Fact, Influence, Kind, are_alike, values_of
from leaklint.domain.roles import Role
from leaklint.domain.rows import Certainty, Rows
from leaklint.domain.trace import (
    Choice,
    Chose,
    Event,
    Predicted,
    Reported,
    Scoring,
    Split,
    Trace,
    Trained,
)
from leaklint.evidence.scores import Score, is_meant_as_held_out, shares_rows


@dataclass(frozen=True, eq=False)
class Tuning:
    """`result` scores the chosen model again, or else shows the score that chose it."""

    choice: Fact
    acts: tuple[Chose, ...]
    score: Score | None  # on the rows in question
    result: Event
    training: Trained | None  # whose epochs were chosen among
    is_of_epochs: bool
    is_of_thresholds: bool


class Choices:
    def __init__(self, trace: Trace, scores: list[Score]) -> None:
        self._trace = trace
        self._scores = scores
        self._by_fact = {score.event.fact: score for score in scores}
        self._training_loops = {  # those through which a model keeps its weights
            loop: event
            for event in trace.of(Trained)
            for loop in event.loops
            if event.resumes_from and event.resumes_from < loop
        }
        self._acts: dict[Fact, list[Chose]] = defaultdict(list)
        for act in filter(self._is_clear, trace.of(Chose)):
            for fact in sorted(act.scores, key=lambda fact: fact.serial):
                self._acts[fact].append(act)
        self._given_out = trace.reported()
        self._unclear = {f for act in trace.of(Chose) for f in act.scores if f not in self._acts}

    def _is_clear(self, act: Chose) -> bool:
        """Where validation and test scores lie in one table, the first are taken to decide."""
        if act.is_by_library:
            return True
        if self._ranks_columns(act):
            return False
        claims = (self._trace.roles.of(Rows((part,))) for fact in act.scores for part in fact.rows)
        return not {Role.VALIDATION, Role.TEST} <= {c.role for c in claims if c}

    def _ranks_columns(self, act: Chose) -> bool:
        """One model is scored with each column shuffled in its turn, to see which it needs."""
        scores = [self._by_fact[fact] for fact in act.scores if fact in self._by_fact]
        return len({score.trainings for score in scores}) == 1 and any(
            score.event.loops[-1] < serial < score.event.serial and rows == score.rows
            for serial, rows in self._trace.permuted.items()
            for score in scores
            if score.event.loops
        )

    def tunings(self) -> Iterator[Tuning]:
        found = (*self._scored_again(), *self._shown())
        judged_fairly = {
            choice
            for choice in {tuning.choice for tuning in found}
            if any(self._is_untouched(score, choice) for score in self._scores)
        }
        for tuning in sorted(found, key=lambda tuning: not self._steering(tuning.choice)):
            if tuning.choice not in judged_fairly:
                yield tuning

    def _scored_again(self) -> Iterator[Tuning]:
        steering = {fact: acts for fact in self._acts if (acts := self._steering(fact))}
        share = cache(shares_rows)  # Many scores are of the same rows.
        for score in self._scores:
            if not score.is_reported or not (score.choices or steering):
                continue
            if self._only_guides_a_search(score):
                continue
            loops = {loop for training in score.trainings for loop in training.loops}
            steered = (
                fact
                for fact, acts in steering.items()
                if any(a.what is not Choice.CHECKPOINT and a.loops[-1] in loops for a in acts)
                and share(fact.rows, score.rows)
            )
            for fact in dict.fromkeys((*score.choices, *steered)):
                acts = self._acts.get(fact, [])
                is_later = score.event.serial > fact.serial and not any(
                    act.loops[-1] in score.event.loops for act in acts if self._is_in_training(act)
                )
                if (
                    is_later
                    and fact not in self._unclear
                    and is_meant_as_held_out(score, self._trace)
                ):
                    yield self._tuning(fact, score, score.event)

    def _only_guides_a_search(self, score: Score) -> bool:
        """Validation rows may both stop and rank the trials, if that score is shown to nobody."""
        if (fact := score.event.fact) is None or fact in self._given_out:
            return False
        is_ranked = any(act.what is Choice.BEST for act in self._acts.get(fact, ()))
        return is_ranked and self._role(fact) is Role.VALIDATION

    def _shown(self) -> Iterator[Tuning]:
        """On test rows, the best score is itself too good to be the result."""
        reports, shown = self._trace.of(Reported), cache(_scores_shown)
        for fact in list(self._acts):
            if self._role(fact) is not Role.TEST or self._is_spread(fact):
                continue
            is_kept = any(
                act.what is Choice.CHECKPOINT and not act.is_by_library for act in self._acts[fact]
            )
            # One score that is held against a fixed bar chooses among nothing.
            is_kept &= any(act.loops or act.what is Choice.BEST for act in self._acts[fact])
            is_steering = is_kept or bool(self._steering(fact))
            for report in reports:
                is_best = is_steering or (fact, Influence.BEST, None) in report.marks
                is_shown = is_best and any(are_alike(each, fact) for each in shown(report))
                if is_shown and not contradict(fact.path, report.path):
                    yield self._tuning(fact, self._by_fact.get(fact), report)
                    break

    def _tuning(self, fact: Fact, score: Score | None, result: Event) -> Tuning:
        own = self._by_fact.get(fact)
        is_watched = own is not None and own.event.how is Scoring.MONITOR
        loops = reversed(own.event.loops if own else ())
        training = next(filter(None, map(self._training_loops.get, loops)), None)
        of_epochs = is_watched or training is not None
        is_cut = own is not None and own.event.predictions.content is Content.MASK
        acts = tuple(self._acts.get(fact, ()))
        return Tuning(fact, acts, score, result, training, of_epochs, fact.is_curve or is_cut)

    def _steering(self, fact: Fact) -> list[Chose]:
        """What it did to a training that was under way. An earlier one may have left it behind."""
        own = self._by_fact.get(fact)
        earlier = own.event.loops[:1] if own else ()
        return [
            a
            for a in self._acts.get(fact, ())
            if a.what is not Choice.BEST and self._is_in_training(a)
            if not earlier or earlier[0] in a.loops or earlier[0] not in self._training_loops
        ]

    def _is_in_training(self, act: Chose) -> bool:
        return not act.is_by_library and bool(act.loops) and act.loops[-1] in self._training_loops

    def _role(self, fact: Fact) -> Role | None:
        score = self._by_fact.get(fact)
        if score and score.is_on_training_rows:
            return None
        claim = self._trace.roles.of(fact.rows)
        return claim.role if claim else None

    def _is_spread(self, fact: Fact) -> bool:
        """The best and the worst of several folds or seeds show how much the score varies."""
        score = self._by_fact.get(fact)
        loops = score.event.loops if score else ()
        if fact.is_curve or not self._training_loops.keys().isdisjoint(loops):
            return False
        ends = {end for act in self._acts[fact] for end in re.findall(r"min|max", act.site.text)}
        is_of_groups = len(loops) == 1 and (
            bool(fact.file_loop) or any(map(self._picks_a_group, fact.rows.conditions))
        )
        is_worst = ends == {"min"} and self._stresses_one_model(fact)
        return len(ends) == 2 or is_worst or is_of_groups or self._is_after_folds(fact, loops)

    def _picks_a_group(self, condition: Condition) -> bool:
        """As `rows["site"] == site` does, in a loop over the sites."""
        if isinstance(condition.cut, OneGroup):
            return True
        is_by_value = isinstance(condition.cut, OnColumn) and isinstance(condition.side, frozenset)
        are_moving = (
            isinstance(v, Symbol) and v.term in self._trace.loop_of for v in condition.side
        )
        return is_by_value and not condition.negated and all(are_moving)

    def _stresses_one_model(self, fact: Fact) -> bool:
        """Whether the scores that were compared are of one model, on several altered inputs."""
        scores = [self._by_fact.get(each) for act in self._acts[fact] for each in act.scores]
        trainings, *others = {score.trainings if score else () for score in scores}
        models = frozenset(training.model for training in trainings)
        runs = (run for run in self._trace.of(Predicted) if run.loops and run.models == models)
        return not others and len({run.features and run.features.term for run in runs}) > 1

    def _is_after_folds(self, fact: Fact, loops: tuple[int, ...]) -> bool:
        """A choice by all the folds together is a cross-validation, whatever they are called."""
        cuts = {c.cut for c in fact.rows.conditions if isinstance(c.cut, Cut) and c.cut.folds}
        drawn = [
            s.serial for s in self._trace.of(Split) if s.cut in cuts and s.serial < fact.serial
        ]
        if drawn and len(loops) < 2:
            return True
        # The folds may also be looked up by their number, in a list that was made before.
        folds = [loop for loop in loops if loop in self._trace.fold_loops]
        folds += (loop for loop in loops if drawn and loop > max(drawn))
        return bool(folds) and not any(folds[0] in act.loops for act in self._acts[fact])

    def _is_untouched(self, score: Score, choice: Fact) -> bool:
        event = score.event
        if event.serial < choice.serial or event.how is Scoring.MONITOR or score.is_training_loss:
            return False
        if score.rows.is_never_given and not choice.rows.is_never_given:
            return False
        mine, theirs = (self._trace.roles.of(rows) for rows in (choice.rows, score.rows))
        is_idle = choice.serial < self._trace.examined_from < event.serial
        is_adrift = not (theirs or score.trainings)  # as of predictions that were read back
        may_be_same = score.rows.certainty is not Certainty.LOADED and theirs is not None
        if (is_idle or is_adrift or may_be_same) and mine and mine.role is Role.TEST:
            return False
        if mine and theirs and mine.role != theirs.role:
            return mine.role < theirs.role and not shares_rows(score.rows, choice.rows)
        if score.rows.overlaps(choice.rows) or (
            mine and theirs and _is_same_loop(score, self._by_fact.get(choice))
        ):
            return False
        return not any(score.rows.overlaps(training.rows) for training in score.trainings)


def _is_same_loop(score: Score, other: Score | None) -> bool:
    """The folds or runs of one experiment excuse each other no more than its epochs do."""
    return other is not None and score.event.site == other.event.site and bool(other.event.loops)


def _scores_shown(report: Reported) -> list[Fact]:
    """One of each kind, as a loop may have made thousands."""
    facts = values_of(report.marks, Kind.SCORE)
    return list({(fact.rows, fact.site, fact.callers): fact for fact in facts}.values())
