"""The contract between the interpreter and the library tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

import libcst as cst

from leaklint.domain.data import Data
from leaklint.interp import convert
from leaklint.interp.runs.process import Launch
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Function, Instance, LibraryObject, Scope, Value
from leaklint.syntax.document import Document

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

UNKNOWN = object()


@dataclass(slots=True, eq=False)
class Call:
    """A call, evaluated. A method's receiver is its first argument, so that `x.mean(0)` and
    `mean(x, 0)` look the same."""

    flow: Interpreter
    site: NodeSite
    name: str
    args: list[Value]
    kwargs: dict[str, Value] = field(default_factory=dict)
    nodes: dict[int, cst.CSTNode] = field(default_factory=dict)  # by the id of an argument
    complete: bool = True  # False if `*` or `**` brought arguments that are not known

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]

    def get(self, position: int | None, *keywords: str) -> Value | None:
        for keyword in keywords:
            if keyword in self.kwargs:
                return self.kwargs[keyword]
        return self.args[position] if position is not None and position < len(self.args) else None

    def literal(self, position: int | None, *keywords: str, default: object = None) -> object:
        """The argument's value, `default` if it is not given, or UNKNOWN."""
        value = self.get(position, *keywords)
        return default if value is None else convert.literal(value, UNKNOWN)

    def data(self, position: int | None, *keywords: str) -> Data | None:
        return convert.as_data(self.get(position, *keywords))

    @property
    def first(self) -> Value | None:
        """The receiver or first argument, whatever its keyword."""
        return self.args[0] if self.args else next(iter(self.kwargs.values()), None)

    @property
    def input(self) -> Data:
        return self.rows(self.first)

    def rows(self, value: Value | None) -> Data:
        """The value where rows are expected, which may be one of the user's data sets."""
        return self.flow.rows_of(value)

    def site_of(self, value: Value | None) -> NodeSite | None:
        node = self.nodes.get(id(value))
        return NodeSite(self.site.top, self.site.statement, node) if node else None

    def but(
        self,
        *,
        site: NodeSite | None = None,
        name: str | None = None,
        args: list[Value] | None = None,
        kwargs: dict[str, Value] | None = None,
    ) -> Call:
        """Like `dataclasses.replace`, which is too slow for every call."""
        return Call(
            self.flow,
            site or self.site,
            self.name if name is None else name,
            self.args if args is None else args,
            self.kwargs if kwargs is None else kwargs,
            self.nodes,
            self.complete,
        )

    def having(self, *args: Value, name: str | None = None) -> Call:
        """A call from the same place, with other arguments."""
        name = self.name if name is None else name
        return Call(self.flow, self.site, name, list(args), {}, self.nodes)

    def without_receiver(self) -> Call:
        return self.but(args=self.args[1:])

    def invoke(self, function: Value, *args: Value) -> Value:
        return self.flow.call(function, self.having(*args))

    def invoke_method(self, receiver: Value, name: str, args: Sequence[Value] = ()) -> Value:
        return self.flow.call_method(receiver, self.having(*args, name=name))

    def passed_through(self) -> Value:
        return self.flow.library.unknown(self)


Effect = Callable[[Call], Value]


@dataclass(frozen=True, eq=False)
class Builtin(LibraryObject):
    """An effect as a value that can be called, such as the decorator that a library makes."""

    effect: Effect

    def method(self, call: Call) -> Value:
        own = call.without_receiver()
        return self.effect(own) if call.name == "__call__" else own.passed_through()


class Library(Protocol):
    fitting: frozenset[str]  # the names of the calls that may train a model
    restoring: frozenset[str]  # the names of the calls that may load one
    parts_of_a_date: frozenset[str]  # the attributes of an index of dates
    protocol: frozenset[str]  # methods that an object of the user's may have without defining them

    def own_method(self, instance: Instance, call: Call, run: Callable[[], Value]) -> Value:
        """What a call on the user's object means beyond its code, which `run` interprets."""

    def fits(self, method: Function) -> bool:
        """Whether this is the method by which an estimator of the user's learns."""

    def predicts(self, method: Function) -> bool:
        """Whether this method of the user's is bound to predict from features alone."""

    def is_decisive(self, name: str) -> bool:
        """Whether a function or method of this name may load, split or learn from rows."""

    def function(self, name: str) -> Effect | None:
        """What a call of this dotted name does."""

    def method(self, receiver: Value, name: str) -> Effect | None:
        """What this method of a table, container or literal does. `name=` is for assigning to an
        attribute of a table, and `.name` for reading an attribute of anything else."""

    def is_method(self, receiver: Value, name: str) -> bool:
        """Whether a container of this kind has such a method of its own."""

    def inherited(self, base: str, name: str) -> Effect | None:
        """What a method does that the user's class has from the library's class `base`. It is
        given the class or the object first. `__new__` stands for the whole construction."""

    def attribute(self, name: str) -> Effect | None:
        """What this attribute of a table gives, if it is not a column."""

    def constant(self, name: str) -> Value | None:
        """The value of a dotted name that is not called, such as `numpy.nan`."""

    def unbound(self, name: str, stars: Sequence[str]) -> str | None:
        """The dotted name of a builtin, or of a well-known name that lacks its import."""

    def covers(self, package: str) -> bool:
        """Whether a table describes this package, so that its source need not be read."""

    def knows(self, package: str) -> bool:
        """Whether there is a table for a package of this name."""

    def unknown(self, call: Call) -> Value:
        """What a call does when nothing is known of it."""

    def launches(self, flow: Interpreter, program: Document) -> list[Launch]:
        """The ways in which a pipeline of the project starts this program, in order."""

    def finish(self, flow: Interpreter, main: Scope) -> None:
        """The program's text has run. A framework may now add to what is pending."""

    def declared(self, path: str, name: str) -> Effect | None:
        """What the settings say of the function or class `name` in the user's file `path`."""
