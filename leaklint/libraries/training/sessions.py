"""TensorFlow 1. The graph is not followed: what a `run` fetches says what it does with its feed."""

import re

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.domain.columns import Column
from leaklint.domain.data import Data, Grain
from leaklint.domain.trace import Scoring
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import scores
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Table, Value
from leaklint.libraries.learning import scoring
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.tables import written
from leaklint.libraries.training import networks
from leaklint.libraries.training.networks import Network

_TRAINS = re.compile(r"(?i)(?:^|\.|_)(?:train(?:ing)?_?(?:op|step)|optimi[sz]er?|solver)$")
_PLACEHOLDER = "placeholder "


class Step(LibraryObject):
    """The operation that an optimiser gives."""

    def method(self, call: Call) -> Value:
        return _in_default_session(call) if call.name == "run" else convert.unknown()


class Initializer(Step):
    """The operation that gives all the variables fresh values."""


def minimizes(call: Call) -> Value:
    return call.passed_through() if "grads" in call.kwargs else Step()


def placeholder(call: Call) -> Value:
    """A name, so that a feed keeps its entries apart. They sort in the order of their making."""
    return Const(f"{_PLACEHOLDER}{new_serial():012}")


class _Default:
    session: "Session | None" = None


class Session(Network):
    """It holds the weights."""

    def __init__(self, call: Call) -> None:
        super().__init__(call.having(), Predicts(resumes=True))
        call.flow.process.kept(_Default).session = self

    def attribute(self, call: Call) -> Value:
        return convert.unknown(call.name)

    def method(self, call: Call) -> Value:
        if call.name == "run":
            return self.run(call, call.get(1, "fetches") or NONE, call.get(2, "feed_dict"))
        return self if call.name == "as_default" else super().method(call)

    def run(self, call: Call, fetches: Value, feed: Value | None) -> Value:
        named = _named(call, fetches)
        if any(isinstance(fetch, Initializer) for _, fetch in named):
            self.restore(call, Const(""))
        fed = _fed(feed)
        if not fed:
            return convert.unknown()
        features, labels = fed[0], fed[1] if fed[1:] else fed[0].holding(Column())
        if any(isinstance(fetch, Step) or _TRAINS.search(name) for name, fetch in named):
            call.flow.record.trace.fit_calls.add(call.site)
            self.train_on(call, feed, features, labels)
            return Items(more=Table(Data.scalar()))
        output = self.predict(call, Table(features))
        are_scores = [_is_score(name, fetch) for name, fetch in named]
        score = scoring.score(call, output, labels, Scoring.BY_HAND) if any(are_scores) else NONE
        results = [score if is_score else Table(output) for is_score in are_scores]
        if isinstance(fetches, Entries):
            return Entries(dict(zip(fetches.entries, results, strict=False)))
        return Items(results) if isinstance(fetches, Items) else results[0]


def _named(call: Call, fetches: Value) -> list[tuple[str, Value]]:
    """Each fetch, with what the code calls it."""
    if isinstance(fetches, Entries):
        return [(str(key), fetch) for key, fetch in fetches.entries.items()]
    node = call.nodes.get(id(fetches))
    members = fetches.members if isinstance(fetches, Items) else [fetches]
    nodes = [e.value for e in node.elements] if isinstance(node, cst.List | cst.Tuple) else [node]
    names = [(each and get_full_name_for_node(each)) or "" for each in nodes]
    return list(zip(names + [""] * len(members), members, strict=False))


def _is_score(name: str, fetch: Value) -> bool:
    is_total = isinstance(fetch, Table) and fetch.data.grain is Grain.SUMMARY
    return is_total or name.endswith("cost") or scores.names_a_measure(name.replace("score", ""))


def _fed(feed: Value | None) -> list[Data]:
    """The features first, as their placeholder is customarily made first."""
    if not isinstance(feed, Entries):
        return []
    values = [feed.entries[key] for key in sorted(feed.entries, key=str)]
    found = [data for value in (*values, feed.more) if (data := convert.as_data(value))]
    tables = [data.vague().but(grain=Grain.ROWS) for data in found if data.is_per_row]
    return [data for data in tables if not data.is_opaque] or tables


def _default(call: Call) -> Session:
    return call.flow.process.kept(_Default).session or Session(call)


def _in_default_session(call: Call) -> Value:
    session = call.get(2, "session")
    session = session if isinstance(session, Session) else _default(call)
    return session.run(call, call.args[0], call.get(1, "feed_dict"))


def evaluates(call: Call) -> Value:
    """`eval` of a tensor is given a feed, that of a table a text, and that of a network nothing."""
    if isinstance(call.literal(1, "expr"), str):
        return written.evaluates(call)
    feed = call.get(1, "feed_dict")
    keys = feed.keys.members if isinstance(feed, Entries) else []
    is_fed = any(str(convert.literal(key, _PLACEHOLDER)).startswith(_PLACEHOLDER) for key in keys)
    return _in_default_session(call) if is_fed else networks.as_network(call)


def runs(call: Call) -> Value:
    """`run` of a session or an operation that came from out of sight."""
    if isinstance(call.get(2, "feed_dict"), Entries) and call.args[1:]:
        return _default(call).method(call)
    return _in_default_session(call) if "feed_dict" in call.kwargs else call.passed_through()


class Saver(LibraryObject):
    def method(self, call: Call) -> Value:
        session, where = call.get(1, "sess"), call.get(2, "save_path") or NONE
        session = session if isinstance(session, Session) else _default(call)
        if call.name == "save":
            call.invoke_method(session, "save", [where])
        elif call.name == "restore":
            session.restore(call, where)
        return where
