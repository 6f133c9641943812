"""LK501."""

from collections.abc import Iterator

from leaklint.domain.facts import Fact, Kind
from leaklint.domain.trace import Configured, Saved
from leaklint.evidence import Evidence
from leaklint.evidence.features import feature_marks
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule

_STATEFUL = (Kind.TRANSFORMER, Kind.CATEGORIES, Kind.TARGET_ENCODING, Kind.SELECTION)


def check(evidence: Evidence) -> Iterator[Finding]:
    saves = evidence.trace.of(Saved)
    kept = {mark.fact.owner for save in saves for mark in save.marks}
    tokenizers = {e.owner for e in evidence.trace.of(Configured) if e.name == "PreTrainedTokenizer"}
    for save in saves:
        models = sorted({mark.fact for mark in save.marks}, key=lambda fact: fact.serial)
        for training in filter(None, map(evidence.uses.trainings.get, models)):
            lost = {
                mark.fact.owner: mark.fact
                for mark in feature_marks(training, *_STATEFUL)
                if mark.fact.owner is not None
                and mark.fact.owner not in kept
                and not evidence.uses.targets_of(training).issuperset(mark.about or [None])
            }
            if not lost:
                yield from _last_step_alone(save, training.model, evidence)
                continue
            names = list(dict.fromkeys(map(wording.learner, lost.values())))
            fits = ((fact.site, "fitted here, and never saved") for fact in lost.values())
            if lost.keys() <= tokenizers:
                help = "Save the tokenizer beside it, with `save_pretrained`."
            elif training.resumes_from:
                help = f"Save {wording.listed(names)} beside it with `joblib.dump`, and load both."
            else:
                help = "Put the steps and the model in one `Pipeline`, and save that."
            yield Finding(
                save.site,
                f"{wording.learner(training.model)} is saved without {wording.listed(names)}, "
                "which its input went through",
                help,
                "saves the model alone",
                wording.steps(save.site, *fits),
                reaches=(training.site,),
            )


def _last_step_alone(save: Saved, model: Fact, evidence: Evidence) -> Iterator[Finding]:
    steps = {
        fact
        for fact in (evidence.trace.facts if model.enclosed else ())
        if fact.kind in _STATEFUL and (fact.site, fact.owner) == (model.site, model.owner)
    }
    saved = (mark.fact for each in evidence.trace.of(Saved) for mark in each.marks)
    if steps and steps.isdisjoint(saved):
        whole = wording.learner(model)
        yield Finding(
            save.site,
            f"The last step of {whole} is saved without the steps that its input went through",
            f"Save {whole} whole.",
            "saves the model alone",
            wording.steps(save.site, (model.site, "fitted here, and never saved")),
            reaches=(model.site,),
        )


RULE = Rule(
    code="LK501",
    level="warning",
    summary="A model is saved, and a fitted transformer that its input went through is not.",
    why="""\
The saved model expects input that has been scaled or encoded with the state that was learned in
training. If that state is lost, serving has to fit it again on other rows or skip it, and the
predictions are wrong without any error.""",
    leaking="""\
scaler = StandardScaler()
model = SVC().fit(scaler.fit_transform(X), y)
joblib.dump(model, "model.joblib")
""",
    repaired="""\
model = make_pipeline(StandardScaler(), SVC()).fit(X, y)
joblib.dump(model, "model.joblib")
""",
    check=check,
)
