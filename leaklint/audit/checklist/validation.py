"""Validation."""

import re

from leaklint.audit.checklist.data import kept_whole
from leaklint.audit.checklist.item import Item, Verdict, fails, holds, unseen
from leaklint.audit.checklist.preprocessing import doubts_at
from leaklint.audit.model import Remark
from leaklint.audit.study import Study, facts_in, said
from leaklint.domain.conditions import Cut
from leaklint.domain.facts import Fact, Kind
from leaklint.domain.rows import Rows
from leaklint.domain.trace import Act, Note, Seeded, Trained, Validated
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.evidence.features import is_time_ordered

_DISJOINT = re.compile(r"isdisjoint|intersect|\.isin\(|\)\s*&\s*set\(")
_ABSENT = re.compile(r"isdisjoint|not in|fnmatch")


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
        return unseen([Remark("There is no cross-validation in this code")])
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
    doubts += [
        Remark("No model is seen to be trained on these folds", boundary.site.span)
        for boundary in folds
        if not any(isinstance(use, Trained | Validated) for use in boundary.uses)
    ]
    proof = (Remark("All that learns is fitted within these folds", b.site.span) for b in folds)
    return unseen(doubts) if doubts else holds(proof)


def _seeded(study: Study) -> Verdict:
    drawn = [
        boundary
        for boundary in study.boundaries
        if boundary.event or not set(boundary.train.sources).isdisjoint(boundary.held.sources)
    ]
    if not all(boundary.scheme.seeded for boundary in drawn):
        return unseen(said(seed.site, "sets a global seed") for seed in study.trace.of(Seeded))
    return holds(
        Remark(
            f"`{b.scheme.name}` {'has a seed' if b.scheme.shuffles else 'does not shuffle'}",
            b.site.span,
        )
        for b in drawn
    )


def _asserted(study: Study) -> Verdict:
    asserts = study.notes(Act.ASSERTS)
    apart = [n for n in asserts if _asserts_separation(study, n)][:1]
    absent = [n for n in asserts if _asserts_absence(study, n)][:1]
    remarks = [Remark("The sides are asserted to be apart", note.site.span) for note in apart]
    remarks += [Remark("Forbidden columns are asserted to be out", n.site.span) for n in absent]
    return (holds if apart and absent else unseen)(remarks)


def _asserts_separation(study: Study, note: Note) -> bool:
    code, mentioned = study.code(note.site.span), _rows_in(study, note)
    return bool(_DISJOINT.search(code) and ".columns" not in code) and any(
        any(rows.within(b.train) for rows in mentioned)
        and any(rows.within(b.held) for rows in mentioned)
        for b in study.boundaries
        if b.form is not Form.CV
    )


def _asserts_absence(study: Study, note: Note) -> bool:
    code = study.code(note.site.span)
    is_about = "forbidden" in code.lower() or any(c in code for c in study.contract.forbidden)
    return bool(is_about and _ABSENT.search(code)) and any(
        fit.rows.within(rows) for rows in _rows_in(study, note) for fit in study.fits
    )


def _rows_in(study: Study, note: Note) -> list[Rows]:
    names = set(re.findall(r"(?<![\w.])\w+", study.code(note.site.span)))
    variables = (study.variable(name, note.serial) for name in names)
    return [variable.data.rows for variable in variables if variable and variable.data]


def _baseline(study: Study) -> Verdict:
    scored = {fit for score in study.evidence.scores if score.boundary for fit in score.trainings}
    return holds(
        Remark(f"`{name}` is scored on held-out rows", fit.site.span)
        for fit in study.fits
        if isinstance(fit, Validated) or fit in scored
        for name in study.classes(fit, Act.FITS_MODEL)
        if name.startswith("Dummy")
    )


def _spread(study: Study) -> Verdict:
    validations = {event.site for event in study.trace.of(Validated)}

    def is_by_fold(fact: Fact) -> bool:
        cuts = (condition.cut for condition in fact.rows.conditions)
        in_loop = any(isinstance(cut, Cut) and cut.folds for cut in cuts)
        return fact.kind is Kind.SCORE and (in_loop or fact.site in validations)

    return holds(
        said(note.site, "measures it over the folds")
        for note in study.notes(Act.MEASURES_SPREAD)
        if note.data and not note.data.is_table and any(map(is_by_fold, facts_in([note.data])))
    )


ITEMS = (
    Item(
        "The splitter fits the scenario",
        "Will the model meet new entities or later dates, and does the split rehearse that?",
        ("LK401", "LK402"),
        _splitter,
    ),
    Item(
        "Each fold learns from its own training rows only",
        "If the model is cross-validated, is every step fitted anew in each fold?",
        ("LK102",),
        _folds,
    ),
    Item(
        "The splits are seeded",
        "Does each run hold out the same rows?",
        ("LK503",),
        _seeded,
    ),
    Item(
        "Versions and the other seeds are recorded",
        "Where are the versions of the data and the libraries, and the models' seeds, kept?",
    ),
    Item(
        "There are assertions for separation and forbidden columns",
        "What stops a later run whose sides overlap, or whose features gain a forbidden column?",
        judge=_asserted,
    ),
    Item(
        "A baseline is scored",
        "What does a trivial model, or today's practice, score on the same rows?",
        judge=_baseline,
    ),
    Item(
        "The spread of the metric is measured",
        "How much would the number move with other held-out rows?",
        judge=_spread,
    ),
    Item(
        "The remaining risks are written down",
        "What could still make this number too good, and where does a reader learn of it?",
    ),
)
