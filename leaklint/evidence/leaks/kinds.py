"""What kind of leak it is, if any, when what held-out rows taught reaches one use."""

from enum import IntEnum, auto

from leaklint.domain.facts import Influence, Kind
from leaklint.domain.siblings import Piece
from leaklint.domain.trace import Scored, Scoring, Trained
from leaklint.evidence.leaks import held_out, statistics, target
from leaklint.evidence.leaks.case import Case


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


def leak_of(case: Case) -> Leak | None:
    kind, influence = case.mark.fact.kind, case.mark.influence
    if influence in (Influence.GUARD, Influence.BEST, Influence.LANDMARK):
        return None
    if (case.held_only and held_out.describes_held_out_rows(case)) or _only_tunes_itself(case):
        return None
    if influence is Influence.CHOICE:
        return Leak.SELECTION if not case.on_labels and target.chose_by_labels(case) else None
    if making := case.mark.fact.making:
        is_copy = making.piece is Piece.COPY and influence is Influence.SIBLING
        is_apart = case.held_only or case.on_labels or case.boundary.scheme.keeps_groups
        return Leak.RESAMPLING if is_copy and not is_apart else None
    if kind is Kind.SAMPLER or (kind is Kind.SAMPLE and target.balances(case)):
        return Leak.RESAMPLING
    leak = _of_learned_state(case, kind)
    if leak and case.held_only:
        is_sure = kind is not Kind.DUMMIES and held_out.changes_held_out_input(case)
        return Leak.FIT_ON_HELD_OUT if is_sure else None
    if case.mark.fact.enclosed and leak in (Leak.CATEGORIES, Leak.STATISTIC):
        return _of_transformer(case)
    return leak


def _of_learned_state(case: Case, kind: Kind) -> Leak | None:
    match kind:
        case Kind.TRANSFORMER:
            return _of_transformer(case)
        case Kind.MODEL if case.mark.influence is Influence.VALUE and target.imputes(case):
            return _of_transformer(case)
        case Kind.MODEL if case.mark.influence is Influence.VALUE and target.is_in_sample(case):
            return Leak.TARGET_ENCODING
        case Kind.SELECTION:
            return Leak.SELECTION
        case Kind.TARGET_ENCODING:
            return Leak.TARGET_ENCODING
        case Kind.CATEGORIES | Kind.DUMMIES:
            return None if target.encodes_target(case) else Leak.CATEGORIES
        case Kind.STATISTIC if statistics.is_no_statistic_of_rows(case):
            return None
        case Kind.STATISTIC | Kind.ASSOCIATION:
            return Leak.TARGET_ENCODING if target.spreads_target(case) else Leak.STATISTIC
    return None


def _of_transformer(case: Case) -> Leak:
    return Leak.FIT_OUTSIDE_CV if case.boundary.is_cv else Leak.FIT_BEFORE_SPLIT


def _only_tunes_itself(case: Case) -> bool:
    """An estimator that holds rows out within its own `fit` is judged from outside, as
    `RidgeCV` is. What is left is a step that a model's `fit` puts before its own split."""
    fact, fit_call = case.mark.fact, case.boundary.fit_call
    if not fit_call:
        return False
    scores = (use for use in case.boundary.uses if isinstance(use, Scored))
    is_logged = any(score.how is Scoring.MONITOR for score in scores)  # by the library
    is_judged = case.uses.is_judged_by(fit_call, case.boundary.held)
    fits = (use for use in case.boundary.uses if isinstance(use, Trained))
    is_in_step = any(fit.model.enclosed for fit in fits)  # as a selector's own folds are
    if is_in_step or (fact.enclosed and fact.fit_call == fit_call):
        return is_logged or not is_judged
    is_own_step = fact.fit_call == fit_call and fact.kind is not Kind.STATISTIC
    return not (is_judged or is_logged or is_own_step)
