"""The examples in the prompt are left out of the tickets that are scored."""

from typing import ClassVar

import numpy as np
import pandas as pd
from langchain_core.language_models import LLM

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


shots = tickets.sample(60, random_state=0)
asked = tickets.drop(shots.index)
examples = "\n".join(f"{row.question} => {row.answer}" for row in shots.itertuples())

model = Copycat()
replies = [model.invoke(f"{examples}\n{question} =>") for question in asked["question"]]
print(f"Accuracy: {(asked['answer'] == replies).mean():.3f}")
