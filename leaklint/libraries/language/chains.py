"""LangChain and LlamaIndex: templates, models and retrievers, and the chains made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from leaklint.domain.facts import NO_MARKS, Kind, Marks, of_kind
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import texts
from leaklint.interp.values import (
    NONE,
    Bound,
    Entries,
    Function,
    Items,
    LibraryObject,
    Table,
    Value,
)
from leaklint.libraries.language import prompts, retrieval
from leaklint.libraries.language.retrieval import Index
from leaklint.libraries.stub import words

_RUNS = words(
    """__call__ invoke ainvoke batch abatch run arun predict apredict apply generate agenerate
    stream query aquery chat achat complete acomplete render substitute safe_substitute
    retrieve aretrieve get_relevant_documents select_examples parse"""
)


@dataclass(frozen=True, eq=False)
class Step(LibraryObject):
    """Passes text on, adding its `parts`. If it `answers`, a model reads the result."""

    parts: tuple[Value, ...] = ()
    answers: bool = False
    own: Marks = NO_MARKS
    operators = ("BitOr",)

    @property
    def marks(self) -> Marks:
        return self.own | convert.marks_of(*self.parts)

    def marked(self, marks: Marks) -> Value:
        return replace(self, own=self.own | of_kind(marks, Kind.SCORE))

    def attribute(self, call: Call) -> Value:
        return Bound(self, call.name) if call.name in _RUNS else self

    def method(self, call: Call) -> Value:
        if call.name == "BitOr":
            return chained(call.args)
        own = call.without_receiver()
        if call.name in _RUNS or call.name.startswith(("format", "evaluate", "aevaluate")):
            return self._run(own)
        return chained([self, *own.values])  # such as `bind`, `partial` and `pipe`

    def _run(self, call: Call) -> Value:
        given = [*call.args[:1], *(v for name, v in call.kwargs.items() if name != "config")]
        shown = [*given, *(self._result(call, part, given) for part in self.parts)]
        if self.answers:
            return prompts.reply(call, shown, self.own)
        if [part for part in self.parts if isinstance(part, Index)] == list(self.parts) != []:
            return shown[-1]
        text = prompts.text_of(call, shown)
        return Table(text.marked(self.own)) if text else convert.unknown()

    def _result(self, call: Call, part: Value, given: list[Value]) -> Value:
        if isinstance(part, Index):
            return part.search(call.having(*given), self._layout)
        if isinstance(part, Function):
            text = prompts.text_of(call, given)
            return call.invoke(part, Table(text) if text else convert.unknown())
        return part

    @property
    def _layout(self) -> retrieval.Layout:
        return retrieval.hits if len(self.parts) == 1 and not self.answers else retrieval.arrays


def chained(values: Sequence[Value], answers: bool = False) -> Step:
    found = list(convert.contents(Items(values)))
    steps = [each for each in found if isinstance(each, Step)]
    parts = [each for each in found if isinstance(each, Index | Function | Table)]
    return Step(
        tuple(dict.fromkeys([*(part for step in steps for part in step.parts), *parts])),
        answers or any(step.answers for step in steps),
        NO_MARKS.union(*(s.own for s in steps), of_kind(convert.marks_of(*values), Kind.SCORE)),
    )


def step(call: Call) -> Value:
    return chained(call.values)


def model(call: Call) -> Value:
    """A model, or anything that is built around the one that the library has by default."""
    return chained([v for v in call.values if not isinstance(v, Table)], answers=True)


def template(call: Call) -> Value:
    """A template, or a selector of examples. Either may be given rows to show."""
    takes_first = call.name == "from_examples"
    given = call.get(0 if takes_first else None, "examples")
    others = list(convert.contents(Items(value for value in call.values if value is not given)))
    text = texts.woven(call.flow, call.site, others)
    made = chained([*(v for v in others if isinstance(v, Step)), Table(text) if text else NONE])
    return replace(made, own=made.own | prompts.examples(call, given))


class Store(Index):
    """An index that can be a step of a chain."""

    operators = ("BitOr",)

    def __init__(self, call: Call) -> None:
        super().__init__(retrieval.hits)
        given = (each for each in convert.contents(Items(call.values)) if isinstance(each, Index))
        self.state["marks"] = convert.marks_of(*given)
        self.fill(call)

    def method(self, call: Call) -> Value:
        if call.name == "BitOr":
            return chained(call.args)
        if call.name.startswith("as_"):
            settings = call.get(None, "search_kwargs")
            is_filtered = isinstance(settings, Entries) and "filter" in settings.entries
            parts = [Store(call.having()) if is_filtered else self, *call.kwargs.values()]
            return chained(parts, answers=call.name != "as_retriever")
        return super().method(call)
