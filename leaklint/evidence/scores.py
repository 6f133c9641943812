"""Each score, with the training that it judges and what the scored rows were meant for."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product, takewhile

from leaklint.domain.bounds import in_order
from leaklint.domain.conditions import (
    AnyPiece,
    Conditions,
    Cut,
    Interval,
    OnPosition,
    Sliding,
    Symbol,
    contradict,
    surely_meet,
)
from leaklint.domain.data import Grain
from leaklint.domain.facts import Fact, Influence, Kind, Mark, Marks, of_kind, values_of
from leaklint.domain.landmarks import is_period
from leaklint.domain.roles import Role, is_by_role, is_held_out
from leaklint.domain.rows import Certainty, Part, Rows
from leaklint.domain.trace import Chose, Predicted, Reported, Scored, Scoring, Trace, Trained
from leaklint.evidence.boundaries import Boundary, Form


@dataclass(frozen=True, eq=False)
class Score:
    event: Scored
    trainings: tuple[Trained, ...]
    boundary: Boundary | None  # the one that meant these rows to be held out
    choices: tuple[Fact, ...]  # earlier scores, on these same rows, that shaped the predictions
    is_training_loss: bool  # it comes from a forward pass that a network learned by
    is_idle: bool  # a difference by hand that nobody sees, such as a residual

    @property
    def rows(self) -> Rows:
        return self.event.rows

    @property
    def is_reported(self) -> bool:
        is_score = self.event.how in (Scoring.METRIC, Scoring.BY_HAND)
        return is_score and not (self.is_training_loss or self.is_idle)

    @property
    def is_on_training_rows(self) -> bool:
        truth = self.event.truth.rows if self.event.truth else self.rows
        if truth.sources == self.rows.sources and not truth.overlaps(self.rows):
            return False  # A forecast starts from the training rows, and goes on past them.
        return any(self.rows.within(t.rows) and self.surely_overlaps(t) for t in self.trainings)

    def surely_overlaps(self, training: Trained) -> bool:
        """Rows that went through an unknown call prove nothing of those that did not."""
        blur = training.features.blur if training.features else 0
        if blur != self.event.predictions.blur:
            return False
        if _are_other_fields(training, self.event) or _are_other_answers(training, self.event):
            return False
        return shares_rows(training.rows, self.rows) and not _are_other_totals(training, self.event)


def _are_other_totals(training: Trained, event: Scored) -> bool:
    """Two snapshots of each entity are different rows, though they total the same events."""
    mine = training.features.formed if training.features else frozenset()
    theirs = event.predictions.formed
    if not (mine and theirs and mine.isdisjoint(theirs)) or training.rows == event.rows:
        return False
    return not any(is_period(key) for fact in mine for key in fact.groups)


def _are_other_fields(training: Trained, event: Scored) -> bool:
    """One file or record may hold two tables, each with labels of its own."""
    if not (training.labels and event.truth):
        return False
    mine, theirs = (data.flat.keys for data in (training.labels, event.truth))
    are_fields = all(data.flat.identity for data in (training.labels, event.truth))
    return are_fields and mine.isdisjoint(theirs)


def _are_other_answers(training: Trained, event: Scored) -> bool:
    """The features may only seem alike, as the history that a forecast starts from does."""
    if training.losses or not (training.labels and event.truth):
        return False
    learned, judged = training.labels.rows, event.truth.rows
    sources = (*learned.sources, *judged.sources)
    are_loaded = all(source.certainty is Certainty.LOADED for source in sources)
    if not (are_loaded and learned and judged) or learned.overlaps(judged):
        return False
    is_own_file = set(learned.sources).isdisjoint(judged.sources)  # as a competition's answers are
    return not (is_own_file and learned.overlaps(event.rows))


def find_scores(trace: Trace, boundaries: list[Boundary]) -> list[Score]:
    trainings = {event.model: event for event in trace.of(Trained)}
    holding: dict[Rows, Boundary | None] = {}
    losses = {
        fact for event in trainings.values() for fact in event.losses if fact not in trainings
    }
    by_hand = {e.fact for e in trace.of(Scored) if e.fact and e.how is Scoring.BY_HAND}
    deciding = {fact for act in trace.of(Chose) for fact in act.scores}
    run = {model for use in trace.of(Predicted) for model in use.models}
    run |= {model for model, training in trainings.items() if training.losses}
    scores, unheeded = [], by_hand - _heeded(trace)
    for event in trace.of(Scored):
        marks = _in_order(event.predictions.marks)
        facts = [mark for mark in marks if not contradict(mark.fact.path, event.path)]
        models = [m.fact for m in facts if m.fact in trainings and m.influence is Influence.VALUE]
        choices = _choices_among(of_kind(facts, Kind.SCORE), by_hand, deciding)
        is_loss = event.fact in losses or any(
            mark.fact in losses for mark in marks if mark.influence is Influence.VALUE
        )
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
                is_loss and any(event.rows.within(t.rows) for t in trainings.values() if t.losses),
                event.fact in unheeded
                or (event.fact in by_hand and _is_algebra(event, models, run)),
            )
        )
    return scores


def _choices_among(marks: Marks, by_hand: set[Fact], deciding: set[Fact]) -> list[Fact]:
    """The earlier scores that chose something. Errors may themselves be what is predicted, as an
    anomaly score is, and a score may only pick the rows to look at."""
    errors = values_of(marks, Kind.SCORE) & by_hand

    def chose(mark: Mark) -> bool:
        if mark.fact in by_hand and mark.influence in (Influence.VALUE, Influence.FILTER):
            return False
        is_passive = mark.fact in errors or mark.influence is Influence.FILTER
        return mark.fact in deciding or not is_passive

    return [mark.fact for mark in _in_order(marks) if chose(mark)]


def _is_algebra(event: Scored, models: list[Fact], run: set[Fact]) -> bool:
    """The coefficients of a model that is never run go, row by row, into a gradient."""
    return event.predictions.grain is Grain.ONE_ROW and bool(models) and run.isdisjoint(models)


def _heeded(trace: Trace) -> set[Fact]:
    """The scores that are given out, left as a result, or acted on."""
    acted_on = {fact for act in trace.of(Chose) for fact in act.scores}
    return trace.reported() | trace.shown | acted_on


def _in_order(marks: Marks) -> list[Mark]:
    return sorted(marks, key=lambda mark: mark.fact.serial)


def _holding_out(rows: Rows, boundaries: list[Boundary]) -> Boundary | None:
    for boundary in boundaries:
        if boundary.form is not Form.CV and rows.within(boundary.held):
            return boundary
        # A tail slice that starts too early has some training rows.
        is_side = boundary.form is Form.BY_USE and any(use.rows == rows for use in boundary.uses)
        if is_side and boundary.held.within(rows):
            return boundary
    return None


def is_part_of_a_fit(score: Score, trace: Trace) -> bool:
    """An estimator works with its residuals, and keeps measures that nobody is shown."""
    event = score.event
    if not event.fit_call or any(training.losses for training in score.trainings):
        return False
    reports = (report for report in trace.of(Reported) if report.fit_call == event.fit_call)
    is_logged = any(mark.fact is event.fact for report in reports for mark in report.marks)
    if event.how is Scoring.METRIC:
        return not (is_logged or event.fact in trace.shown)
    return not (is_logged and event.fact in trace.shown)


def is_meant_as_held_out(score: Score, trace: Trace) -> bool:
    """Rows that no boundary accounts for can still say so: a slice or a file named for testing."""
    claim = trace.roles.of(score.rows)
    if claim and claim.role is Role.TRAINING and not (score.boundary and score.boundary.split):
        return False
    if score.boundary:
        return (
            score.boundary.form is not Form.BY_USE
            or _is_named_so(score.rows, trace)
            or _is_tail(score.rows)
        )
    if _is_second_side(score.rows, trace):
        return True
    # Where a file of such rows is optional, those that stand in for it must be a part of others.
    others = Rows(
        tuple(p for p in score.rows if not (p.source.site and is_held_out(p.source.name)))
    )
    return _is_named_so(score.rows, trace) and (not others or bool(others.conditions))


def _is_second_side(rows: Rows, trace: Trace) -> bool:
    """Whether a slice or a mask set the other rows aside first, though no model has used them."""
    last = rows.conditions[-1:]
    if not last or isinstance(last[0].cut, Cut) or not isinstance(last[0].side, Interval):
        return False
    others = rows.ignoring(last).where(last[0].complement())
    return others in takewhile(lambda named: named != rows, trace.names)


def _is_named_so(rows: Rows, trace: Trace) -> bool:
    claim = trace.roles.of(rows)
    return claim is not None and claim.role is not Role.TRAINING


def _is_tail(rows: Rows) -> bool:
    return any(isinstance(c.cut, OnPosition) and tuple(c.side)[1] is None for c in rows.conditions)


def shares_rows(a: Rows, b: Rows) -> bool:
    """Whether these surely have rows in common, which is more than that they may."""
    return any(_share(first, second) for first, second in product(a, b))


def _share(a: Part, b: Part) -> bool:
    if not a.overlaps(b) or all(map(_is_any_piece, (a, b))):
        return False
    mine, theirs = a.beyond(b), b.beyond(a)
    if any(map(is_by_role, (*mine, *theirs))):  # A name proves no overlap.
        return False
    if _slides_over_all(a.conditions) and _slides_over_all(b.conditions[-1:]):
        return all(isinstance(condition.cut, OnPosition) for condition in b.conditions)
    if not mine or not theirs or surely_meet(mine, theirs):
        return True
    for first, second in product(mine, theirs):
        if isinstance(first.cut, Cut) and isinstance(second.cut, Cut):
            return _are_drawn_from_shared_rows(mine, theirs)
        if isinstance(first.cut, OnPosition) and first.cut == second.cut:
            return _reach_into(first.side, second.side) and len(mine) == len(theirs) == 1
    return False


def _are_drawn_from_shared_rows(mine: Conditions, theirs: Conditions) -> bool:
    """Two draws know nothing of each other, but the filters before them may keep them apart."""
    a, b = (
        tuple(takewhile(lambda condition: not isinstance(condition.cut, Cut), conditions))
        for conditions in (mine, theirs)
    )
    return not a or not b or surely_meet(a, b)


def _slides_over_all(conditions: Conditions) -> bool:
    """Whether these only say where a window lies that starts at the first row."""
    if len(conditions) != 1 or not isinstance(side := conditions[0].side, Sliding):
        return False
    amount = side.low.amount if isinstance(side.low, Symbol) else None
    return amount is not None and amount.at_first.number == 0


def _is_any_piece(part: Part) -> bool:
    return any(isinstance(condition.cut, AnyPiece) for condition in part.conditions)


def _reach_into(a: object, b: object) -> bool:
    if not (isinstance(a, Interval) and isinstance(b, Interval)):
        return False
    if (a.low is not None and a.low == b.low) or (a.high is not None and a.high == b.high):
        return True
    ends = ((a.high, b.low), (b.high, a.low))
    return all(None in pair or _lies_after(*pair) for pair in ends)


def _lies_after(end: object, start: object) -> bool:
    is_inner = isinstance(end, int) and end < 0 and start == -end  # `[:-100]` and `[100:]`
    return is_inner or in_order(end, start, by_position=True) is False
