"""Data that one stage of a project leaves for another."""

from typing import NamedTuple

from leaklint.domain.facts import Marks
from leaklint.domain.site import Site


class Handover(NamedTuple):
    """`name` is that of a file, or of a data set in a pipeline."""

    name: str
    given: Site
    taken: Site
    marks: Marks
