"""LK105."""

from collections.abc import Iterator

from leaklint.domain.facts import Influence
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Form
from leaklint.evidence.leaks import Leak
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for crossing in evidence.crossings(Leak.STATISTIC):
        fact, boundary = crossing.fact, crossing.boundary
        filters = crossing.mark.influence is Influence.FILTER
        train, test = wording.sides(evidence, boundary)
        if boundary.form is Form.CV:
            help = (
                "Let each fold compute it from its own training rows, with a pipeline step such as "
                "`SimpleImputer`, `StandardScaler` or `KBinsDiscretizer`."
            )
        elif filters:
            help = wording.first_split(
                boundary, f"take it from `{train}`, and filter `{train}` only."
            )
        else:
            help = wording.first_split(
                boundary, f"take it from `{train}` alone, and use that value for `{test}` too."
            )
        yield wording.leak(
            evidence,
            crossing,
            f"{wording.code(fact.site)} is taken over rows that include "
            f"{wording.held_out(evidence, boundary)}, and "
            + ("decides which rows are kept" if filters else "is written into the data"),
            help,
            "reads the held-out rows too",
        )


RULE = Rule(
    code="LK105",
    level="error",
    summary="A statistic of both sides of a split or CV is written into the data, or filters it.",
    why="""\
A mean that fills gaps, a quantile that trims outliers or a count that becomes a feature is a
fitted transformer by another name. So are `qcut`, `rank` and `zscore`, which read a whole
column to decide one row's value. A statistic that is only printed or plotted, or whose column
is dropped before the model sees it, is not reported.""",
    leaking="""\
df["age"] = df["age"].fillna(df["age"].median())
train, test = train_test_split(df, random_state=0)
""",
    repaired="""\
train, test = train_test_split(df, random_state=0)
usual_age = train["age"].median()
train["age"] = train["age"].fillna(usual_age)
test["age"] = test["age"].fillna(usual_age)
""",
    check=check,
)
