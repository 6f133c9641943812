"""LK203."""

from collections.abc import Iterator

from leaklint.domain.facts import Fact
from leaklint.domain.trace import Choice, Scored
from leaklint.evidence import Evidence
from leaklint.evidence.choices import Tuning
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule

_CHOSEN = {
    Choice.CHECKPOINT: "which checkpoint is kept",
    Choice.STOP: "when training stops",
    Choice.SCHEDULE: "when the learning rate is lowered",
}
_ACTS = {
    Choice.CHECKPOINT: "the checkpoint is kept here",
    Choice.STOP: "stops here",
    Choice.SCHEDULE: "the learning rate is set here",
    Choice.BEST: "the best score is picked here",
}
_ONCE = "and score the held-out rows once, at the end."


def check(evidence: Evidence) -> Iterator[Finding]:
    for tuning in evidence.tunings:
        choice, score, result = tuning.choice, tuning.score, tuning.result
        is_scored = isinstance(result, Scored)
        rows = result.rows if isinstance(result, Scored) else choice.rows
        held = wording.rows_named(evidence, rows, "held-out" if is_scored else "test")
        judged = held if choice.rows.within(rows) else f"rows that include {held}"
        what, advice = _subject(tuning)
        outcome = (
            "the result is then scored on those same rows"
            if is_scored
            else "that score is then given as the result"
        )
        boundary = score.boundary if score else None
        acts = {act.what: act.site for act in reversed(tuning.acts)}
        cause = tuning.training or next(iter(tuning.acts), None)
        yield Finding(
            choice.site,
            f"The score on {judged} decides {what}, and {outcome}",
            f"{advice}, {_ONCE}",
            "the choice is made by this score",
            wording.steps(
                choice.site,
                (choice.callers[-1], "called from here") if choice.callers else None,
                *((site, _ACTS[act]) for act, site in acts.items()),
                (result.site, "the result is scored here" if is_scored else "given out here"),
                wording.boundary_step(boundary) if boundary else None,
            ),
            key=(cause.site.statement, choice.rows) if cause else None,
            reaches=(boundary.site if boundary else result.site,),
        )


def _subject(tuning: Tuning) -> tuple[str, str]:
    """What was chosen, and how to choose it instead."""
    acts, choice = {act.what for act in tuning.acts}, tuning.choice
    part = "a validation part of the training rows"
    if what := next((text for act, text in _CHOSEN.items() if act in acts), None):
        if any(act.site == choice.site for act in tuning.acts):
            early = "early stopping" if Choice.STOP in acts else what
            return f"{early} in `{wording.callee(choice.site)}`", _watch_instead(choice, part)
        return what, f"Decide that by {part}"
    if tuning.is_of_epochs:
        return "which epoch counts as the best", f"Pick the epoch by {part}"
    if tuning.is_of_thresholds:
        return "the threshold", f"Pick the threshold on {part}"
    return "which model or setting is kept", f"Choose by {part} or by cross-validating them"


def _watch_instead(choice: Fact, part: str) -> str:
    watched = f"in place of {wording.code(choice.subject)}" if choice.subject else "to watch"
    return f"Give it {part} {watched}"


RULE = Rule(
    code="LK203",
    level="warning",
    summary="A choice is made by a score on held-out rows, which then score the result too.",
    why="""\
The best of many settings, thresholds or stopping points is partly the luckiest on the rows that
picked it. Those rows have become validation rows, and their score is too high. It is reported
when the code itself makes the choice, no untouched rows are scored, and either the result is
scored on the same rows, or they are test rows and their best score is printed, logged, saved or
returned. Watching a score without acting on it is not reported, and neither is keeping the best
epoch by validation rows, or stopping and ranking trials by a validation score that is never
shown.""",
    leaking="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
models = [SVC(C=c).fit(X_train, y_train) for c in (0.1, 1, 10)]
best = max(models, key=lambda model: model.score(X_test, y_test))
print(best.score(X_test, y_test))
""",
    repaired="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
best = GridSearchCV(SVC(), {"C": [0.1, 1, 10]}).fit(X_train, y_train)
print(best.score(X_test, y_test))
""",
    check=check,
)
