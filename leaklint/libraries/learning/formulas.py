"""Models that get their rows when they are built, as arrays or by a formula such as `y ~ a + b`."""

import re

from leaklint.domain.data import Data, Shape
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.rows import picking
from leaklint.interp.values import Items, Table, Value
from leaklint.libraries.learning.estimators import features_of
from leaklint.libraries.learning.models import Model, Predicts, is_predicting

# A quoted name, or a word that is no function, module, keyword argument or string.
_COLUMN = re.compile(
    r"""Q\(\s*['"](.+?)['"]\s*\)|`(.+?)`|'[^']*'|"[^"]*"|(?<![\w.])([^\W\d]\w*)\b(?!\s*[(.]|\s*=[^=])"""
)
_NOT_COLUMNS = {"True", "False", "None", "Treatment", "Sum", "Poly", "Helmert", "Diff"}
_REMOVED = re.compile(r"-\s*(\w+)(?![^()]*\))")  # outside any brackets


class BuiltOnRows(Model):
    def __init__(self, call: Call, spec: Predicts, rows: Value | None, labels: Value | None):
        super().__init__(call, spec)
        self.rows, self.labels = rows, labels
        self.nodes = call.nodes

    def method(self, call: Call) -> Value:
        call.nodes.update(self.nodes)  # so that messages can name the rows
        if call.name in ("fit", "fit_regularized", "fit_constrained"):
            self.fit(call, self.rows, self.labels)
            return self
        is_prediction = is_predicting(call.name) or call.name == "get_prediction"
        if is_prediction and (rows := features_of(call) or call.get(None, "exog") or self.rows):
            return Table(self.predict(call, rows))
        return super().method(call)

    def attribute(self, call: Call) -> Value:
        if call.name == "fittedvalues" and self.rows:
            return Table(self.predict(call, self.rows))
        return super().attribute(call)


def regression(call: Call) -> Value:
    """`endog` is the target, and `exog` the features."""
    return BuiltOnRows(call, Predicts(), call.get(1, "exog"), call.get(0, "endog"))


def by_formula(call: Call) -> Value:
    formula = call.literal(0, "formula")
    spec = Predicts(by_column=lambda _, later, data: _sides(later, formula, data))
    rows, subset = call.get(1, "data"), call.data(2, "subset")
    if rows and subset:
        rows = Table(picking.pick_rows(call.flow, convert.as_rows(rows), subset))
    return BuiltOnRows(call, spec, rows, None)


def matrices(labels_first: bool) -> Effect:
    """The design matrix of a formula, after that of its target."""

    def effect(call: Call) -> Value:
        data = convert.as_rows(call.get(1, "data"))
        features, labels = _sides(call, call.literal(0, "formula_like"), data)
        pair = [Table(labels or data.holding(data.flat.vague())), Table(features)]
        return Items(pair) if labels_first else pair[1]

    return effect


def _sides(call: Call, formula: object, data: Data) -> tuple[Data, Data | None]:
    if not isinstance(formula, str):
        return data.vague(), None
    left, _, right = formula.rpartition("~")
    targets, removed = _columns(left), _REMOVED.findall(right)
    names = [name for name in _columns(right) if name not in removed]
    call.flow.record.saw_columns(data, *targets, *names)
    takes_all = re.search(r"(?<![\w)])\.(?!\w)", right)
    features = data.drop([*targets, *removed]) if takes_all else data.select(names)
    return features, data.select(targets, Shape.SERIES) if targets else None


def _columns(terms: str) -> list[str]:
    found = ("".join(groups) for groups in _COLUMN.findall(terms))
    return [name for name in dict.fromkeys(found) if name and name not in _NOT_COLUMNS]
