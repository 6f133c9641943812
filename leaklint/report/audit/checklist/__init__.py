"""What to go through before a number is reported. No finding is not proof: see `Item`."""

from leaklint.report.audit.checklist import data, preprocessing, validation
from leaklint.report.audit.model import Check
from leaklint.report.audit.study import Study

ITEMS = (*data.ITEMS, *preprocessing.ITEMS, *validation.ITEMS)


def checks(study: Study) -> tuple[Check, ...]:
    return tuple(
        Check(item.title, item.rules, item.question, item.is_practice, *item.judge(study))
        for item in ITEMS
    )
