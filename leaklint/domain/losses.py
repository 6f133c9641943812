"""The places at which the analysis lost track of rows."""

from enum import Enum, auto
from typing import NamedTuple

from leaklint.domain.site import Site


class Cause(Enum):
    UNKNOWN_CALL = auto()
    UNKNOWN_NAME = auto()  # a parameter, variable or attribute that nothing in sight has set
    UNKNOWN_MODEL = auto()  # a training call, whose rows are those of its model's input
    UNREAD_IMPORT = auto()
    UNREAD_INPUT = auto()  # a module or a settings file of the project, which the user can mend
    BOUND = auto()  # on the analysis's own work


class Loss(NamedTuple):
    """`detail` says what happened, as a clause."""

    cause: Cause
    site: Site
    detail: str
    advice: str = ""
