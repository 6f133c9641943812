"""How much was understood: the training calls whose rows could not be followed."""

from collections.abc import Iterator

from leaklint.domain.losses import Cause, Loss
from leaklint.domain.rows import Certainty, Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Trace
from leaklint.evidence.uses import Uses


def is_traced(rows: Rows) -> bool:
    """Whether they lead back to a load or a split."""
    return rows.certainty is Certainty.LOADED or any(part.sides for part in rows)


def untraced(trace: Trace, uses: Uses) -> Iterator[tuple[Site, Loss | None]]:
    """Each such call, with the step at which its rows were lost. One good pass clears it."""
    cleared = {fit.site for fit in uses.fits if is_traced(fit.rows)}
    for fit in uses.fits:
        if fit.site not in cleared:
            yield fit.site, next((s.loss for s in fit.rows.sources if s.loss), None)
    yield from ((loss.site, loss) for loss in trace.losses if loss.cause is Cause.UNKNOWN_MODEL)
