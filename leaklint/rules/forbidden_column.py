"""LK303."""

from collections import defaultdict
from collections.abc import Iterator

from leaklint.domain.site import Site
from leaklint.evidence import Evidence
from leaklint.evidence.features import sure_names
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    subjects: dict[Site, Site | None] = {}
    found: dict[Site, set[tuple[str, str]]] = defaultdict(set)
    for fit in evidence.uses.fits if evidence.contract.forbidden else ():
        for name, holder in sure_names(fit.features) if fit.features else ():
            if evidence.contract.forbids(name):
                subjects.setdefault(fit.site, fit.subject)
                found[fit.site].add((name, holder if isinstance(holder, str) else name))
    for site, pairs in found.items():
        names, holders = map(set, zip(*pairs, strict=True))
        within = wording.columns(holders - names, "")
        where = f" ({'also ' if holders & names else ''}within {within})" if within else ""
        yield Finding(
            site,
            f"{wording.code(subjects[site], 'The table of features')} holds "
            f"{wording.columns(names, '')}{where}, which the contract forbids",
            f"Leave {wording.columns(holders, '')} out of the features.",
            "reaches the model here",
            columns=tuple(names | holders),
        )


RULE = Rule(
    code="LK303",
    level="error",
    summary="A column that the contract forbids reaches a model.",
    why="""\
Code cannot show that `customer_id` is an identifier, or that `cancel_date` is filled in after
the outcome. The contract's `forbidden` entries say so once. A column is reported when the code
names it and it provably reaches a model, itself or within a column that is computed from it.
The example has `forbidden = ["customer_id"]`.""",
    leaking="""\
scores = cross_val_score(SVC(), df[["customer_id", "age"]], df["churned"])
""",
    repaired="""\
scores = cross_val_score(SVC(), df[["age"]], df["churned"])
""",
    check=check,
)
