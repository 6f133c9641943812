"""What kind of leak it is, if any, when what held-out rows taught reaches one use."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, auto

from leaklint.domain.columns import Period
from leaklint.domain.conditions import OneGroup
from leaklint.domain.data import Grain, Shape
from leaklint.domain.facts import Fact, Influence, Kind, Mark, values_of
from leaklint.domain.landmarks import is_extreme, names_a_cycle, names_an_id
from leaklint.domain.siblings import Piece
from leaklint.domain.trace import (
    Escape,
    Escaped,
    Predicted,
    Scored,
    Scoring,
    Trained,
    Use,
    Validated,
)
from leaklint.evidence.boundaries import Boundary
from leaklint.evidence.scores import shares_rows
from leaklint.evidence.uses import Uses, is_called_target, target_of


class Leak(IntEnum):
    """The ways to cross a boundary, the most specific first."""

    FIT_ON_HELD_OUT = auto()
    SELECTION = auto()
    RESAMPLING = auto()
    TARGET_ENCODING = auto()
    CATEGORIES = auto()
    FIT_BEFORE_SPLIT = auto()
    FIT_OUTSIDE_CV = auto()
    STATISTIC = auto()


@dataclass
class Case:
    mark: Mark
    boundary: Boundary
    use: Use
    uses: Uses
    on_labels: bool
    held_only: bool

    def leak(self) -> Leak | None:
        kind, influence = self.mark.fact.kind, self.mark.influence
        if influence in (Influence.GUARD, Influence.BEST, Influence.LANDMARK):
            return None
        if (self.held_only and self._describes_held_out_rows()) or self._only_tunes_itself():
            return None
        if influence is Influence.CHOICE:
            return Leak.SELECTION if not self.on_labels and self._chose_by_labels() else None
        if making := self.mark.fact.making:
            is_copy = making.piece is Piece.COPY and influence is Influence.SIBLING
            is_apart = self.held_only or self.on_labels or self.boundary.scheme.keeps_groups
            return Leak.RESAMPLING if is_copy and not is_apart else None
        if kind is Kind.SAMPLER or (kind is Kind.SAMPLE and self._balances()):
            return Leak.RESAMPLING
        leak = self._of_learned_state(kind)
        if leak and self.held_only:
            is_sure = kind is not Kind.DUMMIES and self._changes_held_out_input()
            return Leak.FIT_ON_HELD_OUT if is_sure else None
        if self.mark.fact.enclosed and leak in (Leak.CATEGORIES, Leak.STATISTIC):
            return self._of_transformer()
        return leak

    def _only_tunes_itself(self) -> bool:
        """An estimator that holds rows out within its own `fit` is judged from outside, as
        `RidgeCV` is. What is left is a step that a model's `fit` puts before its own split."""
        fact, fit_call = self.mark.fact, self.boundary.fit_call
        if not fit_call:
            return False
        scores = (use for use in self.boundary.uses if isinstance(use, Scored))
        is_logged = any(score.how is Scoring.MONITOR for score in scores)  # by the library
        is_judged = self.uses.is_judged_by(fit_call, self.boundary.held)
        fits = (use for use in self.boundary.uses if isinstance(use, Trained))
        is_in_step = any(fit.model.enclosed for fit in fits)  # as a selector's own folds are
        if is_in_step or (fact.enclosed and fact.fit_call == fit_call):
            return is_logged or not is_judged
        is_own_step = fact.fit_call == fit_call and fact.kind is not Kind.STATISTIC
        return not (is_judged or is_logged or is_own_step)

    def _describes_held_out_rows(self) -> bool:
        """A model that is fitted to them with no answers, as an explanation or a metric is."""
        use = self.use
        is_aside = isinstance(use, Trained) and not (use.sees_answers or use.losses)
        return is_aside and use.rows.within(self.boundary.held)

    def _changes_held_out_input(self) -> bool:
        """An evaluation takes statistics of the held-out rows too, and groups or ranks them."""
        use, data = self.use, self.use.features or self.use.labels
        if self.uses.is_fallback(self.mark.fact, use) or self._is_a_step_of_its_own():
            return False
        if self.mark.influence is Influence.FILTER and self._only_groups():
            return False
        if self.mark.fact.kind is not Kind.STATISTIC:
            return not self._rescales_ratings()
        if self._sums_up_parts() or self._is_a_unit_of_the_score():
            return False
        if isinstance(use, Predicted):
            return not self.uses.is_probe(self.mark.fact, use)
        if isinstance(use, Scored):
            data = use.labels if self.on_labels else use.predictions
        if data and data.blur:
            return False
        is_returned = isinstance(use, Escaped) and use.how is Escape.RETURNED
        return not is_returned or any(
            other.rows.overlaps(self.boundary.train) for other in self.boundary.uses
        )

    def _is_a_step_of_its_own(self) -> bool:
        """A helper that repeats the preparation of the training rows is a leak. One that has no
        counterpart there, and is called by other helpers, belongs to a metric or an explanation."""
        fact, event = self.mark.fact, self.boundary.event
        fits = (use for use in self.boundary.uses if isinstance(use, Trained))
        shared = {site for each in (event, *fits) if each for site in each.callers[:1]}
        shared.update(event.callers if event else ())
        if self.boundary.is_served or sum(site not in shared for site in fact.callers) < 2:
            return False
        is_scored = any(
            isinstance(use, Scored) and use.labels and use.site.statement == self.use.site.statement
            for use in self.boundary.uses
        )
        return not (is_scored or self.uses.has_counterpart(fact, self.boundary.train))

    def _is_a_unit_of_the_score(self) -> bool:
        """Once the predictions are made, both they and the labels are restated by it."""
        use, fact = self.use, self.mark.fact
        if not (isinstance(use, Scored) and use.labels):
            return False
        taken = (values_of(data.marks, Kind.STATISTIC) for data in (use.labels, use.predictions))
        alike = fact.statistic, fact.rows
        is_on_both = all(alike in {(f.statistic, f.rows) for f in facts} for facts in taken)
        models = values_of(use.predictions.marks, Kind.MODEL)
        runs = (run for run in self.boundary.uses if isinstance(run, Predicted))
        return is_on_both and any(run.serial < fact.serial and run.models & models for run in runs)

    def _rescales_ratings(self) -> bool:
        """How odd each row is has been found, and is only brought into another range."""
        if not isinstance(self.use, Scored) or self.on_labels:
            return False
        ratings = values_of(self.use.predictions.marks, Kind.MODEL)
        return bool(ratings) and all(rating.serial < self.mark.fact.serial for rating in ratings)

    def _sums_up_parts(self) -> bool:
        """It totals another table by id, as the members of each household are."""
        fact, data = self.mark.fact, self.use.features
        if not (data and fact.groups and all(map(names_an_id, fact.groups))):
            return False
        is_summed = data.grain is Grain.GROUPS and data.keys == fact.groups
        return is_summed or set(fact.rows.sources).isdisjoint(data.rows.sources)

    def _only_groups(self) -> bool:
        """The rows that the filter leaves out are scored as well."""
        cuts = (c for c in self.use.rows.conditions if c not in self.mark.fact.rows.conditions)
        return any(map(self.uses.both_sides_used, cuts)) or any(
            isinstance(use, Scored) and self.mark.fact.rows.within(use.rows)
            for use in self.boundary.uses
        )

    def _of_learned_state(self, kind: Kind) -> Leak | None:
        match kind:
            case Kind.TRANSFORMER:
                return self._of_transformer()
            case Kind.MODEL if self.mark.influence is Influence.VALUE and self._imputes():
                return self._of_transformer()
            case Kind.MODEL if self.mark.influence is Influence.VALUE and self._is_in_sample():
                return Leak.TARGET_ENCODING
            case Kind.SELECTION:
                return Leak.SELECTION
            case Kind.TARGET_ENCODING:
                return Leak.TARGET_ENCODING
            case Kind.CATEGORIES | Kind.DUMMIES:
                return None if self._encodes_target() else Leak.CATEGORIES
            case Kind.STATISTIC if self._is_no_statistic_of_rows():
                return None
            case Kind.STATISTIC | Kind.ASSOCIATION:
                return Leak.TARGET_ENCODING if self._spreads_target() else Leak.STATISTIC
        return None

    def _of_transformer(self) -> Leak:
        return Leak.FIT_OUTSIDE_CV if self.boundary.is_cv else Leak.FIT_BEFORE_SPLIT

    @property
    def _is_about_target(self) -> bool:
        return bool(self.uses.targets_of(self.use).intersection(self.mark.about or ()))

    @property
    def _is_on_labels_too(self) -> bool:
        labels = self.uses.labels_of(self.use)
        return labels is not None and any(mark.fact is self.mark.fact for mark in labels.marks)

    def _imputes(self) -> bool:
        """A model of one feature, whose predictions go into another model, is an imputer."""
        training = self.uses.trainings.get(self.mark.fact)
        if training is None or training.labels is None or training.losses or self.on_labels:
            return False
        targets = target_of(self.uses.labels_of(self.use))
        return bool(targets) and targets.isdisjoint(training.labels.flat.keys)

    def _is_in_sample(self) -> bool:
        """A model of the target has predicted its own training rows, for a model of that target."""
        training, use = self.uses.trainings.get(self.mark.fact), self.use
        if training is None or self.on_labels or self.held_only or self._is_on_labels_too:
            return False
        if training.losses:  # the parts of one network
            return False
        if not isinstance(use, Trained | Validated) or not shares_rows(training.rows, use.rows):
            return False
        is_same_target = not target_of(training.labels).isdisjoint(target_of(use.labels))
        return is_same_target and shares_rows(training.rows, self.boundary.held)

    def _is_no_statistic_of_rows(self) -> bool:
        fact, features = self.mark.fact, self.use.features
        if features and features.grain is Grain.SUMMARY and not self.on_labels:
            return True  # The model is given the statistics themselves, as one row.
        is_place = fact.statistic in ("rank", "idxmax", "idxmin")
        if is_place and fact.groups and self.mark.influence is Influence.FILTER:
            return True  # It picks each entity's latest or first row.
        if self.mark.influence is Influence.FILTER and self._gives_sizes():
            return True
        if is_extreme(fact) and self.mark.about == frozenset({self.uses.time}):
            return True
        if self.on_labels and (self._numbers_classes() or self._ends_each_life()):
            return True
        if self.on_labels and fact.statistic == "mode" and _is_of_one_piece(fact):
            return True  # A window's label is that of most of its rows.
        if (fact.is_up_to_its_row or self._stays_on_its_side()) and not self._spreads_target():
            return True
        # What is given to a model from a file may be one image, unless it has named columns.
        is_frame = features is not None and features.shape is Shape.FRAME
        has_columns = is_frame or any(source.columns for source in fact.rows.sources)
        return self.boundary.is_served and not has_columns

    def _gives_sizes(self) -> bool:
        """The number of rows of each id or the size of each class, which says what the task is."""
        counted = self.mark.fact.counted
        return bool(counted) and all(names_an_id(n) or n in self.uses.targets for n in counted)

    def _stays_on_its_side(self) -> bool:
        """It is taken for each date or subject, and the split keeps those whole."""
        groups = self.mark.fact.groups
        keys = (key.column if isinstance(key, Period) and key.is_instant else key for key in groups)
        return not self.held_only and not self.boundary.parting_columns.isdisjoint(keys)

    def _ends_each_life(self) -> bool:
        """The label is what is left to each entity, as `last_cycle - cycle` is."""
        fact = self.mark.fact
        is_of_time = self.held_only or any(map(names_a_cycle, self.mark.about or ()))
        return is_of_time and bool(fact.groups) and is_extreme(fact)

    def _numbers_classes(self) -> bool:
        """As in `y - y.min()`, where the labels start at 1, or in the order of their counts."""
        statistic = self.mark.fact.statistic
        if statistic not in ("min", "value_counts"):
            return False
        marks = self.use.labels.marks if self.use.labels else ()
        if any(fact.statistic != statistic for fact in values_of(marks, Kind.STATISTIC)):
            return False
        own = [use for use in self.boundary.uses if isinstance(use, Trained | Validated)]
        return not any(fit.regression for fit in own or self.uses.fits)

    def _spreads_target(self) -> bool:
        is_feature = self.mark.influence is Influence.VALUE and not self.on_labels
        return is_feature and self._is_about_target and not self._scales_series

    @property
    def _scales_series(self) -> bool:
        """The labels are scaled too, or the features are nothing but their own series."""
        features, mark = self.use.features, self.mark
        is_alone = features is not None and features.flat.keys <= (mark.about or frozenset())
        return self._is_on_labels_too or (is_alone and not mark.fact.groups)

    def _encodes_target(self) -> bool:
        about, targets = self.mark.about, self.uses.targets_of(self.use)
        if self.on_labels or (about and about <= targets):
            return True
        is_shown = isinstance(self.use, Trained | Validated) and any(
            isinstance(t, str) for t in targets
        )
        is_blurred = self.use.features is not None and bool(self.use.features.blur)
        if (is_blurred or not is_shown) and is_called_target(self.mark):
            return True
        # Where both were cut out by position, the only encoded column is most likely the label.
        features, labels = self.use.features, self.uses.labels_of(self.use)
        if not (about and features and labels and self._is_on_labels_too) or labels.flat.holds:
            return False
        is_regression = bool(self.uses.fits) and all(fit.regression for fit in self.uses.fits)
        kinds = (Kind.CATEGORIES, Kind.DUMMIES)
        encoded = {
            m.about for m in labels.marks if m.fact.kind in kinds and m.influence is Influence.VALUE
        }
        is_sure = any(origin.key in about for origin in features.flat.holds)
        return len(encoded) == 1 and not is_sure and not is_regression

    def _chose_by_labels(self) -> bool:
        fact, targets = self.mark.fact, self.uses.targets_of(self.use)
        match fact.kind:
            case Kind.SELECTION:
                return True
            case Kind.MODEL:
                return not self._imputes()
            case Kind.SCORE:
                return fact in self.uses.scores_of_columns
            case Kind.ASSOCIATION:
                is_named = any(isinstance(key, str) for key in self.mark.about or ())
                is_unknown = not targets and is_named
                return is_unknown or self._is_about_target
            case Kind.STATISTIC:
                classes = fact.rows.classes - self.use.rows.classes
                return bool(targets & {*fact.groups, *classes})
        return False

    def _balances(self) -> bool:
        fact, targets = self.mark.fact, self.uses.targets_of(self.use)
        if self.mark.about is None:  # every row was repeated
            return not (self.held_only or self.on_labels)
        if fact.draw and self.uses.both_sides_used(fact.draw):  # a stratified split by hand
            return False
        classes = self.mark.about - self.use.rows.classes
        is_likely = len(self.use.rows.parts) > 1 or is_called_target(self.mark)
        return bool(classes & targets if targets else classes and is_likely)


def _is_of_one_piece(fact: Fact) -> bool:
    return any(isinstance(condition.cut, OneGroup) for condition in fact.rows.conditions[-1:])
