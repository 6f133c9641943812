"""Holds leaklint's findings against the judge's."""

from leaklint import lint_source

from .judge import Reaction, judge

_CROSSING = {"LK101", "LK102", "LK103", "LK104", "LK105", "LK106", "LK107", "LK108", "LK201"}

# For each reaction: the codes of which one must be reported, and those that may be.
_EXPECTED = {
    Reaction.NONE: (set(), set()),
    Reaction.HELD_OUT: ({"LK108"}, {"LK108"}),
    Reaction.TRAINING: (_CROSSING, _CROSSING),
    Reaction.BOUNDARY: ({"LK104"}, _CROSSING),
}


def compare(program):
    """The judge's reaction, and what is wrong with leaklint's findings, if anything."""
    reaction = judge(program.script)
    # LK301 is about columns yet to come, on which an experiment has nothing to say.
    found = lint_source(program.source, program.filename, ignore=["LK301"])
    codes = {d.code for d in found}
    needed, allowed = _EXPECTED[reaction]
    if codes <= allowed and (codes & needed or not needed):
        return reaction, None
    places = ", ".join(f"{d.code} on line {d.span.start.row}" for d in found)
    return reaction, f"{reaction.value.capitalize()}, but leaklint reports {places or 'nothing'}."
