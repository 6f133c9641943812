"""The registry of rules. It feeds the analysis, `--explain` and the documentation."""

from leaklint.rules import unreadable_input
from leaklint.rules.rule import Rule

RULES: dict[str, Rule] = {module.RULE.code: module.RULE for module in (unreadable_input,)}
