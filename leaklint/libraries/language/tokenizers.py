"""Tokenizers. One that is trained, or given new tokens, is learned state."""

from __future__ import annotations

from dataclasses import dataclass

from leaklint.domain.data import Data, Shape
from leaklint.domain.facts import Kind, Mark, of_kind
from leaklint.domain.rows import Rows
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Bound, Const, Items, LibraryObject, Table, Value
from leaklint.libraries.disk import files
from leaklint.libraries.language import prompts
from leaklint.libraries.learning.estimators import SAVES, Estimator
from leaklint.libraries.stub import words

_ENCODES = words(
    """__call__ apply_chat_template batch_encode_plus encode encode_batch encode_plus tokenize
    convert_tokens_to_ids"""
)
_DECODES = words("decode batch_decode decode_batch convert_ids_to_tokens pad")
_TEXTS = ("text", "text_pair", "text_target", "conversation", "images", "audio", "sequence", "**")


class Tokenizer(Estimator):
    def __init__(self, call: Call) -> None:
        super().__init__(call.having(name="PreTrainedTokenizer"))
        inner = (value for value in call.values if isinstance(value, Tokenizer))
        self.state["marks"] = convert.marks_of(*inner)

    def attribute(self, call: Call) -> Value:
        return Bound(self, call.name) if call.name in _ENCODES | _DECODES else Table(Data.scalar())

    def method(self, call: Call) -> Value:
        name, given = call.name, call.without_receiver()
        if name in _ENCODES:
            return self._encoded(given)
        if name in _DECODES and (data := convert.as_data(given.first)):
            return Table(data.but())
        if name in SAVES or name == "push_to_hub":
            return files.save(call, self, given.first)
        if name == "train_new_from_iterator":
            return Tokenizer(call.having())._learn(given, given.first)
        if name in ("train_from_iterator", "add_tokens") or _adds_special_tokens(given):
            self._learn(given, given.first)
        elif name == "train" and (paths := given.get(0, "files")):
            listed = paths.members if isinstance(paths, Items) else [paths]
            self._learn(given, Items(files.reads_text(call.having(p)) for p in listed))
        return Table(Data.scalar())

    def _learn(self, call: Call, texts: Value | None) -> Value:
        parts = (convert.as_data(part) for part in convert.contents(texts or NONE))
        rows = Rows.union(data.rows for data in parts if data)
        sites = {"subject": call.site_of(texts), "learner": call.site_of(self)}
        fact = call.flow.record.fact(Kind.TRANSFORMER, call.site, rows, owner=self.serial, **sites)
        call.flow.memory.write(self, "marks", self.state["marks"] | {Mark(fact)})
        return self

    def _encoded(self, call: Call) -> Value:
        texts = [*call.args, *(call.kwargs[name] for name in _TEXTS if name in call.kwargs)]
        data = prompts.text_of(call, texts)
        if data is None:
            return Table(convert.unknown().data.marked(self.marks))
        call.flow.record.applied(call.site, self.marks, data)
        encoded = data.holding(data.flat.vague(), Shape.ARRAY)
        return Table(encoded.marked(of_kind(self.marks, Kind.TRANSFORMER)))


def _adds_special_tokens(call: Call) -> bool:
    """Not where a token that it has is given another job, as the end of text is for padding."""
    given = convert.contents(call.first or NONE) if call.name == "add_special_tokens" else ()
    return any(isinstance(token, Const) and token.value != "<|endoftext|>" for token in given)


@dataclass(frozen=True)
class Collator(LibraryObject):
    """Pads batches. A trainer saves its tokenizer."""

    tokenizer: Value


def collator(call: Call) -> Value:
    return Collator(call.get(0, "tokenizer") or NONE)
