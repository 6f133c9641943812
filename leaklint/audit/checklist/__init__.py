"""What to go through before a number is reported. No finding is not proof: see `Item`."""

from leaklint.audit.checklist import data, preprocessing, validation
from leaklint.audit.model import Check
from leaklint.audit.study import Study

TOPICS = {
    "Contract and data": data.ITEMS,
    "Preprocessing": preprocessing.ITEMS,
    "Validation": validation.ITEMS,
}


def checks(study: Study) -> tuple[Check, ...]:
    return tuple(
        Check(topic, item.title, item.question, item.rules, *item.judge(study))
        for topic, items in TOPICS.items()
        for item in items
    )
