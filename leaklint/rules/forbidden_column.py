"""LK303."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from leaklint.evidence import Evidence
from leaklint.evidence.features import sure_names
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    patterns = evidence.contract.forbidden
    for fit in evidence.uses.fits if patterns else ():
        found = {
            name: holder
            for name, holder in sorted(sure_names(fit.features) if fit.features else (), key=str)
            if any(fnmatchcase(name, pattern) for pattern in patterns)
        }
        if not found:
            continue
        holders = [holder if isinstance(holder, str) else name for name, holder in found.items()]
        within = wording.columns(set(holders) - set(found), "")
        yield Finding(
            fit.site,
            f"{wording.code(fit.subject, 'The table of features')} holds "
            f"{wording.columns(found, '')}{within and f' (within {within})'}, which the contract "
            "forbids",
            f"Leave {wording.columns(set(holders), '')} out of the features.",
            "reaches the model here",
        )


RULE = Rule(
    code="LK303",
    level="error",
    summary="A column that the contract forbids reaches a model.",
    why="""\
Code cannot show that `customer_id` is an identifier, or that `cancel_date` is filled in after
the outcome. The contract's `forbidden` patterns say so once. A column is reported when the code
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
