"""LK402."""

from collections.abc import Iterator

from leaklint.domain.data import Data, Grain
from leaklint.domain.facts import Influence, Kind, of_kind
from leaklint.domain.rows import Certainty
from leaklint.domain.siblings import Piece
from leaklint.domain.trace import Split, Trained, Validated
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Boundary
from leaklint.evidence.siblings import dealing_site, parted_siblings, shuffle_before
from leaklint.rules import sibling_words, wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    group = evidence.contract.group
    kept = {each.site for each in evidence.boundaries if each.scheme.keeps_groups}
    for boundary in evidence.boundaries:
        event, scheme = boundary.event, boundary.scheme
        if not (event and event.groups) and (finding := _of_pieces(boundary)):
            yield finding
            continue
        if event is None or scheme.keeps_groups is None:
            continue
        who = f"`{scheme.name}`" if scheme.name.isidentifier() else f"the default {scheme.name}"
        if event.groups and not scheme.keeps_groups:
            is_sure = event.groups.flat.holds and event.groups.rows.certainty is Certainty.LOADED
            if boundary.site in kept or (event.callers and not is_sure):
                continue  # The caller chooses the splitter, and may give no groups.
            if _are_the_classes(event.groups, event, boundary):
                continue  # Each class has to be on both sides.
            column = wording.columns(event.groups.flat.keys, "group")
            message = f"{who} ignores `groups`, so rows of one {column} land on both sides"
        elif group is None or _has_one_row_each(event, group):
            continue
        elif not scheme.keeps_groups:
            message = (
                f"{who} ignores the contract's group, so rows of one `{group}` land on both sides"
            )
        elif event.groups and event.groups.name is not None and group not in event.groups.flat.keys:
            message = (
                f"{who} groups by `{event.groups.name}`, but the contract's group is `{group}`"
            )
        else:
            continue
        splitter = (
            "`GroupKFold` or `StratifiedGroupKFold`" if boundary.is_cv else "`GroupShuffleSplit`"
        )
        groups = f"the `{group}` column" if group else "the same groups"
        yield Finding(
            boundary.site,
            message,
            f"Use {splitter}, with {groups} as `groups`.",
            "parts the groups",
        )


def _are_the_classes(groups: Data, event: Split | Validated, boundary: Boundary) -> bool:
    labels = (event.labels, *(use.labels for use in boundary.uses if isinstance(use, Trained)))
    return all(each and each.flat.origins == groups.flat.origins for each in labels)


def _of_pieces(boundary: Boundary) -> Finding | None:
    """The code made several rows from one source, and then deals them out by row."""
    scheme, shuffle = boundary.scheme, shuffle_before(boundary)
    if not (shuffle or scheme.keeps_groups is scheme.keeps_time_order is False):
        return None
    made = [(fact, fact.making) for fact in parted_siblings(boundary) if fact.making]
    if any(making.shows_time for _, making in made):  # which is LK401
        return None
    site = dealing_site(boundary)
    who = wording.code(shuffle.site) if shuffle else f"`{wording.callee(site)}`"
    for fact, making in made:
        noun, source = sibling_words.noun(fact), wording.code(fact.subject, "source")
        if making.piece is Piece.COPY or not (making.of_each or making.overlap):
            continue
        if making.of_each:
            message = (
                f"{who} deals out the {noun} of {wording.code(fact.site)} one by one, so {noun} "
                "of the same source land on both sides"
            )
            splitter = "GroupKFold" if boundary.is_cv else "GroupShuffleSplit"
            help = (
                f"Split the sources first and make the {noun} of each side, or use `{splitter}` "
                "with each row's source as `groups`."
            )
        else:
            message = f"{who} deals {sibling_words.overlapping(fact)}"
            help = f"Divide {source} into regions first, then cut the {noun} within each region."
        steps = wording.steps(
            site,
            sibling_words.step(fact),
            sibling_words.shuffle_step(shuffle),
            wording.boundary_step(boundary),
        )
        return Finding(site, message, help, f"parts the {noun}", steps)
    return None


def _has_one_row_each(event: Split | Validated, group: str) -> bool:
    """Whether what is split is the entities themselves."""
    data = event.tables[0] if isinstance(event, Split) else event.features
    if data is None or data.grain is Grain.SUMMARY:
        return True
    listings = of_kind(data.marks, Kind.DISTINCT, Kind.STATISTIC)
    if data.name == group and any(mark.influence is Influence.VALUE for mark in listings):
        return True
    return (data.keys if data.grain is Grain.GROUPS else data.entities) == (group,)


RULE = Rule(
    code="LK402",
    level="warning",
    summary="A split ignores the groups that must stay on one side.",
    why="""\
When one patient, speaker or customer has rows on both sides, the model can score by recognising
the entity, which does nothing for new ones. It is reported when the contract names a `group`
column and the split ignores it, or when `groups=` is given to a splitter that takes no notice
of it. It is also reported when the code makes several rows from one source (frames of a video,
slices of a scan, patches, chunks of a document, `explode`) and then splits by row.
The example has `group = "patient"`.""",
    leaking="""\
scores = cross_val_score(SVC(), visits[["dose"]], visits["cured"], cv=5)
""",
    repaired="""\
folds, patients = GroupKFold(), visits["patient"]
scores = cross_val_score(SVC(), visits[["dose"]], visits["cured"], cv=folds, groups=patients)
""",
    check=check,
)
