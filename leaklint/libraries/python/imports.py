"""Modules that are imported by a name which the code works out."""

from leaklint.interp import calls, classes, convert
from leaklint.interp.library import Call
from leaklint.interp.values import (
    NONE,
    Class,
    Const,
    Entries,
    External,
    Items,
    LibraryObject,
    Module,
    Scope,
    Value,
)
from leaklint.libraries.disk import paths
from leaklint.libraries.python import introspection
from leaklint.project.outline import IMPORTS_BY_NAME


def imports(call: Call) -> Value:
    """`import_module` and `__import__`."""
    key, package = call.first or NONE, call.literal(1, "package")
    name = convert.literal(key)
    if not isinstance(name, str):
        start = introspection.start_of(call.nodes.get(id(key)))
        name = introspection.candidate(call, _siblings(call, start, package), 0)
    else:
        call.flow.settings.named(call.site, key, lambda: _siblings(call, str(name), package))
    if not name:
        return convert.unknown()
    module = _module(call, name, package)
    is_top = call.name == "__import__" and not call.get(3, "fromlist")
    return _module(call, name.partition(".")[0], None) if is_top else module


def _module(call: Call, name: str, package: object) -> Module | External:
    rest = name.lstrip(".")
    level = len(name) - len(rest)
    if level and isinstance(package, str) and package:
        above = package.split(".")[: 1 - level or None]
        rest, level = ".".join([*above, rest]).rstrip("."), 0
    return call.flow.importer.named(rest, level)


def _siblings(call: Call, name: str, package: object) -> list[str]:
    """The modules of the same package, in which a finding could start."""
    above, dot, _ = name.rpartition(".")
    holder = _module(call, above or dot, package) if dot else None
    if not isinstance(holder, Module):
        return []
    folder, project = holder.path.parent if holder.path.suffix else holder.path, call.flow.project
    found = (each for each in project.names_in(folder, ".py") if not each.startswith("_"))
    own = (each for each in found if project.may_learn(folder / each))
    return [f"{above}.{each.removesuffix('.py')}" for each in own]


def locate(call: Call, dotted: Value) -> Value:
    """What a name such as `sklearn.svm.SVC` or `steps.scaling:fit` stands for."""
    text = convert.literal(dotted)
    first, *others = parts = str(text).replace(":", ".").split(".")
    if not isinstance(text, str) or not all(part.isidentifier() for part in parts):
        return convert.unknown()
    value: Value = call.flow.importer.named(first)
    for name in others:
        value = calls.attribute(value, call.having(name=name))
    return value


def locates(call: Call) -> Value:
    return locate(call, call.first or NONE)


class ImportPath(LibraryObject):
    """`sys.path`. Whatever is added to it, and wherever, is looked in last."""

    operators = ("Add",)

    def method(self, call: Call) -> Value:
        if call.name not in ("append", "insert", "extend", "Add", "__setitem__"):
            return convert.unknown()
        paths.extends_import_path(call.having(Items(call.args)))
        return self


class LoadedModules(LibraryObject):
    """`sys.modules`."""

    def method(self, call: Call) -> Value:
        flow, name = call.flow, call.literal(1)
        if call.name not in ("__getitem__", "get") or not isinstance(name, str):
            return convert.unknown()
        is_here = Const(name) == flow.frame.scope.globals.state["__name__"]
        return flow.importer.of(flow.frame.scope) if is_here else flow.importer.named(name)


def specifies(call: Call) -> Value:
    """`spec_from_file_location`. The specification is the module itself."""
    for path in paths.places(call, call.get(1, "location")):
        if path.name in call.flow.project.names_in(path.parent, ".py"):
            return Entries({"module": call.flow.importer.load(path)})
    return convert.unknown()


def from_specification(call: Call) -> Value:
    return calls.attribute(call.first or NONE, call.having(name="module"))


def lists_modules(call: Call) -> Value:
    """`pkgutil.iter_modules`."""
    prefix = call.literal(1, "prefix", default="")
    folders = convert.contents(call.get(0, "path") or NONE)
    names = [name for folder in folders for name in _code_in(call, folder) if name[:2] != "__"]
    fields = ("module_finder", "name", "ispkg")
    kind = Class("ModuleInfo", (), Scope(), fields)
    found = (
        (NONE, Const(f"{prefix}{n.removesuffix('.py')}"), Const(n[-3:] != ".py")) for n in names
    )
    listed = Items(classes.instantiate(kind, call.having(*each)) for each in found)
    return listed if names else call.passed_through()


def code_listed(call: Call) -> Value | None:
    """A listing of a folder, by a file that imports what it finds there."""
    document = call.flow.importer.documents.get(call.site.path)
    if not (document and any(IMPORTS_BY_NAME.search(cell.source) for cell in document.cells)):
        return None
    if call.name == "glob" and not str(call.literal(1)).endswith(".py"):
        return None
    if call.name not in ("glob", "listdir", "iterdir"):
        return None
    folder = call.first or Const(".")
    start = "" if call.name == "listdir" else f"{convert.literal(folder)}/"
    names = [n for n in _code_in(call, folder) if call.name != "glob" or n.endswith(".py")]
    return Items(Const(start + name) for name in names) if names else None


def _code_in(call: Call, folder: Value) -> list[str]:
    found = (call.flow.project.names_in(path, ".py") for path in paths.places(call, folder))
    return next(filter(None, found), [])
