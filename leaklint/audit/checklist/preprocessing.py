"""Preprocessing."""

from collections.abc import Iterable

from leaklint.audit.checklist.item import Item, Verdict, fails, holds, unseen
from leaklint.audit.model import Remark
from leaklint.audit.study import Fit, Study, facts_in, learned_in, listed, said, whole
from leaklint.domain.facts import Fact, Kind, Mark, Role
from leaklint.domain.trace import Act, Configured, Saved
from leaklint.evidence.boundaries import Boundary, Form

_STEPS = (
    *(Kind.TRANSFORMER, Kind.STATISTIC, Kind.SELECTION),
    *(Kind.CATEGORIES, Kind.DUMMIES, Kind.TARGET_ENCODING),
)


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
    is_applied = fact.kind in _STEPS and mark.role in (Role.VALUE, Role.CHOICE)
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
    if not proof:
        return unseen([Remark("No model in this code has such a step"), *doubts])
    return unseen(doubts) if doubts else holds(proof)


def doubts_at(study: Study, boundary: Boundary) -> list[Remark]:
    """Whatever may have learned from held-out rows, also where no rule takes it for a leak."""
    learned = [
        said(fact.site, "reads held-out rows")
        for fact in learned_in(use.features for use in boundary.uses)
        if fact.rows.overlaps(boundary.held)
        and (boundary.form is Form.CV or not fact.rows.within(boundary.train))
    ]
    return [*learned, *study.blind_spots(whole(boundary))]


def _nothing_before(study: Study) -> Verdict:
    if not study.boundaries:
        return unseen([Remark("No rows are held out in this code")])
    if doubts := [doubt for b in study.boundaries for doubt in doubts_at(study, b)]:
        return unseen(doubts)
    proof = "From their source to here, no feature has learned from the held-out rows"
    return holds(Remark(proof, boundary.site.span) for boundary in study.boundaries)


def _unknown_categories(study: Study) -> Verdict:
    fitted = {note.name for note in study.notes(Act.FITS_STEP)}
    policies = {
        event.owner: event
        for event in study.trace.of(Configured)
        if event.name in fitted and "handle_unknown" in event.settings
    }
    doubts = [
        said(fact.site, "learns categories, with no policy in sight")
        for fact in _outside(study.fits)
        if fact.kind in (Kind.CATEGORIES, Kind.DUMMIES) and fact.owner not in policies
    ]
    if doubts := doubts or (_blind_spots(study, study.fits) if policies else []):
        return unseen(doubts)
    return holds(
        Remark(f"`{event.name}` sets `handle_unknown`", event.site.span)
        for event in policies.values()
    )


def _saved_whole(study: Study) -> Verdict:
    trainings = study.evidence.uses.trainings
    saved = {
        save: fits
        for save in study.trace.of(Saved)
        if (fits := [trainings[mark.fact] for mark in save.marks if mark.fact in trainings])
    }
    if not saved:
        return unseen([Remark("No model is saved in this code")])
    models = sorted((fit for fits in saved.values() for fit in fits), key=lambda fit: fit.serial)
    kept = {mark.fact for save in saved for mark in save.marks}
    doubts = [
        said(f.site, "is not saved with the model") for f in _outside(models) if f not in kept
    ]
    doubts += _blind_spots(study, models)
    proof = (Remark("The model is saved with every step that learns", s.site.span) for s in saved)
    return unseen(doubts) if doubts else holds(proof)


def _inspected(study: Study) -> Verdict:
    names = [
        said(note.site, "reads the names")
        for note in study.notes(Act.READS_FEATURE_NAMES)
        if learned_in([note.data])
    ]
    shapes = [
        said(note.site, "reads the shape")
        for note in study.notes(Act.READS_SHAPE)
        if any(fact.learner and fact.kind is not Kind.MODEL for fact in facts_in([note.data]))
    ]
    return (holds if names and shapes else unseen)(names[:1] + shapes[:1])


ITEMS = (
    Item(
        "Imputers, scalers, encoders and selectors are in the pipeline",
        "Was the data imputed, scaled, encoded or selected somewhere else?",
        judge=_in_pipeline,
    ),
    Item(
        "Nothing that learns ran before the split",
        "Did anything learn from the held-out rows, here or before the data was loaded?",
        ("LK101", "LK102", "LK103", "LK104", "LK105", "LK106", "LK107"),
        _nothing_before,
    ),
    Item(
        "Unknown categories have a policy",
        "If a feature has categories, what happens to one that the training rows lack?",
        ("LK502",),
        _unknown_categories,
    ),
    Item(
        "The whole pipeline is saved, for inference to use",
        "Does inference run the very steps that were fitted here?",
        ("LK501",),
        _saved_whole,
    ),
    Item(
        "The names and shape of the transformed features were inspected",
        "Has someone looked at the columns that the model really gets?",
        judge=_inspected,
    ),
)
