"""Phrases that the rules share. They speak in the user's own names."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable

from leaklint.domain.facts import Fact, Kind
from leaklint.domain.rows import Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Predicted, Scored, Trained, Use, Validated
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.evidence.crossings import Crossing
from leaklint.rules.rule import Finding

Step = tuple[Site, str]
_NO_TABLE = re.compile(
    r"(?i)loader|iter$|sampler|mask|(?:_|\b)(?:ind|idx|index|indices|ids)(?:_|\b)"
)


def code(site: Site | None, otherwise: str = "the data") -> str:
    return f"`{site.text}`" if site else otherwise


def learner(fact: Fact) -> str:
    is_nameless = fact.kind is Kind.MODEL and not fact.learner and "backward" in fact.site.text
    return "The network" if is_nameless else code(fact.learner or fact.site)


def variable(site: Site | None, otherwise: str) -> str:
    """The user's name for something, for use in a suggested line of code."""
    return site.text if site and re.fullmatch(r"[\w.]+", site.text) else otherwise


def columns(keys: Iterable[Hashable] | None, otherwise: str) -> str:
    names = sorted(key for key in keys or () if isinstance(key, str))
    return ", ".join(f"`{name}`" for name in names) or otherwise


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def rows_named(evidence: Evidence, rows: Rows, kind: str) -> str:
    name = evidence.name_of(rows)
    return f"the {kind} rows (`{name}`)" if name else f"the {kind} rows"


def held_out(evidence: Evidence, boundary: Boundary) -> str:
    if boundary.is_cv:
        return f"the validation folds of `{callee(boundary.site)}`"
    return rows_named(evidence, boundary.held, "held-out")


def sides(evidence: Evidence, boundary: Boundary) -> tuple[str, str]:
    """Names for the training and the held-out table, for use in a suggested line of code."""
    if boundary.form is Form.CV:
        return "train", "test"
    names = (evidence.name_of(rows) for rows in (boundary.train, boundary.held))
    train, test = (name if name and not _NO_TABLE.search(name) else None for name in names)
    return train or "train", test or "test"


def callee(site: Site) -> str:
    """What a call calls: its text without the last arguments."""
    text, depth = site.text, 0
    for index in reversed(range(len(text)) if text.endswith(")") else ()):
        depth += {")": 1, "(": -1}.get(text[index], 0)
        if depth == 0:
            return text[:index] or text
    return text


def boundary_step(boundary: Boundary) -> Step:
    if any(isinstance(use, Predicted) and use.site == boundary.site for use in boundary.uses):
        return boundary.site, "the model is run on the held-out rows here"
    return boundary.site, {
        Form.SPLIT: "split here",
        Form.FOLDS: "the folds are drawn here",
        Form.CV: "cross-validated here",
        Form.BY_USE: "the held-out rows come in here",
    }[boundary.form]


def use_step(use: Use) -> Step:
    verbs = {
        Trained: "the model is trained here",
        Validated: "cross-validated here",
        Predicted: "the model is run on the result here",
        Scored: "scored here",
    }
    return use.site, verbs.get(type(use), "the result is handed on here")


def steps(home: Site, *candidates: Step | None) -> tuple[Step, ...]:
    """The steps that are somewhere else than `home` and than each other."""
    found: dict[Hashable, Step] = {}
    for step in filter(None, candidates):
        if step[0].statement != home.statement:
            found.setdefault(step[0].statement, step)
    return tuple(found.values())


def applied_step(evidence: Evidence, fact: Fact, before: Use) -> Step | None:
    """Where the fact first met rows on their way to this use."""
    for event in evidence.applications.get(fact, ()):
        if event.serial < before.serial and event.rows.overlaps(before.rows):
            return event.site, "applied here"
    return None


def caller_step(fact: Fact, boundary: Boundary, use: Use) -> Step | None:
    """The call that leads to a fact inside a helper, from the code where the boundary is."""
    shared = (boundary.event or use).callers
    site = next((site for site in fact.callers if site not in shared), None)
    return (site, "called from here") if site else None


def leak(evidence: Evidence, crossing: Crossing, message: str, help: str, label: str) -> Finding:
    """A finding on the call that learned, with the way from there to the boundary."""
    fact, boundary, use = crossing.fact, crossing.boundary, crossing.use
    shows_use = crossing.held_only and type(use) in (Predicted, Scored, Trained, Validated)
    story = steps(
        fact.site,
        boundary_step(boundary) if not (shows_use and boundary.site == use.site) else None,
        applied_step(evidence, fact, use),
        use_step(use) if shows_use else None,
        caller_step(fact, boundary, use),
    )
    is_statistic = fact.kind in (Kind.STATISTIC, Kind.ASSOCIATION)
    key = fact.site.statement if is_statistic else None
    reaches, in_time = evidence.reach[fact.site], evidence.crosses_time_order(fact.site)
    return Finding(
        fact.site, message, help, label, story, key, reaches=reaches, is_time_ordered=in_time
    )


def first_split(boundary: Boundary, advice: str) -> str:
    """Tables that came apart need no split first."""
    return (
        advice[0].upper() + advice[1:]
        if boundary.form is Form.BY_USE
        else f"Split first, then {advice}"
    )


def pipeline(fact: Fact, boundary: Boundary) -> str:
    model = boundary.event.estimator if isinstance(boundary.event, Validated) else None
    step = fact.learner.text if fact.learner else "sampler" if fact.kind is Kind.SAMPLE else "step"
    return f"make_pipeline({step}, {model.text if model else 'model'})"


def refit_in_folds(fact: Fact, boundary: Boundary) -> str:
    if boundary.form is Form.FOLDS:
        return f"Fit {learner(fact)} inside the loop, on each fold's training rows."
    return (
        "Cross-validate a pipeline on the raw rows, so that each fold fits it anew:\n"
        f"    {pipeline(fact, boundary)}"
    )
