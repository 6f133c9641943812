"""The public codes and names of the rules. The settings need them, and nothing else of a rule."""

UNREADABLE = "LK001"
UNUSED = "LK002"
NOT_TRACED = "LK003"
PAST_BOUND = "past a bound"  # the label of an LK003 that stands on no training call
NOT_READ = "not read"  # likewise, for an import or a settings file

NAMES = {
    "LK001": "unreadable-input",
    "LK002": "unused-suppression",
    "LK003": "not-traced",
    "LK101": "fit-before-split",
    "LK102": "fit-outside-cv",
    "LK103": "selection-outside-split",
    "LK104": "resampling-outside-split",
    "LK105": "global-statistic",
    "LK106": "global-target-encoding",
    "LK107": "global-categories",
    "LK108": "fit-on-held-out",
    "LK201": "train-test-overlap",
    "LK202": "scored-on-training-rows",
    "LK203": "tuned-on-test",
    "LK301": "remainder-passthrough",
    "LK302": "target-in-features",
    "LK303": "forbidden-column",
    "LK304": "look-ahead-feature",
    "LK305": "aggregate-without-cutoff",
    "LK401": "shuffled-time-split",
    "LK402": "entity-on-both-sides",
    "LK403": "trained-on-the-future",
    "LK501": "saved-without-preprocessing",
    "LK502": "no-unknown-category-policy",
    "LK503": "unseeded-split",
    "LK601": "benchmark-in-training",
    "LK602": "evaluated-rows-as-examples",
    "LK603": "answers-in-index",
    "LK701": "duplicate-rows",
    "LK702": "near-duplicate-text",
    "LK703": "shared-entity",
    "LK704": "time-overlap",
    "LK705": "giveaway-feature",
    "LK706": "forbidden-in-table",
    "LK707": "columns-differ",
}

TABLE_CODES = frozenset(code for code in NAMES if code.startswith("LK7"))  # for `leaklint-data`

OFF_BY_DEFAULT = frozenset({"LK002", "LK003", "LK502", "LK503"})
