"""LK601."""

from collections.abc import Iterator

from leaklint.domain.roles import Role, role_of
from leaklint.domain.rows import Part, Rows
from leaklint.domain.trace import Scoring, Trained
from leaklint.evidence import Evidence
from leaklint.evidence.scores import is_meant_as_held_out
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for training in evidence.trace.of(Trained):
        for part in () if evidence.uses.may_be_no_model(training) else training.rows:
            source = part.source
            is_test = role_of(source.name.rpartition(" ")[2]) is Role.TEST
            if not (source.is_published and is_test and source.site):
                continue
            if _is_split_anew(part, evidence) or _is_scored(training, part, evidence):
                continue
            share = "" if len(training.rows.sources) == 1 else "rows that include "
            yield Finding(
                training.site,
                f"{wording.learner(training.model)} is trained on {share}`{source.name}`, the test "
                "part of a published data set, so no score on that benchmark will mean anything",
                "Train on the training part only. If the test part is not to serve as one, merge "
                "the parts and split them anew.",
                "trained on a benchmark",
                wording.steps(training.site, (source.site, "the test part is loaded here")),
            )


def _is_split_anew(part: Part, evidence: Evidence) -> bool:
    """Whether some of the test part is set aside."""
    held = (boundary.held for boundary in evidence.boundaries)
    others = (other for rows in (*held, *evidence.trace.names) for other in rows)
    return any(other.source is part.source and not other.overlaps(part) for other in others)


def _is_scored(training: Trained, part: Part, evidence: Evidence) -> bool:
    """Then it is LK201."""
    return any(
        training in score.trainings
        and score.event.how is not Scoring.PERHAPS
        and not score.is_training_loss
        and score.rows.overlaps(Rows((part,)))
        and score.surely_overlaps(training)
        and is_meant_as_held_out(score, evidence.trace)
        for score in evidence.scores
    )


RULE = Rule(
    code="LK601",
    level="warning",
    summary="The test part of a published data set is trained on.",
    why="""\
A model that has been trained on a benchmark's test part will do well on that benchmark for the
wrong reason, whoever runs it and however much later. `split="train+test"`, `split="all"` and a
loop over all parts each bring that part in. Parts that are merged and then split anew are not
reported. Where the code itself then scores on the test part, LK201 is reported instead.""",
    leaking="""\
from datasets import load_dataset
from trl import SFTTrainer

problems = load_dataset("openai/gsm8k", "main", split="train+test")
SFTTrainer(model="Qwen/Qwen2.5-0.5B", train_dataset=problems).train()
""",
    repaired="""\
from datasets import load_dataset
from trl import SFTTrainer

problems = load_dataset("openai/gsm8k", "main", split="train")
SFTTrainer(model="Qwen/Qwen2.5-0.5B", train_dataset=problems).train()
""",
    check=check,
)
