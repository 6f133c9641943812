"""LK705. A look-up table is fitted to each column, on the training rows.

Its skill runs from 0 for chance to 1: the balanced accuracy, rescaled, or for a numeric target the
R² of ranks. It must show on the held-out rows and again between the halves of the training rows.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from leaklint.data.checks.shared_entity import entities
from leaklint.data.finding import Finding
from leaklint.data.sample import Codes, Floats, Mask, Values, correlation, ranks
from leaklint.data.split import Split, percent
from leaklint.data.table import Column

_PERFECT, _ALMOST_PERFECT, _STRONG = 0.999, 0.97, 0.9
_VERY_WELL_FOR_CLASSES, _LEAD = 0.8, 0.3
_LEAST_TRAINING, _LEAST_HELD, _LEAST_OF_CLASS = 30, 10, 6
_MOST_CATEGORIES, _BINS = 50, 32


class _Score(NamedTuple):
    """`hits` are the places in the sample of the held-out rows that it gets right."""

    skill: float
    hits: Codes
    chance: float  # the share of them to expect
    measure: str


def check(split: Split) -> Iterator[Finding]:
    contract, sample = split.contract, split.sample
    if not (target := split.labels):
        if split.column(contract.target):
            split.notify(f"`{split.held.table.name}` has no labels, so LK705 is left out.")
        return
    labels = sample.values[target.sql]
    usable = labels.codes >= 0
    if labels.are_classes:
        counts = np.bincount(labels.codes[~sample.is_held] + 1, minlength=labels.distinct + 1)
        usable &= counts[labels.codes + 1] >= _LEAST_OF_CLASS
    train, held = np.flatnonzero(usable & ~sample.is_held), np.flatnonzero(usable & sample.is_held)
    if len(train) < _LEAST_TRAINING or len(held) < _LEAST_HELD or not np.ptp(labels.codes[held]):
        split.notify(f"LK705 is left out: too few rows have a `{target.name}` to compare.")
        return
    remembered = entities(split)  # They predict by their repeats, which is LK703.
    scores = []
    for column in split.columns_but(contract.target, contract.id, contract.group, contract.time):
        values = sample.values[column.sql]
        whole = [] if column in remembered else [(values, False)]
        missing = replace(values, codes=(values.codes < 0).astype(np.intp), is_ordered=False)
        views = [(missing, True)] * (missing.distinct > 1) + whole
        if tried := [(_score(view, labels, train, held), gap) for view, gap in views]:
            score, by_gaps = max(tried, key=lambda pair: pair[0].skill + 0.01 * pair[1])
            scores.append((score, column, by_gaps))
    scores.sort(key=lambda entry: -entry[0].skill)
    count = _giveaways([score.skill for score, *_ in scores], labels.are_classes)
    for score, column, by_gaps in scores[:count]:
        rival = scores[count][1] if count < len(scores) else None
        beside = f" `{rival.name}`, the next best, has {scores[count][0].measure}." if rival else ""
        yield _finding(split, target, column, by_gaps, score, len(held), beside)


def _giveaways(skills: list[float], are_classes: bool) -> int:
    """How many of the best columns are too good."""
    several_are_strong = sum(_STRONG <= skill < _PERFECT for skill in skills) > 2
    if count := sum(s >= (_PERFECT if several_are_strong else _ALMOST_PERFECT) for s in skills):
        return count
    very_well = _VERY_WELL_FOR_CLASSES if are_classes else _STRONG
    return int(len(skills) > 1 and skills[0] >= max(very_well, skills[1] + _LEAD))


def _finding(
    split: Split,
    target: Column,
    column: Column,
    by_gaps: bool,
    score: _Score,
    tried: int,
    beside: str,
) -> Finding:
    sample = split.sample
    scale = split.held.size / sample.is_held.sum()
    subject = f"whether `{column.name}` is missing" if by_gaps else f"`{column.name}` alone"
    return split.finding(
        "LK705",
        f"have their `{target.name}` given away by {subject}",
        f"It has {score.measure}.{beside} Is `{column.name}` known at the moment of prediction? "
        "If it is filled in later, or made from the target, drop it from both tables.",
        count=round(len(score.hits) * scale),
        rows=sorted(sample.rows[score.hits].tolist()),
        chance=score.chance * tried / sample.is_held.sum(),
        columns=[column],
        level="warning",
    )


def _score(values: Values, labels: Values, train: Codes, held: Codes) -> _Score:
    fit = _classify if labels.are_classes else _regress
    score = fit(values, labels.codes, train, held)
    if score.skill < _VERY_WELL_FOR_CLASSES - _LEAD:
        return score
    halves = train[::2], train[1::2]
    again = np.mean([fit(values, labels.codes, *pair).skill for pair in (halves, halves[::-1])])
    # Half the rows teach a little less, so a perfect score stands if that one is nearly so.
    slack = min(0.02, 5 / len(train))
    return score._replace(skill=min(score.skill, float(again) + slack))


def _classify(values: Values, labels: Codes, train: Codes, held: Codes) -> _Score:
    classes = labels.max() + 1
    sizes = np.bincount(labels[train], minlength=classes)
    bins = _bins(values, train, labels if classes <= _MOST_CATEGORIES else None)
    pairs, counts = np.unique(bins[train] * classes + labels[train], return_counts=True)
    pairs = pairs[np.argsort(counts / sizes[pairs % classes], kind="stable")]
    answers = np.full(bins.max() + 1, sizes.argmax())
    answers[pairs // classes] = pairs % classes  # The likeliest class comes last.
    guessed, truth = answers[bins[held]], labels[held]
    totals = np.bincount(truth, minlength=classes)
    right = np.bincount(truth[guessed == truth], minlength=classes)
    recalls = right[totals > 0] / totals[totals > 0]
    skill = (recalls.sum() - 1) / max(len(recalls) - 1, 1)
    chance = float(totals @ np.bincount(guessed, minlength=classes)) / len(held) ** 2
    measure = f"a balanced accuracy of {percent(recalls.mean())}"
    return _Score(skill, held[guessed == truth], chance, measure)


def _regress(values: Values, labels: Codes, train: Codes, held: Codes) -> _Score:
    """A hit is within a tenth of the ranks."""
    truth, bins = ranks(labels + 1), _bins(values, train, None)
    sizes = np.bincount(bins[train], minlength=bins.max() + 1)
    sums = np.bincount(bins[train], truth[train], len(sizes))
    guessed = np.where(sizes, sums / np.maximum(sizes, 1), 0.5)[bins[held]]
    truth = truth[held]
    skill = 1 - np.mean((guessed - truth) ** 2) / max(truth.var(), 1e-12)
    if values.is_ordered:  # This holds beyond the range of the training rows, too.
        own, theirs = ranks(values.codes[held] + 1), ranks(labels[held])
        if (rho := correlation(own, theirs)) ** 2 > skill:
            skill, guessed, truth = rho**2, own if rho > 0 else 1 - own, theirs
    chance = np.mean(abs(guessed[::-1] - truth) <= 0.1)
    measure = f"an R² of {max(skill, 0):.3f} in ranks"
    return _Score(float(skill), held[abs(guessed - truth) <= 0.1], float(chance), measure)


def _bins(values: Values, train: Codes, labels: Codes | None) -> Codes:
    """Few enough that no row is learnt by heart. Bin 0 is for a missing value."""
    codes = values.codes
    train = train[codes[train] >= 0]
    counts = np.bincount(codes[train], minlength=values.distinct + 1)
    if not values.is_ordered or not len(train):
        is_kept: Mask = counts >= (1 if values.distinct <= _MOST_CATEGORIES else 3)
        return np.where(codes < 0, 0, np.where(is_kept[codes], codes + 2, 1))
    seen = np.flatnonzero(counts)
    starts: Codes | Floats
    if len(seen) <= min(_MOST_CATEGORIES, len(train) // 5):
        starts = seen
    elif labels is None:
        starts = np.quantile(codes[train], np.arange(_BINS) / _BINS, method="lower")
    else:  # The edges of each class are where a threshold can be.
        groups = [codes[train[labels[train] == label]] for label in np.unique(labels[train])]
        lows = [np.quantile(group, (0, 0.02, 0.1, 0.3), method="lower") for group in groups]
        highs = [np.quantile(group, (0.7, 0.9, 0.98, 1), method="higher") + 1 for group in groups]
        starts = np.concatenate(lows + highs)
    places = np.unique(np.searchsorted(seen, starts))
    places = places[(places > 0) & (places < len(seen))]
    cuts = (seen[places - 1] + seen[places]) / 2
    return np.where(codes < 0, 0, np.searchsorted(cuts, codes) + 1)
