"""Which rules run. A selector is a code, the start of a code, a rule's name, or `ALL`."""

import re
from dataclasses import dataclass

from leaklint.core.codes import NAMES, OFF_BY_DEFAULT, UNREADABLE
from leaklint.core.errors import ConfigError, did_you_mean


@dataclass(frozen=True)
class Selection:
    """One layer of choices, from the settings or from the command line."""

    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for selector in (*(self.select or ()), *self.extend_select, *self.ignore):
            codes_of(selector)

    def apply(self, codes: frozenset[str]) -> frozenset[str]:
        """The more specific selector wins, and `ignore` wins a tie."""
        if self.select is not None:
            # Narrowing the rules must not let an unreadable file pass in silence.
            codes &= {UNREADABLE}
        wanted = (*(self.select or ()), *self.extend_select)
        choices = [(s, True) for s in wanted] + [(s, False) for s in self.ignore]
        for selector, on in sorted(choices, key=lambda choice: len(_prefix(choice[0]))):
            codes = codes | codes_of(selector) if on else codes - codes_of(selector)
        return codes


def default_codes() -> frozenset[str]:
    return frozenset(NAMES) - OFF_BY_DEFAULT


def matching(selector: str) -> frozenset[str]:
    prefix = _prefix(selector)
    return frozenset(code for code in NAMES if prefix and code.startswith(prefix))


def codes_of(selector: str) -> frozenset[str]:
    """Like `matching`, but a selector that matches nothing is a mistake."""
    if codes := matching(selector):
        return codes
    raise ConfigError(f"Unknown rule `{selector}`. {rule_hint(selector)}")


def rule_hint(selector: str) -> str:
    fallback = "`leaklint --list-rules` shows the rules."
    if re.search(r"\d", selector):
        return did_you_mean(selector.upper(), NAMES, fallback)
    return did_you_mean(selector.lower(), NAMES.values(), fallback)


def _prefix(selector: str) -> str:
    names = {name: code for code, name in NAMES.items()} | {"all": "LK"}
    return names.get(selector.lower(), selector.upper())
