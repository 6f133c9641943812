"""The likely harm of a finding to the score. It is apart from the level, which says how sure."""

from typing import Literal

Impact = Literal["low", "medium", "high"]

IMPACTS: tuple[Impact, ...] = ("low", "medium", "high")

_CODES: dict[Impact, str] = {
    "high": "LK001 LK103 LK104 LK106 LK201 LK202 LK203 LK302 LK303 LK304 LK305 LK401 LK402 LK403 "
    "LK601 LK602 LK603 LK701 LK702 LK703 LK704 LK705 LK706",
    "medium": "LK108 LK301 LK501 LK707",
    "low": "LK002 LK003 LK101 LK102 LK105 LK107 LK502 LK503",
}
IMPACT_OF = {code: impact for impact, codes in _CODES.items() for code in codes.split()}

# A series drifts, so there a mean or a range of all rows tells where it will go.
IMPACT_IN_TIME_ORDER: dict[str, Impact] = dict.fromkeys(("LK101", "LK102", "LK105"), "medium")


def rank(impact: Impact) -> int:
    return IMPACTS.index(impact)
