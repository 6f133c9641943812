"""Whether two sets of rows that no split has parted are a training side and a held-out side.

Different sources prove that only if it is known where they start. Otherwise the roles must.
"""

from leaklint.domain.losses import Cause
from leaklint.domain.roles import Role, Roles
from leaklint.domain.rows import Rows


def are_surely_sides(train: Rows, held: Rows, roles: Roles) -> bool:
    claim = roles.of(held)
    if claim and claim.role is not Role.TRAINING:
        return True
    if claim and roles.is_own(held):  # A model may be run on the training rows of another.
        return False
    if not set(train.sources).isdisjoint(held.sources):
        return True
    return not (_is_adrift(train) or _is_adrift(held) or _come_in_together(train, held))


def _is_adrift(rows: Rows) -> bool:
    return all(part.source.is_adrift and not part.sides for part in rows)


def _come_in_together(train: Rows, held: Rows) -> bool:
    """Two arguments of one function may be the features and the labels of the same rows."""
    mine, theirs = (
        {s.loss.site for s in rows.sources if s.loss and s.loss.cause is Cause.UNKNOWN_NAME}
        for rows in (train, held)
    )
    return not mine.isdisjoint(theirs)
