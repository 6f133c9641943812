"""Preprocessing."""

import ast
import re
from collections.abc import Iterable, Iterator

from leaklint.domain.columns import Named
from leaklint.domain.facts import Fact, Influence, Kind, Mark
from leaklint.domain.trace import Act, Configured, Note, Saved, Trained
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.report.audit.checklist.item import Item, Verdict, fails, holds, unseen
from leaklint.report.audit.model import Remark
from leaklint.report.audit.study import (
    Fit,
    Study,
    facts_in,
    learned_in,
    listed,
    said,
    statement_of,
    whole,
)

_STEPS = (
    *(Kind.TRANSFORMER, Kind.STATISTIC, Kind.SELECTION),
    *(Kind.CATEGORIES, Kind.DUMMIES, Kind.TARGET_ENCODING),
)
_LEARNED_ATTRIBUTE = re.compile(r"\.(?!best_estimator_)\w+_\b")


def _outside(fits: Iterable[Fit]) -> list[Fact]:
    """What was learned for these models, and is no part of them."""
    facts = learned_in(fit.features for fit in fits)
    return [fact for fact in facts if fact.kind is not Kind.SAMPLER]


def _blind_spots(study: Study, fits: Iterable[Fit]) -> list[Remark]:
    return [
        spot for rows in dict.fromkeys(f.rows for f in fits) for spot in study.blind_spots(rows)
    ]


def _is_a_step(mark: Mark) -> bool:
    """A statistic for each group is more likely a feature, and a layer adapts within its model."""
    fact = mark.fact
    is_applied = fact.kind in _STEPS and mark.influence in (Influence.VALUE, Influence.CHOICE)
    return is_applied and not fact.groups and ".adapt(" not in fact.site.text


def _in_pipeline(study: Study) -> Verdict:
    tables = [fit.features for fit in study.fits if fit.features]
    apart = {mark.fact for table in tables for mark in table.learned if _is_a_step(mark)}
    if apart:
        facts = sorted(apart, key=lambda fact: fact.serial)
        return fails(said(fact.site, "is not in one pipeline with the model") for fact in facts)
    proof = [
        Remark(f"The model's pipeline fits {listed(names)}", fit.site.span)
        for fit in study.fits
        if (names := study.classes(fit, Act.FITS_STEP))
    ]
    doubts = _blind_spots(study, study.fits)
    doubts += [said(fact.site, "learns outside a pipeline") for fact in _outside(study.fits)]
    if not (proof or doubts):
        return unseen()
    return unseen(doubts) if doubts else holds(proof)


def doubts_at(study: Study, boundary: Boundary) -> list[Remark]:
    """Whatever may have learned from held-out rows, also where no rule takes it for a leak."""
    learned = [
        said(fact.site, "reads held-out rows")
        for fact in facts_in(use.features for use in boundary.uses)
        if fact.kind not in (Kind.LAG, Kind.SAMPLE, Kind.MADE)
        and fact.rows.overlaps(boundary.held)
        and (boundary.form is Form.CV or not fact.rows.within(boundary.train))
    ]
    learned += [
        said(training.site, "trains on held-out rows")
        for score in study.scores
        for training in score.trainings
        if score.boundary is boundary and training.rows.overlaps(score.rows)
    ]
    return [*learned, *study.blind_spots(whole(boundary))]


def _nothing_before(study: Study) -> Verdict:
    if not study.boundaries:
        return unseen()
    if doubts := [doubt for b in study.boundaries for doubt in doubts_at(study, b)]:
        return unseen(doubts)
    proof = "Since they were loaded, no feature has learned from the held-out rows"
    return holds(Remark(proof, boundary.site.span) for boundary in study.boundaries)


def _unknown_categories(study: Study) -> Verdict:
    outside = _outside(study.fits)
    owners = {fact.owner for fact in outside}
    # A fold fits a clone, so the steps of a pipeline are known only by their class.
    enclosed = {name for fit in study.fits for name in study.classes(fit, Act.FITS_STEP)}
    built = [e for e in study.trace.of(Configured) if e.owner in owners or e.name in enclosed]
    policies = {event.owner: event for event in built if "handle_unknown" in event.settings}
    lacking = [e.site for e in built if e.name.endswith("Encoder") and e.owner not in policies]
    lacking += [
        fact.site
        for fact in outside
        if fact.kind in (Kind.CATEGORIES, Kind.DUMMIES) and fact.owner is None
    ]
    doubts = [said(site, "learns categories, with no policy in sight") for site in lacking]
    if doubts := doubts or (_blind_spots(study, study.fits) if policies else []):
        return unseen(doubts)
    return holds(
        Remark(f"`{event.name}` sets `handle_unknown`", event.site.span)
        for event in policies.values()
    )


def _saved_whole(study: Study) -> Verdict:
    trainings = study.evidence.uses.trainings
    saved = [
        (save, trainings[fact])
        for save in study.trace.of(Saved)
        for fact in sorted({mark.fact for mark in save.marks}, key=lambda fact: fact.serial)
        if trainings.get(fact) in study.fits
    ]
    if not saved:
        return unseen()
    doubts = [doubt for save, fit in saved for doubt in _left_out(study, save, fit)]
    proof = (Remark("The model is saved with all its steps", save.site.span) for save, _ in saved)
    return unseen(doubts) if doubts else holds(proof)


def _left_out(study: Study, save: Saved, fit: Trained) -> Iterator[Remark]:
    if save.subject and _LEARNED_ATTRIBUTE.search(save.subject.text):
        yield said(save.subject, "is only a part of the model")
    kept = {mark.fact for mark in save.marks}
    steps = [f for f in study.trace.facts if f.site == fit.site and f.kind in _STEPS]
    if steps and kept.isdisjoint(steps):
        yield said(fit.site, "fits steps that are not saved with the model")
    for fact in _outside([fit]):
        if fact not in kept:
            yield said(fact.site, "is not saved with the model")
    computed = [
        name
        for name, column in (fit.features.columns.items() if fit.features else ())
        if isinstance(name, str)
        and any(isinstance(origin, Named) and origin.name != name for origin in column.origins)
    ]
    if computed:
        yield Remark(f"Inference must compute {listed(computed)} in the same way", fit.site.span)
    yield from study.blind_spots(fit.rows)


def _inspected(study: Study) -> Verdict:
    steps = {fit.site for fit in study.fits} | {fact.site for fact in _outside(study.fits)}

    def is_inspection(note: Note) -> bool:
        facts = (f for f in facts_in([note.data]) if f.learner and f.kind is not Kind.MODEL)
        return any(fact.site in steps for fact in facts) and _is_shown(note)

    names, shapes = (
        [said(note.site, words) for note in study.notes(act) if is_inspection(note)][:1]
        for act, words in (
            (Act.READS_FEATURE_NAMES, "shows the names"),
            (Act.READS_SHAPE, "shows the shape"),
        )
    )
    has_steps = _outside(study.fits) or any(study.classes(f, Act.FITS_STEP) for f in study.fits)
    lacking = [Remark("Show the columns that the model really gets")] * bool(has_steps)
    return holds(names + shapes) if names and shapes else unseen(lacking)


def _is_shown(note: Note) -> bool:
    """Printed, asserted or left as a cell's value, and more than the number of rows."""
    statement = statement_of(note.site)
    return statement is not None and f"{note.site.text}[0]" not in ast.unparse(statement)


ITEMS = (
    Item(
        "Imputers, scalers, encoders and selectors are in the pipeline",
        _in_pipeline,
        is_practice=True,
    ),
    Item(
        "Nothing that learns ran before the split",
        _nothing_before,
        ("LK101", "LK102", "LK103", "LK104", "LK105", "LK106", "LK107"),
    ),
    Item("Unknown categories have a policy", _unknown_categories, ("LK502",), is_practice=True),
    Item("The whole pipeline is saved, for inference to use", _saved_whole, ("LK501",)),
    Item(
        "The names and shape of the transformed features were inspected",
        _inspected,
        is_practice=True,
    ),
)
