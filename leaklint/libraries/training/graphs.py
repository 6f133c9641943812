"""Graphs, whose nodes are held out by masks or by published lists of positions.

A network sees the features of all the nodes, by design. So these cuts keep rows apart and give
them roles, and are no boundary that a statistic could cross.
"""

from leaklint.domain.conditions import Condition, Cut
from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.roles import Claim, Role, role_of, role_of_part
from leaklint.domain.rows import Certainty
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import indexing, storing, tables
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Table, Value
from leaklint.libraries.learning import scoring
from leaklint.libraries.training import loaders, networks


def _side(call: Call, graph: Data, name: str, role: Role) -> Condition:
    record = call.flow.record
    cut = record.seeded_cuts.setdefault((Role, graph.rows), Cut(len(Role)))
    side = cut.side(list(Role).index(role))
    record.trace.roles.add(graph.rows.where(side), Claim(role, name))
    return side


def _field(call: Call, holder: Value, name: object) -> Value:
    graph = convert.as_rows(holder)
    role = role_of_part(name) if isinstance(name, str) else None
    is_loaded = graph.rows.certainty is Certainty.LOADED and graph.shape is not Shape.FRAME
    if not (role and is_loaded) or name in graph.columns:
        return indexing.read(call.flow, call.site, holder, Const(name))
    mask = tables.positions_of(graph).but(grain=Grain.ROWS)
    side = _side(call, graph, str(name), role)
    return Table(mask.but(content=Content.MASK, predicate=(side,)))


def mask(call: Call) -> Value:
    return _field(call, call.args[0], call.name)


def edges(call: Call) -> Value:
    """Such as `val_pos_edge_index`: the positions of the nodes that one side's edges join."""
    graph, role = call.input, role_of(call.name)
    assert role
    rows = graph.rows.where(_side(call, graph, call.name, role))
    return Table(tables.positions_of(graph).but(rows=rows, grain=Grain.ROWS, shape=Shape.ARRAY))


def around_some(call: Call) -> Value:
    """A loader of the neighbourhoods of some edges or nodes. Which ones is not followed."""
    return Table(tables.subset(call.rows(call.get(0, "data"))))


def is_called(call: Call) -> Value:
    """`data("train_mask", "test_mask")` gives each name with its field."""
    names = [convert.literal(value) for value in call.args[1:]]
    if not names or not all(str(name).endswith("_mask") for name in names):
        return networks.is_called(call)
    return Items(Items([Const(name), _field(call, call.args[0], name)]) for name in names)


class NodeData(LibraryObject):
    """DGL's `ndata`."""

    def __init__(self, call: Call) -> None:
        self._graph = call.args[0]

    def method(self, call: Call) -> Value:
        if call.name == "__setitem__":
            storing.write(call.flow, call.site, self._graph, *call.args[1:3])
        is_read = call.name in ("__getitem__", "pop", "get")
        return _field(call, self._graph, call.literal(1)) if is_read else convert.unknown()


def index_split(call: Call) -> Value:
    """OGB's `get_idx_split`: all the parts, or the one that is asked for."""
    data = call.input
    positions = tables.positions_of(data)
    sides = zip(("train", "valid", "test"), Role, strict=True)
    parts = {
        name: Table(positions.but(rows=data.rows.where(_side(call, data, name, role))))
        for name, role in sides
    }
    asked = str(call.literal(1, "split")).partition("-")[0]  # as in "test-dev", or a kind of split
    return parts.get(asked) or Entries(parts)


def published(call: Call) -> Value:
    """Anything in a module that has helpers beside its data sets."""
    return loaders.graphs(call) if call.name.endswith("Dataset") else call.passed_through()


def around_nodes(call: Call) -> Value:
    """A loader of the neighbourhoods of some nodes, which are its examples."""
    nodes = call.get(2, "input_nodes") or NONE
    return (
        loaders.subset(call.having(call.first or NONE, nodes))
        if convert.as_data(nodes)
        else Table(call.input)
    )


class Evaluator(LibraryObject):
    """OGB's, which takes the labels and the predictions in a dict."""

    def method(self, call: Call) -> Value:
        given = call.get(1, "input_dict")
        if not isinstance(given, Entries):
            return super().method(call)
        return Entries(more=scoring.loss(call.having(*given.members)))
