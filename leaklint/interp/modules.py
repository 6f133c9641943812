"""Imports. Modules of the project are interpreted; all others are names for the library."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.domain.losses import Cause, Loss
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.runs.process import Launch
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Const, External, Function, Items, Module, Scope, Value
from leaklint.project import signs
from leaklint.syntax.document import Document
from leaklint.syntax.limits import with_room

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter


class Importer:
    def __init__(self, flow: Interpreter) -> None:
        self._flow = flow
        self._project = flow.project
        self.folders: list[Path] = []  # those that the program has put on its import path
        self.documents: dict[Path, Document] = {}  # all that have run
        self._loaded: dict[Path, Module] = {}
        self._main: Module | None = None
        self._loading = 0
        self._packages: list[Path] = []
        self._running: set[Path] = set()

    @property
    def is_importing(self) -> bool:
        return len(self._running) > 1

    def run_main(self, document: Document) -> Scope:
        """Once for each way in which the project starts it."""
        flow = self._flow
        for launch in flow.library.launches(flow, document) or [Launch()]:
            flow.process.start(launch)
            scope = self._scope(document.path, "__main__")
            self._main = Module(document.path, scope)
            self._run(document, scope)
            flow.library.finish(flow, scope)
            flow.run_pending()
        return scope

    def named(self, name: str, level: int = 0) -> Module | External:
        """The module of this dotted name."""
        return self._main if name == "__main__" and self._main else self._module(name, level)

    def of(self, scope: Scope) -> Module:
        return Module(Path(str(convert.literal(scope.globals.state["__file__"]))), scope.globals)

    def run_file(self, paths: Iterable[Path]) -> None:
        """Run the first script or notebook that is there in the current scope, as `%run` does."""
        document = next(filter(None, map(self._project.read, paths)), None)
        if document and document.path not in self._running:
            self._run(document, self._flow.frame.scope.globals)

    def import_(self, node: cst.Import) -> None:
        for alias in node.names:
            name = get_full_name_for_node(alias.name) or ""
            module = self._module(name, 0)
            if alias.evaluated_alias:
                self._flow.bind(alias.evaluated_alias, module)
            else:
                top = name.partition(".")[0]
                self._flow.bind(top, module if top == name else self._module(top, 0))

    def import_from(self, node: cst.ImportFrom) -> None:
        name = (node.module and get_full_name_for_node(node.module)) or ""
        module = self._module(name, len(node.relative))
        if not isinstance(node.names, cst.ImportStar):
            for alias in node.names:
                member = self.member(module, alias.evaluated_name)
                self._flow.bind(alias.evaluated_alias or alias.evaluated_name, member)
        elif isinstance(module, External):
            self._flow.frame.scope.globals.stars.append(module.name)
        else:
            self._flow.frame.scope.globals.stars += module.scope.stars
            public = [key for key, value in module.scope.state.items() if value and key[0] != "_"]
            listed = convert.names_in(module.scope.state.get("__all__")) or ()
            for key in dict.fromkeys((*public, *map(str, listed))):
                self._flow.bind(key, self.member(module, key))

    def member(self, module: Module | External, name: str) -> Value:
        if isinstance(module, External):
            dotted = f"{module.name}.{name}"
            return self._flow.library.constant(dotted) or External(dotted)
        if value := module.scope.state.get(name):
            assert isinstance(value, Value)
            if not isinstance(value, Function | Module | External) and name[:2] != "__":
                self._flow.record.took_from(module.path, value)
            return value
        package = module.path if module.path.suffix == ".py" else module.path / "__init__.py"
        path = self._project.find(name, 1, package) if package.stem == "__init__" else None
        if path:
            return self.load(path)
        if module.scope.stars and (starred := self._flow.library.unbound(name, module.scope.stars)):
            return External(starred)
        if isinstance(lazy := module.scope.state.get("__getattr__"), Function):
            return Call(self._flow, self._here(), name, []).invoke(lazy, Const(name))
        detail = f"the module `{module.path.stem}` defines no `{name}` that can be read"
        return self._flow.record.lost(Cause.UNREAD_IMPORT, self._here(), detail, name)

    def is_own(self, name: str) -> bool:
        """Whether an absolute import of this name is of the user's code."""
        return self._find(name, 0) is not None

    def _module(self, name: str, level: int) -> Module | External:
        path = self._find(name, level)
        if level and not path:
            detail = f"the module `{'.' * level}{name}` is not there"
            self._flow.record.loss(Cause.UNREAD_IMPORT, self._here(), detail)
        elif not path:
            self._miss(name.partition(".")[0])
        return self.load(path) if path else External(name)

    def misplaced(self, name: str) -> str:
        """The folder of the project that has this module, if no import is looked up there."""
        package, importer = name.partition(".")[0], self._flow.frame.top.path
        if self._flow.library.knows(package) or package in sys.stdlib_module_names:
            return ""
        is_found = self._project.find(package, 0, importer)
        return "" if is_found else self._project.misplaced(package, importer)

    def _miss(self, package: str) -> None:
        flow = self._flow
        if folder := self.misplaced(package):
            detail = f"`{package}` is in `{folder}`, where no import is looked up"
            advice = f'Set `src = ["{folder}"]` in [tool.leaklint].'
            flow.record.trace.losses.append(Loss(Cause.UNREAD_INPUT, self._here(), detail, advice))

    def _here(self) -> NodeSite:
        return self._flow.site(self._flow.frame.statement)

    def _find(self, name: str, level: int) -> Path | None:
        if not level and self._flow.library.covers(name.partition(".")[0]):
            return None
        path = self._project.find(name, level, self._flow.frame.top.path)
        for folder in () if level else self.folders:
            path = path or self._project.find(name, 1, folder / "__init__.py")
        # A mere folder, such as `datasets/` full of tables, does not hide an installed package.
        is_folder = path is not None and path.suffix != ".py"
        return None if is_folder and not level and self._flow.library.knows(name) else path

    def load(self, path: Path) -> Module:
        if path not in self._loaded:
            # Entered before it runs, so that a cycle of imports meets the half-run module.
            module = self._loaded[path] = Module(path, self._scope(path))
            if document := self._project.read(path):
                self._loading += 1
                try:
                    self._import(document, module.scope)
                finally:
                    self._loading -= 1
                self._fill_registries(document)
        return self._loaded[path]

    def _fill_registries(self, document: Document) -> None:
        """Python runs a package before its modules. That matters only where it may fill a registry
        in one of them, and it can wait until no module is half run."""
        if any(signs.shows_registry(cell.source) for cell in document.cells):
            inits = (folder / "__init__.py" for folder in document.path.parents)
            self._packages += takewhile(self._project.exists, inits)
        while self._packages and not self._loading:
            self.load(self._packages.pop())

    def _import(self, document: Document, scope: Scope) -> None:
        """A module runs once, also if the branch that imported it is taken back."""
        flow = self._flow
        changes, path = len(flow.memory.log), flow.record.path
        flow.record.path = ()
        flow.budget.exempt(lambda: self._run(document, scope))
        flow.record.path = path
        flow.memory.keep(changes)

    def _run(self, document: Document, scope: Scope) -> None:
        self._running.add(document.path)
        self.documents[document.path] = document
        depth = max((cell.parsed.depth for cell in document.cells), default=0)
        with_room(depth, lambda: self._flow.run_document(document, scope))
        self._running.discard(document.path)

    def _scope(self, path: Path, name: str | None = None) -> Scope:
        package = self._project.packages(path)
        scope, is_package = Scope(), path.stem == "__init__"
        name = name or ".".join(package if is_package else [*package, path.stem])
        scope.state.update(__name__=Const(name), __file__=Const(str(path)))
        scope.state["__package__"] = Const(".".join(package))
        if is_package or not path.suffix:
            scope.state["__path__"] = Items([Const(str(path.parent if is_package else path))])
        return scope
