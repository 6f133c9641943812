"""Boundaries: splits, splitters, cross-validation and searches."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace

from leaklint.domain import algebra
from leaklint.domain.columns import Column
from leaklint.domain.conditions import Cut
from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Kind, Mark, Marks
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Scheme, Seeded, Split, Validated
from leaklint.interp import convert
from leaklint.interp.library import UNKNOWN, Call, Effect
from leaklint.interp.rows import tables
from leaklint.interp.site import NodeSite
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    Function,
    Items,
    LibraryObject,
    Table,
    Value,
    options,
)
from leaklint.libraries.learning import pipelines, scoring
from leaklint.libraries.learning.estimators import FITS, Estimator, cloned, features_of, labels_of
from leaklint.libraries.learning.models import Model, Predicts
from leaklint.libraries.series.shuffling import by_chance

K_FOLD = Scheme("K-fold", shuffles=False, keeps_time_order=False, keeps_groups=False, seeded=True)


class _FreshSeed(list[Hashable]):
    """The global seed, until a split has drawn on it."""


def _shuffling(call: Call, scheme: Scheme) -> Scheme:
    """The scheme as this call's settings leave it."""
    shuffle = call.literal(None, "shuffle", default=scheme.shuffles)
    shuffles = None if shuffle is UNKNOWN or shuffle is None else bool(shuffle)
    has_seed = call.get(None, "random_state", "seed", "generator") not in (None, NONE)
    seeded = has_seed or shuffles is False or (False if call.complete else None)
    if has_seed and shuffles is not False:
        by_chance(call)
    return replace(scheme, name=scheme.name or call.name, shuffles=shuffles, seeded=seeded)


def _split(
    call: Call, given: list[Data], scheme: Scheme, sides: int = 2, cut: Cut | None = None
) -> list[list[Table]]:
    """The sides of each table. With a seed, the same call on the same rows gives the same cut."""
    record, cut, given = call.flow.record, cut or Cut(sides), list(map(algebra.as_examples, given))
    if scheme.seeded:
        settings = {k: v for k, v in call.kwargs.items() if k not in ("stratify", "lengths")}
        literals = frozenset((name, convert.symbol(value)) for name, value in settings.items())
        key = (given[0].rows, literals, "stratify" in call.kwargs, sides)
        again = (call.site.node, _origins(given[0]), *key[1:])
        cut = record.seeded_cuts.setdefault(key, record.seeded_cuts.setdefault(again, cut))
    elif fresh := call.flow.process.kept(_FreshSeed):
        cut = record.seeded_cuts.setdefault((given[0].rows, fresh.pop(), call.name, sides), cut)
    labels = given[1] if len(given) > 1 else None
    record.event(Split, call.site, cut=cut, tables=list(given), scheme=scheme, labels=labels)
    return [[Table(_side(data, cut, side)) for side in range(sides)] for data in given]


def _origins(data: Data) -> Hashable:
    """Each run of a loader filters anew, and yet a seeded split draws the same sides."""
    return frozenset((part.source.site, part.sides) for part in data.rows)


def _side(data: Data, cut: Cut, side: int) -> Data:
    grain = Grain.ROWS if data.grain is Grain.ONE_ROW else data.grain
    return data.but(rows=data.rows.where(cut.side(side)), segments=(), grain=grain)


def _holding_out(call: Call) -> Scheme:
    scheme = _shuffling(call, Scheme(shuffles=True, keeps_groups=False))
    return replace(
        scheme, keeps_time_order=None if scheme.shuffles is None else not scheme.shuffles
    )


def splits(call: Call) -> Value:
    """Two results for each argument: its training side, then its held-out side."""
    given = [call.rows(value) for value in call.args] or [convert.unknown().data]
    return Items(side for sides in _split(call, given, _holding_out(call)) for side in sides)


def splits_by_shares(call: Call) -> Value:
    shares = call.get(1, "lengths", "weights", "ratios")
    count = len(shares.items) if isinstance(shares, Items) and shares.more is None else 2
    count += call.name == "split_frame" and shares is not None  # the last share is left unsaid
    scheme = _holding_out(call)
    scheme = replace(scheme, seeded=True) if len(call.args) > 2 else scheme
    sides = _split(call, [whole := call.input], scheme, max(count, 2))[0]
    for side in sides:
        side.whole = whole
    return Items(sides)


def splits_into_dict(call: Call) -> Value:
    """A method, which is run for each table that its receiver may be. That is still one cut."""
    record = call.flow.record
    cut = record.seeded_cuts.setdefault((call.site.node, hash(record.callers), record.loops), Cut())
    train, test = _split(call, [call.input], _holding_out(call), cut=cut)[0]
    return Entries({"train": train, "test": test})


def declared_splitter(call: Call) -> Value:
    """A function that gives what `train_test_split` gives, or a class with a `split` method."""
    if call.name[:1].isupper():
        return custom_splitter(call)
    given = [data for value in call.values if (data := convert.as_data(value)) and data.is_per_row]
    given = [data for data in given if not data.is_opaque] or given or [call.input]
    return Items(side for sides in _split(call, given, Scheme(call.name)) for side in sides)


def splitter(shuffles: bool = False, in_time: bool = False, by_group: bool = False) -> Effect:
    scheme = Scheme("", shuffles, keeps_time_order=in_time, keeps_groups=by_group)

    def effect(call: Call) -> Value:
        settings = tuple(map(convert.symbol, call.values))
        return Splitter(_shuffling(call, scheme), call.site, call.flow.frame.function, settings)

    return effect


@dataclass(frozen=True, eq=False)
class Splitter(LibraryObject):
    scheme: Scheme
    site: NodeSite
    maker: Function | None = None
    settings: tuple[Hashable, ...] = ()

    def groups_in(self, call: Call, position: int | None) -> Data | None:
        """An unknown argument that is handed to a splitter made elsewhere may well be None."""
        groups = call.data(position, "groups")
        is_forwarded = self.maker is not call.flow.frame.function
        return None if groups and groups.is_opaque and is_forwarded else groups

    def method(self, call: Call) -> Value:
        if call.name == "split":
            return Folds(self, call)
        if call.name == "__iter__":  # in early versions it was given the rows when built
            return Folds(self, call.but(site=self.site)).method(call)
        return Table(Data.scalar())


@dataclass(frozen=True, eq=False)
class Folds(LibraryObject):
    """The positions of each fold's sides. Taking only the first makes a single split."""

    splitter: Splitter
    call: Call

    def method(self, call: Call) -> Value:
        record, is_loop = call.flow.record, call.name != "__next__"
        data = call.rows(features_of(self.call))
        key: Hashable = (self.splitter, data.rows, is_loop)
        if self.splitter.scheme.seeded and not is_loop:
            key = (self.splitter.site.text, self.splitter.settings, _origins(data))
        cut = record.seeded_cuts.setdefault(key, Cut(folds=is_loop))
        record.event(
            Split,
            self.call.site,
            cut=cut,
            tables=[data],
            scheme=self.splitter.scheme,
            labels=convert.as_data(labels_of(self.call)),
            groups=self.splitter.groups_in(self.call, 3),
        )
        positions = tables.positions_of(tables.unmarked(data))
        pair = Items(Table(_side(positions, cut, side)) for side in (0, 1))
        return Items(more=pair) if is_loop else pair


def scheme_of(cv: Value | None) -> Scheme:
    if isinstance(cv, Folds):
        return cv.splitter.scheme
    if isinstance(cv, Splitter):
        return cv.scheme
    return K_FOLD if cv is None or isinstance(cv, Const) else Scheme()


def validate(
    call: Call, model: Value, rows: Value | None, labels: Value | None, scheme: Scheme
) -> Data:
    data = algebra.as_examples(convert.as_rows(rows))
    routed = call.get(None, "params")
    groups = call.get(None, "groups")
    groups = groups or (routed.entries.get("groups") if isinstance(routed, Entries) else None)
    pipelines.note_fits(call, model)
    if isinstance(model, Model) and model.spec.by_column:
        features, truth = model.inputs(call, rows)
        data = features.but(labels=truth)
    sees_all = isinstance(model, Model) or (
        isinstance(model, Table) and not model.data.picks_columns
    )
    call.flow.record.event(
        Validated,
        call.site,
        features=data if sees_all else pipelines.columns_seen(call, model, data),
        labels=convert.as_data(labels) or data.labels,
        subject=call.site_of(rows),
        scheme=scheme,
        estimator=call.site_of(model),
        groups=convert.as_rows(groups) if groups and groups != NONE else None,
        regression=any(isinstance(m, Model) and m.is_regression for m in options(model)),
    )
    return data


def cross_validates(call: Call) -> Value:
    model, cv = call.get(0, "estimator") or NONE, call.get(None, "cv")
    if isinstance(cv, Folds) and "groups" in cv.call.kwargs:
        call = call.but(kwargs={**call.kwargs, "groups": cv.call.kwargs["groups"]})
    if convert.literal(cv) == "prefit":
        return convert.unknown()
    data = validate(call, model, features_of(call), labels_of(call), scheme_of(cv))
    if call.name == "cross_val_predict":  # no row's prediction has seen that row
        unseen = call.flow.record.fact(Kind.MODEL, call.site, Rows())
        return Table(data.holding(Column(frozenset({Mark(unseen)}))))
    return scoring.of_rows(call, data)


def cross_validates_bundle(rows: int) -> Effect:
    """A booster's own CV, which takes features and labels in one object at this position."""

    def effect(call: Call) -> Value:
        folds = call.get(None, "folds")
        scheme = scheme_of(folds) if folds else K_FOLD
        given = call.get(rows, "dtrain", "train_set", "pool")
        return scoring.of_rows(call, validate(call, NONE, given, None, scheme))

    return effect


class Search(Estimator):
    """Cross-validates a model in order to tune it, then trains it on all that it was given."""

    @property
    def best(self) -> Value:
        best: Value | None = self.state.get("best")
        return best or self.setting(0, "estimator") or convert.unknown()

    @property
    def marks(self) -> Marks:
        return super().marks | convert.marks_of(self.state.get("best"))

    def attribute(self, call: Call) -> Value:
        if call.name in ("best_estimator_", "bestModel"):
            return self.best
        if call.name == "best_params_":
            return Entries(more=Table(Data.scalar(self.state["marks"])))
        return super().attribute(call)

    def method(self, call: Call) -> Value:
        rows = features_of(call)
        if rows is None or call.name == "set_params" or call.name.startswith("save"):
            return super().method(call)
        if call.name not in FITS:
            return call.flow.call_method(self.best, call.without_receiver())
        given = self.setting(0, "estimator")
        picks_columns = isinstance(given, Table) and given.data.picks_columns
        model = (
            cloned(given)
            if isinstance(given, Estimator)
            else Model(call.having(name=""), Predicts(picks_columns=picks_columns))
        )
        cv = self.setting(None, "cv")
        scheme = scheme_of(cv) if cv or self.is_complete else Scheme()
        data = validate(call, given or NONE, rows, labels_of(call), scheme)
        score = convert.marks_of(scoring.of_rows(call, data))
        if node := call.nodes.get(id(self)):
            call.nodes[id(model)] = node
        call.flow.call_method(model, call.without_receiver())
        self.set_fitted(call, score)
        call.flow.memory.write(self, "best", convert.marked(model, score))
        return self


def seeds(call: Call) -> Value:
    call.flow.record.event(Seeded, call.site)
    call.flow.process.kept(_FreshSeed)[:] = [convert.symbol(call.first or NONE)]
    return NONE


def custom_splitter(call: Call) -> Value:
    return Splitter(Scheme(call.name), call.site)


def predefined_splitter(call: Call) -> Value:
    return Splitter(Scheme(call.name, spares_rows=True), call.site)
