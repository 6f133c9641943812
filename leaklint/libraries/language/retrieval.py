"""Indexes, which know the rows and columns that they hold. What they find is a prediction."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from leaklint.domain import algebra
from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Grain, Shape
from leaklint.domain.facts import NO_MARKS, Fact, Kind, Mark, Marks
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Searched
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.memory import Mutable
from leaklint.interp.rows import selection, tables, takings, texts
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Table, Value, options
from leaklint.libraries.disk import files
from leaklint.libraries.language import prompts
from leaklint.libraries.series import pieces
from leaklint.libraries.stub import words

_FILLS = ("add", "aadd", "upsert", "upload", "insert", "index", "update", "write_documents")
_SEARCHES = ("search", "query", "retriev", "relevan", "get_top_n", "scores", "get_nns", "invoke")
_NOTES = words("metadata metadatas payload payloads meta extra_info")
_PLACE_OF_NOTES = {"from_texts": 2, "add_texts": 1}
_NO_TEXT = words("id ids id_ doc_id collection_name")
_FILTERS = ("filter", "filters", "where", "query_filter")
_TEXT_FIELDS = "page_content text content document id id_ node_id doc_id score"

# How a library gives out what it found, from the text and from the notes on it.
Layout = Callable[[Data, Value], Value]


def _hit(text: Data, notes: Value) -> Entries:
    found = Table(tables.one_row(text).but(is_part=True))
    fields = dict.fromkeys(_TEXT_FIELDS.split(), found)
    return Entries({**fields, "metadata": notes, "payload": notes, "node": found})


def hits(text: Data, notes: Value) -> Value:
    return Items(more=_hit(text, notes))


def points(text: Data, notes: Value) -> Value:
    return Entries(dict.fromkeys(("points", "matches"), hits(text, notes)))


def lists(text: Data, notes: Value) -> Value:
    fields = dict.fromkeys(("documents", "ids", "distances"), Table(text))
    return Entries({**fields, "metadatas": Items(more=Items(more=notes))})


def arrays(text: Data, notes: Value) -> Value:
    return Table(text)


class Index(Mutable, LibraryObject):
    """`marks` tell of the text that it holds, and `notes` of what is only kept beside it."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(marks=NO_MARKS, notes=None)
        self._layout = layout

    @property
    def marks(self) -> Marks:
        marks: Marks = self.state["marks"]
        return marks

    def join(self, key: str, versions: Sequence[Any], join_values: Callable[..., Any]) -> Any:
        return NO_MARKS.union(*versions) if key == "marks" else join_values(versions)

    def attribute(self, call: Call) -> Value:
        return Table(Data.scalar())

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        if call.name.startswith(_FILLS):
            return self.fill(own)
        if any(word in call.name for word in _SEARCHES):
            is_scored = call.name.endswith(("with_score", "with_relevance_scores"))
            layout = points if call.name == "query_points" else self._layout
            found = self.search(own, layout)
            if is_scored and isinstance(found, Items) and found.more:
                return Items(more=Items([found.more, Table(Data.scalar())]))
            return found
        if call.name in ("reset", "delete_collection"):
            call.flow.memory.write(self, "marks", NO_MARKS)
        return Table(Data.scalar())

    def fill(self, call: Call) -> Value:
        at = _PLACE_OF_NOTES.get(call.name, len(call.args))
        named = call.kwargs | dict(zip(["metadatas"], call.args[at:], strict=False))
        parts = list(_fields(Entries(named, Items(call.args[:at] + call.args[at + 1 :]))))
        marks = self.marks
        for data in (data for is_note, value in parts if not is_note for data in _tables(value)):
            marks |= {Mark(_fact(call, data), about=texts.columns_in(data))}
        call.flow.memory.write(self, "marks", marks)
        notes = [data for is_note, value in parts if is_note for data in _tables(value)]
        if notes:
            call.flow.memory.write(self, "notes", Table(_noted(call, algebra.stacked(notes))))
        return self

    def search(self, call: Call, layout: Layout) -> Value:
        query = prompts.text_of(call, _query(call))
        if query is None or not query.is_per_row:
            return convert.unknown()
        record = call.flow.record
        # A filter may keep the row that is asked out of what it finds.
        is_open = (call.get(None, *_FILTERS) or NONE) == NONE
        held = self.marks if is_open else NO_MARKS
        if record.replies.keys().isdisjoint(mark.fact for mark in query.marks):
            record.event(Searched, call.site, marks=held, query=query)
        found = frozenset({Mark(record.fact(Kind.MODEL, call.site, Rows()))})
        text = query.holding(Column(held | found))
        notes = convert.as_data(self.state["notes"]) if is_open else None
        notes = (notes or text).but(rows=query.rows, grain=Grain.ONE_ROW, is_part=True)
        return layout(text, Table(notes.marked(found)))


def _query(call: Call) -> list[Value]:
    """`get_top_n` is also given the texts to pick from."""
    return call.values[:1] if call.name == "get_top_n" else call.values


def _fact(call: Call, data: Data) -> Fact:
    return call.flow.record.fact(Kind.INDEX, call.site, takings.rows_of(data))


def _noted(call: Call, notes: Data) -> Data:
    """A note counts only once it is read, so each column has a mark of its own."""
    fact = _fact(call, notes)
    columns = {
        key: Column(frozenset({Mark(fact, about=column.keys)}))
        for key, column in notes.columns.items()
    }
    rest = notes.rest and notes.rest.marked(frozenset({Mark(fact)}))
    return notes.but(columns=columns, rest=rest, shape=Shape.FRAME if columns else Shape.ARRAY)


def _fields(value: Value, depth: int = 5) -> Iterator[tuple[bool, Value]]:
    """The parts of documents, each with whether it is a note."""
    for option in options(value) if depth else ():
        if isinstance(option, Entries):
            for key, entry in option.entries.items():
                if key in _NOTES:
                    yield True, entry
                elif key not in _NO_TEXT:
                    yield from _fields(entry, depth - 1)
            yield from _fields(option.more or NONE, depth - 1)
        elif isinstance(option, Items):
            yield from (field for member in option.members for field in _fields(member, depth - 1))
        elif isinstance(option, Table) and not _NOTES.isdisjoint(option.data.columns):
            yield False, Table(option.data.drop(_NOTES))
        else:
            yield False, option


def _tables(value: Value) -> list[Data]:
    data = convert.as_data(value)
    return [data] if data and data.rows and not texts.is_unknown(data) else []


def index(layout: Layout) -> Effect:
    """A class that may be given its texts when it is built."""
    return lambda call: Index(layout).fill(call)


class Database(LibraryObject):
    """Keeps indexes by name. It gives them out, or takes the name with each call."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._indexes: dict[Hashable, Index] = {}

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        name = convert.symbol(own.get(0, "name", "collection_name") or NONE)
        found = self._indexes.setdefault(name, Index(self._layout))
        if call.name.endswith(("_collection", "Index")) and not call.name.startswith(("del", "up")):
            return found
        return call.flow.call_method(found, own)


def document(call: Call) -> Value:
    text = call.get(0, "page_content", "text", "content") or NONE
    notes = call.get(1, "metadata", "extra_info", "meta") or Entries()
    return Entries({"page_content": text, "text": text, "metadata": notes})


class Splitter(LibraryObject):
    """Cuts documents into chunks, which have the same rows and columns."""

    def method(self, call: Call) -> Value:
        given = call.without_receiver().first or NONE
        members = given.members if isinstance(given, Items) else []
        return given if any(isinstance(each, Entries) for each in members) else pieces.chunks(call)


class Documents(LibraryObject):
    """A loader of documents that are the rows of a table."""

    def __init__(self, text: Data) -> None:
        self._text = text

    def method(self, call: Call) -> Value:
        return Items(more=document(call.having(Table(tables.one_row(self._text)))))


def from_frame(call: Call) -> Value:
    name = call.get(1, "page_content_column") or Const("text")
    return Documents(selection.pick_columns(call.flow, call.input, name))


def from_csv(call: Call) -> Value:
    data = convert.as_rows(files.loads(Shape.FRAME)(call.having(call.first or NONE)))
    if names := convert.names_in(call.get(None, "content_columns")):
        return Documents(data.select(names))
    return Documents(data.drop(convert.names_in(call.get(2, "metadata_columns")) or ()))
