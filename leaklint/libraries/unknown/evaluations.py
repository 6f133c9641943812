"""What unknown code may do with a model or a score, going by its arguments and its name."""

import re

from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Influence, Kind, of_kind, with_influence
from leaklint.domain.rows import Certainty
from leaklint.domain.trace import Choice, Predicted, Scored, Scoring
from leaklint.interp import classes, convert
from leaklint.interp.library import Call
from leaklint.interp.rows import hearsay, scores
from leaklint.interp.values import Entries, Instance, Items, LibraryObject, Table, Value

_DECIDERS = (
    (re.compile(r"(?i)[\w.]*stop\w*(?:\.\w+)?\("), Choice.STOP),
    (re.compile(r"(?i)[\w.]*(?:sched|plateau)\w*\.step\([^,]*\)$"), Choice.SCHEDULE),
)
# To these, predictions are one more input.
_TAKES_INPUTS = ("fit", "predict", "transform", "encode", "embed", "post_process", "postprocess")


def may_choose(call: Call) -> None:
    """Unknown code acts on a score if it is named for that, as `early_stopping(loss, model)`."""
    if not call.flow.record.last_score:
        return
    if call.name.startswith(("save", "copyfile")):
        scores.chose(call.flow, call.site, Choice.CHECKPOINT)
    numbers = (v for v in call.values if not isinstance(v, LibraryObject | Instance))
    given = with_influence(of_kind(convert.marks_of(*numbers), Kind.SCORE), Influence.VALUE)
    for pattern, what in _DECIDERS if given else ():
        if pattern.match(call.site.text):
            scores.chose(call.flow, call.site, what, given)


def as_evaluation(call: Call) -> Table | None:
    """`evaluate(model, rows)` of another library gives a score on those rows."""
    if not hearsay.evaluates(call.name):
        return None
    holders = [value for value in call.values if isinstance(value, LibraryObject | Instance)]
    models = of_kind(convert.marks_of(*holders), Kind.MODEL)
    given = [v.data for v in call.values if isinstance(v, Table) and v.data.grain is Grain.ROWS]
    held = [data for data in given if call.flow.record.trace.roles.of(data.rows)]
    if not models or len({data.rows for data in held}) != 1:
        return None
    predictions = held[0].holding(Column(models))
    return Table(
        Data.scalar(scores.record(call.flow, call.site, predictions, None, Scoring.BY_NAME))
    )


def as_errors(call: Call, result: Table) -> Table:
    """Unknown code that is given predictions and other rows compares them."""
    if call.name.startswith(_TAKES_INPUTS):
        return result
    values = (
        v
        for value in call.values
        for v in (value.members if isinstance(value, Entries) else [value])
    )
    tables = (value for value in values if isinstance(value, Table | Items))
    given = [data for value in tables if (data := convert.as_data(value)) and data.is_per_row]
    predictions = next((data for data in given if data.is_prediction), None)
    others = (d for d in given if not d.is_prediction)
    truth = predictions and max(
        others, key=lambda d: (d.rows.overlaps(predictions.rows), not d.is_opaque), default=None
    )
    if not (predictions and truth) or (
        truth.is_opaque and not truth.rows.overlaps(predictions.rows)
    ):
        return result
    errors = scores.compared(call.flow, call.site, predictions, truth, result.data)
    is_total = scores.names_a_measure(call.name) or call.name.startswith(("eval", "compute"))
    total = scores.added_up(call.flow, errors) if is_total else None
    return Table(total or errors)


def may_evaluate(call: Call, given: list[Data]) -> None:
    """Unknown code that gets a model or its predictions, and rows, may well score them."""
    rows = [data for data in given if data.grain is Grain.ROWS and not data.is_opaque]
    rows = [data for data in rows if data.rows.certainty is not Certainty.BLANK]
    given_away = (value for value in call.values if value is not call.flow.frame.receiver)
    holders = filter(_may_be_run, given_away if "fit" in call.name else call.values)
    if rows and (models := of_kind(convert.marks_of(*holders), Kind.MODEL)):
        facts = frozenset(mark.fact for mark in models)
        call.flow.record.event(Predicted, call.site, features=rows[0], models=facts)
        for data in rows:
            predictions = data.holding(Column(models))
            call.flow.record.event(
                Scored, call.site, features=None, predictions=predictions, how=Scoring.PERHAPS
            )


def _may_be_run(value: Value) -> bool:
    """An object that only has a model somewhere within it is not given away to be run."""
    if not isinstance(value, Instance):
        return isinstance(value, LibraryObject)
    runs = (classes.member(value.cls, name) for name in ("predict", "forward", "__call__"))
    return isinstance(value.base, LibraryObject) or any(runs)
