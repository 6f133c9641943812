"""What a fact has to do with the target, which decides among the rules."""

from leaklint.domain.facts import Influence, Kind
from leaklint.domain.trace import Trained, Validated
from leaklint.evidence.leaks.case import Case
from leaklint.evidence.scores import shares_rows
from leaklint.evidence.uses import is_called_target, target_of


def imputes(case: Case) -> bool:
    """A model of one feature, whose predictions go into another model, is an imputer."""
    training = case.uses.trainings.get(case.mark.fact)
    if training is None or training.labels is None or training.losses or case.on_labels:
        return False
    targets = target_of(case.uses.labels_of(case.use))
    return bool(targets) and targets.isdisjoint(training.labels.flat.keys)


def is_in_sample(case: Case) -> bool:
    """A model of the target has predicted its own training rows, for a model of that target."""
    training, use = case.uses.trainings.get(case.mark.fact), case.use
    if training is None or case.on_labels or case.held_only or _is_on_labels_too(case):
        return False
    if training.losses:  # the parts of one network
        return False
    if not isinstance(use, Trained | Validated) or not shares_rows(training.rows, use.rows):
        return False
    is_same_target = not target_of(training.labels).isdisjoint(target_of(use.labels))
    return is_same_target and shares_rows(training.rows, case.boundary.held)


def spreads_target(case: Case) -> bool:
    is_feature = case.mark.influence is Influence.VALUE and not case.on_labels
    return is_feature and _is_about_target(case) and not _scales_series(case)


def _scales_series(case: Case) -> bool:
    """The labels are scaled too, or the features are nothing but their own series."""
    features, mark = case.use.features, case.mark
    is_alone = features is not None and features.flat.keys <= (mark.about or frozenset())
    return _is_on_labels_too(case) or (is_alone and not mark.fact.groups)


def encodes_target(case: Case) -> bool:
    about, targets = case.mark.about, case.uses.targets_of(case.use)
    if case.on_labels or (about and about <= targets):
        return True
    is_shown = isinstance(case.use, Trained | Validated) and any(
        isinstance(t, str) for t in targets
    )
    is_blurred = case.use.features is not None and bool(case.use.features.blur)
    if (is_blurred or not is_shown) and is_called_target(case.mark):
        return True
    # Where both were cut out by position, the only encoded column is most likely the label.
    features, labels = case.use.features, case.uses.labels_of(case.use)
    if not (about and features and labels and _is_on_labels_too(case)) or labels.flat.holds:
        return False
    is_regression = bool(case.uses.fits) and all(fit.regression for fit in case.uses.fits)
    kinds = (Kind.CATEGORIES, Kind.DUMMIES)
    encoded = {
        m.about for m in labels.marks if m.fact.kind in kinds and m.influence is Influence.VALUE
    }
    is_sure = any(origin.key in about for origin in features.flat.holds)
    return len(encoded) == 1 and not is_sure and not is_regression


def chose_by_labels(case: Case) -> bool:
    fact, targets = case.mark.fact, case.uses.targets_of(case.use)
    match fact.kind:
        case Kind.SELECTION:
            return True
        case Kind.MODEL:
            return not imputes(case)
        case Kind.SCORE:
            return fact in case.uses.scores_of_columns
        case Kind.ASSOCIATION:
            is_named = any(isinstance(key, str) for key in case.mark.about or ())
            is_unknown = not targets and is_named
            return is_unknown or _is_about_target(case)
        case Kind.STATISTIC:
            classes = fact.rows.classes - case.use.rows.classes
            return bool(targets & {*fact.groups, *classes})
    return False


def balances(case: Case) -> bool:
    fact, targets = case.mark.fact, case.uses.targets_of(case.use)
    if case.mark.about is None:  # every row was repeated
        return not (case.held_only or case.on_labels)
    if fact.draw and case.uses.both_sides_used(fact.draw):  # a stratified split by hand
        return False
    classes = case.mark.about - case.use.rows.classes
    is_likely = len(case.use.rows.parts) > 1 or is_called_target(case.mark)
    return bool(classes & targets if targets else classes and is_likely)


def _is_about_target(case: Case) -> bool:
    return bool(case.uses.targets_of(case.use).intersection(case.mark.about or ()))


def _is_on_labels_too(case: Case) -> bool:
    labels = case.uses.labels_of(case.use)
    return labels is not None and any(mark.fact is case.mark.fact for mark in labels.marks)
