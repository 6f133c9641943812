"""Each score, with the training that it judges and what the scored rows were meant for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product, takewhile

from leaklint.domain.conditions import AnyPiece, Cut, Interval, OnPosition, contradict, in_order
from leaklint.domain.facts import Fact, Kind, Role
from leaklint.domain.rows import Part, Purpose, Rows, purpose_of
from leaklint.domain.trace import Scored, Scoring, Trace, Trained
from leaklint.evidence.boundaries import Boundary, Form


@dataclass(frozen=True, eq=False)
class Score:
    event: Scored
    trainings: tuple[Trained, ...]
    boundary: Boundary | None  # the one that meant these rows to be held out
    choices: tuple[Fact, ...]  # earlier scores, on these same rows, that shaped the predictions

    @property
    def rows(self) -> Rows:
        return self.event.rows

    @property
    def is_reported(self) -> bool:
        return self.event.how in (Scoring.METRIC, Scoring.BY_HAND)

    @property
    def is_on_training_rows(self) -> bool:
        trained = (training.rows for training in self.trainings)
        return any(self.rows.within(rows) and shares_rows(self.rows, rows) for rows in trained)


def find_scores(trace: Trace, boundaries: list[Boundary]) -> list[Score]:
    trainings = {event.model: event for event in trace.of(Trained)}
    holding: dict[Rows, Boundary | None] = {}
    scores = []
    for event in trace.of(Scored):
        marks = sorted(event.predictions.marks, key=lambda mark: mark.fact.serial)
        facts = [mark for mark in marks if not contradict(mark.fact.path, event.path)]
        models = [m.fact for m in facts if m.fact in trainings and m.role is Role.VALUE]
        choices = [m.fact for m in facts if m.fact.kind is Kind.SCORE]
        if event.rows not in holding:
            holding[event.rows] = _holding_out(event.rows, boundaries)
        scores.append(
            Score(
                event,
                tuple(trainings[model] for model in dict.fromkeys(models)),
                holding[event.rows],
                tuple(
                    fact for fact in dict.fromkeys(choices) if shares_rows(fact.rows, event.rows)
                ),
            )
        )
    return scores


def find_tunings(scores: list[Score], trace: Trace) -> Iterator[tuple[Score, Fact]]:
    """Final scores on held-out rows, each with an earlier score on them that shaped the result."""
    for score in scores:
        if not (score.is_reported and score.choices and is_meant_as_held_out(score, trace)):
            continue
        for choice in score.choices:
            later = (other for other in scores if other.event.serial > choice.serial)
            if not any(_is_untouched(other, choice) for other in later):
                yield score, choice


def _is_untouched(score: Score, choice: Fact) -> bool:
    if score.event.how is Scoring.MONITOR or score.rows.overlaps(choice.rows):
        return False
    return not any(score.rows.overlaps(training.rows) for training in score.trainings)


def _holding_out(rows: Rows, boundaries: list[Boundary]) -> Boundary | None:
    for boundary in boundaries:
        if boundary.form is not Form.CV and rows.within(boundary.held):
            return boundary
        # A tail slice that starts too early has some training rows.
        is_side = boundary.form is Form.BY_USE and any(use.rows == rows for use in boundary.uses)
        if is_side and boundary.held.within(rows):
            return boundary
    return None


def is_meant_as_held_out(score: Score, trace: Trace) -> bool:
    """Rows that no boundary accounts for can still say so: a slice or a file named for testing."""
    if score.boundary:
        return (
            score.boundary.form is not Form.BY_USE
            or _is_named_so(score.rows, trace)
            or _is_tail(score.rows)
        )
    if _is_second_side(score.rows, trace):
        return True
    return _is_named_so(score.rows, trace) and (
        bool(score.rows.conditions) or _is_loaded_so(score.rows)
    )


def _is_second_side(rows: Rows, trace: Trace) -> bool:
    """Whether a slice or a mask set the other rows aside first, though no model has used them."""
    last = rows.conditions[-1:]
    if not last or isinstance(last[0].cut, Cut) or not isinstance(last[0].side, Interval):
        return False
    others = rows.ignoring(last).where(last[0].complement())
    return others in takewhile(lambda named: named != rows, trace.names)


def _is_named_so(rows: Rows, trace: Trace) -> bool:
    return purpose_of(trace.names.get(rows, "")) is Purpose.HELD_OUT


def _is_loaded_so(rows: Rows) -> bool:
    return all(s.site and purpose_of(s.name) is Purpose.HELD_OUT for s in rows.sources)


def _is_tail(rows: Rows) -> bool:
    return any(isinstance(c.cut, OnPosition) and tuple(c.side)[1] is None for c in rows.conditions)


def shares_rows(a: Rows, b: Rows) -> bool:
    """Whether these surely have rows in common, which is more than that they may."""
    return any(_share(first, second) for first, second in product(a, b))


def _share(a: Part, b: Part) -> bool:
    if not a.overlaps(b) or all(map(_is_any_piece, (a, b))):
        return False
    mine, theirs = a.beyond(b), b.beyond(a)
    if not mine or not theirs:
        return True
    for first, second in product(mine, theirs):
        if isinstance(first.cut, Cut) and isinstance(second.cut, Cut):
            return True  # two draws know nothing of each other
        if isinstance(first.cut, OnPosition) and first.cut == second.cut:
            return _reach_into(first.side, second.side) and len(mine) == len(theirs) == 1
    return False


def _is_any_piece(part: Part) -> bool:
    return any(isinstance(condition.cut, AnyPiece) for condition in part.conditions)


def _reach_into(a: object, b: object) -> bool:
    if not (isinstance(a, Interval) and isinstance(b, Interval)):
        return False
    ends = ((a.high, b.low), (b.high, a.low))
    return all(None in pair or in_order(*pair, by_position=True) is False for pair in ends)
