"""LK002."""

from leaklint.rules.rule import Rule

RULE = Rule(
    code="LK002",
    level="warning",
    summary="A suppression comment silences nothing.",
    why="""\
A comment that outlives its finding would hide the next leak in that statement. A comment is judged
only if the rules that it names were run and its file could be read in full. A leak in a shared
module may show only through the files that import it, so use this rule on the whole project.""",
    leaking="""\
X_train, X_test = train_test_split(X)
X_train = StandardScaler().fit_transform(X_train)  # leaklint: ignore[LK101]
""",
    repaired="""\
X_train, X_test = train_test_split(X)
X_train = StandardScaler().fit_transform(X_train)
""",
    # Known only when all files are linted, so there is nothing to look for in one trace.
    check=lambda evidence: (),
)
