"""LK302."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from leaklint.domain.columns import Column, Dtype, Named, Origin, Remainder
from leaklint.domain.data import Data
from leaklint.domain.facts import Kind, Mark, of_kind
from leaklint.domain.landmarks import is_extreme, names_a_cycle, names_a_date
from leaklint.domain.rows import Certainty
from leaklint.domain.site import Site
from leaklint.domain.trace import Use
from leaklint.evidence import Evidence
from leaklint.evidence.features import holders_of
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


class _Leak(NamedTuple):
    fit: Use
    target: Hashable
    name: Hashable
    window: Site | None  # the window or difference of the target that the column comes from
    is_source: bool = False  # `target` is not the label, but the one column that it was made of


def check(evidence: Evidence) -> Iterator[Finding]:
    by_site: dict[Site, list[_Leak]] = defaultdict(list)
    for fit in evidence.uses.fits:
        features, labels = fit.features, fit.labels
        # Features and labels that are sliced differently may be a series and its own future.
        if (
            not features
            or not labels
            or set(features.rows.conditions) != set(labels.rows.conditions)
        ):
            continue
        if not features.rows.overlaps(labels.rows):  # two files may use one name for two things
            continue
        # Two entries of what an unknown call gave may be anything.
        if _reconstructs(features, labels) or (features.blur and not features.is_table):
            continue
        if fit.regression or labels.flat.dtype is Dtype.NUMBER:
            features = features.each(lambda c: c._replace(holds=c.origins) if c.has_numbers else c)
        for target in _targets(labels, evidence.contract.target):
            for name, column in holders_of(features, target):
                by_site[fit.site].append(_Leak(fit, target.key, name, _window(column, target)))
        if fit.site not in by_site and (origin := _made_of(labels)):
            for name, _ in holders_of(features, origin):
                by_site[fit.site].append(_Leak(fit, origin.key, name, None, is_source=True))
    return map(_finding, by_site.values())


def _reconstructs(features: Data, labels: Data) -> bool:
    """An autoencoder, to whose input noise may have been added."""
    mine, theirs = features.flat.origins, labels.flat.origins
    is_noisy = not features.columns and all(
        isinstance(origin, Remainder)
        and origin.source.certainty is not Certainty.LOADED
        and origin.source not in features.rows.sources
        for origin in mine - theirs
    )
    is_whole = all(type(o) is Remainder and not (o.piece or o.without) for o in theirs)
    is_whole &= bool(theirs) and not labels.is_single and mine > theirs and not features.columns
    return mine == theirs or is_whole or (is_noisy and not labels.columns and mine > theirs)


def _targets(labels: Data, declared: str | None) -> list[Origin]:
    found = [c.identity for c in labels.all_columns if c.identity and c.identity in c.holds]
    return found or ([Named(declared)] if declared else [])


def _made_of(labels: Data) -> Origin | None:
    """The one loaded column that decides each row's label, with no other row taking part."""
    flat = labels.flat
    loaded = [o for o in flat.origins if not isinstance(o, Named) or o.version == 0]
    reads_others = of_kind(flat.marks, Kind.LAG, Kind.LOOK_AHEAD, Kind.RUNNING, Kind.MODEL)
    reads_others |= set(filter(_is_end_of_life, flat.marks))
    is_made_up = not all(source.name and source.site for source in labels.rows.sources)
    is_made_up |= any(mark.fact.statistic == "std" for mark in flat.marks)  # as noise is
    if len(loaded) != 1 or reads_others or labels.formed or is_made_up:
        return None
    return loaded[0] if isinstance(loaded[0], Named) and loaded[0] in flat.holds else None


def _is_end_of_life(mark: Mark) -> bool:
    """Each entity's last moment, from which its remaining time is counted."""
    is_time = any(names_a_date(key) or names_a_cycle(key) for key in mark.about or ())
    return is_time and bool(mark.fact.groups) and is_extreme(mark.fact)


def _window(column: Column, target: Origin) -> Site | None:
    lags = (
        m.fact
        for m in of_kind(column.marks, Kind.LAG, Kind.RUNNING)
        if target.key in (m.about or ())
    )
    sites = (fact.site for fact in sorted(lags, key=lambda fact: fact.serial))
    return next((s for s in sites if not wording.callee(s).endswith(("shift", "lag"))), None)


def _finding(leaks: list[_Leak]) -> Finding:
    fit = leaks[0].fit
    if leaks[0].is_source:
        return _finding_of_source(leaks)
    itself = {leak.name for leak in leaks if leak.name == leak.target}
    derived = {leak.name: leak for leak in leaks if leak.name not in itself}
    windows = {name: leak.window for name, leak in derived.items() if leak.window}
    held, advice = [], []
    if itself:
        held.append(f"the target {wording.columns(itself, '')}".strip())
    if derived:
        source = f"the target {wording.columns({each.target for each in derived.values()}, '')}"
        held.append(
            f"{wording.columns(derived, '')}, which {'are' if len(derived) > 1 else 'is'} "
            f"computed from {source.strip()} of the same row"
        )
    if unwanted := itself | derived.keys() - windows.keys():
        advice.append(
            f"Leave {wording.columns(unwanted, 'the target')} out of the features. "
            "`drop` returns a new table, so keep its result."
        )
    if windows:
        advice.append(
            f"Build {wording.columns(windows, '')} from earlier rows only: put `.shift(1)` "
            "before the window or the difference."
        )
    steps = ((site, f"`{name}` takes in the row's own target") for name, site in windows.items())
    return Finding(
        fit.site,
        f"{wording.code(fit.subject, 'The table of features')} holds {' and '.join(held)}",
        " ".join(advice),
        "the model is given the answer",
        wording.steps(fit.site, *steps),
        columns=tuple(name for name in (*itself, *derived) if isinstance(name, str)),
    )


def _finding_of_source(leaks: list[_Leak]) -> Finding:
    fit, source = leaks[0].fit, leaks[0].target
    names = {leak.name for leak in leaks}
    derived = wording.columns(names - {source}, "")
    within = f" ({'also ' if source in names else ''}within {derived})" if derived else ""
    return Finding(
        fit.site,
        f"{wording.code(fit.subject, 'The table of features')} holds `{source}`{within}, the one "
        "column that the target is made of",
        f"Leave {wording.columns(names, 'it')} out of the features.",
        "the model is given the answer",
        columns=tuple(name for name in names if isinstance(name, str)),
    )


RULE = Rule(
    code="LK302",
    level="error",
    summary="The features hold the target, or a column computed from it.",
    why="""\
A model that is given the answer, or a figure that is worked out from the same row's answer,
learns to read it off. At prediction time that column does not exist. The same goes for the one
column that the target was made of. A lag of the target and the total of earlier rows are
fair features and are not reported; a statistic of the target over many rows is LK106.""",
    leaking="""\
homes = pd.read_csv("homes.csv")
homes["price_per_m2"] = homes["price"] / homes["area"]
scores = cross_val_score(Ridge(), homes.drop(columns="price"), homes["price"])
""",
    repaired="""\
homes = pd.read_csv("homes.csv")
scores = cross_val_score(Ridge(), homes.drop(columns="price"), homes["price"])
""",
    check=check,
)
