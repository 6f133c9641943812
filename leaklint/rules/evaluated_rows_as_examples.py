"""LK602."""

from collections.abc import Iterator

from leaklint.evidence import Evidence
from leaklint.evidence.language import examples_of
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for exam in evidence.exams:
        for found in examples_of(exam, evidence.trace):
            names = wording.columns(found.answers, "")
            answers = f"their answers ({names})" if names else "their answers"
            scored = wording.rows_named(evidence, exam.rows, "scored")
            yield Finding(
                found.site,
                f"The prompt's examples are among {scored}, "
                f"so the model is shown {answers} and is then asked for them",
                "Take the examples from rows that are not scored, or leave the row that is being "
                "asked out of its own examples.",
                "takes scored rows as examples",
                wording.steps(
                    found.site,
                    (found.fact.site, "put into the prompt here"),
                    (exam.event.site, "scored here"),
                ),
                key=found.site.statement,
                reaches=(exam.event.site,),
            )


_ASK = """\
hits = 0
for row in {asked}:
    prompt = f"{{shots}}\\n{{row['question']}}"
    reply = OpenAI().responses.create(model="gpt-4o-mini", input=prompt)
    hits += reply.output_text == row["answer"]
"""
_START = """\
from openai import OpenAI

quiz = pd.read_csv("quiz.csv").to_dict("records")
shots = "\\n".join(f"{row['question']} {row['answer']}" for row in quiz[:5])
"""

RULE = Rule(
    code="LK602",
    level="error",
    summary="Rows serve as examples in a prompt, with their answers, and are then scored.",
    why="""\
A model that finds the question and its answer among its examples only has to copy. Examples reach
a prompt by hand, through a few-shot template or an example selector, or as the `trainset` of a
DSPy optimiser. A selector is the worst case, since the example most like a question is that
question itself. It is not reported when the examples are cut off from the rows that are scored,
or when the row that is being asked is kept out of its own examples.""",
    leaking=_START + _ASK.format(asked="quiz"),
    repaired=_START + _ASK.format(asked="quiz[5:]"),
    check=check,
)
