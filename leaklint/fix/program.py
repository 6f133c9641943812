"""The trace's record of variables and objects, tied to the names in the text."""

import ast
from collections import defaultdict
from collections.abc import Callable, Collection

from leaklint.domain.accesses import Access, Place
from leaklint.fix.source import (
    WORD,
    Source,
    is_loaded,
    last_name,
    method,
    names_in,
    receiver,
    require,
)
from leaklint.interp.values import External, Function, Module, Value, options
from leaklint.libraries.stub import words
from leaklint.syntax.document import Document

_BINDERS = (
    *(ast.arg, ast.alias, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler),
    *(ast.MatchAs, ast.MatchStar),
)
_REFLECTION = words("globals locals vars exec eval")
_RUN_STRINGS = words("run_cell_magic run_line_magic magic system eval query")


def _strings_in(node: ast.AST) -> list[str]:
    return [str(part.value) for part in ast.walk(node) if isinstance(part, ast.Constant)]


class Program(Source):
    """A time is an index into `accesses`. A name that has none is in code that the trace left out,
    so it may stand for any variable that is spelt like it."""

    def __init__(
        self, document: Document, accesses: list[Access], is_exported: Callable[[str], bool]
    ) -> None:
        super().__init__(document)
        self.accesses = accesses
        self._is_exported = is_exported
        self.reads: dict[str, list[ast.Name]] = defaultdict(list)
        self.bindings: dict[str, list[ast.AST]] = defaultdict(list)
        self.timeline: dict[str, list[int]] = defaultdict(list)
        self._times: dict[str, dict[ast.AST, list[int]]] = {}
        self._stored_by: dict[int, ast.AST | None] = {}  # for the time of each read
        self._statements: dict[Place, ast.stmt | None] = {}
        self._by_statement: dict[tuple[str, bool], dict[ast.AST, list[ast.AST]]] = {}
        self._made: dict[ast.Call, list[Value]] = {}
        for node in self.nodes:
            self._index(node)
        own = {access.scope for access in accesses if access.place.path == self.path}
        for time, access in enumerate(accesses):
            if access.place.path == self.path:
                self.timeline[access.name].append(time)
            elif access.scope and access.scope in own:  # as under `%run`
                self.timeline.setdefault(access.name, [])
                if not isinstance(access.value, External | Module | Function):
                    self.hidden.add(access.name)
        strings = [call for call in self.calls if method(call) in _RUN_STRINGS]
        for holder in (*strings, *map(self.statement, self.bindings["__all__"])):
            self.hidden.update(WORD.findall(" ".join(_strings_in(holder))))

    def _index(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Store) or isinstance(self.parent[node], ast.AugAssign):
                self.reads[node.id].append(node)
            if not is_loaded(node):
                self.bindings[node.id].append(node)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            self.hidden.update(node.names)
        elif isinstance(node, _BINDERS):
            name = (
                node.arg if isinstance(node, ast.arg) else getattr(node, "asname", "") or node.name
            )
            self.bindings[(name or "").partition(".")[0]].append(node)

    def require_closed(self) -> None:
        """No code can get at a variable without naming it."""
        reached = [r for name in _REFLECTION if not self.bindings[name] for r in self.reads[name]]
        for node in (*reached, *self.bindings["__main__"]):
            is_of_object = last_name(node) == "vars" and getattr(self.parent[node], "args", None)
            require(is_of_object, "{} can reach any variable.", node)
        for call in (call for call in self.calls if method(call) in _RUN_STRINGS):
            given = " ".join(_strings_in(call)).split()
            is_shared = "-i" in given or not any(word.endswith(".py") for word in given)
            require(given[:1] != ["run"] or not is_shared, "`%run` shares this file's variables.")

    def times(self, name: ast.Name) -> list[int]:
        if name.id not in self._times:
            found = self._times[name.id] = defaultdict(list)
            latest: dict[int, ast.AST | None] = {}
            for time in self.timeline.get(name.id, ()):
                access, nodes = self.accesses[time], self._spelling(time)
                self._stored_by[time] = latest.get(access.scope)
                if access.binds:
                    latest[access.scope] = nodes[0] if len(nodes) == 1 else None
                elif not nodes:  # in code that was given as a string
                    self.hidden.add(name.id)
                for node in nodes:
                    found[node].append(time)
        return self._times[name.id].get(name, [])

    def _spelling(self, time: int) -> list[ast.AST]:
        """The names that an access may be. The target of a loop is bound from within its body."""
        access = self.accesses[time]
        if access.place not in self._statements:
            self._statements[access.place] = self.statement_at(access.place.span)
        statement = self._statements[access.place]
        if (key := (access.name, access.binds)) not in self._by_statement:
            self._by_statement[key] = defaultdict(list)
            for node in self.bindings[access.name] if access.binds else self.reads[access.name]:
                self._by_statement[key][self.statement(node)].append(node)
        around = [statement, *self.loops(statement)] if statement else []
        return next(filter(None, map(self._by_statement[key].get, around)), [])

    def seen(self, node: ast.AST | None) -> list[Access]:
        return [self.accesses[t] for t in self.times(node)] if isinstance(node, ast.Name) else []

    def values(self, node: ast.AST | None) -> list[Value]:
        """All that a variable, or the making of an estimator, was seen to be."""
        while node and method(node) in ("fit", "set_output"):
            node = receiver(node)
        if isinstance(node, ast.Attribute) and node.attr == "best_estimator_":
            return self.values(node.value)
        if isinstance(node, ast.Call) and not self._made:
            for access in map(self.accesses.__getitem__, self.timeline[""]):
                if (call := self.call_at(access.place.span)) and isinstance(access.value, Value):
                    self._made.setdefault(call, []).append(access.value)
        found = self._made.get(node, []) if isinstance(node, ast.Call) else []
        held = (access.value for access in self.seen(node) if isinstance(access.value, Value))
        return list(dict.fromkeys([*found, *(each for value in held for each in options(value))]))

    def dotted(self, node: ast.AST | None) -> str:
        """The library's name for what an expression is, or calls."""
        node = node.func if isinstance(node, ast.Call) else node
        if isinstance(node, ast.Attribute):
            base = "" if isinstance(node.value, ast.Call) else self.dotted(node.value)
            return base and f"{base}.{node.attr}"
        if not isinstance(node, ast.Name):
            return ""
        if not self.bindings[node.id] and node.id in ("print", "display", "len"):
            return f"builtins.{node.id}"  # also in code that the trace left out
        found = self.values(node)
        return found[0].name if len(found) == 1 and isinstance(found[0], External) else ""

    def function(self, call: ast.AST | None, *packages: str) -> str:
        """The last name of what is called, if it is from one of these packages."""
        dotted = self.dotted(call) if isinstance(call, ast.Call) else ""
        return dotted.rpartition(".")[2] if dotted.partition(".")[0] in packages else ""

    def holders(
        self, holds: Callable[[Access], bool], times: range | None = None
    ) -> list[ast.Name]:
        """Each read that gave such a value, and those of these variables that were not traced."""
        times = range(len(self.accesses)) if times is None else times
        matches = {time for time in times if holds(self.accesses[time])}
        names = sorted({self.accesses[time].name for time in matches})
        reads = (read for name in names for read in self.reads[name])
        return [r for r in reads if not self.times(r) or not matches.isdisjoint(self.times(r))]

    def require_in_sight(self, holds: Callable[[Access], bool], exported: bool = True) -> None:
        """No code but this file's gets such a value. Without `exported`, an importer may."""
        for access in filter(holds, self.accesses):
            require(access.place.path == self.path, "Another file gets the step or its result.")
            self.require_visible(access.name)
            is_read = exported and self.is_exported(access.name)
            require(not is_read, f"Another file may read `{access.name}`.")

    def require_visible(self, name: str) -> None:
        require(name not in self.hidden, f"`{name}` is used by code that leaklint cannot follow.")

    def is_exported(self, name: str) -> bool:
        is_global = any(self.scope(binding) is self.tree for binding in self.bindings[name])
        return is_global and self._is_exported(name)

    def source(self, read: ast.AST | None) -> ast.Name | None:
        """The one assignment whose value a read gets."""
        if not isinstance(read, ast.Name):
            return None
        binding, *others = {self._stored_by[time] for time in self.times(read)} or {None}
        if others or not isinstance(binding, ast.Name) or read.id in self.hidden:
            return None
        if self.scope(binding) is not self.scope(read):
            return binding if len(self.bindings[read.id]) == 1 else None
        statement = self.statement(binding)
        is_certain = self.precedes(statement, read) or statement in self.loops(read)
        return binding if is_certain and not self.is_rebound(read.id, binding, read) else None

    def is_rebound(
        self, name: str, since: ast.AST, until: ast.AST, without: Collection[ast.AST] = ()
    ) -> bool:
        """Whether a variable may be assigned between two places, were some statements gone."""
        for binding in self.bindings[name]:
            statement = self.statement(binding)
            done = self.end(binding if hasattr(statement, "body") else statement)
            is_between = self.start(since) < done <= self.reach(since, until)
            is_same = self.scope(binding) in (self.scope(since), self.scope(until))
            if is_between and is_same and binding is not since and statement not in without:
                return True
        return name in self.hidden

    def readers(self, binding: ast.Name) -> list[ast.Name]:
        """Every read that may get this assignment's value."""
        scopes = {access.scope for access in self.seen(binding)}
        self.require_visible(binding.id)

        def may_see(read: ast.Name) -> bool:
            if self.times(read) and scopes.isdisjoint(a.scope for a in self.seen(read)):
                return False
            if source := self.source(read):
                return source is binding
            is_earlier = self.start(read) < self.end(self.statement(binding))
            is_once = not any(self.within(read, loop) for loop in self.loops(binding))
            return not (is_earlier and is_once and self.scope(read) is self.scope(binding))

        return list(filter(may_see, self.reads[binding.id]))

    def assigned(self, binding: ast.AST | None) -> ast.expr | None:
        """The expression in `name = expression`, or in `name, other = expression, another`."""
        parent = self.parent[binding] if binding else None
        if isinstance(parent, ast.Tuple) and isinstance(whole := self.assigned(parent), ast.Tuple):
            is_even = not any(isinstance(e, ast.Starred) for e in (*parent.elts, *whole.elts))
            pairs = zip(parent.elts, whole.elts, strict=False)
            return next((value for name, value in pairs if name is binding and is_even), None)
        return (
            parent.value if isinstance(parent, ast.Assign) and parent.targets == [binding] else None
        )

    def origin(self, node: ast.expr) -> ast.expr:
        """The expression behind a variable, as far as that is certain."""
        earlier = self.assigned(self.source(node))
        return self.origin(earlier) if earlier and self.start(earlier) < self.start(node) else node

    def target(self, value: ast.AST) -> ast.Name | None:
        """The name in `name = value`."""
        match self.parent[value]:
            case ast.Assign(targets=[ast.Name() as name]) if name is not value:
                return name
        return None

    def period(self, node: ast.AST) -> range:
        """From the first time that some code ran to the last."""
        times = [time for name in names_in(node) for time in self.times(name)]
        return range(min(times), max(times) + 1) if times else range(0)

    def follows(self, node: ast.AST, statement: ast.stmt) -> bool:
        """Whether `node` only runs once the statement has."""
        function = self.scope(node)
        if self.precedes(statement, node) or function is self.scope(statement):
            return self.precedes(statement, node)
        # A function that is named sooner may be a callback, which the trace does not run then.
        named = self.reads[getattr(function, "name", "")]
        beside = (read for read in named if self.scope(read) is self.scope(statement))
        is_later = self.period(node).start > self.period(statement).start
        is_named = not isinstance(function, ast.Lambda)
        return is_later and is_named and all(self.precedes(statement, read) for read in beside)
