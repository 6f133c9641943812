"""LK302."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from leaklint.domain.columns import Column, Named, Origin
from leaklint.domain.data import Data
from leaklint.domain.facts import Kind, of_kind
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
        if features.flat.origins == labels.flat.origins:  # an autoencoder
            continue
        for target in _targets(labels, evidence.contract.target):
            for name, column in holders_of(features, target):
                by_site[fit.site].append(_Leak(fit, target.key, name, _window(column, target)))
    return map(_finding, by_site.values())


def _targets(labels: Data, declared: str | None) -> list[Origin]:
    found = [c.identity for c in labels.all_columns if c.identity and c.identity in c.holds]
    return found or ([Named(declared)] if declared else [])


def _window(column: Column, target: Origin) -> Site | None:
    lags = (m.fact for m in of_kind(column.marks, Kind.LAG) if target.key in (m.about or ()))
    sites = (fact.site for fact in sorted(lags, key=lambda fact: fact.serial))
    return next((s for s in sites if not wording.callee(s).endswith(("shift", "lag"))), None)


def _finding(leaks: list[_Leak]) -> Finding:
    fit = leaks[0].fit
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


RULE = Rule(
    code="LK302",
    level="error",
    summary="The features hold the target, or a column computed from it.",
    why="""\
A model that is given the answer, or a figure that is worked out from the same row's answer,
learns to read it off. At prediction time that column does not exist. A lag of the target is a
fair feature and is not reported; a statistic of the target over many rows is LK106.""",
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
