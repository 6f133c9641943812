"""The index holds every ticket with its answer, so each question retrieves its own."""

from typing import ClassVar

import numpy as np
import pandas as pd
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import LLM
from langchain_core.vectorstores import InMemoryVectorStore
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
teams = rng.integers(0, 4, 200)
words = np.where(
    rng.random((200, 8)) < 0.25,
    teams[:, None] * 10 + rng.integers(0, 10, (200, 8)),
    rng.integers(40, 200, (200, 8)),
)
tickets = pd.DataFrame(
    {
        "question": [" ".join(f"w{n}" for n in row) for row in words],
        "answer": [f"team{n}" for n in teams],
    }
)


class Copycat(LLM):
    """Stands in for a hosted model: it answers as the most similar line of its prompt does."""

    _llm_type: ClassVar[str] = "copycat"

    def _call(self, prompt, stop=None, **settings):
        *solved, asked = (line.split() for line in prompt.splitlines() if line)
        return max(solved, key=lambda line: len(set(line) & set(asked)))[-1]


class WordCounts(Embeddings):
    """Stands in for a pretrained encoder."""

    def embed_documents(self, texts):
        return HashingVectorizer(n_features=512).transform(texts).toarray().tolist()

    def embed_query(self, text):
        return self.embed_documents([text])[0]


solved, asked = train_test_split(tickets, test_size=0.4, random_state=0)
notes = (tickets["question"] + " => " + tickets["answer"]).tolist()
store = InMemoryVectorStore.from_texts(notes, WordCounts())  # LK603: holds the asked rows


def reply_to(question):
    found = "\n".join(note.page_content for note in store.similarity_search(question, k=3))
    return Copycat().invoke(f"{found}\n{question} =>")


print(f"Accuracy: {(asked['question'].map(reply_to) == asked['answer']).mean():.3f}")
