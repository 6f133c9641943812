"""Which assignments a read of a variable may see, and which reads an assignment may reach.

A binding is the node that gives a name its value: a target, a parameter, an import or a `def`.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator

from leaklint.fix.reading.order import COMPREHENSIONS, Order
from leaklint.fix.reading.syntax import WORD, Unsafe, method, reads_in, require
from leaklint.syntax import Document

Binding = ast.AST

_BINDERS = (
    *(ast.arg, ast.alias, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler),
    *(ast.MatchAs, ast.MatchStar, ast.MatchMapping),
)
_REFLECTION = frozenset({"globals", "locals", "vars", "exec"})
_RUNS_STRINGS = frozenset({"run_cell_magic", "run_line_magic", "magic", "system", "eval", "query"})


def name_of(binding: Binding) -> str:
    match binding:
        case ast.Name(id=name) | ast.arg(arg=name):
            return name
        case ast.alias():
            return binding.asname or binding.name.partition(".")[0]
    return getattr(binding, "name", None) or getattr(binding, "rest", None) or ""


class Names(Order):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.reads: dict[str, list[ast.Name]] = defaultdict(list)
        self.bindings: dict[str, list[Binding]] = defaultdict(list)
        for node in self.nodes_of(ast.Name, ast.Global, ast.Nonlocal, *_BINDERS):
            if isinstance(node, ast.Name):
                if not isinstance(node.ctx, ast.Store) or self._is_updated(node):
                    self.reads[node.id].append(node)
                if not isinstance(node.ctx, ast.Load):
                    self.bindings[node.id].append(node)
            elif isinstance(node, ast.Global | ast.Nonlocal):
                self.hidden.update(node.names)
            elif name := name_of(node):
                self.bindings[name].append(node)
        self._sorted: dict[str, dict[ast.AST, list[Binding]]] = {}
        self._imports: dict[str, set[str]] = {}
        self._reached: dict[tuple[object, ...], frozenset[Binding | None]] = {}
        for holder in self._strings_with_names():
            texts = (n.value for n in ast.walk(holder) if isinstance(n, ast.Constant))
            self.hidden.update(word for text in texts for word in WORD.findall(str(text)))

    def _is_updated(self, target: ast.Name) -> bool:
        return isinstance(self.parent[target], ast.AugAssign)

    def _strings_with_names(self) -> Iterator[ast.AST]:
        for call in self.calls:
            function = call.func.id if isinstance(call.func, ast.Name) else ""
            is_reflection = function in _REFLECTION and not (function == "vars" and call.args)
            require(not is_reflection, "variables that are reached by name only")
            if function == "eval" or method(call) in _RUNS_STRINGS:
                yield call
        yield from map(self.statement, self.bindings["__all__"])

    def home(self, binding: Binding) -> ast.AST:
        """The scope that a binding belongs to."""
        if isinstance(binding, ast.arg):
            return self.parent[self.parent[binding]]
        for outer in self.ancestors(binding):
            if isinstance(outer, ast.comprehension) and self.within(binding, outer.target):
                return self.parent[outer]
        return self.scope(binding)

    def _by_home(self, name: str) -> dict[ast.AST, list[Binding]]:
        if name not in self._sorted:
            homes = self._sorted[name] = {}
            for binding in sorted(self.bindings[name], key=self.takes_effect):
                homes.setdefault(self.home(binding), []).append(binding)
        return self._sorted[name]

    def owner(self, name: str, node: ast.AST) -> ast.AST:
        """The scope whose variable `name` is, when it is read at `node`."""
        homes = self._by_home(name)
        for outer in self.ancestors(node):
            is_own = isinstance(outer, COMPREHENSIONS) and outer in homes
            if is_own and not self.within(node, outer.generators[0].iter):  # type: ignore[attr-defined]
                return outer
        scope = self.scope(node)
        while scope is not self.tree and (scope not in homes or isinstance(scope, ast.ClassDef)):
            scope = self.scope(scope)
        return scope

    def moments(
        self, node: ast.AST, scope: ast.AST, callers: Collection[ast.AST] = ()
    ) -> list[ast.AST] | None:
        """The places in the scope's own code at which `node` runs. None is for any time."""
        function = self.scope(node)
        if function is scope:
            return [node]
        if function in callers:
            return []
        calls = self.calls_of(function)
        found = [self.moments(call, scope, (*callers, function)) for call in calls or ()]
        if not found or None in found:
            return None
        return [moment for moments in found for moment in moments or ()]

    def calls_of(self, function: ast.AST) -> list[ast.Call] | None:
        """Every call of a function, unless it can be run in some other way."""
        if not isinstance(function, ast.FunctionDef) or function.decorator_list:
            return None
        is_lazy = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in ast.walk(function))
        if is_lazy or isinstance(self.parent[function], ast.ClassDef):
            return None
        reads = self.reads[function.name]
        calls = [c for r in reads if isinstance(c := self.parent[r], ast.Call) and c.func is r]
        return calls if len(calls) == len(reads) and function.name not in self.hidden else None

    def reaching(
        self, name: str, node: ast.AST, without: Collection[ast.AST] = ()
    ) -> frozenset[Binding | None]:
        """What `name` may be at `node`, were some statements gone. None is for unbound."""
        key = name, node, *without
        if key not in self._reached:
            self._reached[key] = frozenset(self._reaching(name, node, without))
        return self._reached[key]

    def _reaching(
        self, name: str, node: ast.AST, without: Collection[ast.AST]
    ) -> set[Binding | None]:
        scope = self.owner(name, node)
        own = self._by_home(name).get(scope, [])
        own = [b for b in own if not self.within(b, *without)] if without else own
        moments = None if isinstance(scope, COMPREHENSIONS) else self.moments(node, scope)
        if moments is None:
            return set(own) or {None}
        return {binding for moment in moments for binding in self.latest(own, moment)}

    def sole(self, read: ast.AST | None) -> Binding | None:
        """The one binding that a read sees."""
        if not isinstance(read, ast.Name) or read.id in self.hidden:
            return None
        found = self.reaching(read.id, read)
        return next(iter(found)) if len(found) == 1 else None

    def readers(self, binding: Binding) -> list[ast.Name]:
        name = name_of(binding)
        if name in self.hidden or isinstance(self.home(binding), ast.ClassDef):
            raise Unsafe(f"every use of `{name}`")
        return [read for read in self.reads[name] if binding in self.reaching(name, read)]

    def assigned(self, binding: Binding | None) -> ast.expr | None:
        """The expression in `name = expression`, or in `name, other = expression, another`."""
        parent = self.parent[binding] if binding else None
        if isinstance(parent, ast.Tuple) and isinstance(whole := self.assigned(parent), ast.Tuple):
            pairs = zip(parent.elts, whole.elts, strict=False)
            is_plain = not any(isinstance(e, ast.Starred) for e in (*parent.elts, *whole.elts))
            return next((value for target, value in pairs if target is binding and is_plain), None)
        is_assignment = isinstance(parent, ast.Assign) and parent.targets == [binding]
        return parent.value if is_assignment or isinstance(parent, ast.AnnAssign) else None  # type: ignore[union-attr]

    def target(self, value: ast.AST) -> ast.Name | None:
        """The name in `name = value`."""
        match self.parent[value]:
            case ast.Assign(targets=[ast.Name() as name]) if name is not value:
                return name
        return None

    def holder(self, value: ast.AST) -> ast.Name | None:
        """The same, also in `name, other = value, another` and `name: kind = value`."""
        names = (n for n in ast.walk(self.statement(value)) if isinstance(n, ast.Name))
        return next((name for name in names if self.assigned(name) is value), None)

    def value(self, node: ast.expr) -> ast.expr:
        """The expression behind a variable, as far as that is certain."""
        seen = {node}
        while (earlier := self.assigned(self.sole(node))) and earlier not in seen:
            seen.add(node := earlier)
        return node

    def dotted(self, node: ast.AST) -> str:
        """The imported name that an expression is. An unbound name is left as it is."""
        if isinstance(node, ast.Attribute):
            return f"{base}.{node.attr}" if (base := self.dotted(node.value)) else ""
        return self.imported(node.id, node) if isinstance(node, ast.Name) else ""

    def imported(self, name: str, node: ast.AST) -> str:
        if name not in self._imports:
            self._imports[name] = set(map(self.import_of, self.bindings.get(name, ())))
        found = set(self._imports[name])
        if len(found) > 1 or "" in found:  # Otherwise it means one thing, wherever it stands.
            found = {self.import_of(binding) for binding in self.reaching(name, node) if binding}
        return name if not found else found.pop() if len(found) == 1 else ""

    def import_of(self, binding: Binding) -> str:
        if not isinstance(binding, ast.alias):
            return ""
        statement = self.parent[binding]
        if isinstance(statement, ast.ImportFrom):
            return f"{'.' * statement.level}{statement.module or ''}.{binding.name}"
        return binding.name if binding.asname else name_of(binding)

    def library_name(self, call: ast.AST | None, *packages: str) -> str:
        """The plain name of what is called, if it is from these packages or from out of sight."""
        *modules, name = (self.dotted(call.func) if isinstance(call, ast.Call) else "").split(".")
        return name if not modules or modules[0] in packages else ""

    def is_after(self, statement: ast.AST, node: ast.AST) -> bool:
        """Whether `node` never runs unless the statement has."""
        moments = self.moments(node, self.scope(statement))
        return moments is not None and all(self.is_certain(statement, m) for m in moments)

    def is_visible(
        self, expression: ast.AST, at: ast.AST, without: Collection[ast.AST] = ()
    ) -> bool:
        """Whether the variables of an expression are the same ones at another place."""
        return all(
            self.reaching(read.id, read, without) == self.reaching(read.id, at, without)
            for read in reads_in(expression)
            if not self.within(self.owner(read.id, read), expression)
        )
