"""Prompts, and the models that answer them. A reply is a prediction for the row that was asked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import NO_MARKS, Kind, Mark, Marks, of_kind, values_of
from leaklint.domain.roles import is_answer
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Predicted, Scoring
from leaklint.interp import convert, loops
from leaklint.interp.library import Call
from leaklint.interp.rows import scores, tables, takings, texts
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Table, Value, options

SHOWN = (Kind.EXAMPLES, Kind.INDEX)  # what a prompt shows besides the row that it asks
_PROMPTS = ("system", "instructions", "messages", "input", "prompt", "contents", "message")


def text_of(call: Call, values: Sequence[Value]) -> Data | None:
    """What is sent: one text or conversation, or a list of them with one for each row."""
    parts = [part for value in values for part in convert.contents(value)]
    data = texts.woven(call.flow, call.site, parts)
    is_batch = any(_is_batch(option) for value in values for option in options(value))
    return data.but(grain=Grain.ROWS) if data and data.is_per_row and is_batch else data


def _is_batch(value: Value) -> bool:
    more = value.more if isinstance(value, Items) else None
    if more is None or any(map(texts.is_message, options(more))):
        return False
    return any(map(loops.is_row, convert.contents(more)))


def reply(call: Call, values: Sequence[Value], known: Marks = NO_MARKS) -> Value:
    """`known` is what the model brings along: its examples, and the scores that chose them."""
    record, prompt = call.flow.record, _asked(_questions(values) or text_of(call, values))
    if prompt is None:
        return convert.unknown()
    if judged := _judged(call, prompt):
        return Table(judged)
    fact = record.fact(Kind.MODEL, call.site, Rows())
    record.event(Predicted, call.site, features=prompt, models=frozenset({fact}))
    marks = of_kind(prompt.marks, *SHOWN) | of_kind(known, *SHOWN) | _choices(prompt.marks | known)
    record.replies[fact] = prompt.holding(Column(marks | {Mark(fact)})).but(labels=None)
    return Table(record.replies[fact])


def _questions(values: Sequence[Value]) -> Data | None:
    """Rows that are handed over by themselves are each a question, and no examples for one."""
    given = [data for value in values if (data := convert.as_data(value)) and not data.is_opaque]
    is_alone = len(given) == 1 and any(isinstance(v, Table) and v.data is given[0] for v in values)
    return given[0] if is_alone and given[0].grain is Grain.ROWS else None


def _choices(marks: Marks) -> Marks:
    return of_kind(marks, Kind.SCORE) - {Mark(fact) for fact in values_of(marks, Kind.SCORE)}


def _asked(prompt: Data | None) -> Data | None:
    """A conversation that grows row by row asks the last of the rows that it holds."""
    if prompt is None or prompt.is_per_row:
        return prompt and prompt.but(rows=takings.rows_of(prompt))
    quoted = values_of(prompt.marks, Kind.EXAMPLES)
    last = max(quoted, key=lambda fact: fact.serial, default=None)
    return prompt.but(rows=last.rows, grain=Grain.ONE_ROW) if last else None


def _judged(call: Call, prompt: Data) -> Data | None:
    """A model that is shown a reply and the right answer is a judge, and its verdict a score."""
    answers = [name for name in prompt.flat.keys if is_answer(name)]
    if not answers or call.flow.record.replies.keys().isdisjoint(m.fact for m in prompt.marks):
        return None
    predictions = prompt.holding(prompt.flat.detached())
    truth = tables.unmarked(prompt).holding(Column(origins=prompt.flat.origins))
    marks = scores.record(call.flow, call.site, predictions, truth, Scoring.BY_HAND)
    return predictions.marked(marks)


def requests(call: Call) -> Value:
    """A call to a hosted model, whose other arguments are settings."""
    named = [call.kwargs[name] for name in _PROMPTS if name in call.kwargs]
    return reply(call, [*call.args, *named])


def embedded(call: Call, given: Value | None) -> Value:
    """A frozen encoder learns nothing: each vector is its text in another form."""
    data = text_of(call, [given or NONE])
    if data is None:
        return convert.unknown()
    marks = frozenset({Mark(call.flow.record.fact(Kind.EMBEDDING, call.site, Rows()))})
    return Table(data.holding(data.flat._replace(identity=None).marked(marks)))


def requests_vectors(call: Call) -> Value:
    vectors = embedded(call, call.get(None, "input", "texts", "prompt", "contents") or call.first)
    data = convert.as_rows(vectors)
    one = Entries({"embedding": Table(tables.one_row(data))})
    listed = Items(more=one) if data.grain is Grain.ROWS else Items([one])
    return Entries({"data": listed, "embeddings": vectors, "embedding": vectors})


class Embedder(LibraryObject):
    def method(self, call: Call) -> Value:
        return embedded(call, call.without_receiver().first)


@dataclass(frozen=True)
class Client(LibraryObject):
    """The client of a hosted model, or one of its namespaces, such as `chat.completions`."""

    embeds: bool = False

    def attribute(self, call: Call) -> Value:
        return Client(self.embeds or call.name.startswith("embed"))

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if call.name in ("with_options", "start_chat", "__aenter__"):
            return self
        if self.embeds or call.name.startswith(("embed", "feature_extraction")):
            return requests_vectors(own)
        return requests(own)


def client(call: Call) -> Value:
    return Client()


@dataclass(frozen=True)
class _Response(LibraryObject):
    body: Value

    def attribute(self, call: Call) -> Value:
        return self.body if call.name in ("text", "content") else convert.unknown()

    def method(self, call: Call) -> Value:
        return self.body if call.name == "json" else NONE


def posts(call: Call) -> Value:
    """A request over HTTP goes to a model if its body has a prompt."""
    body = call.get(None, "json")
    entries = body.entries if isinstance(body, Entries) else {}
    prompt = [entries[name] for name in ("messages", "prompt", "inputs") if name in entries]
    return _Response(reply(call, prompt)) if prompt else call.passed_through()


def message(call: Call) -> Value:
    return Entries({"role": Const(call.name), "content": call.get(0, "content") or NONE})


def examples(call: Call, given: Value | None) -> Marks:
    """The marks of rows that a library is given to show as examples."""
    if given is None or isinstance(given, Const):
        return NO_MARKS
    subject = call.site_of(given) or call.site
    data = call.rows(given)
    fact = call.flow.record.fact(Kind.EXAMPLES, call.site, takings.rows_of(data), subject=subject)
    return frozenset({Mark(fact, about=texts.examples_in(data))})
