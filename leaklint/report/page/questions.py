"""What code cannot show. It is asked once for the project, and answered in the contract."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from leaklint.config.contract import QUESTIONS, Contract
from leaklint.report.audit.model import State
from leaklint.report.audit.study import listed
from leaklint.report.page.sections import Section


@dataclass(frozen=True)
class Question:
    """Each answer has the experiments that it is given for. `open` are those that have none."""

    key: str
    text: str
    answers: dict[str, list[int]]
    open: list[int]


def questions(sections: Sequence[Section]) -> list[Question]:
    """The open ones first. One that the code settles everywhere is not asked."""
    found = []
    for key, text in QUESTIONS.items():
        answers = defaultdict(list)
        for index, section in enumerate(sections):
            answer = _answer(section.audit.contract, key)
            is_shown = any(c.question == key and c.state is State.HOLDS for c, _ in section.checks)
            if section.audit.lineages and (answer or not is_shown):
                answers[answer].append(index)
        if answers:
            unanswered = answers.pop("", [])
            found.append(Question(key, text, dict(answers), unanswered))
    return sorted(found, key=lambda question: not question.open)


def _answer(contract: Contract, key: str) -> str:
    """A column that the contract names is an answer too."""
    columns = {
        "target": contract.target and f"The target is `{contract.target}`.",
        "groups": contract.group and f"The rows of one `{contract.group}` belong together.",
        "identifiers": contract.forbidden and f"These are forbidden: {listed(contract.forbidden)}.",
    }
    return dict(contract.answers).get(key) or columns.get(key) or ""
