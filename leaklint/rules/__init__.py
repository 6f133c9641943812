"""The registry of rules. It feeds the analysis, `--explain` and the documentation."""

from leaklint.rules import (
    aggregate_without_cutoff,
    entity_on_both_sides,
    fit_before_split,
    fit_on_held_out,
    fit_outside_cv,
    forbidden_column,
    global_categories,
    global_statistic,
    global_target_encoding,
    look_ahead_feature,
    no_unknown_category_policy,
    remainder_passthrough,
    resampling_outside_split,
    saved_without_preprocessing,
    scored_on_training_rows,
    selection_outside_split,
    shuffled_time_split,
    target_in_features,
    train_test_overlap,
    tuned_on_test,
    unreadable_input,
    unseeded_split,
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
    train_test_overlap,
    scored_on_training_rows,
    tuned_on_test,
    remainder_passthrough,
    target_in_features,
    forbidden_column,
    look_ahead_feature,
    aggregate_without_cutoff,
    shuffled_time_split,
    entity_on_both_sides,
    saved_without_preprocessing,
    no_unknown_category_policy,
    unseeded_split,
)

RULES: dict[str, Rule] = {module.RULE.code: module.RULE for module in _MODULES}
