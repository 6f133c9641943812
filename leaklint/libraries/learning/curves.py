"""Metrics that give a rate for each threshold. See `tables/choosing.py` for what picks one."""

from leaklint.domain.columns import Column, Named
from leaklint.domain.data import Data
from leaklint.domain.facts import Kind, of_kind
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.values import Items, Table, Value
from leaklint.libraries.learning import scoring


def rates(*names: str) -> Effect:
    """The thresholds come last. They are predictions, which no label has had a say in."""

    def effect(call: Call) -> Value:
        marks = convert.marks_of(scoring.metric(call, is_curve=True))
        columns = (Column(marks, identity=Named(name) if name else None) for name in names)
        thresholds = Data.scalar(marks - of_kind(marks, Kind.SCORE))
        return Items(map(Table, (*(Data.scalar().holding(c) for c in columns), thresholds)))

    return effect
