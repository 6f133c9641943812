"""The uses that data was put to, and which columns they show to be the target."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

from leaklint.config.contract import Contract
from leaklint.domain.columns import Column, Named
from leaklint.domain.conditions import Condition, contradict
from leaklint.domain.data import Data
from leaklint.domain.facts import Fact, Influence, Kind, Mark, of_kind, values_of
from leaklint.domain.rows import Rows, Source
from leaklint.domain.trace import (
    Applied,
    Escape,
    Escaped,
    Predicted,
    Scored,
    Split,
    Trace,
    Trained,
    Use,
    Validated,
)

Targets = frozenset[Hashable]
_TARGET = re.compile(r"(?:\w+_)?(?:y|labels?|targets?)(?:_\w+)?|class(?:es)?", re.IGNORECASE)
_KEY = re.compile(r"(?<=\w)\[(?:\w+\.)*(target\w*)\]")  # as in `table[self.target]`
_RESHAPED = re.compile(r"\.(?:values|to_numpy|reshape|ravel|astype)\b.*")


def target_of(labels: Data | None) -> Targets:
    """The columns that these labels are, as far as is known."""
    if labels is None:
        return frozenset()
    columns = labels.all_columns
    found = {column.identity.key for column in columns if column.identity}
    if any(column.identity is None for column in columns):
        found = set()
    # A label that is computed from one column, as its logarithm is, stands for that column too.
    raw = {o.key for o in labels.flat.origins if isinstance(o, Named) and o.key not in found}
    return frozenset(found | raw if len(raw) == 1 and labels.flat.holds else found)


def is_called_target(mark: Mark) -> bool:
    """Whether the name of the column or the variable that was learned from says it is the label."""
    keys = [key[0].name if isinstance(key, tuple) else key for key in mark.about or ()]
    if not any(isinstance(key, str) for key in mark.about or ()) and mark.fact.subject:
        text = mark.fact.subject.text
        keys += [_RESHAPED.sub("", text).rpartition(".")[2], *_KEY.findall(text)]
    return len(mark.about or ()) <= 1 and any(_TARGET.fullmatch(str(key)) for key in keys)


class Uses:
    def __init__(self, trace: Trace, contract: Contract) -> None:
        self._trace = trace
        self.roles = trace.roles
        self.time = contract.time
        self._declared: Targets = frozenset(filter(None, [contract.target]))
        self._targets_in: dict[Data, Targets] = {}
        self.fits: list[Trained | Validated] = [
            event for event in trace.events if isinstance(event, Trained | Validated)
        ]
        self.trainings: dict[Fact, Trained] = {event.model: event for event in trace.of(Trained)}

    @cached_property
    def all(self) -> list[Use]:
        return [found for use in self._trace.of(Use) if (found := self._counted(use))]

    @cached_property
    def fitted(self) -> set[Rows]:
        return {fit.rows for fit in self.fits}

    @cached_property
    def stepped_on(self) -> dict[tuple[int, ...], set[Rows]]:
        """The rows of the losses that were learned by, for each nest of loops."""
        found: dict[tuple[int, ...], set[Rows]] = defaultdict(set)
        for fit in (fit for fit in self.trainings.values() if fit.losses):
            found[fit.loops].add(fit.rows)
        return found

    @cached_property
    def scores_of_columns(self) -> set[Fact | None]:
        """A metric that is given a feature in place of predictions rates that feature."""
        given = ((e.fact, e.predictions) for e in self._trace.of(Scored) if e.labels)
        return {
            fact
            for fact, data in given
            if data.flat.origins and not of_kind(data.marks, Kind.MODEL)
        }

    @cached_property
    def _by_source(self) -> dict[Source, dict[Rows, list[Use]]]:
        found: dict[Source, dict[Rows, list[Use]]] = defaultdict(lambda: defaultdict(list))
        for use in self.all:
            for source in use.rows.sources:
                found[source][use.rows].append(use)
        return found

    def of(self, source: Source) -> list[Use]:
        """The uses of any rows from this source."""
        return [use for many in self._by_source[source].values() for use in many]

    def within(self, whole: Rows) -> list[Use]:
        near = {rows: many for s in whole.sources for rows, many in self._by_source[s].items()}
        return [use for rows, many in near.items() if rows.within(whole) for use in many]

    @cached_property
    def _labels(self) -> list[Data]:
        events = (*self.fits, *self._trace.of(Split))
        return [event.labels for event in events if event.labels]

    def _counted(self, use: Use) -> Use | None:
        if not isinstance(use, Escaped) or use.features is None:
            return use
        is_modelled = use.is_left_over and self._reaches_a_model(use.rows)
        if is_modelled and use.how is Escape.LEFT:  # what the models saw tells more
            return None
        if is_modelled:  # such as a test side that is refitted, and then never scored
            fitted = of_kind(use.features.shared.marks, Kind.TRANSFORMER)
            use = replace(use, features=use.features.holding(Column(fitted)))
        assert use.features is not None
        marks = use.features.marks
        if any(
            mark.fact.kind is Kind.MODEL and mark.influence is Influence.VALUE for mark in marks
        ):
            return None  # predictions, whose features were judged when they were made
        if any(labels.flat == use.features.flat for labels in self._labels):
            return replace(use, features=None, labels=use.features)
        return use

    def _reaches_a_model(self, rows: Rows) -> bool:
        return any(rows.overlaps(modelled) for modelled in self._modelled)

    @cached_property
    def _modelled(self) -> set[Rows]:
        return {use.rows for use in (*self.fits, *self._trace.of(Predicted))}

    def bearing(self, fact: Fact) -> list[Use]:
        """The trainings and predictions whose features the fact has touched."""
        return self._bearers.get(fact, [])

    @cached_property
    def _bearers(self) -> dict[Fact, list[Use]]:
        found: dict[Fact, list[Use]] = defaultdict(list)
        for use in (*self._trace.of(Trained), *self._trace.of(Predicted)):
            for fact in {mark.fact for mark in (use.features.marks if use.features else ())}:
                found[fact].append(use)
        return found

    def is_fallback(self, fact: Fact, use: Use) -> bool:
        """Whether the code fits only if it has not done so before, and it has, on other rows."""
        marks = use.features.marks if use.features and fact.path else ()
        earlier = {
            m.fact for m in marks if m.fact.site == fact.site and m.fact.serial < fact.serial
        }
        earlier = {each for each in earlier if not each.rows.overlaps(fact.rows)}
        return bool(earlier) and any(
            not earlier.isdisjoint(event.facts)
            and event.rows.overlaps(fact.rows)
            and len(event.path) < len(fact.path)
            for event in self._trace.of(Applied)
        )

    def is_probe(self, fact: Fact, use: Predicted) -> bool:
        """The model is given these rows as they are too, so the change only serves to study it."""
        bearers = self.bearing(fact)
        return any(
            other.models == use.models
            and use.rows.within(other.rows)
            and not contradict(other.path, use.path)
            and other not in bearers
            for other in self._trace.of(Predicted)
            if other.site != use.site or other.callers != use.callers
        )

    def has_counterpart(self, fact: Fact, train: Rows) -> bool:
        """Whether the like was learned from the training rows, and changed a model's input."""
        alike = (
            other
            for other in self._trace.facts
            if (other.kind, other.statistic) == (fact.kind, fact.statistic)
            and other.rows.overlaps(train)
        )
        return any(other.site == fact.site or self.bearing(other) for other in alike)

    def before(self, fact: Fact) -> list[Fact]:
        """What the same code learned in earlier passes of its loop."""
        return [e for e in self._by_place[fact.site, fact.callers] if e.serial < fact.serial]

    @cached_property
    def _by_place(self) -> dict[object, list[Fact]]:
        found: dict[object, list[Fact]] = defaultdict(list)
        for fact in self._trace.facts:
            found[fact.site, fact.callers].append(fact)
        return found

    def may_be_no_model(self, fit: Use) -> bool:
        """An unknown object that is fitted with no labels and never predicts may be any helper."""
        if not isinstance(fit, Trained) or fit.labels or fit.losses or fit.is_known:
            return False
        return not any(fit.model in use.models for use in self._trace.of(Predicted))

    def is_judged_by(self, fit_call: int, held: Rows) -> bool:
        """Whether the rows that this `fit` holds out give a score that is seen outside it."""
        return fit_call in self._reporting_fits or any(
            score.fit_call != fit_call
            and score.rows.overlaps(held)
            and any(m.fit_call == fit_call for m in values_of(score.predictions.marks, Kind.MODEL))
            for score in self._trace.of(Scored)
        )

    @cached_property
    def _reporting_fits(self) -> set[int]:
        seen = self._trace.shown | self._trace.reported_scores()
        return {fact.fit_call for fact in seen if fact.kind is Kind.SCORE}

    def is_explored(self, use: Use, fact: Fact) -> bool:
        """Whether the fact went into something that was looked at, and no further."""
        is_left = isinstance(use, Escaped) and use.how is Escape.LEFT
        is_seen = is_left and fact in self._trace.shown and fact.kind is Kind.TRANSFORMER
        return is_seen and not self._refits_a_step(fact)

    def _refits_a_step(self, fact: Fact) -> bool:
        """The same object has prepared other rows for a model."""
        own = (other for other in self._bearers if other.owner and other.owner == fact.owner)
        return any(
            other.serial < fact.serial and not other.rows.overlaps(fact.rows) for other in own
        )

    def labels_of(self, use: Use) -> Data | None:
        """The labels that go with the use's features."""
        if isinstance(use, Predicted):
            trained = (self.trainings.get(model) for model in _in_order(use.models))
            return next((event.labels for event in trained if event), None)
        return use.labels

    def targets_of(self, use: Use) -> Targets:
        labels = self.labels_of(use)
        if labels is None or isinstance(use, Scored | Escaped):
            return self.targets
        if labels not in self._targets_in:
            self._targets_in[labels] = target_of(labels) | self._declared
        return self._targets_in[labels]

    @cached_property
    def targets(self) -> Targets:
        return self._declared.union(*map(target_of, self._labels))

    @cached_property
    def _conditions(self) -> set[Condition]:
        return {c for use in self.all for part in use.rows for c in part.conditions}

    def both_sides_used(self, condition: Condition) -> bool:
        return {condition, condition.complement()} <= self._conditions


def _in_order(facts: frozenset[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: fact.serial)
