"""Describes the rules, for the terminal and for the docs.

`python -m leaklint.report.catalogue > docs/rules.md` renews the page.
"""

import sys
import textwrap
from collections.abc import Iterable

from leaklint.core.impact import IMPACT_IN_TIME_ORDER, IMPACT_OF
from leaklint.report.terminal import paint
from leaklint.rules import RULES
from leaklint.rules.rule import Rule

_PREFACE = """\
# Rules

<!-- Generated from the rule modules: python -m leaklint.report.catalogue > docs/rules.md -->

`leaklint --explain CODE` prints the same explanations. Codes and names never change their meaning.
To choose rules or silence a finding, see [configuration](configuration.md).

| code | name | level | impact | reported when |
|---|---|---|---|---|
"""


def listing(rules: Iterable[Rule]) -> str:
    rules = sorted(rules, key=lambda rule: rule.code)
    name_width = max(len(rule.name) for rule in rules)
    return "".join(
        f"{paint(rule.code)}  {rule.name:{name_width}}  "
        f"{rule.level if rule.default else 'off':7}  {IMPACT_OF[rule.code]:6}  {rule.summary}\n"
        for rule in rules
    )


def explanation(rule: Rule) -> str:
    parts = [
        f"{paint(f'{rule.code} {rule.name}')} ({_standing(rule)}; impact: {_impact(rule)})",
        textwrap.fill(rule.summary, 100),
        rule.why.strip(),
        paint("Reported:", "red"),
        textwrap.indent(rule.leaking.strip("\n"), "    "),
        paint("Repaired:", "green"),
        textwrap.indent(rule.repaired.strip("\n"), "    "),
    ]
    return "\n\n".join(parts) + "\n"


def rules_page() -> str:
    rules = [rule for _, rule in sorted(RULES.items())]
    return _PREFACE + "".join(map(_table_row, rules)) + "".join(map(_section, rules))


def _table_row(rule: Rule) -> str:
    link = f"[{rule.code}](#{rule.code.lower()}-{rule.name})"
    summary = rule.summary.replace("|", r"\|")
    return f"| {link} | {rule.name} | {_standing(rule)} | {_impact(rule)} | {summary} |\n"


def _section(rule: Rule) -> str:
    parts = [
        f"## {rule.code} {rule.name}",
        rule.summary,
        rule.why.strip(),
        "Reported:",
        f"```python\n{rule.leaking.strip()}\n```",
        "Repaired:",
        f"```python\n{rule.repaired.strip()}\n```",
    ]
    return "\n" + "\n\n".join(parts) + "\n"


def _standing(rule: Rule) -> str:
    return rule.level if rule.default else f"{rule.level}, off by default"


def _impact(rule: Rule) -> str:
    raised = IMPACT_IN_TIME_ORDER.get(rule.code)
    return IMPACT_OF[rule.code] + (f", {raised} on time-ordered data" if raised else "")


if __name__ == "__main__":
    sys.stdout.buffer.write(rules_page().encode())
