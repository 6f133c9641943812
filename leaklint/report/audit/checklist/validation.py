"""Validation."""

import re
from collections.abc import Iterator

from leaklint.domain.conditions import Cut
from leaklint.domain.facts import Fact, Kind
from leaklint.domain.trace import Act, Configured, Seeded, Split, Trained, Validated
from leaklint.evidence.boundaries import Boundary
from leaklint.evidence.features import is_time_ordered
from leaklint.report.audit.checklist.asserted import asserted
from leaklint.report.audit.checklist.data import kept_whole
from leaklint.report.audit.checklist.item import Item, Verdict, fails, holds, unseen
from leaklint.report.audit.checklist.preprocessing import doubts_at
from leaklint.report.audit.model import Remark
from leaklint.report.audit.study import Study, facts_in, has_drawn, said

_NOT_THE_METRIC = re.compile(r"(fit|score)_time|train(ing)?_(score|acc|err|loss)")


def _splitter(study: Study) -> Verdict:
    """Only groups can be seen to be kept: whether rows are in time order is up to the data."""
    proof = [remark for b in study.boundaries if (remark := kept_whole(study, b))]
    has_time = any(is_time_ordered(fit, study.contract) for fit in study.fits)
    if study.contract.group and not has_time and len(proof) == len(study.boundaries):
        return holds(proof)
    return unseen(
        Remark(f"`{b.scheme.name}` {_manner(b)}", b.site.span)
        for b in study.boundaries
        if b.scheme.name and b.scheme.shuffles is not None
    )


def _manner(boundary: Boundary) -> str:
    if boundary.scheme.keeps_groups:
        return "holds out whole groups"
    if boundary.scheme.shuffles:
        return "holds out rows at random"
    return "holds out the last rows" if boundary.scheme.keeps_time_order else "does not shuffle"


def _folds(study: Study) -> Verdict:
    folds = [boundary for boundary in study.boundaries if boundary.is_cv]
    if not folds:
        return unseen()
    leaks = [said(f.site, "learns from held-out folds") for b in folds for f in study.crossing[b]]
    loops = {boundary.site.span for boundary in folds}
    leaks += [
        Remark(finding.message, finding.span)
        for finding in study.findings
        if finding.code == "LK201" and any(step.span in loops for step in finding.related)
    ]
    if leaks:
        return fails(leaks)
    doubts = [doubt for boundary in folds for doubt in doubts_at(study, boundary)]
    doubts += [doubt for boundary in folds for doubt in _doubts_of_model(study, boundary)]
    proof = (Remark("All that learns is fitted within these folds", b.site.span) for b in folds)
    return unseen(doubts) if doubts else holds(proof)


def _doubts_of_model(study: Study, folds: Boundary) -> Iterator[Remark]:
    fits = [use for use in folds.uses if isinstance(use, Trained | Validated)]
    if not fits:
        yield Remark("No model is seen to be trained on these folds", folds.site.span)
    owners = {fit.model.owner for fit in fits if isinstance(fit, Trained)}
    for event in study.trace.of(Configured):
        if event.owner in owners and event.settings.get("warm_start"):
            yield Remark(f"`{event.name}` goes on from the fold before", event.site.span)
    for score in study.scores:
        if score.boundary is folds:
            yield from (said(c.site, "chooses by the held-out fold") for c in score.choices)
    # A search is a cross-validation and a training in one call.
    trainings = {training.site for training in study.trace.of(Trained)}
    tried = [fit for fit in fits if isinstance(fit, Trained) or fit.site not in trainings]
    for search in study.trace.of(Validated):
        is_earlier = any(search.serial < fit.serial for fit in tried)
        if search.site in trainings and is_earlier and search.rows.overlaps(folds.held):
            yield said(search.site, "may have chosen the settings with these folds' rows")


def _seeded(study: Study) -> Verdict:
    drawn = [
        boundary
        for boundary in study.boundaries
        if boundary.event or not set(boundary.train.sources).isdisjoint(boundary.held.sources)
    ]
    if not all(boundary.scheme.seeded for boundary in drawn):
        return unseen(said(seed.site, "sets a global seed") for seed in study.trace.of(Seeded))
    end = max((b.event.serial for b in drawn if b.event), default=0)
    chances = [note.site for note in study.notes(Act.DRAWS_BY_CHANCE) if note.serial < end]
    chances += [
        split.site
        for split in study.trace.of(Split)
        if not split.scheme.seeded and any(has_drawn(split, boundary) for boundary in drawn)
    ]
    if chances:
        return unseen(said(site, "draws with no constant seed of its own") for site in chances)
    return holds(
        Remark(
            f"`{b.scheme.name}` {'has a seed' if b.scheme.shuffles else 'does not shuffle'}",
            b.site.span,
        )
        for b in drawn
    )


def _baseline(study: Study) -> Verdict:
    scored = {fit for score in study.scores if score.boundary for fit in score.trainings}
    proof = [
        Remark(f"`{name}` is scored on held-out rows", fit.site.span)
        for fit in study.fits
        if isinstance(fit, Validated) or fit in scored
        for name in study.classes(fit, Act.FITS_MODEL)
        if name.startswith("Dummy")
    ]
    return holds(proof) if proof else unseen([Remark("Score a trivial model on the same rows")])


def _spread(study: Study) -> Verdict:
    validations = {event.site for event in study.trace.of(Validated)}

    def is_by_fold(fact: Fact) -> bool:
        cuts = (condition.cut for condition in fact.rows.conditions)
        in_loop = any(isinstance(cut, Cut) and cut.folds for cut in cuts)
        return fact.kind is Kind.SCORE and (in_loop or fact.site in validations)

    proof = [
        said(note.site, "measures it over the folds")
        for note in study.notes(Act.MEASURES_SPREAD)
        if note.data and not note.data.is_table and any(map(is_by_fold, facts_in([note.data])))
        if not _NOT_THE_METRIC.search(note.site.text)
    ]
    return (
        holds(proof)
        if proof
        else unseen([Remark("Measure how far the score moves with other held-out rows")])
    )


ITEMS = (
    Item("The splitter fits the scenario", _splitter, ("LK401", "LK402", "LK403"), "scenario"),
    Item("Each fold learns from its own training rows only", _folds, ("LK102",)),
    Item("The splits are seeded", _seeded, ("LK503",), is_practice=True),
    Item("There are assertions for separation and forbidden columns", asserted, is_practice=True),
    Item("A baseline is scored", _baseline, is_practice=True),
    Item("The spread of the metric is measured", _spread, is_practice=True),
)
