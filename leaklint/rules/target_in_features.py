"""LK302."""

from collections.abc import Hashable, Iterator

from leaklint.domain.columns import Named, Origin
from leaklint.domain.data import Data
from leaklint.domain.trace import Trained, Validated
from leaklint.evidence import Evidence
from leaklint.evidence.features import holder_of
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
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
            if holder := holder_of(features, target):
                yield _finding(fit, target, holder)


def _targets(labels: Data, declared: str | None) -> list[Origin]:
    found = [c.identity for c in labels.all_columns if c.identity and c.identity in c.holds]
    return found or ([Named(declared)] if declared else [])


def _finding(fit: Trained | Validated, target: Origin, holder: Hashable) -> Finding:
    name = wording.columns([target.key], "")
    the_target = f"the target {name}".strip()
    if isinstance(holder, str) and holder != target.key:
        culprit = f"`{holder}`"
        what = f"{culprit}, which is computed from {the_target} of the same row"
    else:
        culprit, what = name or "the target", the_target
    return Finding(
        fit.site,
        f"{wording.code(fit.subject, 'The table of features')} holds {what}",
        f"Leave {culprit} out of the features. `drop` returns a new table, so keep its result.",
        "the model is given the answer",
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
