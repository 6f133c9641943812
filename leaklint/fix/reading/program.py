"""Where a value may be changed in place, under any of its names."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import product

from leaklint.fix.reading.names import Binding, Names
from leaklint.fix.reading.syntax import argument, is_spelled_out, method, reads_in, receiver, words

# Notebooks use one name for many things, so a variable is a binding, or a name that has none.
Variable = Binding | str

_CHANGE_RECEIVER = words(
    """append extend insert pop popitem remove clear sort reverse update setdefault add fill put
    resize itemset partition setflags"""
)
_CHANGE_ARGUMENT = words("shuffle put place putmask copyto fill_diagonal setattr")
_GIVE_VIEWS = words(
    """reshape ravel view transpose squeeze to_numpy asarray DataFrame Series zip enumerate list
    tuple dict items values get"""
)
_PURE = words(
    """drop fillna astype copy reshape ravel to_numpy tolist select_dtypes array asarray list len
    int round ceil floor"""
)
# These leave their arguments alone, but for the functions above.
_TRUSTED = words(
    """numpy pandas scipy sklearn imblearn matplotlib seaborn plotly xgboost lightgbm catboost keras
    tensorflow collections copy math IPython joblib pickle pprint logging"""
)


class Program(Names):
    def is_changed(
        self, expression: ast.AST, at: ast.AST, without: Collection[ast.AST] = ()
    ) -> bool:
        """Whether a variable of the expression may be changed between there and `at`."""
        return any(
            self.changes(read, expression, at, without=without) for read in reads_in(expression)
        )

    def changes(
        self, name: ast.Name, since: ast.AST, until: ast.AST, without: Collection[ast.AST] = ()
    ) -> list[ast.AST]:
        """The changes to a variable's value that may come between two places, in either order."""
        scope = self.home(since) if isinstance(since, ast.arg) else self.scope(since)
        ends = self.moments(until, scope)
        start = self.takes_effect(since)
        offsets = [start, *(self.last_chance(end, start) for end in ends or ())]
        first, last = min(offsets), len(self.text) if ends is None else max(offsets)

        def is_between(change: ast.AST) -> bool:
            if self.within(change, *without):
                return False
            if not self.within(change, scope) and not self._calls_own_code(first, last):
                return False
            moments = self.moments(change, scope)
            return moments is None or any(first < self.end(moment) <= last for moment in moments)

        shared = self.aliases(name)
        return [c for variable in shared for c in self._changes[variable] if is_between(c)]

    def is_same(self, a: ast.AST | None, b: ast.AST | None) -> bool:
        """Whether two expressions are written alike and have one value."""
        if a is None or b is None or ast.dump(a) != ast.dump(b):
            return False
        return self.is_portable(a, b)

    def is_portable(self, node: ast.AST, at: ast.AST, without: Collection[ast.AST] = ()) -> bool:
        """Whether an expression would have the same value at another place."""
        calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
        is_pure = all(_last_name(call) in _PURE and not self._functions(call) for call in calls)
        is_visible = is_pure and self.is_visible(node, at, without)
        return is_visible and not self.is_changed(node, at, without)

    def has_effects(self, node: ast.AST) -> bool:
        """Whether running this may do more than give a value."""
        is_change = any(self.within(c, node) for many in self._changes.values() for c in many)
        calls = [call for call in ast.walk(node) if isinstance(call, ast.Call)]
        has_state = any(method(c).startswith(("fit", "transform", "predict")) for c in calls)
        return is_change or has_state or any(map(self._functions, calls))

    def aliases(self, name: ast.Name) -> set[Variable]:
        """The variables that may share memory with this one, at any time."""
        found = list(self._variables([name]))
        for variable in found:
            found += self._links[variable].difference(found)
        return set(found)

    def _variables(self, names: Iterable[ast.Name]) -> Iterator[Variable]:
        for name in names:
            if isinstance(name.ctx, ast.Store):
                yield name
            if not isinstance(name.ctx, ast.Store) or self._is_updated(name):
                yield from (binding or name.id for binding in self.reaching(name.id, name))

    def _calls_own_code(self, first: int, last: int) -> bool:
        return any(first < self.end(c) <= last and self._functions(c) for c in self.calls)

    def _functions(self, call: ast.Call) -> list[ast.AST]:
        """The definitions in this file that a call may run."""
        name = call.func.id if isinstance(call.func, ast.Name) else method(call)
        kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
        return [binding for binding in self.bindings.get(name, ()) if isinstance(binding, kinds)]

    @cached_property
    def _links(self) -> dict[Variable, set[Variable]]:
        links = defaultdict(set)
        for holders, value in self._handovers():
            # Most values are new, and then their holders need not be worked out.
            if sources := list(self._variables(self.sharing(value))):
                for holder, source in product(holders, sources):
                    links[source].add(holder)
                    links[holder].add(source)
        return links

    def _handovers(self) -> Iterator[tuple[Iterable[Variable], ast.expr]]:
        """Each value that is given a new name, with the variables that may then hold it."""
        assignments = ast.Assign, ast.AnnAssign, ast.AugAssign, ast.NamedExpr
        for node in self.nodes_of(*assignments, ast.For, ast.comprehension, ast.Call):
            match node:
                case ast.Assign(targets=targets, value=value):
                    # A cell of a table takes a copy, but an entry of a dict does not.
                    names = (name for target in targets for name in self.sharing(target))
                    yield self._variables(names), value
                case (
                    ast.For(target=target, iter=value)
                    | ast.comprehension(target=target, iter=value)
                    | ast.AnnAssign(target=target, value=ast.expr() as value)
                    | ast.NamedExpr(target=target, value=value)
                ):
                    yield self._variables(self.sharing(target)), value
                case ast.AugAssign(target=ast.Name() as target):
                    yield [target], target  # It may be the same object still.
                case ast.Call() if functions := self._functions(node):
                    for function, given in product(functions, _arguments(node)):
                        yield [*self._takers(function, node, given)], given
                case ast.Call() if method(node) == "append":
                    for given in node.args:
                        yield self._variables(self.sharing(receiver(node))), given

    def _takers(self, function: ast.AST, call: ast.Call, given: ast.expr) -> list[ast.arg]:
        """The parameters that an argument may go to."""
        if isinstance(function, ast.FunctionDef) and not method(call) and is_spelled_out(call):
            signature = function.args
            places = dict(enumerate([*signature.posonlyargs, *signature.args]))
            pairs = [*places.items(), *((None, only) for only in signature.kwonlyargs)]
            if found := [p for place, p in pairs if argument(call, place, p.arg) is given]:
                return found
        return [node for node in ast.walk(function) if isinstance(node, ast.arg)]

    def argument_for(self, parameter: ast.arg, call: ast.Call) -> ast.expr | None:
        function = self.home(parameter)
        found = (a for a in _arguments(call) if self._takers(function, call, a) == [parameter])
        return next(found, None)

    def sharing(self, node: ast.AST | None) -> Iterator[ast.Name]:
        """The variables whose memory this value may share."""
        parts: list[ast.expr] = []
        match node:
            case ast.Name() if not self._is_import(node):
                yield node
            case ast.Attribute(attr="shape" | "columns" | "index") if type(node.ctx) is ast.Load:
                return
            case ast.Attribute() | ast.Subscript() | ast.Starred():
                parts = [node.value]
            case ast.Tuple() | ast.List():
                parts = node.elts
            case ast.Dict() | ast.BoolOp():
                parts = node.values
            case ast.IfExp():
                parts = [node.body, node.orelse]
            case ast.Call() if self._functions(node) or _last_name(node) in _GIVE_VIEWS:
                parts = [*_arguments(node), *([receiver(node)] if method(node) else [])]
        for part in parts:
            yield from self.sharing(part)

    def _is_import(self, name: ast.Name) -> bool:
        return name.id in self._only_imported

    @cached_property
    def _only_imported(self) -> set[str]:
        kinds = {name: set(map(type, bindings)) for name, bindings in self.bindings.items()}
        return {name for name in kinds if kinds[name] == {ast.alias}}

    @cached_property
    def _changes(self) -> dict[Variable, list[ast.AST]]:
        changes: dict[Variable, list[ast.AST]] = defaultdict(list)
        for node in self.nodes_of(ast.Subscript, ast.Attribute, ast.AugAssign, ast.Call):
            for changed in self._changed_by(node):
                for variable in self._variables(self.sharing(changed)):
                    at = node if isinstance(node, ast.Call) else self.statement(node)
                    changes[variable].append(at)
        return changes

    def _changed_by(self, node: ast.AST) -> Iterator[ast.expr]:
        if isinstance(node, (ast.Subscript, ast.Attribute)):
            if not isinstance(node.ctx, ast.Load):
                yield node.value
        elif isinstance(node, ast.AugAssign):
            yield node.target
        elif isinstance(node, ast.Call):
            name, in_place = method(node), argument(node, None, "inplace")
            # pandas and NumPy have an `append` and an `add` that give a new value.
            is_new = name in ("append", "add") and not isinstance(self.parent[node], ast.Expr)
            if name in _CHANGE_RECEIVER and not is_new:
                yield receiver(node)
            if name and in_place and getattr(in_place, "value", True):
                yield receiver(node)
            if out := argument(node, None, "out"):
                yield out
            if _last_name(node) in _CHANGE_ARGUMENT or self._is_foreign(node):
                yield from _arguments(node)

    def _is_foreign(self, call: ast.Call) -> bool:
        """Whether it is imported from code that may do anything to its arguments."""
        root = call.func
        while isinstance(root, ast.Attribute):
            root = root.value
        is_imported = isinstance(root, ast.Name) and self._is_import(root) and _arguments(call)
        return bool(is_imported) and self.dotted(root).partition(".")[0] not in _TRUSTED


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _last_name(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else method(call)
