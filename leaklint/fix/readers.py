"""Shows that all the code which reads a step or its results keeps its meaning after a repair.

A step that keeps its rows and its columns, and promises no range, gives the same kind of table
whichever rows it learned from. With any other, each reader must be one that is listed here.
"""

import ast
from collections.abc import Collection, Sequence

from leaklint.domain.accesses import Access
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Fact, Influence, Kind, of_kind, with_influence
from leaklint.fix.looks import is_checked, is_measure, is_shown
from leaklint.fix.program import Program
from leaklint.fix.source import argument, is_loaded, last_name, method, receiver, require
from leaklint.fix.steps import Step, holding, members, mentions, takes
from leaklint.fix.tables import datas
from leaklint.interp.values import Function, Value
from leaklint.libraries.refit import Columns
from leaklint.libraries.stub import words

CROSS_VALIDATIONS = words(
    "cross_validate cross_val_score cross_val_predict learning_curve permutation_test_score"
)
PREDICTS = words("predict predict_proba predict_log_proba decision_function score")
_TRANSFORMS = words("transform fit_transform fit_resample inverse_transform")
_CONVERSIONS = words(
    "toarray todense tocsr astype copy to_numpy values ravel flatten array asarray hstack iloc"
)
# Fitted state with one entry for each column, and none for each row.
_STATE = words(
    """mean_ scale_ var_ min_ center_ data_min_ data_max_ data_range_ statistics_ components_
    explained_variance_ explained_variance_ratio_"""
)
_OF_ANY_COLUMNS = words(
    """get_support get_feature_names_out get_feature_names get_params n_features_in_ n_components_
    feature_names_in_ scores_ pvalues_ support_ ranking_ classes_ best_score_ best_params_
    cv_results_"""
)


class Readers:
    """`rewritten` is the code that the repair replaces. With `per_fold`, the steps are fitted anew
    in each pass of a loop, so what one pass learns does not line up with the next."""

    def __init__(
        self,
        program: Program,
        steps: Sequence[Step],
        facts: Collection[Fact],
        rewritten: Collection[ast.AST],
        per_fold: bool = False,
    ) -> None:
        self.program, self.steps, self.rewritten = program, steps, rewritten
        self._facts, self._per_fold = facts, per_fold
        least = Columns.NEW if per_fold else Columns.LEARNED
        self._range = any(step.refit.bounded for step in steps)
        self._columns = any(step.learns and step.refit.columns >= least for step in steps)
        self._rows = any(step.resamples for step in steps)
        self._is_strict = self._range or self._columns or self._rows
        self._models: list[Value] = []

    def _is_derived(self, data: Data) -> bool:
        """Whether it was made from what the steps gave, other than by a model."""
        own = [mark.fact.serial for mark in data.marks if mark.fact in self._facts]
        outputs = of_kind(with_influence(data.marks, Influence.VALUE), Kind.MODEL, Kind.SCORE)
        return bool(own) and all(mark.fact.serial < max(own) for mark in outputs)

    def _holds_rows(self, access: Access) -> bool:
        return any(d.grain is not Grain.SUMMARY and self._is_derived(d) for d in datas(access))

    def of_results(self) -> list[ast.Name]:
        return self._outside(self.program.holders(self._holds_rows))

    def of_steps(self) -> list[ast.Name]:
        """The mentions of the steps and their parts that may come after the fit."""
        program, found = self.program, []
        for step in self.steps:
            for read in self._outside(mentions(program, step.estimator)):
                is_beside = program.scope(read) is program.scope(step.fit)
                is_sooner = is_beside and program.start(read) < program.start(step.fit)
                is_once = not any(program.within(read, loop) for loop in program.loops(step.fit))
                if not (is_sooner and is_once):
                    found.append(read)
                else:
                    self._require(self._stays_in_sight(read), read)
        return found

    def _stays_in_sight(self, mention: ast.Name) -> bool:
        """Code that the trace does not follow could keep the step, and read it after the fit."""
        name = self.program.attribute(mention)
        is_used_up = self.program.called(mention) is not None and name != "get_params"
        is_followed = name in ("named_steps", "steps") or name.endswith("_")
        return is_used_up or is_followed if name else self._is_handed_on(mention)

    @property
    def is_exported(self) -> bool:
        holds = holding(part for step in self.steps for part in members(step.estimator))
        return any(self.program.is_exported(a.name) for a in filter(holds, self.program.accesses))

    def check(self) -> None:
        program = self.program
        if self._is_strict:
            program.require_in_sight(self._holds_rows)
            require(not self.is_exported, "Another file may read the step.")
        for read in self._outside(program.holders(lambda a: any(map(self._is_derived, datas(a))))):
            is_of_size = is_measure(program, read) and not (self._rows or self._columns)
            self._require(is_of_size or not is_checked(program, read), read)
        for read in self.of_results():
            self._require(self._suits(read), read)
        for read in self.of_steps():
            self._require(self._suits_step(read), read)
        for read in program.holders(holding(self._models)) if self._columns else ():
            self._require(self._suits_model(read), read)

    def _outside(self, reads: list[ast.Name]) -> list[ast.Name]:
        return [read for read in reads if not self.program.within(read, *self.rewritten)]

    def _require(self, is_harmless: bool, read: ast.AST) -> None:
        changes = {"rows": self._rows, "columns": self._columns, "range": self._range}
        what = " or the ".join(name for name in changes if changes[name]) or "values"
        reason = f"{{}} may count on the {what} that the step gives now."
        require(is_harmless, reason, self.program.statement(read))

    def _suits(self, node: ast.AST) -> bool:
        program = self.program
        parent, call = program.parent[node], program.taker(node)
        if not self._is_strict or is_measure(program, node) or is_shown(program, node):
            return True
        if call:
            return self._suits_call(call)
        match parent:
            case ast.Assign(targets=[ast.Name() | ast.Tuple() as target]):
                return all(isinstance(e, ast.Name) for e in getattr(target, "elts", [target]))
            case ast.Tuple() | ast.List():
                return self._suits(parent)
            case ast.Compare(ops=[ast.Eq() | ast.NotEq()]):  # of labels and predictions
                return not (self._columns or self._range)
            case ast.Attribute(attr=name, ctx=ast.Load()):
                if name == "append" or (name == "reshape" and not (self._columns or self._rows)):
                    return name == "append" or self._suits(program.parent[parent])
                return name in _CONVERSIONS and self._suits(program.called(node) or parent)
            case ast.Subscript(slice=key, ctx=ast.Load()) if key is not node:
                contents = [access.data and access.data.is_per_row for access in program.seen(key)]
                takes_rows = isinstance(key, ast.Slice) or (bool(contents) and all(contents))
                return not self._rows and (takes_rows or not self._columns) and self._suits(parent)
        return False

    def _suits_call(self, call: ast.Call) -> bool:
        program, name = self.program, last_name(call)
        function = program.function(call, "sklearn")
        found = program.values(receiver(call) if method(call) else call.func)
        if function in CROSS_VALIDATIONS:
            return self._takes(program.values(argument(call, 0, "estimator")))
        if function == "train_test_split":
            return not self._rows and self._suits(call)
        if function and ".metrics." in program.dotted(call):
            return not self._range or not any(word in name for word in ("log", "deviance"))
        if found and all(isinstance(value, Function) for value in found):
            return not any(value.decorators for value in found if isinstance(value, Function))
        if name in _TRANSFORMS:
            is_own = all(any(step.estimator is value for step in self.steps) for value in found)
            return bool(found) and (is_own or self._takes(found)) and self._suits(call)
        if name in PREDICTS or name in ("fit", "evaluate"):
            return self._takes(found)
        if name == "append":
            return isinstance(receiver(call), ast.Name) and not self._columns and not self._rows
        is_converted = name in _CONVERSIONS or (name == "reshape" and not self._columns)
        return is_converted and bool(program.function(call, "numpy", "scipy")) and self._suits(call)

    def _takes(self, estimators: list[Value]) -> bool:
        self._models += estimators
        return bool(estimators) and all(takes(e, self._range, self._columns) for e in estimators)

    def _suits_step(self, node: ast.AST) -> bool:
        program = self.program
        parent, name = program.parent[node], program.attribute(node)
        if is_checked(program, node) or not is_loaded(parent):
            return False
        if name in ("fit", "fit_resample", "inverse_transform") or name in _OF_ANY_COLUMNS:
            return not self._rows or name == "fit_resample"
        if name in _TRANSFORMS:
            return self._suits(program.parent[parent])
        if name in ("named_steps", "named_transformers_") or isinstance(parent, ast.Subscript):
            return self._suits_step(parent)
        if name:
            is_alike = name in _STATE and not self._columns
            return is_alike or (not self._rows and is_shown(program, parent))
        return self._is_handed_on(node)

    def _is_handed_on(self, node: ast.AST) -> bool:
        """Whether an estimator is saved, or goes where the trace follows it."""
        program = self.program
        parent, call = program.parent[node], program.taker(node)
        if isinstance(parent, ast.Tuple | ast.List | ast.Dict):
            return self._is_handed_on(parent)
        if call:
            is_own = any(isinstance(value, Function) for value in program.values(call.func))
            is_copied = program.function(call, "sklearn") in CROSS_VALIDATIONS
            is_saved = program.function(call, "joblib", "pickle", "sklearn") == "dump"
            is_part = bool(program.values(call))
            return is_own or is_copied or is_saved or is_part or is_shown(program, node)
        return isinstance(parent, ast.Return | ast.Assign | ast.Expr | ast.For | ast.Delete)

    def _suits_model(self, node: ast.AST) -> bool:
        """What a model has learned has an entry for each column, too."""
        program = self.program
        parent, name = program.parent[node], program.attribute(node)
        if name in ("fit", "best_estimator_"):
            inner = program.called(node) or parent
            is_named = program.target(inner) is not None
            return is_named if name == "fit" and is_named else self._suits_model(inner)
        if name.endswith("_"):
            return name in _OF_ANY_COLUMNS or is_shown(program, parent)
        if self._per_fold:
            return name in PREDICTS | _TRANSFORMS or isinstance(parent, ast.Expr)
        return bool(name) or self._is_handed_on(node) or is_shown(program, node)
