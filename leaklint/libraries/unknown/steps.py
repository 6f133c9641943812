"""An object of a library that has no table is a transformer if it is fitted and then applied."""

import re

from leaklint.domain.conditions import Interval
from leaklint.domain.facts import Kind
from leaklint.domain.trace import Trained
from leaklint.interp.library import Call
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Table, Value
from leaklint.libraries.learning import models
from leaklint.libraries.learning.estimators import Estimator
from leaklint.libraries.learning.transformers import Learns, Transformer

METHODS = frozenset({"transform", "fit_transform", "fit_resample"})
_CONSTRUCTION = re.compile(r"(?:\w+\.)*([A-Z]\w*)\(")
_LEARNER = re.compile(
    r"(?i)(?:scaler|imputer|vectorizer|tfidf|pca|standardi[sz]er|preprocessor)_?$"
)

# The name of its class is all that tells what it learns. The first that fits holds.
_KINDS = {
    r"Hash|Function|Stateless|Fixed|Clean|[Pp]retrained|Embed|Sentence|Spec$|Formula": None,
    r"Target|WO?o?E": Kind.TARGET_ENCODING,
    r"Select": Kind.SELECTION,
    r"Label|OneHot|Ordinal|Categor|Dumm": Kind.CATEGORIES,
    r"": Kind.TRANSFORMER,
}


def may_be_one(holder: Table) -> bool:
    return holder.data.is_opaque and _made_by(holder) is not None


def fits_by_name(call: Call) -> Value:
    """`fit_transform` of an object that is handed in, or built out of sight."""
    holder, site = call.first, call.site_of(call.first)
    is_learner = isinstance(holder, Table) and (
        _is_before_its_model(holder)
        or (holder.data.is_opaque and site and _LEARNER.search(site.text))
    )
    return applies(call) if is_learner else models.on_unknown_object(call)


def _is_before_its_model(holder: Table) -> bool:
    """What is left of a pipeline by `[:-1]` is its preprocessing."""
    return any(condition.side == Interval(None, -1) for condition in holder.data.rows.conditions)


def _made_by(holder: Table) -> str | None:
    """The name of its class, whatever it was imported as."""
    for source in holder.data.rows.sources:
        if source.loss and source.maker and (found := _CONSTRUCTION.match(source.loss.site.text)):
            return source.maker if source.maker[0].isupper() else found[1]
    return None


def applies(call: Call) -> Value:
    holder, own = call.args[0], call.without_receiver()
    assert isinstance(holder, Table)
    step = earlier = holder.state.get("model")
    trainings = _trainings(call, earlier) if isinstance(earlier, Estimator) else []
    if not isinstance(step, Transformer):
        if call.name == "transform" and not trainings:
            return own.passed_through()
        name = _made_by(holder) or ""
        kind = next(kind for pattern, kind in _KINDS.items() if re.search(pattern, name))
        kind = Kind.SAMPLER if call.name == "fit_resample" else kind
        spec = Learns(
            kind,
            mixes=True,
            frames=True,
            picks_columns=True,
            is_handed_in=holder.data.rows.is_never_given,
        )
        step = Transformer(call.having(name=""), spec)
        call.flow.memory.write(holder, "model", step)
    if node := call.nodes.get(id(holder)):
        call.nodes[id(step)] = node
    for event in trainings:  # Its `fit` was taken for that of a model.
        call.flow.record.trace.events.remove(event)
        assert event.features is not None and isinstance(event.site, NodeSite)
        rows = Table(event.features)
        if isinstance(event.subject, NodeSite):
            call.nodes[id(rows)] = event.subject.node
        step.fit(call.but(site=event.site), event.features, rows)
    return call.flow.call_method(step, own)


def _trainings(call: Call, model: Estimator) -> list[Trained]:
    facts = {mark.fact for mark in model.marks if mark.fact.kind is Kind.MODEL}
    events = call.flow.record.trace.events if facts else []
    return [e for e in events if isinstance(e, Trained) and e.model in facts and e.features]
