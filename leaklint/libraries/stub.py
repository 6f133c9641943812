"""The shape of what is known about one library."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from leaklint.interp.interpreter import Interpreter
from leaklint.interp.library import Effect
from leaklint.interp.runs.process import Launch
from leaklint.interp.values import Scope, Value
from leaklint.syntax.document import Document

Effects = Mapping[str, Effect]
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Stub:
    """A function is found by the end of its dotted name, so that it is the same entry in
    whichever module a version of the library keeps it. `module.*` covers a whole module.

    The type of a receiver is rarely known, so the methods of all tables share one namespace.
    """

    packages: tuple[str, ...]
    functions: Effects = field(default_factory=dict)
    methods: Effects = field(default_factory=dict)
    attributes: Effects = field(default_factory=dict)
    patterns: Effects = field(default_factory=dict)  # for whole dotted names that have no entry
    inherited: Effects = field(default_factory=dict)  # `Base.method`, for the user's subclasses
    constants: Mapping[str, Value] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)  # customary names, such as `pd`
    modules: tuple[str, ...] = ()  # those that `from package import *` brings in
    launches: Callable[[Interpreter, Document], list[Launch]] | None = None  # see `Library`
    finish: Callable[[Interpreter, Scope], None] | None = None
    well_known: bool = False  # its names are recognised even where their import is missing
    shadowed: bool = False  # projects have modules of their own by this name, which go first


def each(names: str, entry: T) -> dict[str, T]:
    return dict.fromkeys(names.split(), entry)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
