"""Settings are values. A trace takes them at their defaults, but for the changes that it is given.

A literal knows the setting that it came from. So a branch that a setting rules out can ask for one
more trace, with the change that would take it. Each branch asks once, and nothing multiplies.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, TypeVar, cast

import libcst as cst

from leaklint.interp import convert
from leaklint.interp.runs import relevance
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Change, Const, Entries, Value

if TYPE_CHECKING:
    from leaklint.interp.interpreter import Interpreter

T = TypeVar("T", bound=Hashable)

_EQUALITIES = ("Equal", "NotEqual", "In", "NotIn", "Is", "IsNot")


class Other(Enum):
    UNKNOWN = "any value"
    UNLISTED = "another value"  # which equals no literal in the code


class Variations:
    """What the traces of one program share: the branches taken, and those that wait for a trace."""

    def __init__(self, tables: frozenset[Hashable]) -> None:
        self.tables = tables  # the places at which an entry is a whole table
        self.waiting: deque[tuple[Hashable, NodeSite, tuple[Change, ...]]] = deque()
        self.taken: set[Hashable] = set()
        self.asked: set[Hashable] = set()
        self.commands: set[str] = set()  # the settings that make it another program
        self.made: dict[int, tuple[Change, ...]] = {}  # by the identity of each trace
        self._tried: set[frozenset[Change]] = set()

    def __iter__(self) -> Iterator[tuple[NodeSite, tuple[Change, ...]]]:
        while self.waiting:
            branch, site, changes = self.waiting.popleft()
            if branch not in self.taken and frozenset(changes) not in self._tried:
                self._tried.add(frozenset(changes))
                yield site, changes


class Settings:
    def __init__(self, variations: Variations, changes: Sequence[Change] = ()) -> None:
        self._variations = variations
        self.tables = variations.tables
        self._changes = dict(changes)
        # Each command has all the other settings varied anew.
        self._command = frozenset(each for each in changes if each.setting in variations.commands)
        self._sites: dict[str, NodeSite] = {}
        self._defaults: dict[str, Value | None] = {}

    def value(self, flow: Interpreter, name: str, default: Value | None, site: NodeSite) -> Value:
        """`name` is as the user would type it. With no default, it is a symbol of that name."""
        self._sites[name] = site
        self._defaults[name] = default
        if name in self._changes:
            changed = self._changes[name]
            default = None if changed is Other.UNKNOWN else Const(changed)
        if isinstance(default, Const) and default.value not in (None, ""):
            return Const(default.value, default.marks, setting=name)
        return default if default and not isinstance(default, Const) else convert.unknown(name)

    def written(self, flow: Interpreter, name: str, value: Value, site: NodeSite) -> Value:
        """For a key of a file. There, an empty value is meant, and is no missing default."""
        found = self.value(flow, name, value, site)
        is_empty = isinstance(value, Const) and value.value in (None, "")
        if is_empty and name not in self._changes:
            return Const(convert.literal(value), changes=(Change(name, Other.UNKNOWN),))
        return found

    def choice(self, name: str, default: T, others: Iterable[T], site: NodeSite) -> T:
        """One of some names, such as the commands of a tool. Each other one gets its own trace."""
        self._sites[name] = site
        if name in self._changes:
            return cast("T", self._changes[name])
        for other in others:
            if other != default and self._is_new((name, other)):
                self.ask((name, other), site, Change(name, other))
        return default

    def command(self, name: str, names: Sequence[str], site: NodeSite) -> str:
        """The first counts as the default."""
        self._variations.commands.add(name)
        return self.choice(name, names[0], names, site)

    def named(self, site: NodeSite, key: Value, names: Callable[[], Iterable[str]]) -> None:
        """`key` picks one of these. It is a setting, or has one within it, as `f"load_{kind}"`."""
        for change in changes_of(key)[:1]:
            own = self._changes.get(
                change.setting, convert.literal(self._defaults.get(change.setting))
            )
            before, found, after = str(convert.literal(key)).rpartition(str(own))
            self._take((site.node, before + found + after))
            for name in names() if found else ():
                fits = name.startswith(before) and name.endswith(after)
                if fits and self._is_new((site.node, name)):
                    value = name[len(before) : len(name) - len(after)]
                    self.ask((site.node, name), site, Change(change.setting, value))

    def described(self) -> tuple[tuple[NodeSite, str], ...]:
        return tuple(
            (self._sites[name], f"`{name}` is {_spelled(value)}")
            for name, value in self._changes.items()
            if name in self._sites
        )

    def decided(self, flow: Interpreter, node: cst.CSTNode, test: Value, outcome: bool) -> None:
        """`node` is the whole choice, with both its branches."""
        if changes := changes_of(test):
            # In a loop, one comparison may ask for another value each time.
            wanted = changes[0].value if flow.passes > 1 and not outcome else None
            self._take((node, outcome, None))
            other = node, not outcome, wanted
            if self._is_new(other) and relevance.of_choice(flow, node, outcome):
                self.ask(other, flow.site(getattr(node, "test", node)), changes[0])

    def looked_up(self, flow: Interpreter, site: NodeSite, entries: Entries, key: Value) -> None:
        if isinstance(key, Const) and key.setting:
            self._take((site.node, key.value))
            for name, entry in entries.entries.items():
                branch = site.node, name
                if self._is_new(branch) and relevance.of_value(flow, entry):
                    self.ask(branch, site, Change(key.setting, name))
        else:
            found = entries.entries.items()
            self.named(site, key, lambda: (str(n) for n, e in found if relevance.of_value(flow, e)))

    def ask(self, branch: Hashable, site: NodeSite, change: Change) -> None:
        changes = {**self._changes, change.setting: change.value}
        self._variations.waiting.append(
            ((branch, self._command), site, tuple(map(Change._make, changes.items())))
        )

    def _take(self, branch: Hashable) -> None:
        self._variations.taken.add((branch, self._command))

    def _is_new(self, branch: Hashable) -> bool:
        branch = branch, self._command
        is_new = branch not in self._variations.taken and branch not in self._variations.asked
        self._variations.asked.add(branch)
        return is_new


def changes_of(value: Value) -> tuple[Change, ...]:
    """The changes that may turn the truth of this value round."""
    if not isinstance(value, Const):
        return ()
    if value.setting is None:
        return value.changes
    is_flag = isinstance(value.value, bool)
    return (Change(value.setting, not value.value if is_flag else Other.UNKNOWN),)


def derived(result: Const, operands: Iterable[Value]) -> Const:
    """A literal that was computed from these."""
    changes = tuple(dict.fromkeys(c for operand in operands for c in changes_of(operand)))
    return Const(result.value, result.marks, changes=changes) if changes else result


def folded(result: Const, operator: str, left: Value, right: Value) -> Const:
    """A comparison of a setting with literals tells which value would take the other branch."""
    if isinstance(right, Const) and right.setting and operator not in ("In", "NotIn"):
        left, right = right, left
    if not (isinstance(left, Const) and left.setting and operator in _EQUALITIES):
        return derived(result, (left, right))
    literal = convert.literal(right)
    listed = literal if isinstance(literal, tuple) else (literal,)
    if isinstance(left.value, bool) or not listed:
        return derived(result, [left])
    value = Other.UNLISTED if left.value in listed else listed[0]
    return Const(result.value, result.marks, changes=(Change(left.setting, value),))


def _spelled(value: Hashable) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "not at its default" if isinstance(value, Other) or value is None else f"`{value}`"
