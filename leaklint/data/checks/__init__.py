"""One module for each rule. `leaklint.rules.tables` explains them."""

from collections.abc import Callable, Iterable

from leaklint.data.checks import (
    columns_differ,
    duplicate_rows,
    forbidden_in_table,
    giveaway_feature,
    near_duplicate_text,
    shared_entity,
    time_overlap,
)
from leaklint.data.finding import Finding
from leaklint.data.split import Split

CHECKS: dict[str, Callable[[Split], Iterable[Finding]]] = {
    "LK701": duplicate_rows.check,
    "LK702": near_duplicate_text.check,
    "LK703": shared_entity.check,
    "LK704": time_overlap.check,
    "LK705": giveaway_feature.check,
    "LK706": forbidden_in_table.check,
    "LK707": columns_differ.check,
}
