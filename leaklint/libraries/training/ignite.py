"""Ignite: engines that run a function on each batch, and call handlers after each epoch."""

from leaklint.domain.data import Data
from leaklint.domain.facts import Kind, of_kind
from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import Builtin, Call
from leaklint.interp.memory import Mutable
from leaklint.interp.rows import scores, tables
from leaklint.interp.values import (
    NONE,
    Const,
    Entries,
    External,
    Function,
    Items,
    LibraryObject,
    Table,
    Value,
)
from leaklint.libraries.learning import scoring
from leaklint.libraries.training import backpropagation, epochs


class Engine(Mutable, LibraryObject):
    """`work` is the user's function of an engine and a batch, or else the model."""

    def __init__(self, call: Call) -> None:
        super().__init__(score=None)
        self._work, self._kind = call.first or NONE, call.name
        self._node = call.nodes.get(id(self._work))
        self._handlers: list[tuple[str, Value, list[Value]]] = []
        self._is_running = False

    def attribute(self, call: Call) -> Value:
        score = self.state["score"] or convert.unknown()
        fields = {"metrics": Entries(more=score), "epoch": epochs.counter()}
        return Entries(fields) if call.name == "state" else convert.unknown()

    def method(self, call: Call) -> Value:
        event = call.get(1, "event_name")
        name = event.name.rpartition(".")[2] if isinstance(event, External) else "EPOCH_COMPLETED"

        def add(handler: Value) -> Value:
            self._handlers.append((name, handler, call.args[2 + (call.name != "on") :]))
            return handler

        match call.name:
            case "on":
                return Builtin(lambda decorated: add(decorated.args[0]))
            case "add_event_handler":
                add(call.get(2, "handler") or NONE)
            case "terminate":
                scores.chose(call.flow, call.site, Choice.STOP)
            case "run" if not self._is_running:
                self._run(call, call.rows(call.get(1, "data")))
                return self.attribute(call.but(name="state"))
        return NONE

    def _run(self, call: Call, data: Data) -> None:
        def epoch() -> None:
            self._process(call, Table(tables.one_row(data)))
            self._fire(call, "ITERATION_COMPLETED", "EPOCH_COMPLETED")

        self._is_running = True
        if call.literal(2, "max_epochs") in (None, 1):
            epoch()
        else:
            epochs.repeat(call, epoch)
        self._fire(call, "COMPLETED")
        self._is_running = False

    def _process(self, call: Call, batch: Table) -> None:
        if self._kind == "Engine":
            output = call.invoke(self._work, self, batch)
        else:
            if self._node:
                call.nodes[id(self._work)] = self._node
            call.invoke_method(self._work, "train", [Const(self._kind.endswith("trainer"))])
            labels = Table(batch.data.labels or convert.piece(batch.data, 1))
            output = Items([call.invoke(self._work, batch), labels])
        pair = output.members if isinstance(output, Items | Entries) else []
        score = scoring.loss(call.having(*pair)) if pair[1:] else None
        if score and self._kind.endswith("trainer"):
            backpropagation.backpropagates(call, score)
        elif score:
            call.flow.memory.write(self, "score", score)

    def _fire(self, call: Call, *events: str) -> None:
        for name, handler, extra in self._handlers:
            wanted = handler.node.params.params if isinstance(handler, Function) else None
            takes_engine = wanted is None or len(wanted) > len(extra)
            if name in events:
                call.invoke(handler, *([self] if takes_engine else []), *extra)


class Handler(LibraryObject):
    """Acts on what its function makes of an engine's scores."""

    def __init__(self, call: Call) -> None:
        self._choice = Choice.STOP if call.name == "EarlyStopping" else Choice.CHECKPOINT
        self._function = call.get(1 if self._choice is Choice.STOP else None, "score_function")
        self._is_by_name = "score_name" in call.kwargs
        self._site = call.site

    def method(self, call: Call) -> Value:
        engine = call.get(1)
        if call.name == "__call__" and isinstance(engine, Engine):
            score = engine.state["score"] if self._function or self._is_by_name else None
            if isinstance(self._function, Function):
                score = call.invoke(self._function, engine)
            marks = of_kind(convert.marks_of(score), Kind.SCORE)
            scores.chose(call.flow, self._site, self._choice, marks)
        return NONE
