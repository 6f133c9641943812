"""Attributions of a model's output to its columns."""

from dataclasses import dataclass

from leaklint.domain.data import Data
from leaklint.domain.facts import Kind, Marks, of_kind
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import LibraryObject, Table, Value


@dataclass(frozen=True)
class Explainer(LibraryObject):
    """What it gives has learned what the model has, as the model's own importances have."""

    model: Marks

    def attribute(self, call: Call) -> Value:
        return Table(Data.scalar(self.model))

    method = attribute


def explains(call: Call) -> Value:
    return Explainer(of_kind(convert.marks_of(call.get(0, "model")), Kind.MODEL))
