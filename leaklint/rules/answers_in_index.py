"""LK603."""

from collections.abc import Iterator

from leaklint.evidence import Evidence
from leaklint.evidence.language import indexes_of
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for exam in evidence.exams:
        for found in indexes_of(exam, evidence.trace):
            names = wording.columns(found.answers, "")
            answers = f"the answers ({names})" if names else "the answers"
            scored = wording.rows_named(evidence, exam.rows, "scored")
            yield Finding(
                found.site,
                f"The index is given {answers} of {scored}, so each question can retrieve its own",
                "Index the passages that the answers are to be found in, or the answers of rows "
                "that are not scored.",
                "puts the answers into the index",
                wording.steps(found.site, (exam.event.site, "scored here")),
                reaches=(exam.event.site,),
            )


_EXAMPLE = """\
from langchain_community.vectorstores import FAISS
from langchain_openai import ChatOpenAI, OpenAIEmbeddings

faq = pd.read_csv("faq.csv")
store = FAISS.from_texts(faq["{column}"].tolist(), OpenAIEmbeddings())
replies = [
    ChatOpenAI().invoke(f"{{store.similarity_search(question)}} {{question}}").content
    for question in faq["question"]
]
print((faq["answer"] == replies).mean())
"""

RULE = Rule(
    code="LK603",
    level="error",
    summary="A retrieval index holds the answers of rows that are then asked and scored.",
    why="""\
Each question then retrieves its own answer, and the score measures the lookup. In use, no index
holds the answer to a new question. The passages of the scored rows are what an index is for, and
so are the answers of training rows: neither is reported. Metadata counts only where it is read
into the prompt.""",
    leaking=_EXAMPLE.format(column="answer"),
    repaired=_EXAMPLE.format(column="passage"),
    check=check,
)
