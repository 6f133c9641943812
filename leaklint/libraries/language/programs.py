"""DSPy: programs, the optimisers that give them examples, and their evaluation."""

from __future__ import annotations

from dataclasses import dataclass, replace

from leaklint.domain.columns import Column
from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Influence, Kind, Mark, Marks, of_kind
from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores, tables, takings
from leaklint.interp.values import NONE, Entries, LibraryObject, Table, Value
from leaklint.libraries.language import prompts
from leaklint.libraries.learning import scoring


@dataclass(frozen=True, eq=False)
class Program(LibraryObject):
    """`student` is the program that this one was compiled from."""

    student: Value | None = None
    learned: Marks = NO_MARKS

    @property
    def marks(self) -> Marks:
        return self.learned

    def marked(self, marks: Marks) -> Value:
        return replace(self, learned=self.learned | of_kind(marks, Kind.SCORE))

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if call.name not in ("__call__", "forward", "acall", "batch"):
            return self
        inner = [call.flow.call(self.student, own)] if self.student else []
        return prompts.reply(own, [*own.values, *inner], self.learned)


def runs(call: Call) -> Value:
    """A module of the user's is called."""
    module, own = call.args[0], call.without_receiver()
    result = call.flow.call_method(module, own.but(name="forward"))
    return (
        result if of_kind(convert.marks_of(result), Kind.MODEL) else prompts.reply(own, own.values)
    )


def example(call: Call) -> Value:
    whole = call.get(0, "base", "**")
    return whole if isinstance(whole, Table | Entries) else Entries(call.kwargs)


def _scored(call: Call, program: Value, rows: Value) -> Value:
    data = call.rows(rows)
    data = data.but(rows=takings.rows_of(data))
    asked = Table(tables.one_row(data.holding(data.flat.detached())))
    own = call.but(args=[], kwargs={"**": asked})
    own.complete = False
    marks = convert.marks_of(call.flow.call(program, own))
    return scoring.score(call, data.holding(Column(marks)).but(blur=data.blur), data)


@dataclass(frozen=True, eq=False)
class Optimizer(LibraryObject):
    given: Marks  # the examples that it was built with

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if call.name != "compile":
            return own.passed_through()
        shown = self.given | prompts.examples(own, own.get(None, "trainset"))
        program = Program(own.get(0, "student", "program"), shown)
        if (judges := own.get(None, "valset") or NONE) == NONE:
            return program
        best = convert.marks_of(_scored(own, program, judges))
        scores.chose(call.flow, call.site, Choice.BEST, best)
        return program.marked(frozenset(Mark(mark.fact, Influence.BEST) for mark in best))


def optimizer(call: Call) -> Value:
    return Optimizer(
        prompts.examples(call, call.get(1 if call.name == "KNNFewShot" else None, "trainset"))
    )


@dataclass(frozen=True, eq=False)
class Evaluation(LibraryObject):
    rows: Value | None

    def method(self, call: Call) -> Value:
        program, rows = call.get(1, "program"), call.get(3, "devset") or self.rows
        if not (program and rows):
            return Table(Data.scalar())
        score = _scored(call, program, rows)
        scores.report(call.flow, call.site, score)  # It logs the score itself.
        return score


def evaluation(call: Call) -> Value:
    return Evaluation(call.get(None, "devset"))
