"""Steps that add lags and windows of their columns, as feature-engine's do."""

from leaklint.domain.data import Shape
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import selection
from leaklint.interp.values import NONE, Const, Table, Value
from leaklint.libraries.learning.estimators import FITS, Estimator, features_of
from leaklint.libraries.series import time


class Lagger(Estimator):
    """Each window is shifted by `periods` too, so none has its own row."""

    def method(self, call: Call) -> Value:
        rows = features_of(call)
        if rows is None or call.name not in ("transform", "fit_transform"):
            return self if call.name in FITS else super().method(call)
        data, names = convert.as_rows(rows), self.setting(0, "variables") or NONE
        read = data if names == NONE else selection.pick_columns(call.flow, data, names)
        periods = self.setting(None, "periods") or Const(1)
        lagged = convert.as_rows(time.shifts(call.having(Table(read), periods)))
        return Table(data.assign(call.flow.record.family(), lagged.flat, 0).but(shape=Shape.FRAME))
