"""Contract and data."""

from leaklint.config.contract import Contract
from leaklint.domain.columns import Named, Origin
from leaklint.domain.data import Data
from leaklint.domain.rows import Certainty
from leaklint.domain.trace import Act
from leaklint.evidence.boundaries import Boundary
from leaklint.evidence.uses import target_of
from leaklint.report.audit.checklist.item import Item, Verdict, holds, unseen
from leaklint.report.audit.model import Remark
from leaklint.report.audit.study import Fit, Study, listed, said


def _target(study: Study) -> Verdict:
    declared = study.contract.target
    learned: dict[tuple[str, ...], Fit] = {}
    for fit in study.fits:
        if fit.labels:
            names = sorted(name for name in target_of(fit.labels) if isinstance(name, str))
            learned.setdefault(tuple(names), fit)
    remarks = [
        Remark(f"The labels are {listed(names) or 'not taken from a named column'}", fit.site.span)
        for names, fit in learned.items()
    ]
    if all(names and declared in (None, *names) for names in learned):
        return holds(remarks)
    return unseen([*remarks, *[Remark(f"The contract's target is `{declared}`")] * bool(declared)])


def _feature_lists(study: Study) -> list[Remark]:
    first: dict[str, Fit] = {}
    for fit in study.fits:
        if fit.features and fit.features.names:
            first.setdefault(listed(fit.features.names), fit)
    return [Remark(f"The features are {names}", fit.site.span) for names, fit in first.items()]


def _kept_out(study: Study) -> Verdict:
    forbidden, group = study.contract.forbidden, study.contract.group
    if not forbidden:
        return unseen()
    patterns = (*forbidden, group) if group else forbidden
    doubts = [
        Remark(f"Its columns are not known to be free of {listed(patterns)}", fit.site.span)
        for fit in study.fits
        if not (fit.features and _is_free_of(fit.features, patterns))
    ]
    doubts += [spot for fit in study.fits for spot in study.blind_spots(fit.rows)]
    doubts += [
        said(note.site, "brings the index back as columns")
        for note in study.notes(Act.RESTORES_INDEX)
        for fit in study.fits
        if fit.features and not fit.features.names and note.serial < fit.serial
        if note.data and note.data.rows.overlaps(fit.rows)
    ]
    proof = (Remark(f"No feature comes from {listed(forbidden)}", f.site.span) for f in study.fits)
    return unseen(doubts) if doubts else holds(proof)


def _is_free_of(features: Data, patterns: tuple[str, ...]) -> bool:
    banned = Contract(forbidden=patterns)

    def is_allowed(origin: Origin) -> bool:
        if isinstance(origin, Named):
            name = origin.name  # A column that is picked by position could be any.
            return isinstance(name, str) and not banned.forbids(name)
        is_built_here = origin.source.certainty is not Certainty.LOADED and bool(features.names)
        dropped = {str(name).lower() for name in origin.without}
        return is_built_here or dropped.issuperset(map(str.lower, patterns))

    origins = [*features.flat.origins, *map(Named, features.names or ())]
    is_traced = all(column.origins for column in features.all_columns)
    return is_traced and bool(origins) and all(map(is_allowed, origins))


def kept_whole(study: Study, boundary: Boundary) -> Remark | None:
    """The proof that a boundary keeps each group on one side."""
    event, declared = boundary.event, study.contract.group
    if not (event and event.groups and boundary.scheme.keeps_groups):
        return None
    name = event.groups.name
    if name is None or declared not in (None, name) or name in study.evidence.uses.targets:
        return None
    return Remark(f"`{boundary.scheme.name}` keeps each `{name}` on one side", boundary.site.span)


def _duplicates(study: Study) -> Verdict:
    proof = [remark for b in study.boundaries if (remark := kept_whole(study, b))]
    if proof and len(proof) == len(study.boundaries):
        return holds(proof)
    dropped = [
        said(note.site, "looks for duplicates")
        for note in study.notes(Act.DROPS_DUPLICATES)
        if note.data and any(note.data.rows.overlaps(b.held) for b in study.boundaries)
    ]
    return unseen([*proof, *dropped])


def _test_set(study: Study) -> Verdict:
    scores = [s for s in study.scores if s.boundary and not s.boundary.is_cv]
    if not scores:
        return unseen()
    count = len({training for score in scores for training in score.trainings})
    text = f"{count} models are scored on" if count > 1 else "One model is scored on"
    return unseen([Remark(f"{text} held-out rows", scores[0].event.site.span)])


ITEMS = (
    Item("The target is defined", _target, question="target"),
    Item(
        "Each feature was available at decision time",
        lambda study: unseen(_feature_lists(study)),
        ("LK302", "LK304", "LK305"),
        "timing",
    ),
    Item(
        "Identifiers and future columns are kept out",
        _kept_out,
        ("LK301", "LK302", "LK303"),
    ),
    Item(
        "Duplicates and groups were dealt with before the split", _duplicates, ("LK402",), "groups"
    ),
    Item(
        "The test set stayed apart during development",
        _test_set,
        ("LK108", "LK201", "LK202", "LK203", "LK601", "LK602", "LK603"),
        "test-set",
    ),
)
