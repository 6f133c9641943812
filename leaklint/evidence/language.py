"""What a language model was shown of the rows that it is then scored on."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import product

from leaklint.domain.columns import Named, Remainder
from leaklint.domain.conditions import Condition, Cut, Interval, OnColumn, contradict
from leaklint.domain.facts import Fact, Kind, Mark, of_kind, values_of
from leaklint.domain.roles import is_answer, is_passage
from leaklint.domain.rows import Part, Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Predicted, Scored, Scoring, Searched, Trace
from leaklint.evidence.scores import shares_rows

Columns = frozenset[Hashable]


@dataclass(frozen=True, eq=False)
class Exam:
    """A score, with the rows that it asks and the columns that hold their answers."""

    event: Scored
    rows: Rows
    answers: Columns  # empty if whole rows are scored
    models: frozenset[Fact]
    is_of_replies: bool  # and not only of what was retrieved


@dataclass(frozen=True, eq=False)
class Exposure:
    """The `answers` of rows of the exam were put before the model, at `site`."""

    exam: Exam
    fact: Fact
    site: Site
    answers: Columns


def find_exams(trace: Trace) -> Iterator[Exam]:
    if not any(fact.kind in (Kind.EXAMPLES, Kind.INDEX) for fact in trace.facts):
        return
    asked: dict[Fact, set[Hashable]] = {}
    for use in trace.of(Predicted):
        for model in use.models if use.features else ():
            asked.setdefault(model, set()).update(use.features.flat.keys if use.features else ())
    for event in trace.of(Scored):
        truth, models = event.truth, values_of(event.predictions.marks, Kind.MODEL)
        if truth is None or not models or event.how not in (Scoring.METRIC, Scoring.BY_HAND):
            continue
        questions = frozenset(name for model in models for name in asked.get(model, ()))
        origins = truth.flat.origins
        named = frozenset(o.key for o in origins if isinstance(o, Named) or o.piece)
        answers = frozenset(filter(is_answer, named)) or frozenset(
            name for name in named - questions if not is_passage(name)
        )
        if answers or (event.how is Scoring.METRIC and origins and not named):
            rows = event.rows if event.rows.within(truth.rows) else truth.rows
            yield Exam(event, rows, answers, models, not models.isdisjoint(asked))


def examples_of(exam: Exam, trace: Trace) -> Iterator[Exposure]:
    for mark in _in_order(of_kind(exam.event.predictions.marks, Kind.EXAMPLES)):
        fact = mark.fact
        answers = _answers_in(mark, exam)
        if answers is None or contradict(fact.path, exam.event.path) or _skips_rows(exam, fact):
            continue
        for shown, scored in product(fact.rows, exam.rows):
            if _holds_asked_rows(fact, shown, scored, trace):
                yield Exposure(exam, fact, _taken_at(fact, shown, scored, trace), answers)


def indexes_of(exam: Exam, trace: Trace) -> Iterator[Exposure]:
    """An index counts if what it found reached the reply, or if it was asked these rows."""
    found, queries = set(of_kind(exam.event.predictions.marks, Kind.INDEX)), set[Hashable]()
    for search in trace.of(Searched):
        if search.serial < exam.event.serial and shares_rows(search.query.rows, exam.rows):
            found.update(search.marks if exam.is_of_replies else ())
            queries.update(search.query.flat.keys)
    for mark in _in_order(found):
        fact, held, answers = mark.fact, mark.about or frozenset(), _answers_in(mark, exam)
        if exam.is_of_replies:  # A long answer gives away the short one that is scored.
            answers = answers or frozenset(filter(is_answer, held)) - {"label", "target"}
        elif held.isdisjoint(queries):  # To find the answer among many is the task itself.
            continue
        if (
            answers
            and shares_rows(fact.rows, exam.rows)
            and not contradict(fact.path, exam.event.path)
        ):
            yield Exposure(exam, fact, fact.site, answers)


def _in_order(marks: set[Mark] | frozenset[Mark]) -> list[Mark]:
    return sorted(marks, key=lambda mark: (mark.fact.serial, sorted(map(str, mark.about or ()))))


def _answers_in(mark: Mark, exam: Exam) -> Columns | None:
    """The answers among the columns that were shown, or None if there are none."""
    shown = mark.about or frozenset()
    is_given_whole = mark.fact.subject is not None  # to a library, as its examples
    if not exam.answers:
        named = frozenset(filter(is_answer, shown))
        return named if named or is_given_whole else None
    rests = [each for each in shown if isinstance(each, Remainder) and not each.piece]
    held = (a for a in exam.answers if a in shown or any(a not in r.without for r in rests))
    return frozenset(held) or (frozenset() if is_given_whole and not shown else None)


def _skips_rows(exam: Exam, examples: Fact) -> bool:
    """Whether the model is asked only after a test that may pass over the examples."""
    shared = () if examples.is_for_a_row else examples.path
    tests = [c for model in exam.models for c in model.path if c not in shared]
    return contradict(tests, examples.rows.conditions) or any(
        (c.negated and not c.asks_if_missing) or _is_open_ended(c) for c in tests
    )


def _is_open_ended(condition: Condition) -> bool:
    return isinstance(condition.side, Interval) and condition.side.low is not None


def _holds_asked_rows(fact: Fact, shown: Part, scored: Part, trace: Trace) -> bool:
    if not shares_rows(Rows((shown,)), Rows((scored,))):
        return False
    picks = shown.beyond(scored)
    if picks or fact.subject:
        return all(_is_blind(condition, fact, trace) for condition in picks)
    # Single rows that are looked up by their position pass for all of them.
    return not fact.is_for_a_row and not any(map(_is_open_ended, scored.beyond(shown)))


def _is_blind(condition: Condition, fact: Fact, trace: Trace) -> bool:
    """Whether it picks the examples with no regard to the row that is being asked."""
    taking = trace.taken.get(condition)
    is_for_a_row = fact.is_for_a_row and (taking is None or taking.is_for_a_row is not False)
    if not is_for_a_row or isinstance(condition.cut, Cut):
        return True
    is_class = isinstance(condition.cut, OnColumn) and isinstance(condition.side, frozenset)
    return is_class and not condition.negated


def _taken_at(fact: Fact, shown: Part, scored: Part, trace: Trace) -> Site:
    picks = shown.beyond(scored)
    taking = trace.taken.get(picks[-1]) if picks and not fact.subject else None
    return taking.site if taking else fact.site
