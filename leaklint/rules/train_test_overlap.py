"""LK201."""

from collections.abc import Iterator
from itertools import product, starmap

from leaklint.domain.conditions import (
    Condition,
    Conditions,
    OnPosition,
    Symbol,
    contradict,
    moving_end,
)
from leaklint.domain.facts import Kind, values_of
from leaklint.domain.roles import Role
from leaklint.domain.rows import Part, Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Reported, Scoring, Split, Trained
from leaklint.evidence import Evidence
from leaklint.evidence.scores import Score, is_meant_as_held_out, is_part_of_a_fit
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    tuned = {tuning.choice.site for tuning in evidence.tunings}
    for score in evidence.scores:
        if score.event.how is Scoring.PERHAPS or score.is_idle:
            continue
        if score.event.how is Scoring.BY_HAND and is_part_of_a_fit(score, evidence.trace):
            continue
        if score.is_training_loss:
            yield from _in_every_phase(score, evidence)
            continue
        if not is_meant_as_held_out(score, evidence.trace):
            yield from _under_another_name(score, evidence)
            continue
        held = wording.rows_named(evidence, score.rows, "held-out")
        for training in score.trainings:
            model, rows = wording.learner(training.model), wording.code(training.subject)
            if not training.sees_answers or training.site in tuned:
                continue
            if _is_in_doubt(training, score, evidence) or _is_replaced(training, score):
                continue
            if _is_apart_on_each_branch(training, score, evidence) or _come_in_pairs(
                training, score
            ):
                continue
            cause = None
            if _is_carried_across_folds(training, score, evidence):
                message = (
                    f"{model} keeps its weights from fold to fold, so it has been trained on "
                    "the rows that the later folds score it on"
                )
                help = "Build a new model inside the loop."
            elif cause := _reshuffle(training, score):
                message = (
                    f"{model} is trained on {held} too: the data set is shuffled anew in each "
                    "epoch, before `take` and `skip` cut it"
                )
                help = "Give that `shuffle` `reshuffle_each_iteration=False`, or cut first."
            elif score.surely_overlaps(training) and (
                cause := _second_draw(training, score, evidence)
            ):
                message = (
                    f"{model} is trained on some of {held}: the split runs again before they "
                    "are scored, and draws other sides"
                )
                help = "Split once, or give the split a seed of its own."
            elif score.surely_overlaps(training) and not _walks_forward(training, score, evidence):
                train = evidence.name_of(score.boundary.train) if score.boundary else None
                if training.losses:
                    rows = f"`{name}`" if (name := evidence.name_of(training.rows)) else rows
                message = (
                    f"{model} is trained on {rows}, which overlaps {held} that it is scored on"
                )
                help = f"Train it on {f'`{train}`' if train else 'rows that are not scored'} only."
            else:
                continue
            boundary = wording.boundary_step(score.boundary) if score.boundary else None
            drawn = (cause, "the sides are drawn anew here") if cause else None
            steps = wording.steps(training.site, (score.event.site, "scored here"), drawn, boundary)
            reached = score.boundary.site if score.boundary else score.event.site
            label = "trained on held-out rows"
            yield Finding(training.site, message, help, label, steps, reaches=(reached,))


def _in_every_phase(score: Score, evidence: Evidence) -> Iterator[Finding]:
    """One body serves the training and the held-out rows of each epoch, and learns from both."""
    roles, event = evidence.trace.roles, score.event
    claim = roles.of(score.rows)
    if not claim or claim.role is Role.TRAINING or not roles.is_own(score.rows):
        return
    steps = [t for t in score.trainings if t.losses and t.loops[:1] == event.loops[:1] != ()]
    proper = {t.site for t in steps if (c := roles.of(t.rows)) and c.role is Role.TRAINING}
    shown = (values_of(report.marks, Kind.SCORE) for report in evidence.trace.of(Reported))
    is_shown = any(event.fact in fs and all(f.rows == score.rows for f in fs) for fs in shown)
    for training in steps if is_shown else ():
        is_sure = training.site in proper and set(training.path) <= set(event.path)
        if is_sure and training.rows == score.rows and training.sees_answers:
            held = wording.rows_named(evidence, score.rows, "held-out")
            yield Finding(
                training.site,
                f"{wording.learner(training.model)} is also trained on {held} as it is scored on "
                "them, so it has seen them from the second epoch on",
                "Take this step in the training phase only.",
                "trained on held-out rows",
                wording.steps(training.site, (event.site, "scored here")),
                reaches=(event.site,),
            )


def _under_another_name(score: Score, evidence: Evidence) -> Iterator[Finding]:
    """As with `test_loader = DataLoader(train_set)`. Where nothing is held out, it is LK202."""
    alias = evidence.trace.aliases.get(score.rows)
    is_in_force = alias and alias.since < score.event.serial < alias.until
    if not (alias and is_in_force and score.is_reported and score.is_on_training_rows):
        return
    name, training = alias.name, score.trainings[-1]
    is_supervised = training.losses and training.sees_answers
    if is_supervised and any(is_meant_as_held_out(s, evidence.trace) for s in evidence.scores):
        yield Finding(
            training.site,
            f"{wording.learner(training.model)} is scored on `{name}`, which holds the very rows "
            "that it is trained on",
            f"Build `{name}` from held-out rows.",
            "trained on the rows that are scored",
            wording.steps(training.site, (score.event.site, "scored here")),
            reaches=(score.event.site,),
        )


def _reshuffle(training: Trained, score: Score) -> Site | None:
    """The shuffle that comes before the slices, if it gives another order at each pass."""
    mine, theirs = (data and data.stream for data in (training.features, score.event.predictions))
    shuffle = mine.reshuffle if mine and mine == theirs else None
    if shuffle is None or training.rows.overlaps(score.rows):
        return None
    since = [c for c in score.rows.conditions if c not in shuffle.rows.conditions]
    is_sliced = all(isinstance(condition.cut, OnPosition) for condition in since)
    return shuffle.site if is_sliced and score.rows.within(shuffle.rows) else None


def _second_draw(training: Trained, score: Score, evidence: Evidence) -> Site | None:
    """The one call that made both the training side and, at another time, the held-out side."""
    held = score.boundary.split if score.boundary else None
    cuts = {condition.cut for condition in training.rows.conditions}
    if held is None or held.cut in cuts:
        return None
    splits = evidence.trace.of(Split)
    return held.site if any(s.site == held.site and s.cut in cuts for s in splits) else None


def _walks_forward(training: Trained, score: Score, evidence: Evidence) -> bool:
    """Whether a loop has lengthened the history by the rows that it has forecast already."""
    if training.loops and training.loops[-1] not in score.event.loops:
        seen = (part for part in training.rows if Rows((part,)).overlaps(score.rows))
        if all(any(map(_stops_before_its_step, part.conditions)) for part in seen):
            return True
    return bool(training.loops) and any(
        (earlier.site, earlier.loops) == (training.site, training.loops)
        and earlier.serial < training.serial
        and not earlier.rows.overlaps(score.rows)
        for earlier in evidence.trace.of(Trained)
    )


def _stops_before_its_step(condition: Condition) -> bool:
    """As `test[:i]` does, and `test[: i + 1]` does not."""
    end = moving_end(condition)
    return (
        end is not None
        and not end.is_inclusive
        and not (end.amount and end.amount.at_first.number == 1)
    )


def _is_replaced(training: Trained, score: Score) -> bool:
    """The same call has fitted the model anew since. It only seems to have passed it over,
    where the model is one of several that a variable may hold, or no `else` gives it one."""
    is_on_a_branch = not set(training.path) <= set(score.event.path)
    return any(
        later.site == training.site
        and (later.model.owner == training.model.owner or is_on_a_branch)
        and later.serial > training.serial
        and later.resumes_from is None
        for later in score.trainings
    )


def _is_in_doubt(training: Trained, score: Score, evidence: Evidence) -> bool:
    """A step that also serves the training rows may be switched off for these by a flag, and a
    network may be given fresh weights from the second fold on."""
    others = [e for e in evidence.uses.trainings.values() if e.site == training.site and e.losses]
    is_optional = not set(training.path) <= set(score.event.path)
    if is_optional and any(not other.rows.overlaps(score.rows) for other in others):
        return training.rows.overlaps(score.rows)
    outermost = training.loops[:1]
    is_renewed = any(
        e.loops[:1] == outermost
        and (training.resumes_from or 0) < outermost[0] < (e.resumes_from or 0)
        for e in (others if outermost else ())
    )
    return is_renewed and not training.rows.overlaps(score.rows)


def _is_apart_on_each_branch(training: Trained, score: Score, evidence: Evidence) -> bool:
    """Whether these overlap only since the rows of one branch meet those of another."""
    pairs = [(a, b) for a, b in product(training.rows, score.rows) if a.overlaps(b)]

    def is_apart(trained: Part, scored: Part) -> bool:
        mine, theirs = _taken_if(trained, evidence), _taken_if(scored, evidence)
        # The branch that sets the scored rows aside may narrow the training rows to the others.
        others = (part for part in trained.source.narrowings if not part.overlaps(scored))
        is_narrowed = any(trained.sides <= part.sides for part in others)
        paths = evidence.trace.for_training_if.get(trained, ())
        if paths and all(contradict(path, score.event.path) for path in paths):
            return True
        return contradict(mine, theirs) or (is_narrowed and not set(theirs) <= set(training.path))

    return bool(pairs) and all(starmap(is_apart, pairs))


def _come_in_pairs(training: Trained, score: Score) -> bool:
    """Each may be a side of any of several splits. Then they are the two sides of one."""
    mine, theirs = ({side for part in use.rows for side in part.sides} for use in (training, score))
    cuts = {side.cut for side in mine - theirs}
    is_several = len(training.rows.parts) > 1 and len(score.rows.parts) > 1 and len(cuts) > 1
    return is_several and cuts == {side.cut for side in theirs - mine}


def _taken_if(part: Part, evidence: Evidence) -> Conditions:
    """The branches on which these rows were cut from their source."""
    cuts, taken = {condition.cut for condition in part.sides}, evidence.trace.taken
    paths = [split.path for split in evidence.trace.of(Split) if split.cut in cuts]
    paths += [taken[c].path for c in part.conditions if c in taken and c.cut not in cuts]
    return tuple(condition for path in paths for condition in path)


def _is_carried_across_folds(training: Trained, score: Score, evidence: Evidence) -> bool:
    loops = [loop for loop in training.loops if loop in score.event.loops]
    if training.resumes_from is None or not loops or loops[0] < training.resumes_from:
        return False
    if _is_renewed(training, evidence):
        return False
    split = score.boundary.split if score.boundary else None
    if split and split.cut.folds:
        is_of_folds = split.cut.side(0) in training.rows.conditions
        is_older = training.resumes_from < split.serial
        return is_of_folds and is_older and not split.scheme.keeps_time_order
    if _leaves_each_out(training, score, evidence) in loops:
        return True
    latest = score.trainings[-1]  # folds that are cut by hand
    is_earlier = latest is not training and latest.site == training.site
    return is_earlier and score.surely_overlaps(training) and not score.surely_overlaps(latest)


def _is_renewed(training: Trained, evidence: Evidence) -> bool:
    """A later pass starts from other weights, or each takes its own model from a list."""
    learner, outermost = training.model.learner, training.loops[0]
    passes = (e for e in evidence.trace.of(Trained) if e.site == training.site)
    starts = (e.resumes_from or 0 for e in passes if e.loops[:1] == training.loops[:1])
    return (learner is not None and learner.text.endswith("]")) or max(starts) > outermost


def _leaves_each_out(training: Trained, score: Score, evidence: Evidence) -> int | None:
    """The loop whose element is the subject that is scored, and left out of the training."""
    left_out = (c for c in training.rows.conditions if c.negated and isinstance(c.side, frozenset))
    values = (v for c in left_out if c.complement() in score.rows.conditions for v in c.side)
    return next((evidence.trace.loop_of.get(v.term) for v in values if isinstance(v, Symbol)), None)


RULE = Rule(
    code="LK201",
    level="error",
    summary="A model is scored on rows meant as held out, but was trained on some of them.",
    why="""\
A split holds nothing out if the model is then fitted on all the rows, on the test side itself,
on a slice that reaches into the test slice, or on the training side of another split. A network
that is carried from fold to fold keeps its weights, so it has learned the later folds'
validation rows. A final refit on all rows is not reported unless that model is scored on them.""",
    leaking="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = SVC().fit(X, y)
print(model.score(X_test, y_test))
""",
    repaired="""\
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = SVC().fit(X_train, y_train)
print(model.score(X_test, y_test))
""",
    check=check,
)
