"""Numbers as sums of unknowns: just enough algebra to set a window's width against its stride."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product

MAX_TERMS = 8  # A longer sum is an unknown of its own.
_Product = frozenset[Hashable]
_UNIT: _Product = frozenset()


@dataclass(eq=False)
class Counter:
    """How far a loop has moved a number: by nothing in its first pass, by `step` in its second."""

    step: Amount | None = None
    span: Amount | None = None  # how far it goes in all


@dataclass(frozen=True)
class Amount:
    """Products of unknowns, each with its factor."""

    terms: Mapping[_Product, float]

    @staticmethod
    def of(number: float) -> Amount:
        return _sum([(_UNIT, number)])

    @staticmethod
    def unknown(name: Hashable) -> Amount:
        return Amount({frozenset({name}): 1})

    def __add__(self, other: Amount) -> Amount:
        return _sum([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Amount) -> Amount:
        return self + other * Amount.of(-1)

    def __mul__(self, other: Amount) -> Amount:
        pairs = product(self.terms.items(), other.terms.items())
        return _sum((a | b, m * n) for (a, m), (b, n) in pairs)

    @property
    def number(self) -> float | None:
        return self.terms.get(_UNIT, 0) if self.terms.keys() <= {_UNIT} else None

    @property
    def is_positive(self) -> bool:
        """The unknowns are sizes, and so above zero."""
        return bool(self.terms) and all(factor > 0 for factor in self.terms.values())

    @property
    def counters(self) -> set[Counter]:
        return {name for names in self.terms for name in names if isinstance(name, Counter)}

    @property
    def at_first(self) -> Amount:
        """Its value in the first pass of every loop."""
        moving = self.counters
        return _sum(term for term in self.terms.items() if moving.isdisjoint(term[0]))

    @property
    def at_last(self) -> Amount | None:
        """Its value in the last pass of every loop, if it is known how far they go."""
        last = self.at_first
        for counter in self.counters:
            factor = self.share_of(counter)
            if counter.span is None or counter.step is None or not factor:
                return None
            last += (counter.span - counter.step) * Amount.of(factor)
        return last

    def share_of(self, unknown: Hashable) -> float:
        return self.terms.get(frozenset({unknown}), 0)

    @property
    def stride(self) -> Amount | None:
        """How far it moves from one pass to the next, if that is known."""
        total = Amount.of(0)
        for counter in self.counters:
            if (step := self.moved_by(counter)) is None:
                return None
            total += step
        return total if total.terms else None

    def moved_by(self, counter: Counter) -> Amount | None:
        terms = ((names - {counter}, n) for names, n in self.terms.items() if counter in names)
        return counter.step and _sum(terms).at_first * counter.step


def _sum(terms: Iterable[tuple[_Product, float]]) -> Amount:
    total: dict[_Product, float] = defaultdict(int)
    for names, factor in terms:
        total[names] += factor
    kept = {names: near for names, factor in total.items() if (near := round(factor, 9))}
    return Amount(kept) if len(kept) <= MAX_TERMS else Amount.unknown(object())


def counting(start: Amount, step: Amount | None, stop: Amount | None = None) -> Amount:
    return start + Amount.unknown(Counter(step, stop and stop - start))


def comes_first(first: Amount, second: Amount) -> bool | None:
    """Whether a row's number is at most another's, by their shares of the same lengths.

    A slice that starts a little early, to fill its first window, still comes after the one before.
    """
    shared = (first.terms.keys() & second.terms.keys()) - {_UNIT}
    pairs = [(first.terms[names], second.terms[names]) for names in shared]
    is_from_opposite_ends = any(a * b < 0 for a, b in pairs)
    if not pairs or is_from_opposite_ends or first.counters or second.counters:
        return None
    if orders := {a < b for a, b in pairs if a != b}:
        return orders.pop() if len(orders) == 1 else None
    reaches_further = any(n > 0 for names, n in first.terms.items() if names not in shared)
    return True if (second - first).is_positive or not reaches_further else None
