"""LK001."""

from leaklint.rules.rule import Rule

RULE = Rule(
    code="LK001",
    level="error",
    summary="A file or cell could not be read or parsed, or is past a stated limit.",
    why="""\
Code that leaklint cannot read may hide a leak, so it never passes in silence. The message names
the cause, and the other cells and files are still analysed. An empty script, a notebook in
another language and a foreign cell such as `%%bash` are not reported.""",
    leaking="""\
X_train, X_test = train_test_split(StandardScaler().fit_transform(X)
""",
    repaired="""\
X_train, X_test = train_test_split(X)
""",
    # Raised while reading, so there is nothing to look for in the trace.
    check=lambda evidence: (),
)
