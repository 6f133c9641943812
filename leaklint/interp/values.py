"""What an expression can evaluate to."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import libcst as cst

from leaklint.domain import algebra
from leaklint.domain.data import Data
from leaklint.domain.facts import NO_MARKS, Marks
from leaklint.domain.roles import Claim
from leaklint.domain.rows import Certainty, Source
from leaklint.interp.memory import Mutable, new_serial
from leaklint.interp.site import NodeSite

if TYPE_CHECKING:
    from leaklint.interp.library import Call


class Value:
    """The base of all values."""


class Change(NamedTuple):
    """A setting, with a value other than its default."""

    setting: str
    value: Hashable


@dataclass(frozen=True)
class Const(Value):
    """A literal. It may be the value of a `setting`, or be other after one of the `changes`."""

    value: Hashable
    marks: Marks = NO_MARKS
    setting: str | None = field(default=None, compare=False)
    changes: tuple[Change, ...] = field(default=(), compare=False)


NONE = Const(None)


@dataclass(frozen=True)
class External(Value):
    """A name from outside the project, such as `pandas.read_csv`."""

    name: str


@dataclass(frozen=True)
class Either(Value):
    """One of several values, depending on the path that was taken."""

    options: tuple[Value, ...]


@dataclass(frozen=True)
class Slice(Value):
    low: Value
    high: Value
    step: Value = NONE


class Table(Mutable, Value):
    """Data on the heap, so that aliases see the changes made in place."""

    joins_first = True

    def __init__(
        self,
        data: Data,
        view: tuple[Table, Value] | None = None,
        inputs: Sequence[Data] = (),
    ) -> None:
        self.serial, self.data = new_serial(), data
        self.view = view  # the table and the column that a change to this one writes through to
        self.is_read = False  # whether a variable that holds it has been evaluated
        self.inputs = inputs  # what went into the unknown call that gave this
        self.whole: Data | None = None  # the data set that a subset still refers to
        self.is_object = False  # whether that call was of a class

    @property
    def state(self) -> dict[str, Any]:  # type: ignore[override]
        """Its own attributes, so that reading `data` costs no call. Write it through `Memory`."""
        return vars(self)

    def join(self, key: str, versions: Sequence[Any], join_values: Callable[..., Any]) -> Any:
        return reduce(algebra.either, versions) if key == "data" else join_values(versions)


@dataclass(frozen=True)
class Indexer(Value):
    """A way to subscript a table by rows first, as `loc` and `iloc` are."""

    table: Table
    positional: bool


class Container(Mutable, Value):
    """The entries that are known, and `more`, which stands for any number of others."""

    @property
    def more(self) -> Value | None:
        more: Value | None = self.state["more"]
        return more

    @cached_property
    def source(self) -> Source:
        """A container of literals can serve as data too."""
        return Source(self.serial, Certainty.UNKNOWN)


class Items(Container):
    """A list, tuple or set."""

    is_ranked = False  # whether it has been sorted
    files: Mapping[tuple[int, Data], Table] = MappingProxyType({})  # those taken by their number

    def __init__(self, items: Iterable[Value] = (), more: Value | None = None) -> None:
        super().__init__(items=tuple(items), more=more)

    @property
    def items(self) -> tuple[Value, ...]:
        items: tuple[Value, ...] = self.state["items"]
        return items

    @property
    def members(self) -> list[Value]:
        return [*self.items, *options(self.more)]

    def join(self, key: str, versions: Sequence[Any], join_values: Callable[..., Any]) -> Any:
        if key == "more":
            return join_values(versions)
        if len({len(version) for version in versions}) > 1:
            longest = max(versions, key=len)
            others = (item for version in versions for item in version if item not in longest)
            return (*longest, *dict.fromkeys(others))
        return tuple(join_values(column) for column in zip(*versions, strict=True))


class Entries(Container):
    """A dict. `more_keys` stands for the keys of `more`."""

    owner: Mutable | None = None  # the object or scope whose attributes these are
    default: Value | None = None  # what makes the entry for a key that is missing

    def __init__(
        self,
        entries: Mapping[Any, Value] | None = None,
        more: Value | None = None,
        more_keys: Value | None = None,
    ) -> None:
        super().__init__(entries=dict(entries or {}), more=more, more_keys=more_keys)

    @property
    def entries(self) -> dict[Hashable, Value]:
        entries: dict[Hashable, Value] = self.state["entries"]
        return entries

    @property
    def members(self) -> list[Value]:
        return [*self.entries.values(), *options(self.more)]

    @property
    def keys(self) -> Items:
        return Items(map(Const, self.entries), self.state["more_keys"])

    def join(self, key: str, versions: Sequence[Any], join_values: Callable[..., Any]) -> Any:
        if key != "entries":
            return join_values(versions)
        names = dict.fromkeys(name for version in versions for name in version)
        return {name: join_values([v[name] for v in versions if name in v]) for name in names}


class Scope(Mutable):
    """The variables of a module, a class body or one call."""

    def __init__(self, parent: Scope | None = None, is_class: bool = False) -> None:
        super().__init__()
        self.parent = parent
        self.is_class = is_class
        self.outer: dict[str, Scope] = {}  # names that are declared global or nonlocal
        self.stars: list[str] = []  # external modules that were imported whole
        self.places: dict[str, NodeSite] = {}  # where each variable last got a table

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @property
    def globals(self) -> Scope:
        return self.parent.globals if self.parent else self


@dataclass(frozen=True, eq=False)
class Module(Value):
    """A module of the project."""

    path: Path
    scope: Scope


@dataclass(eq=False)
class Function(Value):
    node: cst.FunctionDef | cst.Lambda
    site: NodeSite
    scope: Scope
    defaults: dict[str, Value]
    decorators: frozenset[str] = frozenset()
    owner: Class | None = None
    wrapped: Function | None = None  # what a decorator has put this one in the place of
    launcher: Value | None = None  # what a framework has made of it, which supplies its arguments

    @property
    def name(self) -> str:
        own = self.node.name.value if isinstance(self.node, cst.FunctionDef) else "lambda"
        return f"{self.owner.name}.{own}" if self.owner else own

    @property
    def heading(self) -> NodeSite:
        """Its name, where it is defined."""
        return self.site._replace(node=getattr(self.node, "name", self.site.node))


@dataclass(frozen=True, eq=False)
class Class(Value):
    name: str
    bases: tuple[Value, ...]
    scope: Scope
    fields: tuple[str, ...] = ()  # annotated names, which a dataclass takes as arguments

    @cached_property
    def lineage(self) -> tuple[Class, ...]:
        inherited = [c for base in self.bases if isinstance(base, Class) for c in base.lineage]
        return (self, *reversed(dict.fromkeys(reversed(inherited))))

    @property
    def all_fields(self) -> list[str]:
        return [name for ancestor in reversed(self.lineage) for name in ancestor.fields]


class Instance(Mutable, Value):
    """An object of one of the user's classes. `base` is the library object that it extends."""

    def __init__(self, cls: Class) -> None:
        super().__init__()
        self.cls = cls
        self.base: Value | None = None
        self.unfinished: Callable[[], object] | None = None  # its constructor, if that was put off
        self.claim: Claim | None = None  # what the code says that its rows are for
        self.examples: tuple[list[Value], Data] | None = None  # its rows, for these attributes


@dataclass(frozen=True)
class Super(Value):
    instance: Instance
    after: Class


@dataclass(frozen=True)
class Bound(Value):
    """A method that was looked up and not yet called."""

    receiver: Value
    name: str


@dataclass(frozen=True, eq=False)
class Partial(Value):
    function: Value
    args: Sequence[Value] = ()
    kwargs: dict[str, Value] = field(default_factory=dict)
    after: Sequence[Value] = ()  # arguments that follow the caller's


class LibraryObject(Value):
    """An object whose behaviour a library table defines, such as an estimator."""

    operators: tuple[str, ...] = ()  # those that `method` serves, by the name of libcst's node

    @property
    def marks(self) -> Marks:
        """The facts in its state."""
        return NO_MARKS

    def attribute(self, call: Call) -> Value:
        return Bound(self, call.name)

    def method(self, call: Call) -> Value:
        """Also serves `__call__`, `__getitem__` and `__iter__`, which gives a list."""
        return call.without_receiver().passed_through()

    def assigned(self, call: Call) -> None:
        """Its attribute `call.name` is set."""

    def marked(self, marks: Marks) -> Value:
        return self

    def extended_by(self, cls: Class) -> None:
        """It is the base of an object of this class of the user's."""

    def hides(self, method: Function) -> bool:
        """Whether that method of the user's need not run until something depends on it."""
        return False

    def before(self, call: Call) -> Value | None:
        """A method of that object is called. A result stands in for the user's code."""
        return None

    def returned(self, call: Call, result: Value) -> Value:
        """What the user's code gave for that call."""
        return result


@dataclass(frozen=True, eq=False)
class Deferred(Value):
    """An expression over columns that has no rows until it is evaluated on a table."""

    on: Callable[[Data], Value]

    def combined(self, operator: str, other: Value | None = None) -> Deferred | None:
        """What an operator gives, where the expression has its own meaning for it."""
        combine = getattr(self.on, "combined", None)
        result = combine and combine(operator, getattr(other, "on", None))
        return Deferred(result) if result else None


def options(value: Value | None) -> tuple[Value, ...]:
    if value is None:
        return ()
    return value.options if isinstance(value, Either) else (value,)
