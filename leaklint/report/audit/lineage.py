"""The way of the rows across each boundary, from source to score, with repeats folded."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from leaklint.core.diagnostic import Diagnostic
from leaklint.domain.facts import Fact, Kind
from leaklint.domain.trace import Act, Predicted, Scheme, Split, Trained
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.report.audit.model import Lane, Lineage, Node, Remark, Stage
from leaklint.report.audit.study import Fit, Study, facts_in, has_drawn, said, whole
from leaklint.report.audit.trials import Trial, trials

_HEADINGS = {
    Kind.TRANSFORMER: "transformer",
    Kind.STATISTIC: "statistic",
    Kind.ASSOCIATION: "statistic",
    Kind.CATEGORIES: "categories",
    Kind.DUMMIES: "categories",
    Kind.TARGET_ENCODING: "target encoding",
    Kind.SELECTION: "selection",
    Kind.SAMPLER: "resampling",
    Kind.SAMPLE: "sample",
    Kind.MODEL: "an earlier model",
    Kind.EXAMPLES: "examples for the prompt",
    Kind.INDEX: "retrieval index",
    Kind.LAG: "lag or window",
    Kind.LOOK_AHEAD: "look-ahead",
    Kind.BACKFILL: "fill from later rows",
    Kind.TWO_SIDED: "two-sided filter",
    Kind.MADE: "rows made from rows",
}


def lineages(study: Study) -> tuple[Lineage, ...]:
    found = [_Picture(study, trial).lineage() for trial in trials(study)]
    drawn = {d for each in found for node in each.nodes for d in node.leaks + node.flaws}
    rest = [d for d in study.findings if d not in drawn and d.impact == "high"]
    return (_with_flaws(found[0], rest), *found[1:]) if found else ()


def _with_flaws(lineage: Lineage, findings: Iterable[Diagnostic]) -> Lineage:
    """A costly finding that stands on no step of a picture gets a box ahead of the model."""
    boxes = _folded(
        Node(
            Stage.STEP, Lane.TRAINING, "flaw", (Remark(d.name.replace("-", " "), d.span),), (), (d,)
        )
        for d in findings
    )
    late = [node for node in lineage.nodes if node.stage in (Stage.MODEL, Stage.SCORE)]
    early = lineage.nodes[: len(lineage.nodes) - len(late)]
    return replace(lineage, nodes=(*early, *boxes, *late))


class _Picture:
    def __init__(self, study: Study, trial: Trial) -> None:
        self._study, self._trial = study, trial
        self._first = next(iter(trial.boundaries), None)
        self._at = study.findings_at
        self._crossing = {fact for b in trial.boundaries for fact in study.crossing[b]}
        self._leaking = {(fact.site, fact.rows) for fact in self._crossing}

    def lineage(self) -> Lineage:
        boundaries = self._trial.boundaries
        facts = facts_in(data for use in self._trial.uses for data in (use.features, use.labels))
        facts = [fact for fact in facts if fact.kind in _HEADINGS]
        steps = sorted({*facts, *self._crossing}, key=lambda fact: fact.serial)
        outer = [s for s in self._study.trace.of(Split) if any(has_drawn(s, b) for b in boundaries)]
        early = [fact for fact in steps if self._is_early(fact)]
        earliest = [fact for fact in early if outer and fact.serial < outer[0].serial]
        stages = (
            self._sources(),
            map(self._step, earliest),
            (Node(Stage.STEP, Lane.BOTH, "one side of a split", (said(s.site),)) for s in outer),
            map(self._step, early[len(earliest) :]),
            self._splits(),
            (self._step(fact) for fact in steps if not self._is_early(fact)),
            self._in_pipelines(),
            (node for fit in self._trial.fits for node in self._models(fit)),
            self._scores(),
        )
        return Lineage(*self._captions(), tuple(n for stage in stages for n in _folded(stage)))

    def _captions(self) -> tuple[str, str, str | None]:
        boundary, name_of = self._first, self._study.evidence.name_of
        if boundary is None and not self._trial.fits:
            return "A model that is not trained here", "Scored rows", None
        if boundary is None:
            return "No rows are held out", "Training rows", None
        if boundary.is_cv:
            name = name_of(whole(boundary)) if boundary.form is Form.CV else None
            title = f"Cross-validation of `{name}`" if name else "Cross-validation"
            return title, "Training folds", "Held-out fold"
        train, held = name_of(boundary.train), name_of(boundary.held)
        is_named = {train, held}.isdisjoint({None, "_"})
        title = f"`{train}` against `{held}`" if is_named else "A hold-out split"
        return title, "Training rows", "Held-out rows"

    def _sources(self) -> Iterator[Node]:
        boundaries, fits = self._trial.boundaries, self._trial.fits
        training = [b.train for b in boundaries] or [use.rows for use in fits or self._trial.uses]
        train = {source for rows in training for source in rows.sources}
        held = {source for b in boundaries for source in b.held.sources}
        for source in sorted(train | held, key=lambda source: source.serial):
            lane = Lane.BOTH if source in train else Lane.HELD_OUT
            lane = lane if source in held else Lane.TRAINING
            yield Node(Stage.SOURCE, lane, "source", (self._study.origin(source),))

    def _is_early(self, fact: Fact) -> bool:
        """Whether it was learned before the rows were parted."""
        if self._first is None:
            return True
        events = [boundary.event for boundary in self._trial.boundaries if boundary.event]
        spans_both = fact.rows.overlaps(self._first.train) and fact.rows.overlaps(self._first.held)
        if not events or not spans_both:
            return spans_both
        return any(fact.serial < event.serial for event in events)

    def _step(self, fact: Fact) -> Node:
        leaks, first = [], self._first
        is_held = bool(
            first and fact.rows.overlaps(first.held) and not fact.rows.overlaps(first.train)
        )
        if (fact.site, fact.rows) in self._leaking:
            # Several statistics in one statement make one finding, which stands on the first.
            alike = (
                f.site for f in self._study.trace.facts if f.site.statement == fact.site.statement
            )
            leaks = [d for d in self._at(fact.site) or self._at(*alike) if d.code.startswith("LK1")]
            # A line in a loop over both tables has a finding for each.
            leaks.sort(key=lambda finding: (finding.code == "LK108") != is_held)
        flaws = [d for d in self._at(fact.site) if d.code in ("LK304", "LK305", "LK602", "LK603")]
        heading = _HEADINGS.get(fact.kind, "selection")
        if (
            first
            and fact.rows
            and not any(fact.rows.overlaps(whole(b)) for b in self._trial.boundaries)
        ):
            heading += ", from other rows"
        entries = (said(fact.site),)
        lane = Lane.HELD_OUT if is_held and not (leaks or flaws) else Lane.TRAINING
        return Node(Stage.STEP, lane, heading, entries, tuple(leaks[:1]), tuple(flaws))

    def _splits(self) -> Iterator[Node]:
        """Rows that are set apart by their use are named once, however often they are used."""
        first: dict[Hashable, Boundary] = {}
        for boundary in self._trial.boundaries:
            first.setdefault(boundary.held if boundary.form is Form.BY_USE else boundary, boundary)
        return map(self._split, first.values())

    def _split(self, boundary: Boundary) -> Node:
        leaks = tuple(d for d in self._at(boundary.site) if d.code.startswith("LK4"))
        if boundary.form is Form.BY_USE:
            is_apart = set(boundary.train.sources).isdisjoint(boundary.held.sources)
            how = "loaded apart" if is_apart else "split by hand"
            name = self._study.evidence.name_of(boundary.held)
            text = f"`{name}` is held out" if name else "these rows are held out"
            return Node(Stage.SPLIT, Lane.BOTH, how, (Remark(text, boundary.site.span),))
        heading = ", ".join(["folds" if boundary.is_cv else "split", *_traits(boundary.scheme)])
        return Node(Stage.SPLIT, Lane.BOTH, heading, (said(boundary.site),), leaks)

    def _in_pipelines(self) -> Iterator[Node]:
        for fit in self._trial.fits:
            for name in self._study.classes(fit, Act.FITS_STEP):
                entries = (Remark(f"`{name}`", fit.site.span),)
                yield Node(Stage.STEP, Lane.TRAINING, "in the model's pipeline", entries)

    def _models(self, fit: Fit) -> Iterator[Node]:
        scores = [score for score in self._trial.scores if fit in score.trainings]
        choices = [choice.site for score in scores for choice in score.choices]
        tuned = self._at(fit.site, *choices, *(score.event.site for score in scores))
        is_here = bool(scores) and self._first is not None
        leaks = [d for d in self._at(fit.site) if d.code == "LK201" and is_here]
        leaks += [d for d in tuned if d.code == "LK203"]
        flaws = tuple(d for d in self._at(fit.site) if d.code in ("LK302", "LK303", "LK601"))
        learner = fit.model.learner if isinstance(fit, Trained) else None
        # The class of a network is only its base, which says less than its variable.
        is_network = isinstance(fit, Trained) and fit.losses and learner
        names = [] if is_network else self._study.classes(fit, Act.FITS_MODEL)
        for name in names or [(learner or fit.site).text]:
            entries = (Remark(f"`{name}`", fit.site.span),)
            yield Node(Stage.MODEL, Lane.TRAINING, "model", entries, tuple(leaks), flaws)

    def _scores(self) -> Iterator[Node]:
        lane = Lane.BOTH if self._first else Lane.TRAINING
        sites = [score.event.site for score in self._trial.scores]
        sites += [b.site for b in self._trial.boundaries if b.form is Form.CV]
        for site in sites:
            flaws = tuple(d for d in self._at(site) if d.code == "LK202")
            yield Node(Stage.SCORE, lane, "score", (said(site),), flaws=flaws)
        for use in () if sites else self._trial.uses:
            if isinstance(use, Predicted):
                yield Node(Stage.SCORE, lane, "predictions, with no score", (said(use.site),))


def _traits(scheme: Scheme) -> Iterator[str]:
    if scheme.keeps_groups:
        yield "by group"
    if scheme.shuffles:
        yield "shuffled"
    elif scheme.keeps_time_order:
        yield "in row order"


def _folded(nodes: Iterator[Node]) -> Iterator[Node]:
    """Nodes of one kind, with findings of the same rules, become one."""
    alike: dict[Hashable, list[Node]] = defaultdict(list)
    for node in nodes:
        codes = frozenset(finding.code for finding in node.leaks + node.flaws)
        alike[node.lane, node.heading, codes].append(node)
    for group in alike.values():
        yield Node(
            group[0].stage,
            group[0].lane,
            group[0].heading,
            tuple(dict.fromkeys(entry for node in group for entry in node.entries)),
            tuple(dict.fromkeys(finding for node in group for finding in node.leaks)),
            tuple(dict.fromkeys(finding for node in group for finding in node.flaws)),
        )
