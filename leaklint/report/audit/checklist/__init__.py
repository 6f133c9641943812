"""What to go through before a number is reported. No finding is not proof: see `Item`."""

from leaklint.report.audit.checklist import data, preprocessing, validation
from leaklint.report.audit.model import Check
from leaklint.report.audit.study import Study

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
