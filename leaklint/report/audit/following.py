"""Whether the rows of an experiment were followed all the way from their load to a score."""

from collections.abc import Iterator

from leaklint.domain.rows import Certainty, Rows
from leaklint.evidence.boundaries import Form
from leaklint.report.audit.model import Remark
from leaklint.report.audit.study import Study, said, whole


def breaks(study: Study) -> tuple[Remark, ...]:
    """Each place at which they were not."""
    used = [*map(whole, study.boundaries), *(fit.rows for fit in study.fits)]
    found = [remark for rows in dict.fromkeys(used) for remark in _before(study, rows)]
    return tuple(dict.fromkeys([*found, *_at_the_score(study)]))


def _before(study: Study, rows: Rows) -> Iterator[Remark]:
    """A table that the code builds in plain sight is as good as loaded."""
    yield from study.blind_spots(rows)
    for source in rows.sources:
        if loss := source.loss:
            yield Remark(f"The rows have no known load: {loss.detail}", loss.site.span)
        elif source.certainty is Certainty.UNKNOWN and not study.origin(source).span:
            yield Remark("Some of the rows are of unknown origin")


def _at_the_score(study: Study) -> Iterator[Remark]:
    held = [score for score in study.scores if score.boundary]
    if any(b.form is Form.CV for b in study.boundaries) or any(s.trainings for s in held):
        return
    if unseen := held or [s for s in study.scores if s.is_reported and not study.fits]:
        yield said(unseen[0].event.site, "scores a model whose training was not seen")
    else:
        yield Remark("No model is seen to be scored on held-out rows")
