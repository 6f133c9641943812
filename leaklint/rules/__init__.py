"""The registry of rules. It feeds the analysis, `--explain` and the documentation."""

from leaklint.rules import (
    fit_before_split,
    fit_on_held_out,
    fit_outside_cv,
    global_categories,
    global_statistic,
    global_target_encoding,
    remainder_passthrough,
    resampling_outside_split,
    selection_outside_split,
    unreadable_input,
)
from leaklint.rules.rule import Rule

_MODULES = (
    unreadable_input,
    fit_before_split,
    fit_outside_cv,
    selection_outside_split,
    resampling_outside_split,
    global_statistic,
    global_target_encoding,
    global_categories,
    fit_on_held_out,
    remainder_passthrough,
)

RULES: dict[str, Rule] = {module.RULE.code: module.RULE for module in _MODULES}
